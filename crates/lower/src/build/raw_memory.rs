//! Typed access to memory that is addressed by bytes: views of untyped buffers, addresses, and
//! uniform buffers with a layout that Vulkan cannot describe, which are arrays of four-word vectors.

use relight_hir::layout::Rules;
use relight_hir::{AtomicOp, Code, Op, Scalar, Space, Type};

use super::Lowerer;
use super::places::{Home, Indices, Place, PlaceId, Step, stored_type};
use crate::ir::{InstKind, ValueId};

const TWO_WORDS: Type = Type::Vector(Scalar::U32, 2);

/// Where a scalar is in an array of words.
struct Location {
    descriptor: Indices,
    word: ValueId,
    byte: ValueId,
}

impl<'db> Lowerer<'_, 'db> {
    pub(super) fn view(
        &mut self,
        buffer: PlaceId,
        offset: ValueId,
        size: Option<ValueId>,
        ty: Type<'db>,
        rules: Rules,
    ) -> PlaceId {
        let mut offset = self.b.unsigned(offset);
        if self.policy.total_arithmetic {
            offset =
                self.b.with_number(Op::And, offset, -i64::from(rules.layout(self.db, ty).align));
        }
        let size = match size {
            Some(size) => self.b.unsigned(size),
            None if ty.traits(self.db).is_fixed() => self.b.u32(0),
            None => {
                let length = self.length(buffer);
                let start = self.b.binary(Op::Min, length, offset);
                self.b.binary(Op::Subtract, length, start)
            }
        };
        self.add_place(Place {
            parent: buffer,
            step: Step::View { offset, size },
            ty,
            rules,
            ..self.at(buffer)
        })
    }

    pub(super) fn at_address(&mut self, address: ValueId, ty: Type<'db>, rules: Rules) -> PlaceId {
        let (parent, step) = (PlaceId::default(), Step::Pointer(address));
        self.add_place(Place { parent, step, ty, rules, space: Space::Physical, home: Home::Raw })
    }

    /// The size of a runtime-sized buffer, or the element count of the array that ends a view.
    pub(super) fn raw_length(&mut self, place: PlaceId) -> ValueId {
        if let Some(view) = self.path(place).1.first().map(|&first| self.at(first))
            && let Step::View { size, .. } = view.step
            && let Some((start, stride)) = view.rules.runtime_array(self.db, view.ty)
        {
            let bytes = self.b.with_number(Op::Subtract, size, start.into());
            return self.b.with_number(Op::Divide, bytes, stride.into());
        }
        let words = self.array_length(place);
        self.b.with_number(Op::Multiply, words, 4)
    }

    /// How many words the whole variable under `place` has.
    pub(super) fn word_count(&mut self, place: PlaceId) -> ValueId {
        let root = self.root(self.path(place).0);
        let bytes = self.length(root);
        let bytes = self.b.with_number(Op::Add, bytes, 3);
        self.b.with_number(Op::Divide, bytes, 4)
    }

    /// How far the last of `path` is from the start of the memory.
    fn byte_offset(&mut self, path: &[PlaceId], sum_type: Type<'db>) -> ValueId {
        let (mut fixed, mut varying, mut lane_stride) = (0u32, None, None);
        for &id in path {
            let (step, Place { ty, rules, .. }) = (self.at(id).step, self.at(self.at(id).parent));
            let mut stride = || match ty {
                Type::Matrix { scalar, .. } if rules.transposed => {
                    lane_stride = Some(rules.stride(self.db, ty));
                    scalar.bits() / 8
                }
                _ => lane_stride.unwrap_or_else(|| rules.stride(self.db, ty)),
            };
            let (count, unit) = match (step, ty) {
                (Step::Part(index), Type::Struct(it)) => {
                    fixed = fixed.wrapping_add(rules.members(self.db, it).offsets[index as usize]);
                    continue;
                }
                (Step::Part(index), _) => {
                    fixed = fixed.wrapping_add(stride().wrapping_mul(index));
                    continue;
                }
                (Step::Index(index), _) => (index, stride()),
                (Step::View { offset, .. }, _) => (offset, 1),
                _ => unreachable!("raw memory has only views, members and elements"),
            };
            let count = self.convert(count, sum_type);
            let term = self.b.with_number(Op::Multiply, count, unit.into());
            varying = Some(varying.map_or(term, |sum| self.b.binary(Op::Add, sum, term)));
        }
        match varying {
            Some(sum) => self.b.with_number(Op::Add, sum, fixed.into()),
            None => self.b.number(sum_type, fixed.into()),
        }
    }

    fn locate(&mut self, place: PlaceId) -> Location {
        let (descriptor, path) = self.descriptor(place);
        let byte = self.byte_offset(&path, Type::U32);
        let mut word = self.b.with_number(Op::ShiftRight, byte, 2);
        // A view can start anywhere, so it is the final address that is kept in bounds.
        if self.policy.memory_safety
            && path.iter().any(|&id| matches!(self.at(id).step, Step::View { .. }))
        {
            let count = self.word_count(place);
            let last = self.b.with_number(Op::Subtract, count, 1);
            word = self.b.binary(Op::Min, word, last);
        }
        Location { descriptor, word, byte }
    }

    fn word_pointer(&mut self, at: &Location, space: Space, after: i64) -> ValueId {
        let index = self.b.with_number(Op::Add, at.word, after);
        self.access(at.descriptor.clone(), &[index], space, Type::U32)
    }

    /// A pointer to a place at an address, or to the word that another place starts in.
    pub(super) fn raw_pointer(&mut self, place: PlaceId) -> ValueId {
        let Place { ty, space, .. } = self.at(place);
        if space != Space::Physical {
            let at = self.locate(place);
            return self.word_pointer(&at, space, 0);
        }
        let (base, path) = self.path(place);
        let offset = self.byte_offset(&path, Type::U64);
        let address = if self.b.known(offset) == Some(0) {
            base
        } else {
            self.b.binary(Op::Add, base, offset)
        };
        self.b.push(InstKind::Address, stored_type(ty, space), &[address])
    }

    fn load_word(&mut self, at: &Location, space: Space, after: i64) -> ValueId {
        if space != Space::Uniform {
            let pointer = self.word_pointer(at, space, after);
            return self.b.push(InstKind::Load, Type::U32, &[pointer]);
        }
        let (row, lane) = (
            self.b.with_number(Op::ShiftRight, at.word, 2),
            self.b.with_number(Op::And, at.word, 3),
        );
        let pointer =
            self.access(at.descriptor.clone(), &[row], space, Type::Vector(Scalar::U32, 4));
        let vector = self.b.push(InstKind::Load, self.b.ty(pointer), &[pointer]);
        self.extract_lane(vector, lane)
    }

    pub(super) fn load_raw(&mut self, place: PlaceId) -> ValueId {
        let Place { ty, space, .. } = self.at(place);
        if space == Space::Physical {
            let pointer = self.raw_pointer(place);
            let stored = self.b.push(InstKind::Load, self.b.ty(pointer), &[pointer]);
            return self.convert(stored, ty);
        }
        let (at, scalar) = (self.locate(place), ty.scalar().unwrap_or(Scalar::U32));
        let word = self.load_word(&at, space, 0);
        match scalar.bits() {
            _ if scalar == Scalar::Bool => self.convert(word, ty),
            16 => {
                let (halves, half) = (
                    self.b.bitcast(word, Type::Vector(scalar, 2)),
                    self.b.with_number(Op::ShiftRight, at.byte, 1),
                );
                let half = self.b.with_number(Op::And, half, 1);
                self.extract_lane(halves, half)
            }
            64 => {
                let high = self.load_word(&at, space, 1);
                let words = self.b.construct(TWO_WORDS, &[word, high]);
                self.b.bitcast(words, ty)
            }
            _ => self.b.bitcast(word, ty),
        }
    }

    pub(super) fn store_raw(&mut self, place: PlaceId, value: ValueId) {
        let Place { ty, space, .. } = self.at(place);
        let value = self.convert(value, stored_type(ty, space));
        if space == Space::Physical {
            let pointer = self.raw_pointer(place);
            self.b.push(InstKind::Store, Type::Void, &[pointer, value]);
            return;
        }
        let (at, scalar) = (self.locate(place), ty.scalar().unwrap_or(Scalar::U32));
        if scalar.bits() != 16 {
            let count = scalar.bits() / 32;
            let words = self.b.bitcast(value, Type::numeric(Scalar::U32, count as u8));
            for index in 0..count {
                let word = if count == 1 { words } else { self.b.extract(words, index) };
                let pointer = self.word_pointer(&at, space, index.into());
                self.b.push(InstKind::Store, Type::Void, &[pointer, word]);
            }
            return;
        }
        // Atomic, as another invocation may be writing the other half of the word.
        let pointer = self.word_pointer(&at, space, 0);
        let (byte, low) = (self.b.with_number(Op::And, at.byte, 2), self.b.u32(0xFFFF));
        let shift = self.b.with_number(Op::Multiply, byte, 8);
        let mask = self.b.binary(Op::ShiftLeft, low, shift);
        let halves = self.b.construct(Type::Vector(scalar, 2), &[value, value]);
        let word = self.b.bitcast(halves, Type::U32);
        let (kept, bits) = (self.b.unary(Op::Not, mask), self.b.binary(Op::And, word, mask));
        self.b.op(Op::Atomic(AtomicOp::And), &[pointer, kept], Type::U32);
        self.b.op(Op::Atomic(AtomicOp::Or), &[pointer, bits], Type::U32);
    }

    pub(super) fn raw_atomic(
        &mut self,
        op: AtomicOp,
        place: PlaceId,
        values: &mut [ValueId],
    ) -> ValueId {
        let ty = self.at(place).ty;
        if ty.scalar().is_none_or(|scalar| scalar.bits() != 32) {
            self.b.fail(
                Code::Unsupported,
                "has an atomic operation on untyped memory that is not 32 bits wide",
            );
            return values[0];
        }
        let op = match op {
            AtomicOp::Min if ty == Type::I32 => AtomicOp::SignedMin,
            AtomicOp::Max if ty == Type::I32 => AtomicOp::SignedMax,
            _ => op,
        };
        values.iter_mut().for_each(|value| *value = self.b.bitcast(*value, Type::U32));
        let operands = [&[self.raw_pointer(place)], &*values].concat();
        let old = self.b.op(Op::Atomic(op), &operands, Type::U32);
        self.b.bitcast(old, ty)
    }
}
