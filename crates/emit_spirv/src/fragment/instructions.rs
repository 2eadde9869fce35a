//! The instructions inside a block.

use relight_hir::{Op, Precision, Scalar, SubgroupOp, Type};
use relight_lower::ir::{InstKind, ValueId};
use rspirv::spirv::{Capability, Decoration, Op as S, Scope};

use super::{Emitter, Need};

use crate::opcodes;

fn can_contract(op: Op) -> bool {
    matches!(op, Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Remainder | Op::Negate)
        || matches!(op, Op::Dot | Op::Scale | Op::MatrixProduct)
}

impl<'db> Emitter<'db> {
    pub(super) fn instruction(&mut self, value: ValueId) {
        let (inst, args) = (&self.f[value], self.f.args(value));
        match inst.kind {
            InstKind::Access(_) => self.access(value, args),
            InstKind::Load | InstKind::Store => self.load_or_store(value, args),
            InstKind::TexelPointer => self.define(S::ImageTexelPointer, value).values(args).end(),
            InstKind::Address => {
                self.require(Capability::PhysicalStorageBufferAddresses);
                self.define(S::ConvertUToPtr, value).values(args).end();
            }
            InstKind::Native(callee) => self.native(callee, value, args),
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

    fn operation(&mut self, op: Op, value: ValueId, args: &[ValueId]) {
        let type_of = |arg: Option<&ValueId>| arg.map_or(Type::Void, |&arg| self.f[arg].ty);
        let first = type_of(args.first());
        if let Some(opcode) = opcodes::core(op, first, type_of(args.last()), self.f[value].ty) {
            if let Op::Derivative(_, Precision::Coarse | Precision::Fine) = op {
                self.require(Capability::DerivativeControl);
            }
            if self.f.precise
                && self.f[value].ty.scalar().is_some_and(Scalar::is_float)
                && can_contract(op)
            {
                self.decorate(self.ids[value.index()], Decoration::NoContraction);
            }
            return self.define(opcode, value).values(args).end();
        }
        let scalar = first.scalar().unwrap_or(Scalar::Bool);
        match op {
            Op::Image(op) => self.image_operation(op, value, args),
            Op::Atomic(op) => self.atomic(op, scalar, value, args),
            Op::Subgroup(op) => self.subgroup(op, scalar, value, args),
            Op::Barrier(barrier) => self.barrier(barrier),
            Op::ArrayLength => self.array_length(value, args),
            _ => {
                let set = self.need(Need::InstructionSet(super::native::STANDARD_SET));
                self.define(S::ExtInst, value)
                    .id(set)
                    .literal(opcodes::extended(op, scalar) as u32)
                    .values(args)
                    .end();
            }
        }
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
