//! The built-in functions, as a static table.

pub(super) mod textures;

use self::Form::Table;
use self::textures::TextureFunction as Texture;
use crate::Scalar::{AbstractFloat, AbstractInt, Bool, F16, F32, I32, U32};
use crate::overload::Pattern::{
    self, Any, Exponent, Fixed, Index, Matrix, Scalar as T, Shaped, Square, Transposed, Vector,
    VectorOf,
};
use crate::overload::{Overload, Scalars};
use crate::{AtomicOp, Axis, Barrier, Op, Packing, Precision, Scan, SubgroupOp as Group};

/// How calls are checked. Those that take pointers, textures or a template need more than a table.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Table(Op, &'static [Overload]),
    Texture(Texture),
    Atomic(AtomicOp),
    /// On an `atomic<vec2<u32>>`, as one 64-bit integer.
    WideAtomic(AtomicOp),
    Barrier(Barrier),
    Bitcast,
    ArrayLength,
    UniformLoad,
    BufferLength,
    View {
        sized: bool,
    },
}

const fn f(scalars: Scalars, params: &'static [Pattern], result: Pattern) -> Overload {
    Overload { scalars, params, result }
}

/// An overload that has no `T`.
const fn fixed(params: &'static [Pattern], result: Pattern) -> Overload {
    f(&[U32], params, result)
}

const BOOLS: Scalars = &[Bool];
const INTEGERS: Scalars = &[I32, U32];
const FLOATS: Scalars = &[AbstractFloat, F32, F16];
const SIGNED: Scalars = &[AbstractInt, I32, AbstractFloat, F32, F16];
const SIZED: Scalars = &[I32, U32, F32, F16];
const NUMBERS: Scalars = &[AbstractInt, I32, U32, AbstractFloat, F32, F16];
const SCALARS: Scalars = &[AbstractInt, I32, U32, AbstractFloat, F32, F16, Bool];

const BOOL: Pattern = Fixed(Bool, 1);
const UINT: Pattern = Fixed(U32, 1);

const FLOAT_1: &[Overload] = &[f(FLOATS, &[Any], Any)];
const FLOAT_2: &[Overload] = &[f(FLOATS, &[Any, Any], Any)];
const FLOAT_3: &[Overload] = &[f(FLOATS, &[Any, Any, Any], Any)];
const F32_1: &[Overload] = &[f(&[F32], &[Any], Any)];
const BITS_1: &[Overload] = &[f(INTEGERS, &[Any], Any)];
const SIZED_1: &[Overload] = &[f(SIZED, &[Any], Any)];
const NUMBER_2: &[Overload] = &[f(NUMBERS, &[Any, Any], Any)];
const FROM_LANE: &[Overload] = &[f(SIZED, &[Any, Index], Any)];
const FROM_OFFSET: &[Overload] = &[f(SIZED, &[Any, UINT], Any)];

macro_rules! builtins {
    ($($variant:ident $name:literal => $form:expr,)*) => {
        named_enum! { pub(super) enum BuiltinId { $($variant = $name,)* } }

        impl BuiltinId {
            pub fn form(self) -> Form {
                static FORMS: &[Form] = &[$($form,)*];
                FORMS[self as usize]
            }
        }
    };
}

builtins! {
    Abs "abs" => Table(Op::Abs, &[f(NUMBERS, &[Any], Any)]),
    Acos "acos" => Table(Op::Acos, FLOAT_1),
    Acosh "acosh" => Table(Op::Acosh, FLOAT_1),
    All "all" => Table(Op::All, &[f(BOOLS, &[Any], T)]),
    Any "any" => Table(Op::Any, &[f(BOOLS, &[Any], T)]),
    ArrayLength "arrayLength" => Form::ArrayLength,
    Asin "asin" => Table(Op::Asin, FLOAT_1),
    Asinh "asinh" => Table(Op::Asinh, FLOAT_1),
    Atan "atan" => Table(Op::Atan, FLOAT_1),
    Atan2 "atan2" => Table(Op::Atan2, FLOAT_2),
    Atanh "atanh" => Table(Op::Atanh, FLOAT_1),
    AtomicAdd "atomicAdd" => Form::Atomic(AtomicOp::Add),
    AtomicAnd "atomicAnd" => Form::Atomic(AtomicOp::And),
    AtomicCompareExchangeWeak "atomicCompareExchangeWeak" => Form::Atomic(AtomicOp::CompareExchange),
    AtomicExchange "atomicExchange" => Form::Atomic(AtomicOp::Exchange),
    AtomicLoad "atomicLoad" => Form::Atomic(AtomicOp::Load),
    AtomicMax "atomicMax" => Form::Atomic(AtomicOp::Max),
    AtomicMin "atomicMin" => Form::Atomic(AtomicOp::Min),
    AtomicOr "atomicOr" => Form::Atomic(AtomicOp::Or),
    AtomicStore "atomicStore" => Form::Atomic(AtomicOp::Store),
    AtomicStoreMax "atomicStoreMax" => Form::WideAtomic(AtomicOp::Max),
    AtomicStoreMin "atomicStoreMin" => Form::WideAtomic(AtomicOp::Min),
    AtomicSub "atomicSub" => Form::Atomic(AtomicOp::Subtract),
    AtomicXor "atomicXor" => Form::Atomic(AtomicOp::Xor),
    Bitcast "bitcast" => Form::Bitcast,
    BufferArrayView "bufferArrayView" => Form::View { sized: true },
    BufferLength "bufferLength" => Form::BufferLength,
    BufferView "bufferView" => Form::View { sized: false },
    Ceil "ceil" => Table(Op::Ceil, FLOAT_1),
    Clamp "clamp" => Table(Op::Clamp, &[f(NUMBERS, &[Any, Any, Any], Any)]),
    Cos "cos" => Table(Op::Cos, FLOAT_1),
    Cosh "cosh" => Table(Op::Cosh, FLOAT_1),
    CountLeadingZeros "countLeadingZeros" => Table(Op::CountLeadingZeros, BITS_1),
    CountOneBits "countOneBits" => Table(Op::CountOneBits, BITS_1),
    CountTrailingZeros "countTrailingZeros" => Table(Op::CountTrailingZeros, BITS_1),
    Cross "cross" => Table(Op::Cross, &[f(FLOATS, &[VectorOf(3), VectorOf(3)], VectorOf(3))]),
    Degrees "degrees" => Table(Op::Degrees, FLOAT_1),
    Determinant "determinant" => Table(Op::Determinant, &[f(FLOATS, &[Square], T)]),
    Distance "distance" => Table(Op::Distance, &[f(FLOATS, &[Any, Any], T)]),
    Dot "dot" => Table(Op::Dot, &[f(NUMBERS, &[Vector, Vector], T)]),
    Dot4I8Packed "dot4I8Packed" => Table(Op::DotPacked, &[fixed(&[UINT, UINT], Fixed(I32, 1))]),
    Dot4U8Packed "dot4U8Packed" => Table(Op::DotPacked, &[fixed(&[UINT, UINT], UINT)]),
    Dpdx "dpdx" => Table(Op::Derivative(Axis::X, Precision::Any), F32_1),
    DpdxCoarse "dpdxCoarse" => Table(Op::Derivative(Axis::X, Precision::Coarse), F32_1),
    DpdxFine "dpdxFine" => Table(Op::Derivative(Axis::X, Precision::Fine), F32_1),
    Dpdy "dpdy" => Table(Op::Derivative(Axis::Y, Precision::Any), F32_1),
    DpdyCoarse "dpdyCoarse" => Table(Op::Derivative(Axis::Y, Precision::Coarse), F32_1),
    DpdyFine "dpdyFine" => Table(Op::Derivative(Axis::Y, Precision::Fine), F32_1),
    Exp "exp" => Table(Op::Exp, FLOAT_1),
    Exp2 "exp2" => Table(Op::Exp2, FLOAT_1),
    ExtractBits "extractBits" => Table(Op::ExtractBits, &[f(INTEGERS, &[Any, UINT, UINT], Any)]),
    FaceForward "faceForward" => Table(Op::FaceForward, &[f(FLOATS, &[Vector, Vector, Vector], Vector)]),
    FirstLeadingBit "firstLeadingBit" => Table(Op::FirstLeadingBit, BITS_1),
    FirstTrailingBit "firstTrailingBit" => Table(Op::FirstTrailingBit, BITS_1),
    Floor "floor" => Table(Op::Floor, FLOAT_1),
    Fma "fma" => Table(Op::Fma, FLOAT_3),
    Fract "fract" => Table(Op::Fract, FLOAT_1),
    Frexp "frexp" => Table(Op::Frexp, FLOAT_1),
    Fwidth "fwidth" => Table(Op::Derivative(Axis::Width, Precision::Any), F32_1),
    FwidthCoarse "fwidthCoarse" => Table(Op::Derivative(Axis::Width, Precision::Coarse), F32_1),
    FwidthFine "fwidthFine" => Table(Op::Derivative(Axis::Width, Precision::Fine), F32_1),
    InsertBits "insertBits" => Table(Op::InsertBits, &[f(INTEGERS, &[Any, Any, UINT, UINT], Any)]),
    InverseSqrt "inverseSqrt" => Table(Op::InverseSqrt, FLOAT_1),
    Ldexp "ldexp" => Table(Op::Ldexp, &[f(FLOATS, &[Any, Exponent], Any)]),
    Length "length" => Table(Op::Length, &[f(FLOATS, &[Any], T)]),
    Log "log" => Table(Op::Log, FLOAT_1),
    Log2 "log2" => Table(Op::Log2, FLOAT_1),
    Max "max" => Table(Op::Max, NUMBER_2),
    Min "min" => Table(Op::Min, NUMBER_2),
    Mix "mix" => Table(Op::Mix, &[f(FLOATS, &[Any, Any, Any], Any), f(FLOATS, &[Vector, Vector, T], Vector)]),
    Modf "modf" => Table(Op::Modf, FLOAT_1),
    Normalize "normalize" => Table(Op::Normalize, &[f(FLOATS, &[Vector], Vector)]),
    Pack2x16float "pack2x16float" => Table(Op::Pack(Packing::Half), &[fixed(&[Fixed(F32, 2)], UINT)]),
    Pack2x16snorm "pack2x16snorm" => Table(Op::Pack(Packing::Snorm16), &[fixed(&[Fixed(F32, 2)], UINT)]),
    Pack2x16unorm "pack2x16unorm" => Table(Op::Pack(Packing::Unorm16), &[fixed(&[Fixed(F32, 2)], UINT)]),
    Pack4x8snorm "pack4x8snorm" => Table(Op::Pack(Packing::Snorm8), &[fixed(&[Fixed(F32, 4)], UINT)]),
    Pack4x8unorm "pack4x8unorm" => Table(Op::Pack(Packing::Unorm8), &[fixed(&[Fixed(F32, 4)], UINT)]),
    Pack4xI8 "pack4xI8" => Table(Op::Pack(Packing::Bytes), &[fixed(&[Fixed(I32, 4)], UINT)]),
    Pack4xI8Clamp "pack4xI8Clamp" => Table(Op::Pack(Packing::ClampedBytes), &[fixed(&[Fixed(I32, 4)], UINT)]),
    Pack4xU8 "pack4xU8" => Table(Op::Pack(Packing::Bytes), &[fixed(&[Fixed(U32, 4)], UINT)]),
    Pack4xU8Clamp "pack4xU8Clamp" => Table(Op::Pack(Packing::ClampedBytes), &[fixed(&[Fixed(U32, 4)], UINT)]),
    Pow "pow" => Table(Op::Pow, FLOAT_2),
    QuadBroadcast "quadBroadcast" => Table(Op::Subgroup(Group::QuadBroadcast), FROM_LANE),
    QuadSwapDiagonal "quadSwapDiagonal" => Table(Op::Subgroup(Group::QuadSwapDiagonal), SIZED_1),
    QuadSwapX "quadSwapX" => Table(Op::Subgroup(Group::QuadSwapX), SIZED_1),
    QuadSwapY "quadSwapY" => Table(Op::Subgroup(Group::QuadSwapY), SIZED_1),
    QuantizeToF16 "quantizeToF16" => Table(Op::QuantizeToHalf, F32_1),
    Radians "radians" => Table(Op::Radians, FLOAT_1),
    Reflect "reflect" => Table(Op::Reflect, &[f(FLOATS, &[Vector, Vector], Vector)]),
    Refract "refract" => Table(Op::Refract, &[f(FLOATS, &[Vector, Vector, T], Vector)]),
    ReverseBits "reverseBits" => Table(Op::ReverseBits, BITS_1),
    Round "round" => Table(Op::RoundEven, FLOAT_1),
    Saturate "saturate" => Table(Op::Saturate, FLOAT_1),
    Select "select" => Table(Op::Select, &[f(SCALARS, &[Any, Any, BOOL], Any), f(SCALARS, &[Vector, Vector, Shaped(Bool)], Vector)]),
    Sign "sign" => Table(Op::Sign, &[f(SIGNED, &[Any], Any)]),
    Sin "sin" => Table(Op::Sin, FLOAT_1),
    Sinh "sinh" => Table(Op::Sinh, FLOAT_1),
    Smoothstep "smoothstep" => Table(Op::SmoothStep, FLOAT_3),
    Sqrt "sqrt" => Table(Op::Sqrt, FLOAT_1),
    Step "step" => Table(Op::Step, FLOAT_2),
    StorageBarrier "storageBarrier" => Form::Barrier(Barrier::STORAGE),
    SubgroupAdd "subgroupAdd" => Table(Op::Subgroup(Group::Add(Scan::Reduce)), SIZED_1),
    SubgroupAll "subgroupAll" => Table(Op::Subgroup(Group::All), &[fixed(&[BOOL], BOOL)]),
    SubgroupAnd "subgroupAnd" => Table(Op::Subgroup(Group::And), BITS_1),
    SubgroupAny "subgroupAny" => Table(Op::Subgroup(Group::Any), &[fixed(&[BOOL], BOOL)]),
    SubgroupBallot "subgroupBallot" => Table(Op::Subgroup(Group::Ballot), &[fixed(&[BOOL], Fixed(U32, 4))]),
    SubgroupBroadcast "subgroupBroadcast" => Table(Op::Subgroup(Group::Broadcast), FROM_LANE),
    SubgroupBroadcastFirst "subgroupBroadcastFirst" => Table(Op::Subgroup(Group::BroadcastFirst), SIZED_1),
    SubgroupElect "subgroupElect" => Table(Op::Subgroup(Group::Elect), &[fixed(&[], BOOL)]),
    SubgroupExclusiveAdd "subgroupExclusiveAdd" => Table(Op::Subgroup(Group::Add(Scan::Exclusive)), SIZED_1),
    SubgroupExclusiveMul "subgroupExclusiveMul" => Table(Op::Subgroup(Group::Multiply(Scan::Exclusive)), SIZED_1),
    SubgroupInclusiveAdd "subgroupInclusiveAdd" => Table(Op::Subgroup(Group::Add(Scan::Inclusive)), SIZED_1),
    SubgroupInclusiveMul "subgroupInclusiveMul" => Table(Op::Subgroup(Group::Multiply(Scan::Inclusive)), SIZED_1),
    SubgroupMax "subgroupMax" => Table(Op::Subgroup(Group::Max), SIZED_1),
    SubgroupMin "subgroupMin" => Table(Op::Subgroup(Group::Min), SIZED_1),
    SubgroupMul "subgroupMul" => Table(Op::Subgroup(Group::Multiply(Scan::Reduce)), SIZED_1),
    SubgroupOr "subgroupOr" => Table(Op::Subgroup(Group::Or), BITS_1),
    SubgroupShuffle "subgroupShuffle" => Table(Op::Subgroup(Group::Shuffle), FROM_LANE),
    SubgroupShuffleDown "subgroupShuffleDown" => Table(Op::Subgroup(Group::ShuffleDown), FROM_OFFSET),
    SubgroupShuffleUp "subgroupShuffleUp" => Table(Op::Subgroup(Group::ShuffleUp), FROM_OFFSET),
    SubgroupShuffleXor "subgroupShuffleXor" => Table(Op::Subgroup(Group::ShuffleXor), FROM_OFFSET),
    SubgroupXor "subgroupXor" => Table(Op::Subgroup(Group::Xor), BITS_1),
    Tan "tan" => Table(Op::Tan, FLOAT_1),
    Tanh "tanh" => Table(Op::Tanh, FLOAT_1),
    TextureBarrier "textureBarrier" => Form::Barrier(Barrier::IMAGE),
    TextureDimensions "textureDimensions" => Form::Texture(Texture::Dimensions),
    TextureGather "textureGather" => Form::Texture(Texture::Gather),
    TextureGatherCompare "textureGatherCompare" => Form::Texture(Texture::GatherCompare),
    TextureLoad "textureLoad" => Form::Texture(Texture::Load),
    TextureNumLayers "textureNumLayers" => Form::Texture(Texture::NumLayers),
    TextureNumLevels "textureNumLevels" => Form::Texture(Texture::NumLevels),
    TextureNumSamples "textureNumSamples" => Form::Texture(Texture::NumSamples),
    TextureSample "textureSample" => Form::Texture(Texture::Sample),
    TextureSampleBaseClampToEdge "textureSampleBaseClampToEdge" => Form::Texture(Texture::SampleBaseClampToEdge),
    TextureSampleBias "textureSampleBias" => Form::Texture(Texture::SampleBias),
    TextureSampleCompare "textureSampleCompare" => Form::Texture(Texture::SampleCompare),
    TextureSampleCompareLevel "textureSampleCompareLevel" => Form::Texture(Texture::SampleCompareLevel),
    TextureSampleGrad "textureSampleGrad" => Form::Texture(Texture::SampleGrad),
    TextureSampleLevel "textureSampleLevel" => Form::Texture(Texture::SampleLevel),
    TextureStore "textureStore" => Form::Texture(Texture::Store),
    Transpose "transpose" => Table(Op::Transpose, &[f(FLOATS, &[Matrix], Transposed)]),
    Trunc "trunc" => Table(Op::Trunc, FLOAT_1),
    Unpack2x16float "unpack2x16float" => Table(Op::Unpack(Packing::Half), &[fixed(&[UINT], Fixed(F32, 2))]),
    Unpack2x16snorm "unpack2x16snorm" => Table(Op::Unpack(Packing::Snorm16), &[fixed(&[UINT], Fixed(F32, 2))]),
    Unpack2x16unorm "unpack2x16unorm" => Table(Op::Unpack(Packing::Unorm16), &[fixed(&[UINT], Fixed(F32, 2))]),
    Unpack4x8snorm "unpack4x8snorm" => Table(Op::Unpack(Packing::Snorm8), &[fixed(&[UINT], Fixed(F32, 4))]),
    Unpack4x8unorm "unpack4x8unorm" => Table(Op::Unpack(Packing::Unorm8), &[fixed(&[UINT], Fixed(F32, 4))]),
    Unpack4xI8 "unpack4xI8" => Table(Op::Unpack(Packing::Bytes), &[fixed(&[UINT], Fixed(I32, 4))]),
    Unpack4xU8 "unpack4xU8" => Table(Op::Unpack(Packing::Bytes), &[fixed(&[UINT], Fixed(U32, 4))]),
    WorkgroupBarrier "workgroupBarrier" => Form::Barrier(Barrier::WORKGROUP),
    WorkgroupUniformLoad "workgroupUniformLoad" => Form::UniformLoad,
}

/// Spells an overload for a message.
pub(super) fn describe(name: &str, overload: &Overload) -> String {
    let spell = |pattern: &Pattern| match *pattern {
        T => "T".to_owned(),
        Any => "V".to_owned(),
        Vector => "vecN<T>".to_owned(),
        VectorOf(lanes) => format!("vec{lanes}<T>"),
        Matrix => "matCxR<T>".to_owned(),
        Transposed => "matRxC<T>".to_owned(),
        Square => "matNxN<T>".to_owned(),
        Shaped(scalar) => format!("vecN<{}>", scalar.name()),
        Exponent => "i32 or vecN<i32>".to_owned(),
        Fixed(scalar, 1) => scalar.name().to_owned(),
        Fixed(scalar, lanes) => format!("vec{lanes}<{}>", scalar.name()),
        Index => "i32 or u32".to_owned(),
    };
    let params: Vec<_> = overload.params.iter().map(spell).collect();
    let mut text = format!("{name}({}) -> {}", params.join(", "), spell(&overload.result));
    if overload.params.iter().any(|pattern| !matches!(pattern, Fixed(..))) {
        let sized = overload.scalars.iter().filter(|scalar| !scalar.is_abstract());
        let scalars: Vec<_> = sized.map(|scalar| scalar.name()).collect();
        let any = if overload.params.contains(&Any) { "V is T or vecN<T>, and " } else { "" };
        text += &format!(", where {any}T is {}", scalars.join(" or "));
    }
    text
}
