//! The identity of everything that has a meaning: what is written, and what the compiler adds.

use relight_syntax::hlsl::ast::{self, DeclId};
use salsa::SalsaValue;
use salsa::plumbing::{AsId, FromId};

use super::symbol::Symbol;
use super::ty::Ty;
use super::unit::Item;
use super::{Heap, Unit, check};
use crate::{Body, Db, Decl, Effects, Global, Instruction, Meaning, Site, Stage, Type};

#[salsa::interned(debug)]
pub struct Entity<'db> {
    pub(super) key: Key<'db>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, SalsaValue)]
pub enum Key<'db> {
    Unit(Unit),
    Written(Written<'db>),
    /// What runs a function as a stage.
    Wrapper(Entity<'db>, Stage, Unit),
    /// A function that sets a static variable whose value is not a constant.
    Initializer(Entity<'db>),
    /// The default of a function's parameter: a constant, or else a function.
    Default(Entity<'db>, DeclId),
    /// The block of the uniform variables that are in no other.
    Globals(Unit),
    /// The owner of the binding that a heap's arrays share.
    Heap(Unit, Heap),
    /// A function that writes a vertex of this type to a stream of a wrapper. Where no geometry
    /// shader is compiled, it belongs to the unit and does nothing.
    Append(Entity<'db>, Ty<'db>),
    /// A variable that is all that its description says.
    Variable(Entity<'db>, Box<Global<'db>>),
    /// Likewise a function, with its parameters' types.
    Instruction(Unit, Box<Instruction>, Vec<Type<'db>>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, SalsaValue)]
pub struct Written<'db> {
    pub item: Item<'db>,
    pub decl: DeclId,
    pub parent: Option<Entity<'db>>,
    /// Set for an instance of a template.
    pub args: Option<Vec<Argument<'db>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, SalsaValue)]
pub enum Argument<'db> {
    Type(Ty<'db>),
    /// A type with `const`, which specializations tell from the plain one.
    Const(Ty<'db>),
    Number(i64),
}

impl<'db> Argument<'db> {
    pub(super) fn of(ty: Ty<'db>, is_const: bool) -> Self {
        if is_const { Self::Const(ty) } else { Self::Type(ty) }
    }

    pub(super) fn ty(self) -> Option<Ty<'db>> {
        if let Self::Type(ty) | Self::Const(ty) = self { Some(ty) } else { None }
    }
}

impl<'db> Entity<'db> {
    /// The typed form's names have no lifetime. Salsa still checks each use against its revision.
    pub(super) fn decl(self) -> Decl {
        Decl::Hlsl(Entity::from_id(self.as_id()))
    }

    pub(super) fn root(db: &'db dyn Db, item: Item<'db>, decl: DeclId) -> Self {
        Self::new(db, Key::Written(Written { item, decl, parent: None, args: None }))
    }

    pub(super) fn child(self, db: &'db dyn Db, item: Item<'db>, decl: DeclId) -> Self {
        Self::new(db, Key::Written(Written { item, decl, parent: Some(self), args: None }))
    }

    pub(super) fn with_args(self, db: &'db dyn Db, args: Vec<Argument<'db>>) -> Self {
        self.written(db)
            .map_or(self, |it| Self::new(db, Key::Written(Written { args: Some(args), ..*it })))
    }

    pub(super) fn variable(self, db: &'db dyn Db, global: Global<'db>) -> Self {
        Self::new(db, Key::Variable(self, Box::new(global)))
    }

    pub(super) fn written(self, db: &'db dyn Db) -> Option<&'db Written<'db>> {
        if let Key::Written(written) = self.key(db) { Some(written) } else { None }
    }

    pub(super) fn parent(self, db: &'db dyn Db) -> Option<Self> {
        self.written(db)?.parent
    }

    /// Whether it is an instance of a template, or inside one.
    pub(super) fn is_instance(self, db: &'db dyn Db) -> bool {
        std::iter::successors(self.home(db), |it| it.parent?.written(db))
            .any(|it| it.args.is_some())
    }

    /// The written declaration that it is, or was made for.
    pub(super) fn home(self, db: &'db dyn Db) -> Option<&'db Written<'db>> {
        match self.key(db) {
            Key::Written(written) => Some(written),
            Key::Wrapper(owner, ..)
            | Key::Initializer(owner)
            | Key::Default(owner, _)
            | Key::Variable(owner, _) => owner.home(db),
            _ => None,
        }
    }

    pub(super) fn unit(self, db: &'db dyn Db) -> Unit {
        match self.key(db) {
            Key::Written(written) => written.item.unit(db),
            Key::Initializer(owner)
            | Key::Default(owner, _)
            | Key::Variable(owner, _)
            | Key::Append(owner, _) => owner.unit(db),
            Key::Unit(unit)
            | Key::Wrapper(.., unit)
            | Key::Globals(unit)
            | Key::Heap(unit, _)
            | Key::Instruction(unit, ..) => *unit,
        }
    }

    /// A query that calls this runs again whenever the item changes, even inside a body.
    pub(super) fn syntax(self, db: &'db dyn Db) -> Option<(&'db ast::Item, &'db ast::Decl)> {
        let home = self.home(db)?;
        let ast = home.item.ast(db);
        Some((ast, &ast[home.decl]))
    }

    pub(super) fn name(self, db: &'db dyn Db) -> &'db str {
        self.syntax(db).map_or("", |(ast, decl)| &ast[decl.name])
    }

    pub(super) fn is_predeclared(self, db: &'db dyn Db) -> bool {
        self.home(db).is_none_or(|home| home.item.is_predeclared(db))
    }

    pub(super) fn symbol(self, db: &'db dyn Db) -> &'db Symbol<'db> {
        &check::declaration(db, self).symbol
    }

    pub(super) fn site(self, token: u32) -> Site {
        Site { decl: self.decl(), node: token }
    }

    pub(crate) fn name_site(self, db: &'db dyn Db) -> Site {
        self.site(self.syntax(db).map_or(u32::MAX, |(_, decl)| decl.token))
    }

    pub(crate) fn meaning(self, db: &'db dyn Db) -> &'db Meaning<'db> {
        &check::declaration(db, self).meaning
    }

    pub(crate) fn body(self, db: &'db dyn Db) -> &'db Body<'db> {
        &check::check_body(db, self).body
    }

    pub(crate) fn effects(self, db: &'db dyn Db) -> &'db Effects {
        super::reach::effects(db, self)
    }
}
