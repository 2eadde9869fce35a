//! Module-level declarations, and the one place where a question is passed to a front end.

use salsa::SalsaValue;
use smol_str::SmolStr;

use crate::{
    Body, Db, Diagnostic, Effects, EntryPoint, Memory, Scalar, Setting, Type, Value, wgsl,
};

/// The identity of a declaration, which survives edits to it and to its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, salsa::Supertype)]
pub enum Decl {
    Wgsl(wgsl::Item),
}

#[derive(Clone, Debug, PartialEq, Eq, SalsaValue)]
pub struct Function<'db> {
    pub name: SmolStr,
    pub params: Vec<Param<'db>>,
    pub result: Type<'db>,
    pub must_use: bool,
    pub entry: Option<Box<EntryPoint<'db>>>,
}

#[derive(Clone, Debug, PartialEq, Eq, SalsaValue)]
pub struct Param<'db> {
    pub name: SmolStr,
    pub ty: Type<'db>,
    /// Set when the argument is a place: a pointer or a resource.
    pub place: Option<Memory>,
}

#[derive(Clone, Debug, PartialEq, Eq, SalsaValue)]
pub struct Global<'db> {
    pub name: SmolStr,
    pub ty: Type<'db>,
    pub memory: Memory,
    pub binding: Option<Binding>,
    /// What private or workgroup memory holds when the entry point starts.
    pub initial: Option<Setting<'db>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Binding {
    pub set: u32,
    pub binding: u32,
}

/// A constant that the pipeline may replace.
#[derive(Clone, Debug, PartialEq, Eq, SalsaValue)]
pub struct Override<'db> {
    pub name: SmolStr,
    pub scalar: Scalar,
    pub id: Option<u32>,
    pub default: Option<Setting<'db>>,
}

/// A type as it can be written, which includes pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, SalsaValue)]
pub(crate) struct WrittenType<'db> {
    pub ty: Type<'db>,
    pub pointer: Option<Memory>,
}

/// What a declaration is to those that use it.
#[derive(Debug, PartialEq, Eq, SalsaValue)]
pub(crate) enum Meaning<'db> {
    /// It declares nothing, or has an error that leaves its meaning open.
    Invalid,
    Type(WrittenType<'db>),
    Const(Type<'db>, Value),
    Override(Override<'db>),
    Global(Global<'db>),
    Function(Function<'db>),
}

impl<'db> Meaning<'db> {
    pub fn function(&self) -> Option<&Function<'db>> {
        if let Self::Function(function) = self { Some(function) } else { None }
    }
}

/// A checked source file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Module {
    pub diagnostics: Vec<Diagnostic>,
    /// In source order, as are the overrides.
    pub entry_points: Vec<Decl>,
    pub overrides: Vec<Decl>,
    /// What the size of untyped memory must be a multiple of.
    pub buffer_unit: u32,
}

/// Check the declaration's module first: that visits declarations in dependency order, so that
/// these queries do not recurse. Each accessor expects a valid declaration of its kind.
impl Decl {
    pub(crate) fn meaning(self, db: &dyn Db) -> &Meaning<'_> {
        let Self::Wgsl(item) = self;
        item.meaning(db)
    }

    pub fn function(self, db: &dyn Db) -> &Function<'_> {
        self.meaning(db).function().expect("a checked function")
    }

    pub fn body(self, db: &dyn Db) -> &Body<'_> {
        let Self::Wgsl(item) = self;
        item.body(db)
    }

    pub fn effects(self, db: &dyn Db) -> &Effects {
        let Self::Wgsl(item) = self;
        item.effects(db)
    }

    pub fn global(self, db: &dyn Db) -> &Global<'_> {
        let Meaning::Global(global) = self.meaning(db) else { panic!("not a checked variable") };
        global
    }

    pub fn as_override(self, db: &dyn Db) -> &Override<'_> {
        let Meaning::Override(it) = self.meaning(db) else { panic!("not a checked override") };
        it
    }

    /// Where the declaration's name is.
    pub fn site(self, db: &dyn Db) -> crate::Site {
        let Self::Wgsl(item) = self;
        item.name_site(db)
    }
}
