//! Loads and stores.
//!
//! Values have no layout, so an aggregate in a buffer is copied part by part. That also leaves its
//! padding untouched.

use relight_hir::{AtomicOp, Code, Op, Space, Type};

use super::Lowerer;
use super::places::{Home, Place, PlaceId, Step, is_array_of_vectors};
use crate::instance::Discard;
use crate::ir::{InstKind, ValueId};

/// A larger array is copied by a loop.
const MAX_UNROLLED_SCALARS: u32 = 64;

impl<'db> Lowerer<'_, 'db> {
    pub(super) fn load(&mut self, id: PlaceId) -> ValueId {
        let Place { parent, step, ty, space, home, .. } = self.at(id);
        // Some drivers misread a single lane of a vector in read-only memory.
        let through_vector = || {
            matches!(space, Space::Uniform | Space::PushConstant)
                && home == Home::Typed
                && matches!(self.at(parent).ty, Type::Vector(..))
                && !self.is_split(parent)
        };
        match step {
            Step::Promoted(variable) => self.variables[variable.index()],
            Step::Swizzle(lanes) => {
                let vector = self.load(parent);
                self.b.shuffle(vector, vector, lanes, ty)
            }
            Step::Part(index) if home == Home::Ssa || through_vector() => {
                let whole = self.load(parent);
                self.b.extract(whole, index)
            }
            Step::Index(index) if home == Home::Ssa || through_vector() => {
                let vector = self.load(parent);
                self.extract_lane(vector, index)
            }
            _ if space == Space::Function
                && let Some(known) = self.table_entry(id) =>
            {
                known
            }
            _ if self.is_split(id) => self.load_parts(id),
            _ if home == Home::Raw => self.load_raw(id),
            _ => {
                let pointer = self.pointer(id);
                match ty {
                    Type::Atomic(scalar) => {
                        self.b.op(Op::Atomic(AtomicOp::Load), &[pointer], Type::Scalar(scalar))
                    }
                    _ => {
                        let stored = self.b.push(InstKind::Load, self.b.ty(pointer), &[pointer]);
                        self.convert(stored, ty)
                    }
                }
            }
        }
    }

    /// What a place holds, if it is a fixed part of a constant [table](Self::temporary).
    fn table_entry(&mut self, id: PlaceId) -> Option<ValueId> {
        match self.at(id) {
            Place { step: Step::Pointer(table), .. } => self.b.f.args(table).first().copied(),
            Place { step: Step::Part(index), parent, .. } => {
                self.table_entry(parent).map(|whole| self.b.extract(whole, index))
            }
            _ => None,
        }
    }

    pub(super) fn extract_lane(&mut self, vector: ValueId, index: ValueId) -> ValueId {
        match self.b.known(index) {
            Some(lane) => self.b.extract(vector, lane as u32),
            None => self.b.push(
                InstKind::ExtractLane,
                self.b.ty(vector).part(self.db, 0),
                &[vector, index],
            ),
        }
    }

    #[inline]
    fn is_split(&self, id: PlaceId) -> bool {
        let Place { parent, ty, space, home, rules, step } = self.at(id);
        match ty {
            Type::Array(_) | Type::Struct(_) => space.has_layout() || home == Home::Raw,
            Type::Vector(..) if rules.spread => true,
            Type::Vector(..)
                if rules.transposed
                    && matches!(step, Step::Part(_) | Step::Index(_))
                    && matches!(self.at(parent).ty, Type::Matrix { .. }) =>
            {
                home == Home::Raw || is_array_of_vectors(self.at(parent).ty)
            }
            Type::Vector(..) => home == Home::Raw && space != Space::Physical,
            Type::Matrix { .. } => {
                home == Home::Raw || space.has_layout() && is_array_of_vectors(ty)
            }
            _ => false,
        }
    }

    fn needs_loop(&self, ty: Type<'db>) -> bool {
        matches!(ty, Type::Array(_)) && ty.traits(self.db).scalars > MAX_UNROLLED_SCALARS
    }

    fn load_parts(&mut self, id: PlaceId) -> ValueId {
        let ty = self.at(id).ty;
        if self.b.is_full() {
            return self.b.zero(ty);
        }
        if self.needs_loop(ty) {
            let pointer = self.b.push(InstKind::Variable(None), ty, &[]);
            let copy = self.root(pointer);
            self.copy_elements(id, copy);
            return self.load(copy);
        }
        let count = ty.part_count(self.db).unwrap_or(0);
        let load_part = |index| {
            let part = self.part(id, index);
            self.load(part)
        };
        let parts: Vec<_> = (0..count).map(load_part).collect();
        self.b.construct(ty, &parts)
    }

    fn copy_elements(&mut self, from: PlaceId, to: PlaceId) {
        let element = self.at(from).ty.part(self.db, 0);
        let (start, end, stride) = (self.b.u32(0), self.length(from), self.b.u32(1));
        self.counted_loop(start, end, stride, |this, index| {
            let [from, to] = [from, to].map(|array| this.step(array, Step::Index(index), element));
            let value = this.load(from);
            this.store(to, value);
        });
    }

    /// A store that the user wrote.
    #[inline]
    pub(super) fn assign(&mut self, place: PlaceId, value: ValueId) {
        self.unless_discarded(place, None, |this| {
            this.store(place, value);
            value
        });
    }

    /// Runs `write`, unless it is to a resource and the fragment has been discarded.
    #[inline]
    pub(super) fn unless_discarded(
        &mut self,
        place: PlaceId,
        skipped: Option<ValueId>,
        write: impl FnOnce(&mut Self) -> ValueId,
    ) -> ValueId {
        if self.context.discard != Discard::Flag
            || !matches!(self.at(place).space, Space::Storage | Space::Handle)
        {
            return write(self);
        }
        let discarded = self.is_discarded();
        self.conditional(discarded, false, skipped, write)
    }

    pub(super) fn is_discarded(&mut self) -> ValueId {
        let flag = self.b.push(InstKind::DiscardFlag, Type::BOOL, &[]);
        self.b.push(InstKind::Load, Type::BOOL, &[flag])
    }

    pub(super) fn store(&mut self, id: PlaceId, value: ValueId) {
        let Place { parent, step, ty, home, space, .. } = self.at(id);
        match step {
            Step::Promoted(variable) => self.variables[variable.index()] = value,
            _ if matches!(
                space,
                Space::Uniform | Space::PushConstant | Space::ShaderRecord | Space::Input
            ) =>
            {
                self.b.fail(Code::InvalidAssignment, "writes to memory that is read-only");
            }
            // Another invocation may be writing the other lanes.
            Step::Swizzle(lanes) if space.is_shared() => {
                for (from, &to) in (0..).zip(&lanes[..ty.lanes().into()]) {
                    let (place, lane) = (self.part(parent, to.into()), self.b.extract(value, from));
                    self.store(place, lane);
                }
            }
            Step::Swizzle(lanes) => {
                let (old, whole) = (self.load(parent), self.at(parent).ty);
                let mut merged = [0, 1, 2, 3];
                for (from, &to) in (whole.lanes()..).zip(&lanes[..ty.lanes().into()]) {
                    merged[usize::from(to)] = from;
                }
                let new = self.b.shuffle(old, value, merged, whole);
                self.store(parent, new);
            }
            Step::Part(_) | Step::Index(_) if home == Home::Ssa => {
                let (old, whole) = (self.load(parent), self.at(parent).ty);
                let new = match step {
                    Step::Index(index) => {
                        self.b.push(InstKind::InsertLane, whole, &[old, value, index])
                    }
                    Step::Part(index) => self.b.insert(old, index, value),
                    _ => old,
                };
                self.store(parent, new);
            }
            _ if self.is_split(id) => self.store_parts(id, value),
            _ if home == Home::Raw => self.store_raw(id, value),
            _ => {
                let pointer = self.pointer(id);
                let value =
                    if space == Space::Output { self.adjust_output(id, value) } else { value };
                let value = self.convert(value, self.b.ty(pointer));
                self.b.push(InstKind::Store, Type::Void, &[pointer, value]);
            }
        }
    }

    fn store_parts(&mut self, id: PlaceId, value: ValueId) {
        let ty = self.at(id).ty;
        if self.b.is_full() {
            return;
        }
        if self.needs_loop(ty) {
            let copy = self.temporary(value);
            return self.copy_elements(copy, id);
        }
        for index in 0..ty.part_count(self.db).unwrap_or(0) {
            let (place, part) = (self.part(id, index), self.b.extract(value, index));
            self.store(place, part);
        }
    }

    /// Zeroes workgroup memory. With `share`, an invocation's index and the count of them, the
    /// invocations divide the work.
    pub(super) fn clear(&mut self, id: PlaceId, share: Option<(ValueId, ValueId)>) {
        let ty = self.at(id).ty;
        let is_large = ty.traits(self.db).scalars > MAX_UNROLLED_SCALARS;
        let (start, stride) = share.unwrap_or_else(|| (self.b.u32(0), self.b.u32(1)));
        match ty {
            _ if self.b.is_full() => {}
            Type::Bytes(_) => {
                let (root, words, zero) = (self.path(id).0, self.word_count(id), self.b.u32(0));
                self.counted_loop(start, words, stride, |this, index| {
                    let word =
                        this.b.push(InstKind::Access(Space::Workgroup), Type::U32, &[root, index]);
                    this.b.push(InstKind::Store, Type::Void, &[word, zero]);
                });
            }
            Type::Array(array) if is_large || share.is_some() => {
                let count = self.length(id);
                self.counted_loop(start, count, stride, |this, index| {
                    let element = this.step(id, Step::Index(index), array.element(this.db));
                    this.clear(element, None);
                });
            }
            Type::Struct(it) if is_large => {
                for index in 0..it.members(self.db).len() as u32 {
                    let member = self.part(id, index);
                    self.clear(member, share);
                }
            }
            _ => {
                let zero = self.b.zero(if let Type::Atomic(scalar) = ty {
                    Type::Scalar(scalar)
                } else {
                    ty
                });
                let is_first = self.b.with_number(Op::Equal, start, 0);
                self.conditional(is_first, true, None, |this| {
                    this.store(id, zero);
                    zero
                });
            }
        }
    }
}
