//! The operations that the typed form and the SSA share.

use crate::layout::Rules;
use crate::{ImageAction, ImageOp};

/// Unless noted, operands have one type, and vectors are handled lane by lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Negate,
    /// `Not`, `And` and `Or` are logical on booleans and bitwise on integers.
    Not,
    And,
    Or,
    Xor,
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Takes the sign of the dividend.
    Remainder,
    ShiftLeft,
    ShiftRight,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    /// A float vector or matrix, times a scalar.
    Scale,
    /// The algebraic product of a matrix with a matrix or a vector, in either order.
    MatrixProduct,
    /// A condition, then the values for true and for false.
    Select,
    /// A composite from its parts. A vector also takes smaller vectors.
    Construct,
    Convert,
    Bitcast,

    Abs,
    Acos,
    Acosh,
    All,
    Any,
    Asin,
    Asinh,
    Atan,
    Atan2,
    Atanh,
    Ceil,
    Clamp,
    Cos,
    Cosh,
    CountLeadingZeros,
    CountOneBits,
    CountTrailingZeros,
    Cross,
    Degrees,
    Determinant,
    Distance,
    Dot,
    /// The dot product of two words that each hold four bytes.
    DotPacked,
    Exp,
    Exp2,
    ExtractBits,
    FaceForward,
    FirstLeadingBit,
    FirstTrailingBit,
    Floor,
    Fma,
    Fract,
    Frexp,
    InsertBits,
    InverseSqrt,
    IsInfinite,
    IsNan,
    Ldexp,
    Length,
    Log,
    Log2,
    Max,
    Min,
    Mix,
    Modf,
    Normalize,
    /// As `Max` and `Min`, but of a number and a NaN they give the number.
    NumberMax,
    NumberMin,
    Pack(Packing),
    Pow,
    QuantizeToHalf,
    Radians,
    Reflect,
    Refract,
    ReverseBits,
    RoundEven,
    Saturate,
    Sign,
    Sin,
    Sinh,
    SmoothStep,
    Sqrt,
    Step,
    Tan,
    Tanh,
    Transpose,
    Trunc,
    Unpack(Packing),

    Derivative(Axis, Precision),
    Image(ImageOp),
    /// A place, then the value, then the value to compare with.
    Atomic(AtomicOp),
    Barrier(Barrier),
    /// Loads a workgroup place between two barriers.
    UniformLoad,
    Subgroup(SubgroupOp),
    /// The element count of a runtime-sized array, or the size of untyped memory.
    ArrayLength,
    /// The bytes from one element of an array in a buffer to the next, which depend on the buffer.
    ArrayStride,
    /// A typed place in untyped memory: the memory, a byte offset and optionally a size.
    View(Rules),
    /// The place at a 64-bit address.
    AtAddress(Rules),
    /// The place of a texel, for atomic operations: the image, then the coordinate.
    Texel,
    /// The place of the counter that belongs to a buffer.
    Counter,
    /// Makes the place of a resource into a value, which variables and structs can hold.
    Refer,
    /// The place that such a value refers to.
    Follow,
    /// Its operand, with the promise withdrawn that all invocations pick the same resource by it.
    NonUniform,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    Snorm8,
    Unorm8,
    Snorm16,
    Unorm16,
    Half,
    /// The low byte of each integer.
    Bytes,
    ClampedBytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    X,
    Y,
    /// The sum of the magnitudes along both.
    Width,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Precision {
    Any,
    Coarse,
    Fine,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    Load,
    Store,
    Add,
    Subtract,
    Min,
    Max,
    /// For untyped memory, whose words are unsigned.
    SignedMin,
    SignedMax,
    And,
    Or,
    Xor,
    Exchange,
    CompareExchange,
}

/// The memory that a barrier orders, and for whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Barrier {
    pub workgroup: bool,
    pub storage: bool,
    pub image: bool,
    /// What a patch's invocations have written to its outputs, which needs no more than waiting.
    pub output: bool,
    /// It orders accesses for the whole device, and not only for the workgroup.
    pub device: bool,
    /// The workgroup's invocations wait for each other.
    pub waits: bool,
}

impl Barrier {
    const WAIT: Self = Self {
        workgroup: false,
        storage: false,
        image: false,
        output: false,
        device: false,
        waits: true,
    };
    pub const WORKGROUP: Self = Self { workgroup: true, ..Self::WAIT };
    pub const STORAGE: Self = Self { storage: true, ..Self::WAIT };
    pub const IMAGE: Self = Self { image: true, ..Self::WAIT };
    pub const OUTPUT: Self = Self { output: true, ..Self::WAIT };
    pub const DEVICE: Self = Self { storage: true, image: true, device: true, ..Self::WAIT };
    pub const ALL: Self = Self { workgroup: true, ..Self::DEVICE };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SubgroupOp {
    Elect,
    All,
    Any,
    AllEqual,
    Ballot,
    /// How many bits of a ballot are set.
    Count(Scan),
    Broadcast,
    BroadcastFirst,
    Shuffle,
    ShuffleXor,
    ShuffleUp,
    ShuffleDown,
    Add(Scan),
    Multiply(Scan),
    Min,
    Max,
    And,
    Or,
    Xor,
    QuadBroadcast,
    QuadSwapX,
    QuadSwapY,
    QuadSwapDiagonal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scan {
    Reduce,
    Inclusive,
    Exclusive,
}

impl Op {
    /// Whether the result depends on the operands' values alone, so that it can be evaluated early.
    #[inline]
    pub fn is_constant(self) -> bool {
        !matches!(self, Self::Derivative(..) | Self::Image(_) | Self::Atomic(_) | Self::Barrier(_))
            && !matches!(
                self,
                Self::UniformLoad
                    | Self::Subgroup(_)
                    | Self::ArrayLength
                    | Self::ArrayStride
                    | Self::View(_)
            )
            && !matches!(self, Self::AtAddress(_) | Self::Texel | Self::Counter)
            && !matches!(self, Self::Refer | Self::Follow | Self::NonUniform)
    }

    /// Whether it writes to the place or image that is its first operand.
    #[inline]
    pub fn writes(self) -> bool {
        match self {
            Self::Image(op) => op.action == ImageAction::Store,
            Self::Atomic(op) => op != AtomicOp::Load,
            _ => false,
        }
    }

    #[inline]
    pub fn uses_derivatives(self) -> bool {
        match self {
            Self::Image(op) => op.uses_derivatives(),
            _ => matches!(self, Self::Derivative(..)),
        }
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual | Self::Less | Self::LessEqual)
            || matches!(self, Self::Greater | Self::GreaterEqual)
    }
}

impl std::fmt::Display for Op {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Image(op) => {
                let options: Vec<_> = op.operands().skip(1).collect();
                write!(f, "Image{:?}{options:?}", op.action)
            }
            Self::View(_) => f.write_str("View"),
            Self::AtAddress(_) => f.write_str("AtAddress"),
            Self::Barrier(it) => {
                let parts = [
                    (it.workgroup, "Workgroup"),
                    (it.storage, "Storage"),
                    (it.image, "Image"),
                    (it.output, "Output"),
                    (it.device, "Device"),
                    (!it.waits, "NoWait"),
                ];
                let parts: Vec<_> = parts.iter().filter(|it| it.0).map(|it| it.1).collect();
                write!(f, "Barrier({})", parts.join(", "))
            }
            _ => write!(f, "{self:?}"),
        }
    }
}
