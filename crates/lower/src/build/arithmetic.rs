//! Expands operations that hardware lacks, or leaves undefined for some operands.

use relight_hir::eval::{check_operands, float_to_int_range};
use relight_hir::{Lane, Op, Packing, Scalar, Type};

use super::Lowerer;
use crate::ir::{InstKind, ValueId};

impl<'db> Lowerer<'_, 'db> {
    pub(super) fn compute(&mut self, op: Op, args: &[ValueId], ty: Type<'db>) -> ValueId {
        if let Some(folded) = self.b.fold(op, args, ty) {
            return folded;
        }
        let a = args[0];
        let operand = self.b.ty(a);
        let scalar = operand.scalar().unwrap_or(Scalar::Bool);
        let is_total = self.policy.total_arithmetic;
        match op {
            Op::Construct => self.b.construct(ty, args),
            Op::Select => self.select(a, args[1], args[2]),
            Op::CountOneBits | Op::FirstLeadingBit | Op::FirstTrailingBit | Op::ReverseBits
                if scalar.bits() != 32 =>
            {
                self.on_words(op, a, scalar)
            }
            Op::Add | Op::Subtract if matches!(ty, Type::Matrix { .. }) => {
                self.b.compose(ty, |b, column| {
                    let (left, right) = (b.extract(a, column), b.extract(args[1], column));
                    b.binary(op, left, right)
                })
            }
            Op::Convert => self.convert(a, ty),
            Op::Bitcast => self.b.bitcast(a, ty),
            Op::Divide | Op::Remainder if scalar.is_integer() => {
                self.divide(op, a, args[1], scalar)
            }
            Op::ShiftLeft | Op::ShiftRight if is_total => {
                let count = self.b.with_number(Op::And, args[1], (scalar.bits() - 1).into());
                self.b.binary(op, a, count)
            }
            Op::Abs if scalar.is_signed_integer() => {
                let negated = self.b.unary(Op::Negate, a);
                self.b.binary(Op::Max, a, negated)
            }
            Op::Abs if scalar.is_integer() => a,
            Op::All | Op::Any if operand == Type::BOOL => a,
            Op::Clamp if !self.has_valid_bounds(args, ty) => {
                let raised = self.b.binary(Op::Max, a, args[1]);
                self.b.binary(Op::Min, raised, args[2])
            }
            Op::Saturate => self.saturate(a),
            Op::SmoothStep if is_total => self.smooth_step(a, args[1], args[2]),
            Op::Modf => {
                let whole = self.b.unary(Op::Trunc, a);
                let fraction = self.b.binary(Op::Subtract, a, whole);
                self.b.construct(ty, &[fraction, whole])
            }
            Op::Dot if scalar.is_integer() => self.integer_dot(a, args[1]),
            Op::DotPacked => {
                let bytes = Type::Vector(ty.scalar().unwrap_or(scalar), 4);
                let [left, right] = [a, args[1]].map(|word| self.unpack_bytes(word, bytes));
                self.integer_dot(left, right)
            }
            Op::Pack(packing @ (Packing::Bytes | Packing::ClampedBytes)) => {
                self.pack_bytes(a, packing)
            }
            Op::Unpack(Packing::Bytes) => self.unpack_bytes(a, ty),
            Op::CountLeadingZeros | Op::CountTrailingZeros => self.count_zeros(op, a),
            Op::ExtractBits | Op::InsertBits if is_total => self.bit_field(op, args, scalar.bits()),
            _ => self.b.push(InstKind::Op(op), ty, args),
        }
    }

    /// Before SPIR-V 1.4, a selection is between scalars or vectors, lane by lane.
    fn select(&mut self, condition: ValueId, yes: ValueId, no: ValueId) -> ValueId {
        let ty = self.b.ty(yes);
        match ty.as_numeric() {
            _ if self.b.known(condition).is_some() => self.b.select(condition, yes, no),
            Some((_, lanes)) if lanes == self.b.ty(condition).lanes() => {
                self.b.select(condition, yes, no)
            }
            Some((_, lanes)) => {
                let conditions =
                    self.b.construct(ty.with_scalar(Scalar::Bool), &[condition; 4][..lanes.into()]);
                self.b.select(conditions, yes, no)
            }
            None => self.conditional(condition, true, Some(no), |_| yes),
        }
    }

    /// Whether a clamp's bounds are constants in the right order.
    fn has_valid_bounds(&self, args: &[ValueId], ty: Type<'db>) -> bool {
        let operand = |index: usize| Some((ty, self.b.f.constant(*args.get(index)?)));
        args[1..].iter().all(|&bound| self.b.f.constant(bound).is_some())
            && check_operands(self.db, Op::Clamp, operand, ty).is_ok()
    }

    pub(super) fn saturate(&mut self, value: ValueId) -> ValueId {
        self.clamp(value, 0.0, 1.0)
    }

    pub(super) fn clamp(&mut self, value: ValueId, low: f64, high: f64) -> ValueId {
        let ty = self.b.ty(value);
        let bounds = [low, high].map(|bound| self.b.float(ty, bound));
        self.b.op(Op::Clamp, &[value, bounds[0], bounds[1]], ty)
    }

    pub(super) fn convert(&mut self, value: ValueId, ty: Type<'db>) -> ValueId {
        let source = self.b.ty(value);
        let (Some(from), Some(to)) = (source.scalar(), ty.scalar()) else { return value };
        match ty {
            _ if from == to => value,
            Type::Matrix { columns, rows, .. } => {
                let column = |index: u8| {
                    let column = self.b.extract(value, index.into());
                    self.convert(column, Type::Vector(to, rows))
                };
                let columns: Vec<_> = (0..columns).map(column).collect();
                self.b.construct(ty, &columns)
            }
            _ if to == Scalar::Bool => self.b.with_number(Op::NotEqual, value, 0),
            _ if from == Scalar::Bool => {
                let (one, zero) = (self.b.number(ty, 1), self.b.zero(ty));
                self.b.select(value, one, zero)
            }
            _ if from.is_integer() && to.is_integer() && from.bits() == to.bits() => {
                self.b.bitcast(value, ty)
            }
            _ if from.is_integer() && !from.is_signed_integer() && to.is_signed_integer() => {
                let resized = self.b.op(Op::Convert, &[value], ty.with_scalar(to.unsigned()));
                self.b.bitcast(resized, ty)
            }
            _ if from.is_float() && to.is_integer() && self.policy.total_arithmetic => {
                let (low, high) = float_to_int_range(from, to);
                let clamped = self.clamp(value, low, high);
                self.b.op(Op::Convert, &[clamped], ty)
            }
            _ => self.b.op(Op::Convert, &[value], ty),
        }
    }

    fn divide(&mut self, op: Op, a: ValueId, mut b: ValueId, scalar: Scalar) -> ValueId {
        let ty = self.b.ty(a);
        let is_harmless = |lane: &Lane| !matches!(lane.int(scalar), 0 | -1);
        let is_safe = self
            .b
            .f
            .constant(b)
            .is_some_and(|it| it.lanes()[..ty.lanes().into()].iter().all(is_harmless));
        if self.policy.total_arithmetic && !is_safe {
            let mut is_bad = self.b.with_number(Op::Equal, b, 0);
            if scalar.is_signed_integer() {
                let is_lowest = self.b.with_number(Op::Equal, a, scalar.range().0 as i64);
                let is_minus_one = self.b.with_number(Op::Equal, b, -1);
                let overflows = self.b.binary(Op::And, is_lowest, is_minus_one);
                is_bad = self.b.binary(Op::Or, is_bad, overflows);
            }
            let one = self.b.number(ty, 1);
            b = self.b.select(is_bad, one, b);
        }
        if op == Op::Divide || !scalar.is_signed_integer() {
            return self.b.binary(op, a, b);
        }
        // Vulkan leaves the remainder of negative numbers undefined.
        let quotient = self.b.binary(Op::Divide, a, b);
        let product = self.b.binary(Op::Multiply, b, quotient);
        self.b.binary(Op::Subtract, a, product)
    }

    /// The native instruction is undefined when the edges are in falling order.
    fn smooth_step(&mut self, low: ValueId, high: ValueId, x: ValueId) -> ValueId {
        let (rise, run) =
            (self.b.binary(Op::Subtract, x, low), self.b.binary(Op::Subtract, high, low));
        let ratio = self.b.binary(Op::Divide, rise, run);
        let t = self.saturate(ratio);
        let (three, twice) =
            (self.b.number(self.b.ty(t), 3), self.b.with_number(Op::Multiply, t, 2));
        let (square, rest) =
            (self.b.binary(Op::Multiply, t, t), self.b.binary(Op::Subtract, three, twice));
        self.b.binary(Op::Multiply, square, rest)
    }

    fn integer_dot(&mut self, a: ValueId, b: ValueId) -> ValueId {
        let products = self.b.binary(Op::Multiply, a, b);
        self.reduce(Op::Add, products)
    }

    fn reduce(&mut self, op: Op, vector: ValueId) -> ValueId {
        let first = self.b.extract(vector, 0);
        (1..self.b.ty(vector).lanes()).fold(first, |sum, index| {
            let lane = self.b.extract(vector, index.into());
            self.b.binary(op, sum, lane)
        })
    }

    fn pack_bytes(&mut self, mut vector: ValueId, packing: Packing) -> ValueId {
        if packing == Packing::ClampedBytes {
            let (low, high) = if self.b.ty(vector).scalar() == Some(Scalar::I32) {
                (-128, 127)
            } else {
                (0, 255)
            };
            vector = self.b.with_number(Op::Max, vector, low);
            vector = self.b.with_number(Op::Min, vector, high);
        }
        let vector = self.b.unsigned(vector);
        let bytes = self.b.with_number(Op::And, vector, 0xFF);
        let shifts = self.b.compose(self.b.ty(bytes), |b, lane| b.u32(8 * lane));
        let placed = self.b.binary(Op::ShiftLeft, bytes, shifts);
        self.reduce(Op::Or, placed)
    }

    fn unpack_bytes(&mut self, word: ValueId, ty: Type<'db>) -> ValueId {
        let word = self.b.bitcast(word, ty.part(self.db, 0));
        let words = self.b.construct(ty, &[word; 4]);
        let shifts = self.b.compose(ty.with_scalar(Scalar::U32), |b, lane| b.u32(24 - 8 * lane));
        let raised = self.b.binary(Op::ShiftLeft, words, shifts);
        self.b.with_number(Op::ShiftRight, raised, 24)
    }

    /// Both searches give all ones when there is no bit to find.
    fn count_zeros(&mut self, op: Op, value: ValueId) -> ValueId {
        let bits = self.b.unsigned(value);
        let count = if op == Op::CountLeadingZeros {
            let (last, highest) =
                (self.b.number(self.b.ty(bits), 31), self.b.unary(Op::FirstLeadingBit, bits));
            self.b.binary(Op::Subtract, last, highest)
        } else {
            let lowest = self.b.unary(Op::FirstTrailingBit, bits);
            self.b.with_number(Op::Min, lowest, 32)
        };
        self.b.bitcast(count, self.b.ty(value))
    }

    fn bit_field(&mut self, op: Op, args: &[ValueId], width: u32) -> ValueId {
        let (values, field) = args.split_at(args.len() - 2);
        let width = self.b.u32(width);
        let offset = self.b.binary(Op::Min, field[0], width);
        let room = self.b.binary(Op::Subtract, width, offset);
        let count = self.b.binary(Op::Min, field[1], room);
        self.b.op(op, &[values, &[offset, count]].concat(), self.b.ty(values[0]))
    }
}
