//! Intrinsic functions. Those that can be written in HLSL itself are in the prelude instead.

mod arithmetic;
mod matrices;
mod memory;
mod methods;
mod names;
mod signatures;
mod textures;
mod waves;

use relight_syntax::hlsl::ast::List;

pub(in crate::hlsl) use names::intrinsic_names;

pub(in crate::hlsl) use self::signatures::{intrinsic_signatures, method_signatures};
use super::calls::Args;
use super::expressions::Operands;
use super::operand::Operand;
use super::{Checker, Use};
use crate::hlsl::Entity;
use crate::hlsl::entity::Key;
use crate::hlsl::symbol::Stages;
use crate::hlsl::ty::{Element, Ty};
use crate::{Barrier, Builtin, Code, Instruction, Mode, Op, Requirements, Stage, SubgroupOp};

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
        let are_numbers = args[1..].iter().all(|it| it.ty.num().is_some());
        let Some(text) = self.text(args[0]).filter(|_| are_numbers) else {
            return self.does_not_take(args);
        };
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
