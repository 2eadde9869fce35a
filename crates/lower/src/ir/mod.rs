//! The SSA form. Each instruction is its own value.

mod dead_code;
mod verify;

use std::ops::Index;

use relight_hir::{Code, Decl, Hint, IoAttributes, Op, Run, Space, Type, Value};
use salsa::SalsaValue;
use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::Instance;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ValueId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlockId(pub u32);

impl ValueId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl BlockId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, SalsaValue)]
pub struct Inst<'db> {
    pub kind: InstKind<'db>,
    /// For a pointer, the type of what it points to.
    pub ty: Type<'db>,
    pub args: Run,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, SalsaValue)]
pub enum InstKind<'db> {
    Removed,
    /// An index into the constants.
    Constant(u32),
    /// A specialization constant.
    Override(Decl),
    Param {
        is_pointer: bool,
    },
    /// Function memory, with an index into the names. Its operand, if any, is a constant that it
    /// holds on entry.
    Variable(Option<u32>),
    Global(Decl, Space),
    /// An index into the interface.
    Varying(u32, Space),
    /// A private boolean that is set once the fragment is discarded.
    DiscardFlag,
    /// Has one operand for each predecessor of its block.
    Phi,

    /// A pointer to a part of a whole variable: the variable, then the indices.
    Access(Space),
    /// A pointer to a texel: the pointer to the image, the coordinate, then the sample.
    TexelPointer,
    /// A pointer to what is at a 64-bit address.
    Address,
    Load,
    /// The pointer, then the value.
    Store,
    Extract(u32),
    /// The composite, then the new part.
    Insert(u32),
    /// A vector, then an index.
    ExtractLane,
    /// A vector, the new lane, then an index.
    InsertLane,
    /// Picks from the lanes of two vectors, laid end to end.
    Shuffle([u8; 4]),
    Op(Op),
    Call(Instance<'db>),
    /// The instruction that a function without a body stands for.
    Native(Decl),
    Demote,
}

impl InstKind<'_> {
    /// Whether it has no position in a block, and so can be used anywhere.
    #[inline]
    pub fn is_floating(self) -> bool {
        matches!(
            self,
            Self::Constant(_) | Self::Override(_) | Self::Param { .. } | Self::Variable(_)
        ) || matches!(self, Self::Global(..) | Self::Varying(..) | Self::DiscardFlag)
    }

    /// The space that it points into, if it is a pointer.
    #[inline]
    pub fn pointer_space(self) -> Option<Space> {
        match self {
            Self::Param { is_pointer: true } | Self::Variable(_) => Some(Space::Function),
            Self::Global(_, space) | Self::Varying(_, space) | Self::Access(space) => Some(space),
            Self::DiscardFlag => Some(Space::Private),
            Self::TexelPointer => Some(Space::Texel),
            Self::Address => Some(Space::Physical),
            _ => None,
        }
    }

    /// Whether it must stay even if nothing uses its result.
    #[inline]
    pub fn has_effect(self) -> bool {
        match self {
            Self::Op(op) => op.writes() || matches!(op, Op::Barrier(_)),
            _ => matches!(self, Self::Store | Self::Call(_) | Self::Native(_) | Self::Demote),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    pub predecessors: SmallVec<BlockId, 2>,
    pub phis: Vec<ValueId>,
    /// Includes removed and floating instructions and phis, which [`Function::body`] skips.
    pub range: Run,
    pub merge: Merge,
    pub hint: Hint,
    pub terminator: Terminator,
}

/// The construct that a block opens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Merge {
    #[default]
    None,
    Selection(BlockId),
    Loop {
        exit: BlockId,
        continuing: BlockId,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Terminator {
    #[default]
    Unreachable,
    Jump(BlockId),
    Branch {
        condition: ValueId,
        yes: BlockId,
        no: BlockId,
    },
    Switch {
        selector: ValueId,
        default: BlockId,
        cases: Vec<(i64, BlockId)>,
    },
    Return(Option<ValueId>),
    Kill,
    /// The last instruction has ended the invocation.
    Ended,
}

impl Terminator {
    pub fn operand(&self) -> Option<ValueId> {
        match *self {
            Self::Branch { condition: value, .. } | Self::Switch { selector: value, .. } => {
                Some(value)
            }
            Self::Return(value) => value,
            _ => None,
        }
    }

    /// Each block that it can go to, once.
    pub fn successors(&self) -> SmallVec<BlockId, 2> {
        match self {
            Self::Jump(target) => SmallVec::from([*target]),
            Self::Branch { yes, no, .. } => SmallVec::from([*yes, *no]),
            Self::Switch { default, cases, .. } => {
                let mut targets: SmallVec<_, _> =
                    cases.iter().map(|&(_, target)| target).filter(|it| it != default).collect();
                targets.dedup();
                targets.push(*default);
                targets
            }
            _ => SmallVec::new(),
        }
    }
}

/// An input or output variable of an entry point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InterfaceVariable {
    pub name: SmolStr,
    pub io: IoAttributes,
    pub value: ValueId,
}

#[derive(Clone, Debug, PartialEq, Eq, SalsaValue)]
pub struct Function<'db> {
    pub name: SmolStr,
    pub result: Type<'db>,
    pub params: Vec<(SmolStr, ValueId)>,
    pub interface: Vec<InterfaceVariable>,
    pub insts: Vec<Inst<'db>>,
    pub operands: Vec<ValueId>,
    pub constants: Vec<Value>,
    pub names: Vec<SmolStr>,
    pub blocks: Vec<Block>,
    /// The blocks in layout order, where each comes after those that dominate it.
    pub order: Vec<BlockId>,
    /// The pointers that may be to different resources in different invocations.
    pub non_uniform: Vec<ValueId>,
    /// For debug information: the first value of each run, and the syntax node that it came from.
    pub origins: Vec<(ValueId, u32)>,
    /// Float operations must not be fused or reordered.
    pub precise: bool,
    /// Why the function is unfinished.
    pub failure: Option<Failure>,
}

/// What a function does that cannot be compiled, to follow the words "this function".
pub type Failure = (Code, &'static str);

impl Function<'_> {
    #[inline]
    pub fn args(&self, value: ValueId) -> &[ValueId] {
        let args = self[value].args;
        &self.operands[args.start as usize..args.end as usize]
    }

    #[inline]
    pub fn constant(&self, value: ValueId) -> Option<&Value> {
        if let InstKind::Constant(index) = self[value].kind {
            Some(&self.constants[index as usize])
        } else {
            None
        }
    }

    pub fn values(&self) -> impl Iterator<Item = ValueId> {
        (0..self.insts.len() as u32)
            .map(ValueId)
            .filter(|&value| self[value].kind != InstKind::Removed)
    }

    /// The instructions of a block, after its phis.
    #[inline]
    pub fn body(&self, block: &Block) -> impl Iterator<Item = ValueId> {
        (block.range.start..block.range.end).map(ValueId).filter(|&value| {
            let kind = self[value].kind;
            !matches!(kind, InstKind::Removed | InstKind::Phi) && !kind.is_floating()
        })
    }
}

impl<'db> Index<ValueId> for Function<'db> {
    type Output = Inst<'db>;

    #[inline]
    fn index(&self, value: ValueId) -> &Inst<'db> {
        &self.insts[value.index()]
    }
}

impl Index<BlockId> for Function<'_> {
    type Output = Block;

    #[inline]
    fn index(&self, block: BlockId) -> &Block {
        &self.blocks[block.index()]
    }
}
