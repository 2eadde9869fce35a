//! SPIR-V's names for the IR's operations.

use relight_hir::{AtomicOp, Axis, Op, Packing, Precision, Scalar, Scan, SubgroupOp, Type};
use rspirv::spirv::{Capability, GlslStd450Op as Glsl, GroupOperation, Op as S};

/// Picks by the kind of scalar. A boolean counts as unsigned.
#[inline]
fn by_kind<T>(scalar: Scalar, float: T, signed: T, unsigned: T) -> T {
    match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed_integer() => signed,
        _ => unsigned,
    }
}

/// The core instruction that takes just the operands, which are of types `first` to `last`.
#[inline]
pub(crate) fn core(op: Op, first: Type, last: Type, result: Type) -> Option<S> {
    let scalar = first.scalar().unwrap_or(Scalar::U32);
    let pick = |float, signed, unsigned| by_kind(scalar, float, signed, unsigned);
    let logical = |logical, other| if scalar == Scalar::Bool { logical } else { other };
    Some(match op {
        Op::Negate => pick(S::FNegate, S::SNegate, S::SNegate),
        Op::Not => logical(S::LogicalNot, S::Not),
        Op::And => logical(S::LogicalAnd, S::BitwiseAnd),
        Op::Or => logical(S::LogicalOr, S::BitwiseOr),
        Op::Xor => logical(S::LogicalNotEqual, S::BitwiseXor),
        Op::Add => pick(S::FAdd, S::IAdd, S::IAdd),
        Op::Subtract => pick(S::FSub, S::ISub, S::ISub),
        Op::Multiply => pick(S::FMul, S::IMul, S::IMul),
        Op::Divide => pick(S::FDiv, S::SDiv, S::UDiv),
        Op::Remainder => pick(S::FRem, S::SRem, S::UMod),
        Op::ShiftLeft => S::ShiftLeftLogical,
        Op::ShiftRight if scalar.is_signed_integer() => S::ShiftRightArithmetic,
        Op::ShiftRight => S::ShiftRightLogical,
        Op::Equal => logical(S::LogicalEqual, pick(S::FOrdEqual, S::IEqual, S::IEqual)),
        Op::NotEqual => {
            logical(S::LogicalNotEqual, pick(S::FUnordNotEqual, S::INotEqual, S::INotEqual))
        }
        Op::Less => pick(S::FOrdLessThan, S::SLessThan, S::ULessThan),
        Op::LessEqual => pick(S::FOrdLessThanEqual, S::SLessThanEqual, S::ULessThanEqual),
        Op::Greater => pick(S::FOrdGreaterThan, S::SGreaterThan, S::UGreaterThan),
        Op::GreaterEqual => {
            pick(S::FOrdGreaterThanEqual, S::SGreaterThanEqual, S::UGreaterThanEqual)
        }
        Op::Scale if matches!(first, Type::Vector(..)) => S::VectorTimesScalar,
        Op::Scale => S::MatrixTimesScalar,
        Op::MatrixProduct => match (first, last) {
            (Type::Vector(..), _) => S::VectorTimesMatrix,
            (_, Type::Vector(..)) => S::MatrixTimesVector,
            _ => S::MatrixTimesMatrix,
        },
        Op::Select => S::Select,
        Op::Construct => S::CompositeConstruct,
        Op::Convert if scalar.is_float() => {
            by_kind(result.scalar()?, S::FConvert, S::ConvertFToS, S::ConvertFToU)
        }
        Op::Convert if scalar.is_signed_integer() => {
            by_kind(result.scalar()?, S::ConvertSToF, S::SConvert, S::SConvert)
        }
        Op::Convert => by_kind(result.scalar()?, S::ConvertUToF, S::UConvert, S::UConvert),
        Op::Bitcast => S::Bitcast,
        Op::All => S::All,
        Op::Any => S::Any,
        Op::CountOneBits => S::BitCount,
        Op::Dot => S::Dot,
        Op::ExtractBits if scalar.is_signed_integer() => S::BitFieldSExtract,
        Op::ExtractBits => S::BitFieldUExtract,
        Op::InsertBits => S::BitFieldInsert,
        Op::IsNan => S::IsNan,
        Op::IsInfinite => S::IsInf,
        Op::NonUniform => S::CopyObject,
        Op::QuantizeToHalf => S::QuantizeToF16,
        Op::ReverseBits => S::BitReverse,
        Op::Transpose => S::Transpose,
        Op::Derivative(axis, precision) => {
            let [any, coarse, fine] = match axis {
                Axis::X => [S::DPdx, S::DPdxCoarse, S::DPdxFine],
                Axis::Y => [S::DPdy, S::DPdyCoarse, S::DPdyFine],
                Axis::Width => [S::Fwidth, S::FwidthCoarse, S::FwidthFine],
            };
            match precision {
                Precision::Any => any,
                Precision::Coarse => coarse,
                Precision::Fine => fine,
            }
        }
        _ => return None,
    })
}

/// The instruction of `GLSL.std.450`.
pub(crate) fn extended(op: Op, scalar: Scalar) -> Glsl {
    let pick = |float, signed, unsigned| by_kind(scalar, float, signed, unsigned);
    match op {
        Op::Abs => pick(Glsl::FAbs, Glsl::SAbs, Glsl::SAbs),
        Op::Sign => pick(Glsl::FSign, Glsl::SSign, Glsl::SSign),
        Op::Min => pick(Glsl::FMin, Glsl::SMin, Glsl::UMin),
        Op::Max => pick(Glsl::FMax, Glsl::SMax, Glsl::UMax),
        Op::Clamp => pick(Glsl::FClamp, Glsl::SClamp, Glsl::UClamp),
        Op::FirstLeadingBit if scalar.is_signed_integer() => Glsl::FindSMsb,
        Op::FirstLeadingBit => Glsl::FindUMsb,
        Op::FirstTrailingBit => Glsl::FindILsb,
        Op::NumberMin => Glsl::NMin,
        Op::NumberMax => Glsl::NMax,
        Op::Frexp => Glsl::FrexpStruct,
        Op::Mix => Glsl::FMix,
        Op::Acos => Glsl::Acos,
        Op::Acosh => Glsl::Acosh,
        Op::Asin => Glsl::Asin,
        Op::Asinh => Glsl::Asinh,
        Op::Atan => Glsl::Atan,
        Op::Atan2 => Glsl::Atan2,
        Op::Atanh => Glsl::Atanh,
        Op::Ceil => Glsl::Ceil,
        Op::Cos => Glsl::Cos,
        Op::Cosh => Glsl::Cosh,
        Op::Cross => Glsl::Cross,
        Op::Degrees => Glsl::Degrees,
        Op::Determinant => Glsl::Determinant,
        Op::Distance => Glsl::Distance,
        Op::Exp => Glsl::Exp,
        Op::Exp2 => Glsl::Exp2,
        Op::FaceForward => Glsl::FaceForward,
        Op::Floor => Glsl::Floor,
        Op::Fma => Glsl::Fma,
        Op::Fract => Glsl::Fract,
        Op::InverseSqrt => Glsl::InverseSqrt,
        Op::Ldexp => Glsl::Ldexp,
        Op::Length => Glsl::Length,
        Op::Log => Glsl::Log,
        Op::Log2 => Glsl::Log2,
        Op::Normalize => Glsl::Normalize,
        Op::Pow => Glsl::Pow,
        Op::Radians => Glsl::Radians,
        Op::Reflect => Glsl::Reflect,
        Op::Refract => Glsl::Refract,
        Op::RoundEven => Glsl::RoundEven,
        Op::Sin => Glsl::Sin,
        Op::Sinh => Glsl::Sinh,
        Op::SmoothStep => Glsl::SmoothStep,
        Op::Sqrt => Glsl::Sqrt,
        Op::Step => Glsl::Step,
        Op::Tan => Glsl::Tan,
        Op::Tanh => Glsl::Tanh,
        Op::Trunc => Glsl::Trunc,
        Op::Pack(Packing::Snorm8) => Glsl::PackSnorm4x8,
        Op::Unpack(Packing::Snorm8) => Glsl::UnpackSnorm4x8,
        Op::Pack(Packing::Unorm8) => Glsl::PackUnorm4x8,
        Op::Unpack(Packing::Unorm8) => Glsl::UnpackUnorm4x8,
        Op::Pack(Packing::Snorm16) => Glsl::PackSnorm2x16,
        Op::Unpack(Packing::Snorm16) => Glsl::UnpackSnorm2x16,
        Op::Pack(Packing::Unorm16) => Glsl::PackUnorm2x16,
        Op::Unpack(Packing::Unorm16) => Glsl::UnpackUnorm2x16,
        Op::Pack(Packing::Half) => Glsl::PackHalf2x16,
        Op::Unpack(Packing::Half) => Glsl::UnpackHalf2x16,
        _ => unreachable!("{op} is expanded before it is emitted"),
    }
}

pub(crate) fn atomic(op: AtomicOp, scalar: Scalar) -> S {
    match op {
        AtomicOp::Load => S::AtomicLoad,
        AtomicOp::Store => S::AtomicStore,
        AtomicOp::Add => S::AtomicIAdd,
        AtomicOp::Subtract => S::AtomicISub,
        AtomicOp::Min if scalar.is_signed_integer() => S::AtomicSMin,
        AtomicOp::Min => S::AtomicUMin,
        AtomicOp::Max if scalar.is_signed_integer() => S::AtomicSMax,
        AtomicOp::Max => S::AtomicUMax,
        AtomicOp::SignedMin => S::AtomicSMin,
        AtomicOp::SignedMax => S::AtomicSMax,
        AtomicOp::And => S::AtomicAnd,
        AtomicOp::Or => S::AtomicOr,
        AtomicOp::Xor => S::AtomicXor,
        AtomicOp::Exchange => S::AtomicExchange,
        AtomicOp::CompareExchange => S::AtomicCompareExchange,
    }
}

pub(crate) fn subgroup(op: SubgroupOp, scalar: Scalar) -> (S, Capability, Option<GroupOperation>) {
    use {Capability as C, SubgroupOp as G};
    let pick = |float, signed, unsigned| by_kind(scalar, float, signed, unsigned);
    let operation = |scan| match scan {
        Scan::Reduce => GroupOperation::Reduce,
        Scan::Inclusive => GroupOperation::InclusiveScan,
        Scan::Exclusive => GroupOperation::ExclusiveScan,
    };
    let arithmetic = |opcode, scan| (opcode, C::GroupNonUniformArithmetic, Some(operation(scan)));
    match op {
        G::Elect => (S::GroupNonUniformElect, C::GroupNonUniform, None),
        G::All => (S::GroupNonUniformAll, C::GroupNonUniformVote, None),
        G::Any => (S::GroupNonUniformAny, C::GroupNonUniformVote, None),
        G::AllEqual => (S::GroupNonUniformAllEqual, C::GroupNonUniformVote, None),
        G::Count(scan) => {
            (S::GroupNonUniformBallotBitCount, C::GroupNonUniformBallot, Some(operation(scan)))
        }
        G::Ballot => (S::GroupNonUniformBallot, C::GroupNonUniformBallot, None),
        G::Broadcast => (S::GroupNonUniformBroadcast, C::GroupNonUniformBallot, None),
        G::BroadcastFirst => (S::GroupNonUniformBroadcastFirst, C::GroupNonUniformBallot, None),
        G::Shuffle => (S::GroupNonUniformShuffle, C::GroupNonUniformShuffle, None),
        G::ShuffleXor => (S::GroupNonUniformShuffleXor, C::GroupNonUniformShuffle, None),
        G::ShuffleUp => (S::GroupNonUniformShuffleUp, C::GroupNonUniformShuffleRelative, None),
        G::ShuffleDown => (S::GroupNonUniformShuffleDown, C::GroupNonUniformShuffleRelative, None),
        G::QuadBroadcast => (S::GroupNonUniformQuadBroadcast, C::GroupNonUniformQuad, None),
        G::QuadSwapX | G::QuadSwapY | G::QuadSwapDiagonal => {
            (S::GroupNonUniformQuadSwap, C::GroupNonUniformQuad, None)
        }
        G::Add(scan) => arithmetic(
            pick(S::GroupNonUniformFAdd, S::GroupNonUniformIAdd, S::GroupNonUniformIAdd),
            scan,
        ),
        G::Multiply(scan) => arithmetic(
            pick(S::GroupNonUniformFMul, S::GroupNonUniformIMul, S::GroupNonUniformIMul),
            scan,
        ),
        G::Min => arithmetic(
            pick(S::GroupNonUniformFMin, S::GroupNonUniformSMin, S::GroupNonUniformUMin),
            Scan::Reduce,
        ),
        G::Max => arithmetic(
            pick(S::GroupNonUniformFMax, S::GroupNonUniformSMax, S::GroupNonUniformUMax),
            Scan::Reduce,
        ),
        G::And => arithmetic(S::GroupNonUniformBitwiseAnd, Scan::Reduce),
        G::Or => arithmetic(S::GroupNonUniformBitwiseOr, Scan::Reduce),
        G::Xor => arithmetic(S::GroupNonUniformBitwiseXor, Scan::Reduce),
    }
}
