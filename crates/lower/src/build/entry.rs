//! What an entry point does before and after its body.

use std::slice::Iter;

use relight_hir::{Barrier, Builtin, Decl, EntryPoint, Function, IoAttributes, Length, Op, Scalar};
use relight_hir::{Setting, Space, Stage, Type, Varying};

use super::Lowerer;
use super::places::{PlaceId, Step};
use crate::instance::{Discard, footprint};
use crate::ir::{InstKind, InterfaceVariable, Merge, Terminator, ValueId};

const UVEC3: Type = Type::Vector(Scalar::U32, 3);

fn builtin<'db>(builtin: Builtin, ty: Type<'db>) -> Varying<'db> {
    Varying {
        name: builtin.name().into(),
        ty,
        io: IoAttributes { builtin: Some(builtin), ..IoAttributes::default() },
    }
}

impl<'db> Lowerer<'_, 'db> {
    pub(super) fn enter_stage(
        &mut self,
        decl: Decl,
        function: &Function<'db>,
        entry: &EntryPoint<'db>,
    ) {
        let mut inputs = entry.inputs.iter();
        for (index, param) in function.params.iter().enumerate() {
            self.frame.results[index] = self.read_param(entry, param.ty, &mut inputs).0;
        }
        let mut share = None;
        for &decl in &footprint(self.db, decl).initialized {
            let (global, place) = (decl.global(self.db), self.global(decl));
            if let Some(Setting::Formula(formula)) = global.initial {
                let value = self.formula(formula);
                self.store(place, value);
                continue;
            }
            let share = *share.get_or_insert_with(|| {
                let [x, y, z] = self.workgroup_size(entry);
                let area = self.b.binary(Op::Multiply, x, y);
                (
                    self.read(&builtin(Builtin::LocalInvocationIndex, Type::U32)),
                    self.b.binary(Op::Multiply, area, z),
                )
            });
            self.clear(place, Some(share));
        }
        if share.is_some() {
            self.b.op(Op::Barrier(Barrier::WORKGROUP), &[], Type::Void);
        }
    }

    fn workgroup_size(&mut self, entry: &EntryPoint<'db>) -> [ValueId; 3] {
        let sizes = entry.workgroup_size.as_ref().expect("a stage with workgroups");
        sizes.each_ref().map(|size| self.setting(size, Type::U32))
    }

    /// The variable for an input or output, declared on first use.
    fn varying(&mut self, varying: &Varying<'db>, space: Space) -> PlaceId {
        let f = &self.b.f;
        let is_same = |it: &&InterfaceVariable| {
            it.io.builtin == varying.io.builtin && f[it.value].kind.pointer_space() == Some(space)
        };
        let existing = varying.io.builtin.and_then(|_| f.interface.iter().find(is_same));
        let is_mask = varying.io.builtin == Some(Builtin::SampleMask);
        let pointer = existing.map(|it| it.value).unwrap_or_else(|| {
            let ty = match varying.ty.scalar() {
                _ if is_mask => Type::array(self.db, varying.ty, Length::Fixed(1)),
                // 16-bit inputs and outputs are a device feature that many lack.
                Some(Scalar::F16) => varying.ty.with_scalar(Scalar::F32),
                _ => varying.ty,
            };
            let value =
                self.b.push(InstKind::Varying(self.b.f.interface.len() as u32, space), ty, &[]);
            self.b.f.interface.push(InterfaceVariable {
                name: varying.name.clone(),
                io: varying.io,
                value,
            });
            value
        });
        let place = self.root(pointer);
        if is_mask { self.part(place, 0) } else { place }
    }

    fn read(&mut self, varying: &Varying<'db>) -> ValueId {
        let place = self.varying(varying, Space::Input);
        let value = self.load(place);
        self.convert(value, varying.ty)
    }

    fn read_param(
        &mut self,
        entry: &EntryPoint<'db>,
        ty: Type<'db>,
        inputs: &mut Iter<Varying<'db>>,
    ) -> ValueId {
        if let Type::Struct(it) = ty {
            let members: Vec<_> = it
                .members(self.db)
                .iter()
                .map(|it| self.read_param(entry, it.ty, inputs))
                .collect();
            return self.b.construct(ty, &members);
        }
        let varying = inputs.next().expect("an input for each leaf of a parameter");
        let position = match varying.io.builtin {
            Some(Builtin::WorkgroupIndex) => Builtin::WorkgroupId,
            Some(Builtin::GlobalInvocationIndex) => Builtin::GlobalInvocationId,
            _ => return self.read(varying),
        };
        let mut grid = self.read(&builtin(Builtin::NumWorkgroups, UVEC3));
        if position == Builtin::GlobalInvocationId {
            let size = self.workgroup_size(entry);
            let size = self.b.construct(UVEC3, &size);
            grid = self.b.binary(Op::Multiply, grid, size);
        }
        let position = self.read(&builtin(position, UVEC3));
        [1, 0].into_iter().fold(self.b.extract(position, 2), |outer, axis| {
            let (count, inner) = (self.b.extract(grid, axis), self.b.extract(position, axis));
            let start = self.b.binary(Op::Multiply, outer, count);
            self.b.binary(Op::Add, start, inner)
        })
    }

    pub(super) fn leave_stage(&mut self, entry: &EntryPoint<'db>, result: Option<ValueId>) {
        result.inspect(|&result| self.write_result(result, &mut entry.outputs.iter()));
        if entry.stage == Stage::Vertex && self.context.conventions.point_size {
            let one = self.b.number(Type::F32, 1);
            self.write(&builtin(Builtin::PointSize, Type::F32), one);
        }
        if self.context.discard == Discard::Flag {
            let discarded = self.is_discarded();
            self.conditional(discarded, true, None, |this| {
                this.b.terminate(Merge::None, Terminator::Kill);
                discarded
            });
        }
        self.b.terminate(Merge::None, Terminator::Return(None));
    }

    fn write_result(&mut self, value: ValueId, outputs: &mut Iter<Varying<'db>>) {
        let Type::Struct(it) = self.b.ty(value) else {
            return self
                .write(outputs.next().expect("an output for each leaf of the result"), value);
        };
        for index in 0..it.members(self.db).len() as u32 {
            let member = self.b.extract(value, index);
            self.write_result(member, outputs);
        }
    }

    fn write(&mut self, varying: &Varying<'db>, value: ValueId) {
        let place = self.varying(varying, Space::Output);
        let value = self.convert(value, self.at(place).ty);
        self.store(place, value);
    }

    /// What the conventions make of a value that is stored in an output, or in one of its lanes.
    pub(super) fn adjust_output(&mut self, place: PlaceId, value: ValueId) -> ValueId {
        let io = match self.b.f[self.path(place).0].kind {
            InstKind::Varying(index, _) => Some(self.b.f.interface[index as usize].io),
            InstKind::Global(decl, _) => decl.global(self.db).io,
            _ => None,
        };
        let (conventions, ty) = (self.context.conventions, self.b.ty(value));
        match (io.and_then(|io| io.builtin), self.at(place).step) {
            (Some(Builtin::FragDepth), _) if conventions.clamp_depth => self.saturate(value),
            (Some(Builtin::Position), _) if !conventions.flip_y => value,
            (Some(Builtin::Position), _) if ty.lanes() > 1 => {
                let y = self.b.extract(value, 1);
                let flipped = self.b.unary(Op::Negate, y);
                self.b.push(InstKind::Insert(1), ty, &[value, flipped])
            }
            (Some(Builtin::Position), Step::Part(1)) => self.b.unary(Op::Negate, value),
            (Some(Builtin::Position), Step::Index(lane)) => {
                let (is_y, flipped) =
                    (self.b.with_number(Op::Equal, lane, 1), self.b.unary(Op::Negate, value));
                self.b.select(is_y, flipped, value)
            }
            _ => value,
        }
    }
}
