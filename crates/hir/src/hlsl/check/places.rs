//! Reading and writing operands.

use super::Checker;
use super::operand::{Operand, Source, Special};
use crate::hlsl::objects::{self, ObjectKind};
use crate::hlsl::ty::Ty;
use crate::{Access, Code, ExprId, ExprKind, Memory, Op, Space, Type};

impl<'db> Checker<'db> {
    /// A constant or a value, except for a resource and for what has no value.
    #[inline]
    pub(super) fn load(&mut self, operand: Operand<'db>) -> Operand<'db> {
        let loaded = match operand.source {
            Source::Place(_) if operand.ty.holds_ray_query(self.db) => {
                return operand;
            }
            Source::Place(place) if self.interface.is_some() && self.is_mesh_output(place) => {
                self.unreadable_output(operand)
            }
            Source::Place(place) => {
                let id = self.push(ExprKind::Load(place), self.body.exprs[place].ty, None);
                self.operand(operand.ty, Source::Value(id))
            }
            Source::Special(_) => self.load_special(operand),
            _ => operand,
        };
        Operand { token: operand.token, is_writable: false, ..loaded }
    }

    fn load_special(&mut self, operand: Operand<'db>) -> Operand<'db> {
        match self.as_special(operand) {
            Some(&Special::Texel { texture, coordinate, detail }) => {
                self.load_texel(texture, coordinate, detail, None, None)
            }
            Some(&Special::Picks { base, picks }) => {
                let base = self.load(base);
                self.pick(base, &picks[..operand.ty.shape().count().into()], operand.ty)
            }
            Some(&Special::Inside { base, index }) => {
                let base = self.load(base);
                self.element(base, index, operand.ty)
            }
            Some(&Special::Bits { word, first, width }) => {
                let (word, bits) =
                    (self.load(word), word.ty.element().map_or(32, |it| it.scalar().bits()) as u8);
                let [above, below] = [bits - first - width, bits - width]
                    .map(|count| self.number(word.ty, count.into()));
                let raised = self.shift(Op::ShiftLeft, word, above);
                let field = self.shift(Op::ShiftRight, raised, below);
                self.cast(field, operand.ty)
            }
            Some(Special::Bundle(_)) => {
                let parts = self.parts(operand).unwrap_or_default();
                self.op(Op::Construct, &parts, operand.ty)
            }
            Some(Special::Output { .. }) => self.unreadable_output(operand),
            _ => operand,
        }
    }

    fn unreadable_output(&mut self, output: Operand<'db>) -> Operand<'db> {
        let message = "a mesh shader's outputs cannot be read";
        self.error_at(Code::InvalidAssignment, output.token, message);
        self.poison()
    }

    /// Reports a target that cannot be written to.
    pub(super) fn check_writable(&mut self, target: Operand<'db>) -> bool {
        if !target.is_writable && target.ty != Ty::Error {
            let message = match target.source {
                Source::Place(id)
                    if matches!(self.body.exprs[id].kind, ExprKind::Swizzle { .. })
                        && self.memory_of(id).access == Access::ReadWrite =>
                {
                    "this is constant, or names a component twice, and cannot be written to"
                }
                Source::Place(id) if self.memory_of(id).space == Space::Uniform => {
                    "this is in a constant buffer, as is every global that is not `static`, and cannot be written to"
                }
                Source::Place(_) | Source::Constant(_) | Source::Resource(_) => {
                    "this is constant or read-only, and cannot be written to"
                }
                _ => "this is not something that can be written to",
            };
            self.error_at(Code::InvalidAssignment, target.token, message);
        }
        target.is_writable
    }

    /// `value` has the type of `target`.
    pub(super) fn store(&mut self, target: Operand<'db>, value: Operand<'db>) {
        if value.ty == Ty::Error {
            return;
        }
        if target.ty.holds_ray_query(self.db) {
            self.unsupported("copying a `RayQuery`");
        } else if let Source::Place(place) = target.source {
            let value = self.id(value);
            self.note_write(place);
            self.push(ExprKind::Store { place, value }, Type::Void, None);
        } else {
            self.store_special(target, value);
        }
    }

    pub(super) fn store_converted(&mut self, target: Operand<'db>, value: Operand<'db>) {
        if self.check_writable(target) {
            let value = self.convert(value, target.ty);
            self.store(target, value);
        }
    }

    fn store_special(&mut self, target: Operand<'db>, value: Operand<'db>) {
        match self.as_special(target) {
            Some(&Special::Texel { texture, coordinate, detail }) => {
                self.store_texel(texture, coordinate, detail, value)
            }
            Some(&Special::Output { slot, index }) => self.write_mesh_output(slot, index, value),
            Some(&Special::Picks { base, picks }) => {
                let picks = &picks[..target.ty.shape().count().into()];
                self.modify(base, picks.len() == base.ty.shape().count().into(), |this, whole| {
                    for (from, &to) in (0..).zip(picks) {
                        let (place, scalar) =
                            (this.scalar_at(whole, to), this.scalar_at(value, from));
                        this.store(place, scalar);
                    }
                });
            }
            Some(&Special::Inside { base, index }) => self.modify(base, false, |this, whole| {
                let place = this.element(whole, index, target.ty);
                this.store(place, value);
            }),
            Some(&Special::Bits { word, first, width }) => {
                let (ones, first) =
                    (u64::MAX >> (64 - width) << first, self.number(word.ty, first.into()));
                let [mask, others] = [ones, !ones].map(|bits| self.number(word.ty, bits as i64));
                let (old, value) = (self.load(word), self.cast(value, word.ty));
                let (kept, raised) = (
                    self.op(Op::And, &[old, others], word.ty),
                    self.shift(Op::ShiftLeft, value, first),
                );
                let field = self.op(Op::And, &[raised, mask], word.ty);
                let new = self.op(Op::Or, &[kept, field], word.ty);
                self.store(word, new);
            }
            _ => {}
        }
    }

    /// Lets `change` write to parts of `base`, through a copy if that is no place.
    fn modify(
        &mut self,
        base: Operand<'db>,
        replaces_all: bool,
        change: impl FnOnce(&mut Self, Operand<'db>),
    ) {
        let is_output = matches!(self.as_special(base), Some(Special::Output { .. }));
        if is_output && !replaces_all {
            self.error(Code::Unsupported, "this output of a mesh shader can only be written whole");
            return;
        }
        if matches!(base.source, Source::Place(id) if !matches!(self.body.exprs[id].kind, ExprKind::Swizzle { .. }))
        {
            return change(self, base);
        }
        let copy = self.temporary(base.ty, (!replaces_all).then_some(base));
        change(self, copy);
        let changed = self.load(copy);
        self.store(base, changed);
    }

    pub(super) fn declare(
        &mut self,
        name: &str,
        ty: Ty<'db>,
        initial: Option<Operand<'db>>,
    ) -> Operand<'db> {
        let initializer = initial.map(|it| self.id(it));
        self.body.names.push(name.into());
        let name = self.body.names.len() as u32 - 1;
        self.push_place(ExprKind::Var { name, initializer }, ty, Memory::FUNCTION, true)
    }

    pub(super) fn temporary(&mut self, ty: Ty<'db>, initial: Option<Operand<'db>>) -> Operand<'db> {
        self.declare("temporary", ty, initial)
    }

    /// The place of the resource, or array of them, that an operand is or refers to.
    pub(super) fn resource(&mut self, operand: Operand<'db>) -> ExprId {
        if let Source::Resource(place) = operand.source {
            return place;
        }
        if let Ty::Array(_) = operand.ty {
            self.error_at(
                Code::Unsupported,
                operand.token,
                "an array of resources that is this long must be a global",
            );
        }
        let (reference, memory) = (
            self.id(operand),
            operand.ty.object(self.db).map_or(Memory::HANDLE, ObjectKind::memory),
        );
        let kind = self.op_kind(Op::Follow, &[reference]);
        self.push(kind, objects::contents(self.db, operand.ty, None), Some(memory))
    }

    /// The value that refers to a resource, or to each of an array of them.
    pub(super) fn refer(&mut self, operand: Operand<'db>) -> ExprId {
        let Ty::Array(array) = operand.ty else {
            let place = self.resource(operand);
            let kind = self.op_kind(Op::Refer, &[place]);
            return self.push(kind, Type::REFERENCE, None);
        };
        let whole = match self.parts(operand) {
            Some(parts) if array.length(self.db).is_some() => {
                self.op(Op::Construct, &parts, operand.ty)
            }
            _ => self.fail(Code::Unsupported, "an unbounded array of resources cannot be copied"),
        };
        self.id(whole)
    }
}
