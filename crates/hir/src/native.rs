//! What a source says in the target's own numbers, which is passed through without being understood.

use smol_str::SmolStr;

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
