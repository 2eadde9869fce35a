//! Vulkan counts, finds and reverses the bits of 32-bit integers only.

use relight_hir::{Op, Scalar, Type};

use super::Lowerer;
use crate::ir::ValueId;

impl<'db> Lowerer<'_, 'db> {
    /// `op` on integers of 16 or 64 bits. A search that finds nothing gives all ones.
    pub(super) fn on_words(&mut self, op: Op, value: ValueId, scalar: Scalar) -> ValueId {
        let ty = self.b.ty(value);
        let (words, signed) = (ty.with_scalar(Scalar::U32), ty.with_scalar(Scalar::I32));
        let mut bits = value;
        if op == Op::FirstLeadingBit && scalar.is_signed_integer() {
            let sign = self.b.with_number(Op::ShiftRight, value, (scalar.bits() - 1).into());
            bits = self.b.binary(Op::Xor, value, sign);
        }
        let bits = self.b.unsigned(bits);
        let low = self.convert(bits, words);
        let low = self.b.unary(op, low);
        let result = if scalar.bits() == 16 {
            if op == Op::ReverseBits { self.b.with_number(Op::ShiftRight, low, 16) } else { low }
        } else {
            let high = self.b.with_number(Op::ShiftRight, bits, 32);
            let high = self.convert(high, words);
            let high = self.b.unary(op, high);
            match op {
                Op::CountOneBits => self.b.binary(Op::Add, low, high),
                Op::ReverseBits => return self.join_words(high, low, ty),
                _ => {
                    // All ones is the highest unsigned number and the lowest signed result.
                    let high = self.b.with_number(Op::Or, high, 32);
                    let (kind, pick) = if op == Op::FirstLeadingBit {
                        (signed, Op::Max)
                    } else {
                        (words, Op::Min)
                    };
                    let [low, high] = [low, high].map(|it| self.b.bitcast(it, kind));
                    self.b.binary(pick, low, high)
                }
            }
        };
        let result = self.b.bitcast(result, signed);
        self.convert(result, ty)
    }

    fn join_words(&mut self, low: ValueId, high: ValueId, ty: Type<'db>) -> ValueId {
        let [low, high] = [low, high].map(|word| self.convert(word, ty));
        let raised = self.b.with_number(Op::ShiftLeft, high, 32);
        self.b.binary(Op::Or, raised, low)
    }
}
