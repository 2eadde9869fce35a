//! Typed access to memory that is declared as words: views of untyped buffers, and uniform buffers
//! with a layout that Vulkan cannot describe. A uniform buffer is an array of four-word vectors.

use relight_hir::layout::Rules;
use relight_hir::{AtomicOp, Op, Scalar, Space, Type};

use super::Lowerer;
use super::places::{PlaceId, Step};
use crate::ir::{InstKind, ValueId};

const RULES: Rules = Rules::Std430;
const HALVES: Type = Type::Vector(Scalar::F16, 2);

impl<'db> Lowerer<'_, 'db> {
    pub(super) fn view(
        &mut self,
        buffer: PlaceId,
        offset: ValueId,
        size: Option<ValueId>,
        ty: Type<'db>,
    ) -> PlaceId {
        let offset = self.b.unsigned(offset);
        let offset =
            self.b.with_number(Op::And, offset, -i64::from(RULES.layout(self.db, ty).align));
        let size = match size {
            Some(size) => self.b.unsigned(size),
            None => {
                let length = self.length(buffer);
                self.b.binary(Op::Subtract, length, offset)
            }
        };
        self.step(buffer, Step::View { offset, size }, ty)
    }

    /// The size of a runtime-sized buffer, or the element count of the array that ends a view.
    pub(super) fn raw_length(&mut self, place: PlaceId) -> ValueId {
        let (root, path) = self.path(place);
        if let Some(view) = path.first().map(|&first| self.at(first))
            && let Step::View { size, .. } = view.step
            && let Some((start, stride)) = RULES.runtime_array(self.db, view.ty)
        {
            let bytes = self.b.with_number(Op::Subtract, size, start.into());
            return self.b.with_number(Op::Divide, bytes, stride.into());
        }
        let words = self.b.op(Op::ArrayLength, &[root], Type::U32);
        self.b.with_number(Op::Multiply, words, 4)
    }

    /// How many words the whole variable under `place` has.
    pub(super) fn word_count(&mut self, place: PlaceId) -> ValueId {
        let root = self.root(self.path(place).0);
        let bytes = self.length(root);
        let bytes = self.b.with_number(Op::Add, bytes, 3);
        self.b.with_number(Op::Divide, bytes, 4)
    }

    /// The variable under a place, the index of the word that it starts in, and its byte offset.
    fn locate(&mut self, place: PlaceId) -> (ValueId, ValueId, ValueId) {
        let (root, path) = self.path(place);
        let (mut fixed, mut varying, mut is_view) = (0, None, false);
        for id in path {
            let (step, parent) = (self.at(id).step, self.at(self.at(id).parent).ty);
            let term = match step {
                Step::Part(index) => {
                    fixed += RULES.offset(self.db, parent, index);
                    continue;
                }
                Step::Index(index) => {
                    let index = self.b.unsigned(index);
                    self.b.with_number(Op::Multiply, index, RULES.stride(self.db, parent).into())
                }
                Step::View { offset, .. } => {
                    is_view = true;
                    offset
                }
                _ => unreachable!("raw memory has only views, members and elements"),
            };
            varying = Some(varying.map_or(term, |sum| self.b.binary(Op::Add, sum, term)));
        }
        let offset = match varying {
            Some(sum) => self.b.with_number(Op::Add, sum, fixed.into()),
            None => self.b.u32(fixed),
        };
        let mut word = self.b.with_number(Op::ShiftRight, offset, 2);
        // A view can start anywhere, so it is the final address that is kept in bounds.
        if is_view && self.policy.memory_safety {
            let count = self.word_count(place);
            let last = self.b.with_number(Op::Subtract, count, 1);
            word = self.b.binary(Op::Min, word, last);
        }
        (root, word, offset)
    }

    pub(super) fn load_raw(&mut self, place: PlaceId) -> ValueId {
        let (root, index, offset) = self.locate(place);
        let (ty, space) = (self.at(place).ty, self.at(place).space);
        let word = if space == Space::Uniform {
            let (row, lane) = (
                self.b.with_number(Op::ShiftRight, index, 2),
                self.b.with_number(Op::And, index, 3),
            );
            let pointer =
                self.b.push(InstKind::Access(space), Type::Vector(Scalar::U32, 4), &[root, row]);
            let vector = self.b.push(InstKind::Load, self.b.ty(pointer), &[pointer]);
            self.extract_lane(vector, lane)
        } else {
            let pointer = self.b.push(InstKind::Access(space), Type::U32, &[root, index]);
            self.b.push(InstKind::Load, Type::U32, &[pointer])
        };
        if ty != Type::Scalar(Scalar::F16) {
            return self.b.bitcast(word, ty);
        }
        let (halves, half) =
            (self.b.bitcast(word, HALVES), self.b.with_number(Op::ShiftRight, offset, 1));
        let half = self.b.with_number(Op::And, half, 1);
        self.extract_lane(halves, half)
    }

    pub(super) fn store_raw(&mut self, place: PlaceId, value: ValueId) {
        let (root, index, offset) = self.locate(place);
        let pointer =
            self.b.push(InstKind::Access(self.at(place).space), Type::U32, &[root, index]);
        if self.b.ty(value) != Type::Scalar(Scalar::F16) {
            let word = self.b.bitcast(value, Type::U32);
            self.b.push(InstKind::Store, Type::Void, &[pointer, word]);
            return;
        }
        // Atomic, as another invocation may be writing the other half of the word.
        let (byte, low) = (self.b.with_number(Op::And, offset, 2), self.b.u32(0xFFFF));
        let shift = self.b.with_number(Op::Multiply, byte, 8);
        let mask = self.b.binary(Op::ShiftLeft, low, shift);
        let halves = self.b.construct(HALVES, &[value, value]);
        let word = self.b.bitcast(halves, Type::U32);
        let (kept, bits) = (self.b.unary(Op::Not, mask), self.b.binary(Op::And, word, mask));
        self.b.op(Op::Atomic(AtomicOp::And), &[pointer, kept], Type::U32);
        self.b.op(Op::Atomic(AtomicOp::Or), &[pointer, bits], Type::U32);
    }
}
