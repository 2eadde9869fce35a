//! Pointers, and the instructions that use them.

use relight_hir::{AtomicOp, Barrier, Scalar, Space, Type};
use relight_lower::ir::{InstKind, ValueId};
use rspirv::spirv::{Capability, Decoration, MemoryAccess, MemorySemantics, Op as S, Scope};

use super::{Emitter, Id, Need};
use crate::link::is_wrapped;
use crate::{enumerants, opcodes};

impl<'db> Emitter<'db> {
    /// Whether a variable is an array of descriptors, and the type of what each holds.
    #[inline]
    fn contents(&self, pointer: ValueId) -> (bool, Type<'db>) {
        if let InstKind::Global(decl, _) = self.f[pointer].kind
            && let Type::Array(_) = self.f[pointer].ty
            && let global = decl.global(self.db)
            && global.descriptor_levels > 0
        {
            return (true, global.contents(self.db));
        }
        (false, self.f[pointer].ty)
    }

    #[inline]
    fn is_wrapped(&self, pointer: ValueId, contents: Type) -> bool {
        matches!(self.f[pointer].kind, InstKind::Global(_, space) if is_wrapped(space, contents))
    }

    pub(super) fn access(&mut self, value: ValueId, args: &[ValueId]) {
        let (is_array, contents) = self.contents(args[0]);
        let (descriptor, indices) = args.split_at(args.len().min(1 + usize::from(is_array)));
        self.define(S::AccessChain, value).values(descriptor);
        if self.is_wrapped(args[0], contents) {
            self.number(0);
        }
        self.values(indices).end();
        if is_array {
            self.choose_descriptor(value, self.ids[value.index()], args);
        }
    }

    /// Declares how `value`, whose id is `pointer`, chooses among an array of descriptors.
    fn choose_descriptor(&mut self, value: ValueId, pointer: Id, args: &[ValueId]) {
        let [variable, index, ..] = *args else { return };
        let space = self.f[variable].kind.pointer_space().unwrap_or(Space::Handle);
        let capabilities =
            enumerants::indexing(enumerants::descriptor(self.contents(variable).1, space));
        if !matches!(self.f[index].kind, InstKind::Constant(_) | InstKind::Override(_)) {
            capabilities.inspect(|&(dynamic, _)| self.require(dynamic));
        }
        if self.non_uniform.contains(&value) {
            self.require(Capability::ShaderNonUniform);
            capabilities.inspect(|&(_, non_uniform)| self.require(non_uniform));
            self.decorate(pointer, Decoration::NonUniform);
        }
    }

    /// A pointer that can be loaded from, which the variable of a wrapped buffer is not.
    #[inline]
    pub(super) fn whole_pointer(&mut self, pointer: ValueId) -> Id {
        if !self.is_wrapped(pointer, self.f[pointer].ty) {
            return self.ids[pointer.index()];
        }
        let (ty, inner) = (self.type_of(pointer), self.fresh());
        self.begin(S::AccessChain).id(ty).id(inner).value(pointer).number(0).end();
        inner
    }

    pub(super) fn load_or_store(&mut self, value: ValueId, args: &[ValueId]) {
        let (pointer, inst) = (self.whole_pointer(args[0]), self.f[args[0]]);
        let opcode = if args.len() == 1 { S::Load } else { S::Store };
        self.define(opcode, value).id(pointer).values(&args[1..]);
        if inst.kind == InstKind::Address {
            let align = inst.ty.scalar().map_or(4, |scalar| scalar.bits() / 8);
            self.literal(MemoryAccess::ALIGNED.bits()).literal(align);
        }
        self.end();
        if inst.ty.is_handle() && self.non_uniform.contains(&args[0]) {
            self.non_uniform.insert(value);
            self.decorate(self.ids[value.index()], Decoration::NonUniform);
        }
    }

    /// Its operands are a variable and, in an array of descriptors, an index.
    pub(super) fn array_length(&mut self, value: ValueId, args: &[ValueId]) {
        let mut block = self.ids[args[0].index()];
        if let (InstKind::Global(decl, _), [_, _]) = (self.f[args[0]].kind, args) {
            let ty = self.need(Need::BlockPointer(decl));
            block = self.fresh();
            self.begin(S::AccessChain).id(ty).id(block).values(args).end();
            self.choose_descriptor(value, block, args);
        }
        let member = if let Type::Struct(it) = self.contents(args[0]).1 {
            it.members(self.db).len() - 1
        } else {
            0
        };
        self.define(S::ArrayLength, value).id(block).literal(member as u32).end();
    }

    pub(super) fn atomic(
        &mut self,
        op: AtomicOp,
        scalar: Scalar,
        value: ValueId,
        args: &[ValueId],
    ) {
        if scalar.bits() == 64 {
            self.require(Capability::Int64Atomics);
        }
        let target = self.f[args[0]].kind;
        if target == InstKind::TexelPointer && self.non_uniform.contains(&self.f.args(args[0])[0]) {
            self.decorate(self.ids[args[0].index()], Decoration::NonUniform);
        }
        let is_workgroup =
            matches!(target.pointer_space(), Some(Space::Workgroup | Space::TaskPayload));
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

    pub(super) fn barrier(&mut self, barrier: Barrier) {
        let mut semantics = MemorySemantics::empty();
        semantics.set(MemorySemantics::WORKGROUP_MEMORY, barrier.workgroup);
        semantics.set(MemorySemantics::UNIFORM_MEMORY, barrier.storage);
        semantics.set(MemorySemantics::IMAGE_MEMORY, barrier.image);
        semantics.set(MemorySemantics::ACQUIRE_RELEASE, !barrier.output);
        let scope = match barrier {
            Barrier { output: true, .. } => Scope::Invocation,
            Barrier { device: true, .. } => Scope::Device,
            _ => Scope::Workgroup,
        };
        if barrier.waits {
            self.begin(S::ControlBarrier).number(Scope::Workgroup as u32);
        } else {
            self.begin(S::MemoryBarrier);
        }
        self.number(scope as u32).number(semantics.bits()).end();
    }
}
