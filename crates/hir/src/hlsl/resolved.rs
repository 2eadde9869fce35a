//! What each of an item's names may mean, among the unit's declarations.

use std::ops::Range;
use std::sync::Arc;

use relight_syntax::hlsl::ast::{self, DeclId};
use salsa::SalsaValue;
use smol_str::SmolStr;

use super::names::{Candidate, Scope, scope};
use super::unit::Item;
use crate::Db;

/// An item's view of the scope. It shares the declarations, as thousands may have one name.
#[derive(Debug, Default, SalsaValue)]
pub(super) struct Resolved<'db> {
    scope: Arc<Scope<'db>>,
    /// For each of the item's names, its group in the scope.
    groups: Vec<Option<u32>>,
    /// The item's own position.
    position: u32,
    looks_ahead: bool,
    /// Namespaces that are seen from others: where, and which. They are sorted by the first.
    directives: Vec<(SmolStr, SmolStr)>,
    /// Those that the item itself uses, each with the tokens for which it does.
    own_directives: Vec<(Range<u32>, SmolStr)>,
}

/// Only what the item can see counts.
impl PartialEq for Resolved<'_> {
    fn eq(&self, other: &Self) -> bool {
        let agree = |name| self.visible(self.group(name)).eq(other.visible(other.group(name)));
        self.directives == other.directives
            && self.own_directives == other.own_directives
            && self.groups.len() == other.groups.len()
            && (0..self.groups.len() as u32).map(ast::Name).all(agree)
    }
}

impl<'db> Resolved<'db> {
    fn group(&self, name: ast::Name) -> &[u32] {
        self.scope.group(self.groups.get(name.0 as usize).copied().flatten())
    }

    /// Each with whether it comes after the item.
    fn visible(&self, indices: &[u32]) -> impl Iterator<Item = (&Candidate<'db>, bool)> {
        let declared = indices.iter().map(|&index| &self.scope.declared[index as usize]);
        declared.map(|it| (&it.1, it.0 > self.position)).filter(|it| self.looks_ahead || !it.1)
    }

    fn owned((candidate, is_later): (&Candidate<'db>, bool)) -> Candidate<'db> {
        Candidate { is_later, ..candidate.clone() }
    }

    /// Spares the search for what is predeclared. Equality does not cover it, so it must never
    /// change what is found.
    pub fn may_declare(&self, name: ast::Name) -> bool {
        !self.group(name).is_empty()
    }

    /// The declarations of a name that `keep` accepts, in any namespace.
    pub fn anywhere(
        &self,
        name: ast::Name,
        keep: impl Fn(&Candidate) -> bool,
    ) -> impl Iterator<Item = Candidate<'db>> {
        self.visible(self.group(name)).filter(move |it| keep(it.0)).map(Self::owned)
    }

    /// In source order.
    pub fn inside(
        &self,
        namespace: &str,
        name: ast::Name,
    ) -> impl Iterator<Item = Candidate<'db>> + use<'_, 'db> {
        let (group, of) =
            (self.group(name), |&it: &u32| self.scope.declared[it as usize].1.namespace.as_str());
        let rest = &group[group.partition_point(|it| of(it) < namespace)..];
        self.visible(&rest[..rest.partition_point(|it| of(it) == namespace)]).map(Self::owned)
    }

    /// What the directives in a namespace name.
    pub fn used_by<'a>(&'a self, namespace: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let rest = &self.directives[self.directives.partition_point(|it| *it.0 < *namespace)..];
        rest[..rest.partition_point(|it| it.0 == namespace)].iter().map(|it| it.1.as_str())
    }

    /// What the directives in the blocks around a token name.
    pub fn used_at(&self, token: u32) -> impl Iterator<Item = &str> {
        self.own_directives.iter().filter(move |it| it.0.contains(&token)).map(|it| it.1.as_str())
    }

    /// What any directive names.
    pub fn used_namespaces(&self) -> impl Iterator<Item = &str> {
        let own = self.own_directives.iter().map(|it| it.1.as_str());
        self.directives.iter().map(|it| it.1.as_str()).chain(own)
    }
}

/// Absorbs changes to the declarations that the item does not name.
#[salsa::tracked]
pub(super) fn resolve<'db>(db: &'db dyn Db, item: Item<'db>) -> Resolved<'db> {
    if item.is_predeclared(db) {
        return Resolved::default();
    }
    let (ast, scope, namespace) = (item.ast(db), scope(db, item.unit(db)), item.namespace(db));
    let position = scope.position(item);
    let group = |name: &str| scope.group_of(name).filter(|_| !name.is_empty());
    let earlier = scope.directives.iter().filter(|it| it.0 < position);
    let own = |&(id, end): &(DeclId, u32)| (ast[id].token..end, scope.target(ast, id, namespace));
    let mut directives: Vec<_> = earlier.map(|it| (it.1.clone(), it.2.clone())).collect();
    directives.sort_by(|a, b| a.0.cmp(&b.0));
    Resolved {
        scope: scope.clone(),
        groups: ast.names().map(group).collect(),
        position,
        looks_ahead: ast.looks_ahead,
        directives,
        own_directives: ast.directives.iter().map(own).collect(),
    }
}
