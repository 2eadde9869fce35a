//! Which declaration each token of an item belongs to. It goes by braces, and so survives errors.

use relight_syntax::hlsl::ast::{self, DeclId, DeclKind};
use rustc_hash::FxHashMap;

use super::HlslProgram;
use crate::Db;
use crate::hlsl::Entity;
use crate::hlsl::check::Probe;
use crate::hlsl::module::instances;
use crate::hlsl::unit::Item;

/// A template is looked at in this many of its instances.
const MAX_INSTANCES: usize = 16;

pub(super) struct Extents<'db> {
    pub ast: &'db ast::Item,
    /// By their parents, in order, and each with its last token. Of a function's, only its structs.
    children: FxHashMap<Option<DeclId>, Vec<(DeclId, u32)>>,
    /// The parameters and locals of each function.
    variables: FxHashMap<DeclId, Vec<DeclId>>,
}

/// `limit` is the last token that could be its own.
fn last_token(ast: &ast::Item, decl: &ast::Decl, limit: u32) -> u32 {
    let has_body = !matches!(decl.kind, DeclKind::Variable | DeclKind::Alias);
    let mut depth = 0;
    for at in decl.token..=limit {
        match (ast.chunk.token(at), depth) {
            (";", 0) => return at,
            ("}", 0) => return (at - 1).max(decl.token),
            ("}", 1) if has_body && !matches!(ast.chunk.token(at + 1), "," | ")") => return at,
            ("}", _) => depth -= 1,
            ("{", _) => depth += 1,
            _ => {}
        }
    }
    limit
}

impl<'db> Extents<'db> {
    pub fn new(ast: &'db ast::Item) -> Self {
        let mut this =
            Self { ast, children: FxHashMap::default(), variables: FxHashMap::default() };
        for id in ast.decl_ids() {
            let function = ast[id].parent.filter(|&it| ast[it].kind == DeclKind::Function);
            match (ast[id].kind, function) {
                (DeclKind::Variable, Some(function)) => {
                    this.variables.entry(function).or_default().push(id)
                }
                (DeclKind::TypeParameter | DeclKind::ValueParameter, _) => {}
                (DeclKind::Struct, _) | (_, None) => {
                    this.children.entry(ast[id].parent).or_default().push((id, 0));
                }
                _ => {}
            }
        }
        for siblings in this.children.values_mut() {
            siblings.sort_by_key(|it| ast[it.0].token);
            let mut next = ast.chunk.token_count() as u32;
            for (id, last) in siblings.iter_mut().rev() {
                let token = ast[*id].token;
                (*last, next) =
                    (last_token(ast, &ast[*id], next.saturating_sub(1).max(token)), token);
            }
        }
        this
    }

    pub fn children(&self, parent: Option<DeclId>) -> &[(DeclId, u32)] {
        self.children.get(&parent).map_or(&[], |it| it)
    }

    pub fn variables(&self, function: DeclId) -> &[DeclId] {
        self.variables.get(&function).map_or(&[], |it| it)
    }

    /// The innermost declaration from which the names at a token are looked up.
    pub fn owner(&self, token: u32) -> Option<DeclId> {
        let mut owner = None;
        loop {
            let siblings = self.children(owner);
            let next = siblings.get(siblings.partition_point(|it| it.1 < token));
            owner = Some(match (owner.map(|it| &self.ast[it]), next) {
                (None, _) => next.or(siblings.last())?.0,
                // What leads up to a member's name is its own, but a function has other things there.
                (Some(outer), Some(&(inner, _)))
                    if token >= self.ast[inner].token
                        || outer.kind != DeclKind::Function
                            && self.is_in_braces(outer, inner, token) =>
                {
                    inner
                }
                _ => return owner,
            });
        }
    }

    fn is_in_braces(&self, outer: &ast::Decl, inner: DeclId, token: u32) -> bool {
        (outer.token..self.ast[inner].token.min(token)).any(|at| self.ast.chunk.token(at) == "{")
    }
}

/// An item, with the checker ready inside each declaration that has been asked about.
pub(super) struct Inside<'db> {
    db: &'db dyn Db,
    pub item: Item<'db>,
    pub extents: Extents<'db>,
    instances: FxHashMap<DeclId, Vec<Entity<'db>>>,
    probes: FxHashMap<DeclId, Vec<Probe<'db>>>,
}

impl<'db> HlslProgram<'db> {
    pub(super) fn inside(&self, index: usize) -> Inside<'db> {
        let (db, item) = (self.db, self.items[index]);
        let (ast, mut own) = (item.ast(db), FxHashMap::<_, Vec<_>>::default());
        if ast.decls().any(|it| it.parameters.is_some()) {
            for &entity in instances(db, self.unit) {
                let written = entity.written(db).filter(|it| it.item == item);
                written.inspect(|it| own.entry(it.decl).or_default().push(entity));
            }
        }
        Inside {
            db,
            item,
            extents: Extents::new(ast),
            instances: own,
            probes: FxHashMap::default(),
        }
    }
}

impl<'db> Inside<'db> {
    /// One, unless it is in a template that has several instances.
    pub fn entities(&self, id: DeclId) -> Vec<Entity<'db>> {
        let Self { db, item, .. } = *self;
        match (self.instances.get(&id), self.extents.ast[id].parent) {
            (Some(instances), _) => instances.iter().copied().take(MAX_INSTANCES).collect(),
            (_, Some(parent)) => {
                self.entities(parent).iter().map(|it| it.child(db, item, id)).collect()
            }
            _ => vec![Entity::root(db, item, id).adopted(db)],
        }
    }

    /// One for each of the [`entities`](Self::entities).
    pub fn probes(&mut self, id: DeclId) -> &mut [Probe<'db>] {
        if !self.probes.contains_key(&id) {
            let probe = |entity| Probe::new(self.db, entity, self.extents.variables(id));
            let probes = self.entities(id).into_iter().map(probe).collect();
            self.probes.insert(id, probes);
        }
        self.probes.entry(id).or_default()
    }
}
