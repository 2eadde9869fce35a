//! Lets the permutations and entry points of a file share the items that mean the same in them.
//!
//! A unit takes its elder's item in place of its own if the two have the same tokens, and each name
//! in them is declared only by items that are taken too. All that is computed from it is then shared.

use relight_syntax::hlsl::ast::{self, DeclKind, Modifiers};
use rustc_hash::{FxHashMap, FxHashSet};

use super::check::has_coherent_reference;
use super::entity::Key;
use super::names::visit_declared;
use super::symbol::Symbol;
use super::unit::{Item, outline};
use super::{Config, Unit, check_unit};
use crate::{Db, Severity};

/// Code that names one of these depends on the interface of the unit's entry point.
const INTERFACE_USERS: [&str; 8] = [
    "Append",
    "RestartStrip",
    "DispatchMesh",
    "GetAttributeAtVertex",
    "EvaluateAttributeAtSample",
    "EvaluateAttributeAtCentroid",
    "EvaluateAttributeCentroid",
    "EvaluateAttributeSnapped",
];

/// A difference takes a pass for each step that it travels to an earlier item.
const MAX_PASSES: usize = 8;

impl Config {
    /// What units must have in common to share items. The rest acts through macros or the entry point.
    pub fn family(&self) -> Self {
        Self {
            entry: None,
            entry_name: None,
            stage: None,
            shader_model: None,
            defines: Vec::new(),
            ..self.clone()
        }
    }
}

/// In source order.
#[salsa::tracked(returns(deref))]
pub(super) fn items<'db>(db: &'db dyn Db, unit: Unit) -> Vec<Item<'db>> {
    let own = &outline(db, unit).items;
    let shared = unit.elder(db).and_then(|elder| share(db, own, elder));
    shared.unwrap_or_else(|| own.clone())
}

fn share<'db>(db: &'db dyn Db, own: &[Item<'db>], elder: Unit) -> Option<Vec<Item<'db>>> {
    let outline = outline(db, elder);
    outline.diagnostics.iter().all(|it| it.severity != Severity::Error).then_some(())?;
    // This visits its declarations in order, so that asking for one below does not recurse.
    check_unit(db, elder);
    let mut differences = Differences { db, names: INTERFACE_USERS.into_iter().collect() };
    let mut twins = pair(db, own, &outline.items);
    let paired: FxHashSet<_> = twins.iter().flatten().collect();
    differences.add_unpaired(outline.items.iter().map(|it| (*it, paired.contains(it))))?;
    differences.add_unpaired(own.iter().zip(&twins).map(|(it, twin)| (*it, twin.is_some())))?;
    let asts: Vec<_> = own.iter().map(|it| it.ast(db)).collect();
    for pass in 0..MAX_PASSES {
        let before = differences.names.len();
        for (twin, ast) in twins.iter_mut().zip(&asts) {
            let differs = |item: &mut Item<'db>| {
                ast.names().any(|it| differences.names.contains(it))
                    || pass == 0 && is_tied_to_unit(db, *item, ast)
            };
            if let Some(item) = twin.take_if(differs) {
                differences.add(item)?;
            }
        }
        if differences.names.len() == before {
            return Some(twins.iter().zip(own).map(|(twin, own)| twin.unwrap_or(*own)).collect());
        }
    }
    None
}

/// For each of `own`, the one of `others` that has the same tokens. Both keep their order.
fn pair<'db>(db: &'db dyn Db, own: &[Item<'db>], others: &[Item<'db>]) -> Vec<Option<Item<'db>>> {
    let key = |item: &Item<'db>| (item.text(db), item.namespace(db));
    let places: FxHashMap<_, _> = others.iter().map(key).zip(0..).collect();
    let mut next = 0;
    let find = |item| {
        let place = places.get(&key(item)).copied().filter(|&it| it >= next)?;
        next = place + 1;
        Some(others[place])
    };
    own.iter().map(find).collect()
}

/// Whether it declares a member of `$Globals` or a mesh shader's outputs.
fn is_tied_to_unit<'db>(db: &'db dyn Db, item: Item<'db>, ast: &ast::Item) -> bool {
    let outputs = Modifiers::VERTICES | Modifiers::PRIMITIVES | Modifiers::INDICES;
    let mut is_tied = ast.decls().any(|it| it.modifiers.intersects(outputs));
    if ast.roots.iter().any(|&it| ast[it].kind == DeclKind::Variable) {
        visit_declared(db, item, None, &ast.roots, &mut |_, it| {
            is_tied |= it.entity.is_some_and(|it| match it.symbol(db) {
                Symbol::Uniform(_, block, _) => matches!(block.key(db), Key::Globals(_)),
                _ => false,
            })
        });
    }
    is_tied
}

/// The names that may not mean the same in two units.
struct Differences<'db> {
    db: &'db dyn Db,
    names: FxHashSet<&'db str>,
}

impl<'db> Differences<'db> {
    /// `None` if the item can change the meaning of those that do not name it.
    fn add(&mut self, item: Item<'db>) -> Option<()> {
        let ast = item.ast(self.db);
        visit_declared(self.db, item, None, &ast.roots, &mut |name, _| {
            self.names.extend(Some(name).filter(|it| !it.is_empty()))
        });
        let has_directive = ast.directives.iter().any(|it| ast[it.0].parent.is_none());
        let is_local = !has_directive && !has_coherent_reference(ast);
        (is_local && ast.names().all(|it| it != "DispatchMesh")).then_some(())
    }

    /// `items` are those of one unit, each with whether the other has it too.
    fn add_unpaired(&mut self, items: impl Iterator<Item = (Item<'db>, bool)>) -> Option<()> {
        let mut namespaces = FxHashSet::default();
        for (item, is_paired) in items {
            let namespace = item.namespace(self.db);
            // The first item in a namespace declares it.
            if !namespace.is_empty() && namespaces.insert(namespace) && !is_paired {
                self.names.extend(namespace.split_terminator("::"));
            }
            if !is_paired {
                self.add(item)?;
            }
        }
        Some(())
    }
}
