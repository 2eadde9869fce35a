//! The declarations of a unit, by their names.

use std::sync::Arc;

use relight_syntax::hlsl::ast::{self, DeclId, DeclKind, Node, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};
use salsa::SalsaValue;
use smallvec::SmallVec;
use smol_str::{SmolStr, format_smolstr};

use super::sharing::items;
use super::unit::Item;
use super::{Entity, Unit};
use crate::{Code, Db, Decl, Diagnostic, Site};

/// Each item keeps a list of the `using namespace` directives before it.
pub(super) const MAX_DIRECTIVES: usize = 1024;

/// A declaration, with what lookup must know before it asks for its meaning.
#[derive(Clone, Debug, PartialEq, Eq, SalsaValue)]
pub(super) struct Candidate<'db> {
    pub namespace: SmolStr,
    /// `None` for a namespace.
    pub entity: Option<Entity<'db>>,
    pub kind: DeclKind,
    pub is_template: bool,
    /// A struct with braces, a function with a body or a variable with a value.
    pub is_definition: bool,
    /// A specialization, or a member that is defined outside its struct. No name finds it directly.
    pub is_hidden: bool,
    /// The `S` of a definition `S::name`, if that can only be a struct's own name.
    pub owner: SmolStr,
    /// It comes after the item that is asking.
    pub is_later: bool,
}

impl<'db> Candidate<'db> {
    pub fn new(entity: Entity<'db>, decl: &ast::Decl, namespace: &SmolStr) -> Self {
        Self { entity: Some(entity), ..Self::without_entity(decl, namespace) }
    }

    fn without_entity(decl: &ast::Decl, namespace: &SmolStr) -> Self {
        let is_specialization =
            decl.arguments.is_some() || decl.parameters.as_ref().is_some_and(Vec::is_empty);
        Self {
            namespace: namespace.clone(),
            entity: None,
            kind: decl.kind,
            is_template: decl.parameters.as_ref().is_some_and(|it| !it.is_empty()),
            is_definition: decl.is_complete || decl.value != NodeId::NONE,
            is_hidden: is_specialization || decl.scope != NodeId::NONE,
            owner: SmolStr::default(),
            is_later: false,
        }
    }
}

/// Whether the names inside it belong to the scope around it.
fn is_transparent(decl: &ast::Decl) -> bool {
    matches!(decl.kind, DeclKind::ConstantBuffer | DeclKind::TextureBuffer)
        || decl.kind == DeclKind::Enum && !decl.is_complete
}

/// The declaration of an item that has only one.
#[derive(Debug, PartialEq, Eq, SalsaValue)]
pub struct Sole<'db> {
    decl: DeclId,
    candidate: Candidate<'db>,
}

impl Sole<'_> {
    pub(super) fn of(ast: &ast::Item, namespace: &SmolStr) -> Option<Self> {
        let [decl] = ast.roots[..] else { return None };
        (!is_transparent(&ast[decl])
            && ast[decl].scope.get().is_none()
            && ast.directives.is_empty())
        .then(|| Self { decl, candidate: Candidate::without_entity(&ast[decl], namespace) })
    }
}

/// Visits `decls`, and those inside them whose names belong to the same scope.
pub(super) fn visit_declared<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
    parent: Option<Entity<'db>>,
    decls: &[DeclId],
    visit: &mut dyn FnMut(&'db str, Candidate<'db>),
) {
    let (ast, namespace) = (item.ast(db), item.namespace(db));
    for &id in decls {
        let decl = &ast[id];
        let entity = parent.map_or_else(|| Entity::root(db, item, id), |it| it.child(db, item, id));
        visit(&ast[decl.name], Candidate::new(entity, decl, namespace));
        if is_transparent(decl) {
            visit_declared(db, item, Some(entity), &decl.children, visit);
        }
    }
}

/// `A::B::` for the path `A::B`.
pub(super) fn path_text(ast: &ast::Item, node: NodeId) -> String {
    match ast[node] {
        Node::Name { name, .. } => format!("{}::", &ast[name]),
        Node::Scoped { scope, name, .. } => format!("{}{}::", path_text(ast, scope), &ast[name]),
        _ => String::new(),
    }
}

/// A namespace and those around it, ending with the global one.
pub(super) fn enclosing(namespace: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(namespace), |inner| {
        let name = inner.strip_suffix("::")?;
        Some(name.rfind("::").map_or("", |at| &inner[..at + 2]))
    })
}

#[derive(Debug, Default, PartialEq, Eq, SalsaValue)]
pub(super) struct Scope<'db> {
    /// In source order, each with the position of its item.
    pub declared: Vec<(u32, Candidate<'db>)>,
    /// Indices into `declared`, for each name. They are sorted by namespace, and then in source order.
    groups: Vec<SmallVec<u32, 2>>,
    by_name: FxHashMap<SmolStr, u32>,
    positions: FxHashMap<Item<'db>, u32>,
    namespaces: FxHashSet<SmolStr>,
    /// Each `using namespace` at the top level: where it is, and what it names.
    pub directives: Vec<(u32, SmolStr, SmolStr)>,
    /// The first of those that is past the limit.
    pub excess_directive: Option<Entity<'db>>,
}

impl<'db> Scope<'db> {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let mut names: Vec<_> = self.by_name.keys().map(SmolStr::as_str).collect();
        names.sort_unstable();
        names.into_iter()
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &(u32, Candidate<'db>)> {
        self.group(self.group_of(name)).iter().map(|&it| &self.declared[it as usize])
    }

    pub fn group_of(&self, name: &str) -> Option<u32> {
        self.by_name.get(name).copied()
    }

    pub fn group(&self, index: Option<u32>) -> &[u32] {
        index.map_or(&[], |it| &self.groups[it as usize])
    }

    /// The groups of declarations that share a name, in the order of their first.
    pub fn homonyms(&self) -> impl Iterator<Item = impl Iterator<Item = &Candidate<'db>>> {
        let unnamed = self.group_of("");
        let groups =
            (0..).zip(&self.groups).filter(move |it| it.1.len() > 1 && Some(it.0) != unnamed);
        groups.map(|(_, group)| group.iter().map(|&index| &self.declared[index as usize].1))
    }

    pub fn position(&self, item: Item<'db>) -> u32 {
        self.positions.get(&item).copied().unwrap_or(u32::MAX)
    }

    pub fn entities(&self) -> impl Iterator<Item = (Entity<'db>, &Candidate<'db>)> {
        self.declared.iter().filter_map(|(_, it)| Some((it.entity?, it)))
    }

    fn add(&mut self, name: &str, position: u32, candidate: Candidate<'db>) {
        let group = *self.by_name.entry(name.into()).or_insert_with(|| {
            self.groups.push(SmallVec::new());
            self.groups.len() as u32 - 1
        });
        self.groups[group as usize].push(self.declared.len() as u32);
        self.declared.push((position, candidate));
    }

    /// See [`Candidate::owner`].
    fn owner(&self, ast: &ast::Item, decl: &ast::Decl) -> SmolStr {
        let Some(Node::Name { name, .. }) = decl.scope.get().map(|it| ast[it]) else {
            return SmolStr::default();
        };
        let is_struct = self.named(&ast[name]).all(|it| it.1.kind == DeclKind::Struct);
        if is_struct { ast[name].into() } else { SmolStr::default() }
    }

    /// The namespace that a `using namespace` names.
    pub fn target(&self, ast: &ast::Item, directive: DeclId, from: &str) -> SmolStr {
        let path = path_text(ast, ast[directive].ty);
        let mut first = ast[directive].ty;
        while let Node::Scoped { scope, .. } = ast[first] {
            // It starts with `::`.
            let Some(outer) = scope.get() else { return path.into() };
            first = outer;
        }
        let bases = enclosing(from).chain(self.directives.iter().map(|it| it.2.as_str()));
        bases
            .map(|outer| format_smolstr!("{outer}{path}"))
            .find(|it| self.namespaces.contains(it))
            .unwrap_or_else(|| path.as_str().into())
    }
}

/// Absorbs every edit that adds, removes, renames and moves nothing.
#[salsa::tracked]
pub(super) fn scope<'db>(db: &'db dyn Db, unit: Unit) -> Arc<Scope<'db>> {
    let items = items(db, unit);
    let mut scope = Scope::default();
    scope.by_name.reserve(items.len());
    scope.positions.extend(items.iter().copied().zip(0..));
    for (position, &item) in (0..).zip(items) {
        let namespace = item.namespace(db);
        for (inner, outer) in enclosing(namespace).zip(enclosing(namespace).skip(1)) {
            if !scope.namespaces.contains(inner) {
                scope.namespaces.insert(inner.into());
                let kind = DeclKind::UsingNamespace;
                let candidate = Candidate {
                    namespace: outer.into(),
                    entity: None,
                    kind,
                    is_template: false,
                    is_definition: true,
                    is_hidden: false,
                    owner: SmolStr::default(),
                    is_later: false,
                };
                scope.add(inner[outer.len()..].trim_end_matches(':'), position, candidate);
            }
        }
        if let Some(Sole { decl, candidate }) = item.sole(db) {
            let entity = Some(Entity::root(db, item, *decl));
            scope.add(item.name(db), position, Candidate { entity, ..candidate.clone() });
            continue;
        }
        let ast = item.ast(db);
        for &root in &ast.roots {
            let owner = scope.owner(ast, &ast[root]);
            visit_declared(db, item, None, &[root], &mut |name, candidate| {
                scope.add(name, position, Candidate { owner: owner.clone(), ..candidate })
            });
        }
        for &(directive, _) in ast.directives.iter().filter(|it| ast[it.0].parent.is_none()) {
            if scope.excess_directive.is_some() {
                break;
            }
            let target = scope.target(ast, directive, namespace);
            if scope.directives.iter().any(|it| it.1 == *namespace && it.2 == target) {
                continue;
            }
            if scope.directives.len() == MAX_DIRECTIVES {
                scope.excess_directive = Some(Entity::root(db, item, directive));
            }
            scope.directives.push((position, namespace.clone(), target));
        }
    }
    for group in &mut scope.groups {
        group.sort_by_key(|&it| &scope.declared[it as usize].1.namespace);
    }
    Arc::new(scope)
}

/// Adds suggestions for unknown names. It needs every name, which no query should depend on.
pub fn suggest_names(db: &dyn Db, unit: Unit, diagnostics: &mut [Diagnostic]) {
    const MAX_SUGGESTIONS: usize = 20;
    let unknown =
        diagnostics.iter_mut().filter(|it| it.code == Code::UnknownName && it.help.is_none());
    for diagnostic in unknown.take(MAX_SUGGESTIONS) {
        let Some(Site { decl: Decl::Hlsl(entity), node }) = diagnostic.site else { continue };
        let Some((ast, _)) = entity.syntax(db) else { continue };
        let declared = ast.local_names().chain(scope(db, unit).names());
        diagnostic.suggest(
            ast.chunk.token(node),
            declared.chain(super::objects::common_names()).chain(super::check::intrinsic_names()),
        );
    }
}
