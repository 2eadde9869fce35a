//! Intrinsic functions. Those that can be written in HLSL itself are in the prelude instead.

mod arithmetic;
mod matrices;
mod memory;
mod methods;
mod textures;
mod waves;

use relight_syntax::hlsl::ast::List;

use super::calls::Args;
use super::expressions::Operands;
use super::operand::Operand;
use super::{Checker, Use};
use crate::hlsl::Entity;
use crate::hlsl::entity::Key;
use crate::hlsl::symbol::Stages;
use crate::hlsl::ty::{Element, Ty};
use crate::{
    AtomicOp, Axis, Barrier, Builtin, Code, Instruction, Mode, Op, Precision, Requirements, Scan,
    Stage, SubgroupOp,
};

/// The scalar types that an intrinsic works on. Others are converted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::hlsl) enum Class {
    /// Not `double`, for which hardware has no such function.
    Float,
    AnyFloat,
    Number,
    Integer,
    Any,
}

#[derive(Clone, Copy)]
pub(in crate::hlsl) enum Intrinsic {
    /// Works lane by lane on this many arguments of one type, and gives that type.
    Map(Op, Class, u8),
    /// Likewise, but gives this type in each lane.
    MapTo(Op, Class, Element),
    /// Works on this many whole vectors.
    Geometric(Op, u8),
    Reinterpret(Element),
    Composed(arithmetic::Composed, u8),
    Multiply,
    Wave(SubgroupOp, Class),
    Input(Builtin),
    Barrier(Barrier),
    FlaggedBarrier,
    Atomic(memory::Atomic),
    Interpolate(&'static str, u8),
    Select,
    Print,
    DispatchMesh,
    LoadAddress,
    StoreAddress,
    CastPointer {
        is_checked: bool,
    },
    ExecutionMode {
        are_ids: bool,
    },
    Unsupported,
}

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

impl Intrinsic {
    pub fn takes(self, count: usize) -> bool {
        match self {
            Self::Map(_, _, arity)
            | Self::Geometric(_, arity)
            | Self::Composed(_, arity)
            | Self::Interpolate(_, arity) => count == arity.into(),
            Self::Input(_) | Self::Barrier(_) | Self::Wave(SubgroupOp::Elect, _) => count == 0,
            Self::FlaggedBarrier
            | Self::Multiply
            | Self::Wave(SubgroupOp::Shuffle | SubgroupOp::QuadBroadcast, _) => count == 2,
            Self::Reinterpret(Element::U32) => count == 1 || count == 3,
            Self::MapTo(..) | Self::Reinterpret(_) | Self::Wave(..) | Self::CastPointer { .. } => {
                count == 1
            }
            Self::Atomic(atomic) => count > 0 && atomic.takes(count - 1),
            Self::Select => count == 3,
            Self::DispatchMesh => count == 4,
            Self::LoadAddress => (1..=2).contains(&count),
            Self::StoreAddress => (2..=3).contains(&count),
            Self::Print | Self::ExecutionMode { .. } => count > 0,
            Self::Unsupported => true,
        }
    }
}

impl<'db> Checker<'db> {
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        template: Option<List>,
        args: &Args<'db>,
    ) -> Operand<'db> {
        let read = &args.read[..];
        match intrinsic {
            _ if !intrinsic.takes(read.len()) => self.does_not_take(read),
            Intrinsic::Map(op, class, _) => self.map(op, class, read),
            Intrinsic::MapTo(op, class, element) => self.map_to(op, class, element, read[0]),
            Intrinsic::Geometric(op, _) => self.geometric(op, read),
            Intrinsic::Reinterpret(element) => self.as_bits_of(element, args),
            Intrinsic::Composed(composed, _) => self.composed(composed, args),
            Intrinsic::Multiply => self.multiply(read[0], read[1]),
            Intrinsic::Wave(op, class) => self.wave(op, class, read),
            Intrinsic::Input(builtin) => self.builtin_input(builtin),
            Intrinsic::Barrier(barrier) => {
                if barrier.waits || !barrier.device {
                    self.needs_workgroup();
                }
                self.op(Op::Barrier(barrier), &[], Ty::Void)
            }
            Intrinsic::FlaggedBarrier => {
                let memory = if read[0].ty.is_resource(self.db) {
                    Some(1)
                } else {
                    self.known_integer(read[0])
                };
                let Some((memory, scope)) = memory.zip(self.known_integer(read[1])) else {
                    return self.fail(Code::NotConstant, "a barrier's flags must be constants");
                };
                let (is_uav, waits, device) = (memory & 1 != 0, scope & 1 != 0, scope & 4 != 0);
                let barrier = Barrier {
                    workgroup: memory & 2 != 0 || !is_uav,
                    storage: is_uav,
                    image: is_uav,
                    output: false,
                    device,
                    waits,
                };
                self.intrinsic(Intrinsic::Barrier(barrier), None, &Args::default())
            }
            Intrinsic::Atomic(atomic) => {
                self.atomic(atomic, args.named[0], &read[1..], args.named[args.named.len() - 1])
            }
            Intrinsic::Interpolate(function, _) => {
                self.interpolate(function, args.named[0], read.get(1).copied())
            }
            Intrinsic::Select => {
                let [condition, yes, no] = [0, 1, 2].map(|index| self.load(read[index]));
                self.select(condition, yes, no)
            }
            Intrinsic::Print => self.print(read),
            Intrinsic::DispatchMesh => self.dispatch_mesh(args),
            Intrinsic::LoadAddress | Intrinsic::StoreAddress => {
                self.at_address(template, read, matches!(intrinsic, Intrinsic::StoreAddress))
            }
            Intrinsic::CastPointer { is_checked } => {
                self.cast_pointer(template, read[0], is_checked)
            }
            Intrinsic::ExecutionMode { are_ids } => {
                let numbers: Option<Vec<_>> =
                    read.iter().map(|&it| Some(self.known_integer(it)? as u32)).collect();
                let Some(numbers) = numbers else {
                    return self
                        .fail(Code::NotConstant, "a mode and its operands must be constants");
                };
                self.note_use(Use::Mode(Mode::Native {
                    mode: numbers[0],
                    operands: numbers[1..].to_vec(),
                    are_ids,
                }));
                self.nothing()
            }
            Intrinsic::Unsupported => self.unsupported(&self.current_name()),
        }
    }

    pub(super) fn current_name(&self) -> String {
        format!("`{}`", self.ast.chunk.token(self.token))
    }

    pub(super) fn needs_stages(&mut self, stages: impl IntoIterator<Item = Stage>) {
        self.note_use(Use::Stages(
            Stages::of(stages),
            smol_str::format_smolstr!("`{}`", self.ast.chunk.token(self.token)),
        ));
    }

    pub(super) fn needs_workgroup(&mut self) {
        self.needs_stages([Stage::Compute, Stage::Task, Stage::Mesh]);
    }

    fn needs_derivatives(&mut self) {
        self.needs_stages([Stage::Fragment, Stage::Compute, Stage::Task, Stage::Mesh]);
        self.note_use(Use::Derivatives);
    }

    /// Converts arguments to the one type of a class that suits them all.
    fn unify(&mut self, args: &[Operand<'db>], class: Class) -> Option<Operands<'db>> {
        let mut common = self.common(args)?;
        common.element = match (class, common.element) {
            (
                Class::Float | Class::AnyFloat,
                Element::Min12Int | Element::Min16Int | Element::Min16Uint,
            ) => Element::Min16Float,
            (Class::Float | Class::AnyFloat, element)
                if !element.is_float() || element.is_literal() =>
            {
                Element::F32
            }
            (Class::Float, Element::F64) => Element::F32,
            (Class::Integer, element) if element.is_float() => Element::U32,
            (Class::Number | Class::Integer, Element::Bool) => Element::I32,
            (Class::Integer | Class::Any, Element::IntLiteral | Element::FloatLiteral) => {
                self.natural_element(args[0])
            }
            (_, element) => element,
        };
        Some(args.iter().map(|&arg| self.convert_num(arg, common)).collect())
    }

    fn print(&mut self, args: &[Operand<'db>]) -> Operand<'db> {
        let Some(text) = self.text(args[0]) else { return self.does_not_take(args) };
        let values: Operands = args[1..].iter().map(|&arg| self.concrete(arg)).collect();
        let requires = Requirements {
            capabilities: Vec::new(),
            extensions: vec!["SPV_KHR_non_semantic_info".into()],
        };
        let instruction = Instruction {
            opcode: 1,
            set: Some("NonSemantic.DebugPrintf".into()),
            text: Some(text),
            requires,
            ..Instruction::default()
        };
        let function = Key::Instruction(
            self.unit.family(self.db),
            Box::new(instruction),
            values.iter().map(|it| it.ty.lowered(self.db)).collect(),
        );
        let ids: Vec<_> = values.iter().map(|&it| self.id(it)).collect();
        self.push_call(Entity::new(self.db, function), &ids, Ty::Void)
    }
}
