//! What each of an item's names may mean, among the unit's declarations.

use relight_syntax::hlsl::ast::{self, DeclId, DeclKind, Node, NodeId};
use rustc_hash::FxHashMap;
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
        (!is_transparent(&ast[decl]) && ast.directives.is_empty())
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
    by_name: FxHashMap<SmolStr, SmallVec<u32, 2>>,
    positions: FxHashMap<Item<'db>, u32>,
    /// Each `using namespace` at the top level: where it is, and what it names.
    directives: Vec<(u32, SmolStr, SmolStr)>,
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
        self.by_name.get(name).into_iter().flatten().map(|&index| &self.declared[index as usize])
    }

    /// The groups of declarations that share a name, in the order of their first.
    pub fn homonyms(&self) -> impl Iterator<Item = impl Iterator<Item = &Candidate<'db>>> {
        let mut groups: Vec<_> = self
            .by_name
            .iter()
            .filter(|(name, it)| it.len() > 1 && !name.is_empty())
            .map(|it| it.1)
            .collect();
        groups.sort_unstable();
        groups.into_iter().map(|group| group.iter().map(|&index| &self.declared[index as usize].1))
    }

    pub fn entities(&self) -> impl Iterator<Item = (Entity<'db>, &Candidate<'db>)> {
        self.declared.iter().filter_map(|(_, it)| Some((it.entity?, it)))
    }

    fn add(&mut self, name: &str, position: u32, candidate: Candidate<'db>) {
        self.by_name.entry(name.into()).or_default().push(self.declared.len() as u32);
        self.declared.push((position, candidate));
    }

    fn has_namespace(&self, path: &str) -> bool {
        let outer = enclosing(path).nth(1).unwrap_or_default();
        let name = path[outer.len()..].trim_end_matches(':');
        self.named(name).any(|(_, it)| it.entity.is_none() && it.namespace == outer)
    }

    /// The namespace that a `using namespace` names.
    fn target(&self, ast: &ast::Item, directive: DeclId, from: &str) -> SmolStr {
        let path = path_text(ast, ast[directive].ty);
        let bases = enclosing(from).chain(self.directives.iter().map(|it| it.2.as_str()));
        bases
            .map(|outer| format_smolstr!("{outer}{path}"))
            .find(|it| self.has_namespace(it))
            .unwrap_or_else(|| path.as_str().into())
    }
}

/// Absorbs every edit that adds, removes, renames and moves nothing.
#[salsa::tracked]
pub(super) fn scope<'db>(db: &'db dyn Db, unit: Unit) -> Scope<'db> {
    let items = items(db, unit);
    let mut scope = Scope::default();
    scope.by_name.reserve(items.len());
    scope.positions.extend(items.iter().copied().zip(0..));
    for (position, &item) in (0..).zip(items) {
        let namespace = item.namespace(db);
        for (inner, outer) in enclosing(namespace).zip(enclosing(namespace).skip(1)) {
            if !scope.has_namespace(inner) {
                let kind = DeclKind::UsingNamespace;
                let candidate = Candidate {
                    namespace: outer.into(),
                    entity: None,
                    kind,
                    is_template: false,
                    is_definition: true,
                    is_hidden: false,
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
        visit_declared(db, item, None, &ast.roots, &mut |name, candidate| {
            scope.add(name, position, candidate)
        });
        for &directive in ast.directives.iter().filter(|it| ast[**it].parent.is_none()) {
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
    scope
}

#[derive(Debug, Default, PartialEq, Eq, SalsaValue)]
pub(super) struct Resolved<'db> {
    candidates: Vec<Candidate<'db>>,
    /// Where the candidates of each name end.
    ends: Vec<u32>,
    /// Namespaces that are seen from others: where, and which.
    pub directives: Vec<(SmolStr, SmolStr)>,
}

impl<'db> Resolved<'db> {
    /// In source order.
    pub fn candidates(&self, name: ast::Name) -> &[Candidate<'db>] {
        let end = |index: Option<u32>| {
            index.and_then(|it| self.ends.get(it as usize)).map_or(0, |&it| it as usize)
        };
        &self.candidates[end(name.0.checked_sub(1)).min(end(Some(name.0)))..end(Some(name.0))]
    }
}

/// Absorbs changes to the declarations that the item does not name.
#[salsa::tracked]
pub(super) fn resolve<'db>(db: &'db dyn Db, item: Item<'db>) -> Resolved<'db> {
    if item.is_predeclared(db) {
        return Resolved::default();
    }
    let (ast, scope) = (item.ast(db), scope(db, item.unit(db)));
    let own = scope.positions.get(&item).copied().unwrap_or(u32::MAX);
    let mut resolved =
        Resolved { ends: Vec::with_capacity(ast.names().len()), ..Resolved::default() };
    for name in ast.names() {
        let visible = scope
            .named(name)
            .take_while(|(position, _)| !name.is_empty() && (*position <= own || ast.looks_ahead));
        resolved.candidates.extend(
            visible.map(|(position, it)| Candidate { is_later: *position > own, ..it.clone() }),
        );
        resolved.ends.push(resolved.candidates.len() as u32);
    }
    let earlier =
        scope.directives.iter().filter(|it| it.0 < own).map(|it| (it.1.clone(), it.2.clone()));
    let namespace = item.namespace(db);
    resolved.directives = earlier
        .chain(
            ast.directives.iter().map(|&it| (namespace.clone(), scope.target(ast, it, namespace))),
        )
        .collect();
    resolved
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
