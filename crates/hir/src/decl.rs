//! Module-level declarations, and the one place where a question is passed to a front end.

use salsa::SalsaValue;
use smol_str::SmolStr;

use crate::layout::Rules;
use crate::{
    Body, Db, Decoration, Diagnostic, Effects, EntryPoint, Instruction, IoAttributes, Memory,
    Requirements, Scalar, Setting, Type, Value, hlsl, wgsl,
};

/// The identity of a declaration, which survives edits to it and to its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, salsa::Supertype)]
pub enum Decl {
    Wgsl(wgsl::Item),
    Hlsl(hlsl::Entity<'static>),
}

#[derive(Clone, Debug, PartialEq, Eq, SalsaValue)]
pub struct Function<'db> {
    pub name: SmolStr,
    pub params: Vec<Param<'db>>,
    pub result: Type<'db>,
    pub must_use: bool,
    pub entry: Option<Box<EntryPoint<'db>>>,
    pub instruction: Option<Box<Instruction>>,
}

#[derive(Clone, Debug, PartialEq, Eq, SalsaValue)]
pub struct Param<'db> {
    pub name: SmolStr,
    pub ty: Type<'db>,
    /// Set when the argument is a place: a pointer or a resource.
    pub place: Option<Memory>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, SalsaValue)]
pub struct Global<'db> {
    pub name: SmolStr,
    pub ty: Type<'db>,
    pub memory: Memory,
    pub binding: Option<Binding>,
    /// Without a `binding`, whose [claim](crate::bindings::Claim) it uses if not its own.
    pub claimant: Option<Decl>,
    pub rules: Rules,
    /// How many of the outer array levels of `ty` choose a descriptor.
    pub descriptor_levels: u8,
    /// Other workgroups see its writes.
    pub coherent: bool,
    /// A buffer's counter, which is in an array if the buffer is.
    pub counter: Option<Decl>,
    /// Set for an input or an output of a stage.
    pub io: Option<IoAttributes>,
    pub input_attachment: Option<u32>,
    pub decorations: Vec<Decoration>,
    pub requires: Requirements,
    /// What private or workgroup memory holds when the entry point starts.
    pub initial: Option<Setting<'db>>,
}

impl<'db> Global<'db> {
    pub fn new(name: SmolStr, ty: Type<'db>, memory: Memory) -> Self {
        Self {
            name,
            ty,
            memory,
            binding: None,
            claimant: None,
            rules: Rules::STD430,
            descriptor_levels: 0,
            coherent: false,
            counter: None,
            io: None,
            input_attachment: None,
            decorations: Vec::new(),
            requires: Requirements::default(),
            initial: None,
        }
    }

    /// The type of what one descriptor holds.
    pub fn contents(&self, db: &'db dyn Db) -> Type<'db> {
        (0..self.descriptor_levels).fold(self.ty, |ty, _| ty.part(db, 0))
    }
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
    pub claims: Vec<crate::bindings::Claim>,
    /// Why there is no entry point, which is no error until one is wanted.
    pub no_entry_point: Option<Diagnostic>,
}

/// Check the declaration's module first: that visits declarations in dependency order, so that
/// these queries do not recurse. Each accessor expects a valid declaration of its kind.
impl Decl {
    pub(crate) fn meaning(self, db: &dyn Db) -> &Meaning<'_> {
        match self {
            Self::Wgsl(item) => item.meaning(db),
            Self::Hlsl(entity) => entity.meaning(db),
        }
    }

    pub fn function(self, db: &dyn Db) -> &Function<'_> {
        self.meaning(db).function().expect("a checked function")
    }

    pub fn body(self, db: &dyn Db) -> &Body<'_> {
        match self {
            Self::Wgsl(item) => item.body(db),
            Self::Hlsl(entity) => entity.body(db),
        }
    }

    pub fn effects(self, db: &dyn Db) -> &Effects {
        match self {
            Self::Wgsl(item) => item.effects(db),
            Self::Hlsl(entity) => entity.effects(db),
        }
    }

    pub fn as_global(self, db: &dyn Db) -> Option<&Global<'_>> {
        if let Meaning::Global(global) = self.meaning(db) { Some(global) } else { None }
    }

    pub fn global(self, db: &dyn Db) -> &Global<'_> {
        self.as_global(db).expect("a checked variable")
    }

    pub fn as_override(self, db: &dyn Db) -> &Override<'_> {
        let Meaning::Override(it) = self.meaning(db) else { panic!("not a checked override") };
        it
    }

    /// Where the declaration's name is.
    pub fn site(self, db: &dyn Db) -> crate::Site {
        match self {
            Self::Wgsl(item) => item.name_site(db),
            Self::Hlsl(entity) => entity.name_site(db),
        }
    }
}
