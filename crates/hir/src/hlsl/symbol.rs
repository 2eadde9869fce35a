//! What an entity is to the HLSL that uses it.

use relight_syntax::hlsl::ast::Modifiers;
use rustc_hash::FxHashMap;
use salsa::SalsaValue;
use smol_str::SmolStr;

use super::ty::{Element, Ty};
use super::{Entity, RegisterClass};
use crate::{Decoration, Requirements, Site, Stage, Type, Value};

#[derive(Debug, PartialEq, Eq, SalsaValue)]
pub(super) enum Symbol<'db> {
    /// It declares nothing that can be named, or has an error that leaves its meaning open.
    Invalid,
    Alias(Qualified<'db>),
    Record(Record<'db>),
    Enum(Element, FxHashMap<SmolStr, i64>),
    Constant(Ty<'db>, Value),
    Text(SmolStr),
    Specialization(Ty<'db>),
    Variable(Variable<'db>),
    /// A struct of resources, with a variable for each of them.
    Bundle(Ty<'db>, Vec<Entity<'db>>, Slot),
    /// A `cbuffer`, a `tbuffer` or `$Globals`, and the variables that are its fields.
    Block(Record<'db>, FxHashMap<Entity<'db>, u32>, Slot),
    /// A variable that is a field of a block, and the value that the source gives it in vain.
    Uniform(Field<'db>, Entity<'db>, Option<Value>),
    Function(Signature<'db>),
}

/// A type, and what a `typedef` carries along with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, SalsaValue)]
pub(super) struct Qualified<'db> {
    pub ty: Ty<'db>,
    pub modifiers: Modifiers,
}

impl<'db> From<Ty<'db>> for Qualified<'db> {
    fn from(ty: Ty<'db>) -> Self {
        Self { ty, modifiers: Modifiers::empty() }
    }
}

#[derive(Debug, PartialEq, Eq, SalsaValue)]
pub(super) struct Record<'db> {
    /// The bases come first.
    pub fields: Vec<Field<'db>>,
    /// Empty if a search is quick enough.
    pub by_name: FxHashMap<SmolStr, u32>,
    pub lowered: Type<'db>,
    pub leaves: u32,
    pub holds_resource: bool,
}

impl<'db> Record<'db> {
    pub fn field(&self, name: &str) -> Option<&Field<'db>> {
        match self.by_name.get(name) {
            Some(&index) => Some(&self.fields[index as usize]),
            None => {
                self.by_name.is_empty().then(|| self.fields.iter().find(|it| it.name == name))?
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, SalsaValue)]
pub(super) struct Field<'db> {
    pub name: SmolStr,
    pub ty: Ty<'db>,
    /// Its index in the typed form, which neighbouring bit fields share.
    pub member: u32,
    /// A bit field's first bit, and its width.
    pub bits: Option<(u8, u8)>,
    pub is_base: bool,
    pub is_row_major: bool,
    pub offset: Option<u32>,
    pub io: Io,
}

impl Field<'_> {
    /// A bit field with no name, which lists and casts pass over.
    pub fn is_padding(&self) -> bool {
        self.name.is_empty() && !self.is_base
    }
}

/// What the source says about a parameter, a result or a field as a stage's input or output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Io {
    pub site: Site,
    pub modifiers: Modifiers,
    pub semantic: Option<SmolStr>,
    pub location: Option<u32>,
    pub blend_source: Option<u32>,
    pub builtin: Option<SmolStr>,
    pub native: Option<Box<(Vec<Decoration>, Requirements)>>,
}

#[derive(Debug, PartialEq, Eq, SalsaValue)]
pub(super) struct Variable<'db> {
    pub ty: Ty<'db>,
    pub is_writable: bool,
    pub has_initializer: bool,
    /// Set for a resource.
    pub slot: Option<Slot>,
}

/// What the source says about a resource's binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot {
    /// That of its register, or else the one that suits its type.
    pub class: RegisterClass,
    pub register: Option<u32>,
    pub set: Option<u32>,
    pub binding: Option<u32>,
    pub counter_binding: Option<u32>,
    /// A sampler that shares its binding with a texture.
    pub is_combined: bool,
}

#[derive(Debug, PartialEq, Eq, SalsaValue)]
pub(super) struct Signature<'db> {
    pub params: Vec<Parameter<'db>>,
    pub result: Ty<'db>,
    pub io: Io,
    /// The struct that it is called on.
    pub this: Option<Ty<'db>>,
    /// A method with `const` after its parameters.
    pub is_const: bool,
    pub has_body: bool,
    /// The stages that may call it, if not all.
    pub stages: Option<Stages>,
    /// It has a `[shader]` attribute.
    pub stage: Option<Stage>,
}

#[derive(Debug, PartialEq, Eq, SalsaValue)]
pub(super) struct Parameter<'db> {
    pub ty: Ty<'db>,
    pub passing: Passing,
    pub default: Option<Entity<'db>>,
    pub io: Io,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Passing {
    Value,
    /// A constant, for an instruction's literal operand.
    Literal,
    Out,
    InOut,
    /// The place itself, which the callee only reads.
    Borrowed,
    /// The place itself, and never a copy.
    Pointer,
    Resource,
    /// Not passed at all: a mesh shader's outputs are the same wherever they are named.
    MeshOutput,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stages(u16);

impl Stages {
    pub fn of(stages: impl IntoIterator<Item = Stage>) -> Self {
        Self(stages.into_iter().fold(0, |set, stage| set | 1 << stage as u16))
    }

    pub fn has(self, stage: Stage) -> bool {
        self.0 & 1 << stage as u16 != 0
    }
}
