//! What a source says in the target's own numbers, which is passed through without being understood.

use salsa::SalsaValue;
use smol_str::SmolStr;

use crate::{Lane, Scalar, Type};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Requirements {
    pub capabilities: Vec<u32>,
    pub extensions: Vec<SmolStr>,
}

/// What a call to a function without a body stands for. Its arguments are the operands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Instruction {
    pub opcode: u32,
    /// The extended instruction set that it is in.
    pub set: Option<SmolStr>,
    /// A string that comes before the arguments.
    pub text: Option<SmolStr>,
    /// One bit for each argument that is written as a number, and not as an id.
    pub literals: u64,
    /// Nothing runs after it.
    pub ends_invocation: bool,
    pub requires: Requirements,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Decoration {
    pub number: u32,
    pub operands: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, SalsaValue)]
pub enum TypeOperand<'db> {
    Type(Type<'db>),
    Constant(Scalar, Lane),
    Literal(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, SalsaValue)]
pub struct TypeDescription<'db> {
    pub opcode: u32,
    pub operands: Vec<TypeOperand<'db>>,
    /// Zero if it cannot be in a buffer.
    pub size: u32,
    pub align: u32,
    pub requires: Requirements,
}

#[salsa::interned(debug)]
pub struct NativeType<'db> {
    pub description: TypeDescription<'db>,
}
