//! The instructions inside a block.

use relight_hir::{AtomicOp, Barrier, Op, Precision, Scalar, Space, SubgroupOp, Type};
use relight_lower::ir::{InstKind, ValueId};
use rspirv::spirv::{Capability, MemorySemantics, Op as S, Scope};

use super::{Emitter, Id, Need};
use crate::link::is_wrapped;
use crate::opcodes;

impl<'db> Emitter<'db> {
    pub(super) fn instruction(&mut self, value: ValueId) {
        let (inst, args) = (&self.f[value], self.f.args(value));
        match inst.kind {
            InstKind::Access(_) => self.access(value, args),
            InstKind::Load | InstKind::Store => {
                let pointer = self.whole_pointer(args[0]);
                let opcode = if inst.kind == InstKind::Load { S::Load } else { S::Store };
                self.define(opcode, value).id(pointer).values(&args[1..]).end();
            }
            InstKind::Extract(index) => {
                self.define(S::CompositeExtract, value).values(args).literal(index).end()
            }
            InstKind::Insert(index) => self
                .define(S::CompositeInsert, value)
                .value(args[1])
                .value(args[0])
                .literal(index)
                .end(),
            InstKind::ExtractLane => self.define(S::VectorExtractDynamic, value).values(args).end(),
            InstKind::InsertLane => self.define(S::VectorInsertDynamic, value).values(args).end(),
            InstKind::Shuffle(lanes) => {
                self.define(S::VectorShuffle, value).values(args);
                lanes[..inst.ty.lanes().into()]
                    .iter()
                    .for_each(|&lane| _ = self.literal(lane.into()));
                self.end();
            }
            InstKind::Op(op) => self.operation(op, value, args),
            InstKind::Call(callee) => {
                let callee = self.need(Need::Function(callee));
                self.define(S::FunctionCall, value).id(callee).values(args).end();
            }
            InstKind::Demote => {
                self.require(Capability::DemoteToHelperInvocation);
                self.begin(S::DemoteToHelperInvocation).end();
            }
            kind => unreachable!("{kind:?} is not in a block"),
        }
    }

    fn is_wrapped(&self, pointer: ValueId) -> bool {
        matches!(self.f[pointer].kind, InstKind::Global(_, space) if is_wrapped(space, self.f[pointer].ty))
    }

    fn access(&mut self, value: ValueId, args: &[ValueId]) {
        self.define(S::AccessChain, value).value(args[0]);
        if self.is_wrapped(args[0]) {
            self.number(0);
        }
        self.values(&args[1..]).end();
    }

    /// A pointer that can be loaded from, which the variable of a wrapped buffer is not.
    #[inline]
    fn whole_pointer(&mut self, pointer: ValueId) -> Id {
        if !self.is_wrapped(pointer) {
            return self.ids[pointer.index()];
        }
        let (ty, inner) = (self.type_of(pointer), self.fresh());
        self.begin(S::AccessChain).id(ty).id(inner).value(pointer).number(0).end();
        inner
    }

    fn operation(&mut self, op: Op, value: ValueId, args: &[ValueId]) {
        let type_of = |arg: Option<&ValueId>| arg.map_or(Type::Void, |&arg| self.f[arg].ty);
        let first = type_of(args.first());
        if let Some(opcode) = opcodes::core(op, first, type_of(args.last()), self.f[value].ty) {
            if let Op::Derivative(_, Precision::Coarse | Precision::Fine) = op {
                self.require(Capability::DerivativeControl);
            }
            return self.define(opcode, value).values(args).end();
        }
        let scalar = first.scalar().unwrap_or(Scalar::Bool);
        match op {
            Op::Image(op) => self.image_operation(op, value, args),
            Op::Atomic(op) => self.atomic(op, scalar, value, args),
            Op::Subgroup(op) => self.subgroup(op, scalar, value, args),
            Op::Barrier(barrier) => {
                let memory = match barrier {
                    Barrier::Workgroup => MemorySemantics::WORKGROUP_MEMORY,
                    Barrier::Storage => MemorySemantics::UNIFORM_MEMORY,
                    Barrier::Image => MemorySemantics::IMAGE_MEMORY,
                };
                let (scope, semantics) =
                    (Scope::Workgroup as u32, memory | MemorySemantics::ACQUIRE_RELEASE);
                self.begin(S::ControlBarrier)
                    .number(scope)
                    .number(scope)
                    .number(semantics.bits())
                    .end();
            }
            Op::ArrayLength => {
                let member =
                    if let Type::Struct(it) = first { it.members(self.db).len() - 1 } else { 0 };
                self.define(S::ArrayLength, value).values(args).literal(member as u32).end();
            }
            _ => {
                let set = self.need(Need::ExtendedInstructions);
                self.define(S::ExtInst, value)
                    .id(set)
                    .literal(opcodes::extended(op, scalar) as u32)
                    .values(args)
                    .end();
            }
        }
    }

    fn atomic(&mut self, op: AtomicOp, scalar: Scalar, value: ValueId, args: &[ValueId]) {
        if scalar.bits() == 64 {
            self.require(Capability::Int64Atomics);
        }
        let is_workgroup = self.f[args[0]].kind.pointer_space() == Some(Space::Workgroup);
        let scope = if is_workgroup { Scope::Workgroup } else { Scope::Device };
        let (pointer, relaxed) = (self.whole_pointer(args[0]), MemorySemantics::empty().bits());
        self.define(opcodes::atomic(op, scalar), value)
            .id(pointer)
            .number(scope as u32)
            .number(relaxed);
        if op == AtomicOp::CompareExchange {
            self.number(relaxed);
        }
        self.values(&args[1..]).end();
    }

    fn subgroup(&mut self, op: SubgroupOp, scalar: Scalar, value: ValueId, args: &[ValueId]) {
        let (opcode, capability, operation) = opcodes::subgroup(op, scalar);
        self.require(capability);
        self.define(opcode, value).number(Scope::Subgroup as u32);
        operation.inspect(|&operation| _ = self.literal(operation as u32));
        self.values(args);
        let swaps = [SubgroupOp::QuadSwapX, SubgroupOp::QuadSwapY, SubgroupOp::QuadSwapDiagonal];
        swaps
            .iter()
            .position(|&swap| swap == op)
            .inspect(|&direction| _ = self.number(direction as u32));
        self.end();
    }
}
