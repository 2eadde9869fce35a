//! The name of each intrinsic.

use super::{Class, Intrinsic, arithmetic, memory};
use crate::hlsl::ty::Element;
use crate::{AtomicOp, Axis, Barrier, Builtin, Op, Precision, Scan, SubgroupOp};

macro_rules! intrinsics {
    ($($name:literal => $intrinsic:expr,)*) => {
        impl Intrinsic {
            pub fn from_name(name: &str) -> Option<Self> {
                use {AtomicOp as A, Class::*, Intrinsic::*, SubgroupOp as G, arithmetic::Composed as C};
                Some(match name {
                    $($name => $intrinsic,)*
                    _ if name.starts_with("Process") && name.contains("TessFactors") => Unsupported,
                    _ => return None,
                })
            }
        }

        pub(in crate::hlsl) fn intrinsic_names<'a>() -> impl Iterator<Item = &'a str> {
            [$($name),*].into_iter()
        }
    };
}

const fn derivative(axis: Axis, precision: Precision) -> Intrinsic {
    Intrinsic::Map(Op::Derivative(axis, precision), Class::Float, 1)
}

const fn fence(barrier: Barrier) -> Intrinsic {
    Intrinsic::Barrier(Barrier { waits: false, ..barrier })
}

const fn atomic(op: AtomicOp) -> Intrinsic {
    Intrinsic::Atomic(memory::Atomic { op, gives_old: true, is_bitwise: false })
}

const fn compare(gives_old: bool, is_bitwise: bool) -> Intrinsic {
    Intrinsic::Atomic(memory::Atomic { op: AtomicOp::CompareExchange, gives_old, is_bitwise })
}

intrinsics! {
    "acos" => Map(Op::Acos, Float, 1),
    "asin" => Map(Op::Asin, Float, 1),
    "atan" => Map(Op::Atan, Float, 1),
    "ceil" => Map(Op::Ceil, Float, 1),
    "cos" => Map(Op::Cos, Float, 1),
    "cosh" => Map(Op::Cosh, Float, 1),
    "degrees" => Map(Op::Degrees, Float, 1),
    "exp" => Map(Op::Exp, Float, 1),
    "exp2" => Map(Op::Exp2, Float, 1),
    "floor" => Map(Op::Floor, Float, 1),
    "frac" => Map(Op::Fract, Float, 1),
    "log" => Map(Op::Log, Float, 1),
    "log2" => Map(Op::Log2, Float, 1),
    "radians" => Map(Op::Radians, Float, 1),
    "round" => Map(Op::RoundEven, Float, 1),
    "rsqrt" => Map(Op::InverseSqrt, Float, 1),
    "sin" => Map(Op::Sin, Float, 1),
    "sinh" => Map(Op::Sinh, Float, 1),
    "sqrt" => Map(Op::Sqrt, Float, 1),
    "tan" => Map(Op::Tan, Float, 1),
    "tanh" => Map(Op::Tanh, Float, 1),
    "trunc" => Map(Op::Trunc, Float, 1),
    "abs" => Map(Op::Abs, Number, 1),
    "atan2" => Map(Op::Atan2, Float, 2),
    "clamp" => Map(Op::Clamp, Number, 3),
    "fma" => Map(Op::Fma, AnyFloat, 3),
    "fmod" => Map(Op::Remainder, Float, 2),
    "lerp" => Map(Op::Mix, Float, 3),
    "max" => Map(Op::Max, Number, 2),
    "min" => Map(Op::Min, Number, 2),
    "pow" => Map(Op::Pow, Float, 2),
    "reversebits" => Map(Op::ReverseBits, Integer, 1),
    "saturate" => Map(Op::Saturate, AnyFloat, 1),
    "smoothstep" => Map(Op::SmoothStep, Float, 3),
    "step" => Map(Op::Step, Float, 2),
    "NonUniformResourceIndex" => Map(Op::NonUniform, Any, 1),
    "ddx" => derivative(Axis::X, Precision::Any),
    "ddx_coarse" => derivative(Axis::X, Precision::Coarse),
    "ddx_fine" => derivative(Axis::X, Precision::Fine),
    "ddy" => derivative(Axis::Y, Precision::Any),
    "ddy_coarse" => derivative(Axis::Y, Precision::Coarse),
    "ddy_fine" => derivative(Axis::Y, Precision::Fine),
    "fwidth" => derivative(Axis::Width, Precision::Any),
    "countbits" => MapTo(Op::CountOneBits, Integer, Element::U32),
    "firstbithigh" => MapTo(Op::FirstLeadingBit, Integer, Element::U32),
    "firstbitlow" => MapTo(Op::FirstTrailingBit, Integer, Element::U32),
    "isinf" => MapTo(Op::IsInfinite, AnyFloat, Element::Bool),
    "isnan" => MapTo(Op::IsNan, AnyFloat, Element::Bool),
    "sign" => MapTo(Op::Sign, Number, Element::I32),
    "cross" => Geometric(Op::Cross, 2),
    "distance" => Geometric(Op::Distance, 2),
    "dot" => Geometric(Op::Dot, 2),
    "faceforward" => Geometric(Op::FaceForward, 3),
    "length" => Geometric(Op::Length, 1),
    "normalize" => Geometric(Op::Normalize, 1),
    "reflect" => Geometric(Op::Reflect, 2),
    "refract" => Geometric(Op::Refract, 3),
    "asfloat" => Reinterpret(Element::F32),
    "asfloat16" => Reinterpret(Element::F16),
    "asint" => Reinterpret(Element::I32),
    "asint16" => Reinterpret(Element::I16),
    "asuint" => Reinterpret(Element::U32),
    "asuint16" => Reinterpret(Element::U16),
    "all" => Composed(C::Reduce(Op::All), 1),
    "and" => Composed(C::Logical(Op::And), 2),
    "any" => Composed(C::Reduce(Op::Any), 1),
    "asdouble" => Composed(C::AsDouble, 2),
    "determinant" => Composed(C::Determinant, 1),
    "f16tof32" => Composed(C::FromHalf, 1),
    "f32tof16" => Composed(C::ToHalf, 1),
    "frexp" => Composed(C::Frexp, 2),
    "isfinite" => Composed(C::IsFinite, 1),
    "isnormal" => Composed(C::IsNormal, 1),
    "ldexp" => Composed(C::Ldexp, 2),
    "log10" => Composed(C::Log10, 1),
    "mad" => Composed(C::Mad, 3),
    "modf" => Composed(C::Modf, 2),
    "or" => Composed(C::Logical(Op::Or), 2),
    "rcp" => Composed(C::Reciprocal, 1),
    "sincos" => Composed(C::SinCos, 3),
    "transpose" => Composed(C::Transpose, 1),
    "mul" => Multiply,
    "select" => Select,
    "QuadReadAcrossDiagonal" => Wave(G::QuadSwapDiagonal, Any),
    "QuadReadAcrossX" => Wave(G::QuadSwapX, Any),
    "QuadReadAcrossY" => Wave(G::QuadSwapY, Any),
    "QuadReadLaneAt" => Wave(G::QuadBroadcast, Any),
    "WaveActiveAllEqual" => Wave(G::AllEqual, Any),
    "WaveActiveAllTrue" => Wave(G::All, Any),
    "WaveActiveAnyTrue" => Wave(G::Any, Any),
    "WaveActiveBallot" => Wave(G::Ballot, Any),
    "WaveActiveBitAnd" => Wave(G::And, Integer),
    "WaveActiveBitOr" => Wave(G::Or, Integer),
    "WaveActiveBitXor" => Wave(G::Xor, Integer),
    "WaveActiveCountBits" => Wave(G::Count(Scan::Reduce), Any),
    "WaveActiveMax" => Wave(G::Max, Number),
    "WaveActiveMin" => Wave(G::Min, Number),
    "WaveActiveProduct" => Wave(G::Multiply(Scan::Reduce), Number),
    "WaveActiveSum" => Wave(G::Add(Scan::Reduce), Number),
    "WaveIsFirstLane" => Wave(G::Elect, Any),
    "WavePrefixCountBits" => Wave(G::Count(Scan::Exclusive), Any),
    "WavePrefixProduct" => Wave(G::Multiply(Scan::Exclusive), Number),
    "WavePrefixSum" => Wave(G::Add(Scan::Exclusive), Number),
    "WaveReadLaneAt" => Wave(G::Shuffle, Any),
    "WaveReadLaneFirst" => Wave(G::BroadcastFirst, Any),
    "GetGroupWaveCount" => Input(Builtin::NumSubgroups),
    "GetGroupWaveIndex" => Input(Builtin::SubgroupId),
    "WaveGetLaneCount" => Input(Builtin::SubgroupSize),
    "WaveGetLaneIndex" => Input(Builtin::SubgroupInvocationId),
    "AllMemoryBarrier" => fence(crate::Barrier::ALL),
    "AllMemoryBarrierWithGroupSync" => Barrier(crate::Barrier::ALL),
    "DeviceMemoryBarrier" => fence(crate::Barrier::DEVICE),
    "DeviceMemoryBarrierWithGroupSync" => Barrier(crate::Barrier::DEVICE),
    "GroupMemoryBarrier" => fence(crate::Barrier::WORKGROUP),
    "GroupMemoryBarrierWithGroupSync" => Barrier(crate::Barrier::WORKGROUP),
    "InterlockedAdd" => atomic(A::Add),
    "InterlockedAnd" => atomic(A::And),
    "InterlockedExchange" => atomic(A::Exchange),
    "InterlockedMax" => atomic(A::Max),
    "InterlockedMin" => atomic(A::Min),
    "InterlockedOr" => atomic(A::Or),
    "InterlockedXor" => atomic(A::Xor),
    "InterlockedCompareExchange" => compare(true, false),
    "InterlockedCompareExchangeFloatBitwise" => compare(true, true),
    "InterlockedCompareStore" => compare(false, false),
    "InterlockedCompareStoreFloatBitwise" => compare(false, true),
    "EvaluateAttributeAtSample" => Interpolate("__InterpolateAtSample", 2),
    "EvaluateAttributeAtCentroid" => Interpolate("__InterpolateAtCentroid", 1),
    "EvaluateAttributeCentroid" => Interpolate("__InterpolateAtCentroid", 1),
    "EvaluateAttributeSnapped" => Interpolate("__InterpolateAtOffset", 2),
    "GetAttributeAtVertex" => Interpolate("", 2),
    "DispatchMesh" => DispatchMesh,
    "printf" => Print,
    "vk::RawBufferLoad" => LoadAddress,
    "vk::RawBufferStore" => StoreAddress,
    "vk::ext_execution_mode" => ExecutionMode { are_ids: false },
    "vk::ext_execution_mode_id" => ExecutionMode { are_ids: true },
    "vk::reinterpret_pointer_cast" => CastPointer { is_checked: false },
    "vk::static_pointer_cast" => CastPointer { is_checked: true },
    "Barrier" => FlaggedBarrier,
    "GetRenderTargetSampleCount" => Unsupported,
    "GetRenderTargetSamplePosition" => Unsupported,
    "abort" => Unsupported,
}
