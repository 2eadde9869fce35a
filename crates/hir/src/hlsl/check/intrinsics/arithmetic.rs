//! Intrinsics that compute.

use super::Class;
use crate::hlsl::check::Checker;
use crate::hlsl::check::calls::Args;
use crate::hlsl::check::operand::Operand;
use crate::hlsl::ty::{Element, Num, Shape, Ty};
use crate::{ExprKind, Member, Op, Packing, Type};

/// Those that take several operations.
#[derive(Clone, Copy)]
pub(in crate::hlsl) enum Composed {
    AsDouble,
    Determinant,
    Frexp,
    FromHalf,
    IsFinite,
    IsNormal,
    Ldexp,
    Log10,
    Logical(Op),
    Mad,
    Modf,
    Reciprocal,
    Reduce(Op),
    SinCos,
    ToHalf,
    Transpose,
}

const UINT2: Ty = Ty::shaped(Element::U32, Shape::Vector(2));
const FLOAT2: Ty = Ty::shaped(Element::F32, Shape::Vector(2));

impl<'db> Checker<'db> {
    /// An operation on operands of one type that gives that type.
    pub(super) fn same(&mut self, op: Op, args: &[Operand<'db>]) -> Operand<'db> {
        self.lanewise(op, args, args[0].ty.element().unwrap_or(Element::F32))
    }

    fn with_float(&mut self, op: Op, value: Operand<'db>, number: f64) -> Operand<'db> {
        let number = self.float_literal(number);
        let number = self.cast(number, value.ty);
        if op.is_comparison() {
            self.lanewise(op, &[value, number], Element::Bool)
        } else {
            self.same(op, &[value, number])
        }
    }

    pub(super) fn map(&mut self, op: Op, class: Class, args: &[Operand<'db>]) -> Operand<'db> {
        let Some(args) = self.unify(args, class) else { return self.poison() };
        let (ty, is_float) = (args[0].ty, args[0].ty.element().is_some_and(Element::is_float));
        match op {
            Op::Min if is_float => self.same(Op::NumberMin, &args),
            Op::Max if is_float => self.same(Op::NumberMax, &args),
            Op::Derivative(..) => {
                self.needs_derivatives();
                let wide = self.convert_element(args[0], Element::F32);
                let derivative = self.same(op, &[wide]);
                self.cast(derivative, ty)
            }
            _ => self.same(op, &args),
        }
    }

    pub(super) fn map_to(
        &mut self,
        op: Op,
        class: Class,
        element: Element,
        arg: Operand<'db>,
    ) -> Operand<'db> {
        let Some(args) = self.unify(&[arg], class) else { return self.poison() };
        let scalar = args[0].ty.element().unwrap_or(Element::I32).scalar();
        let mut result = match op {
            _ if element == Element::Bool => self.lanewise(op, &args, element),
            Op::Sign if scalar.is_integer() && !scalar.is_signed_integer() => {
                self.convert_element(args[0], Element::Bool)
            }
            _ => self.same(op, &args),
        };
        // A search that finds nothing gives all ones, at any width.
        if scalar == crate::Scalar::U16 && op != Op::Sign {
            result = self.convert_element(result, Element::I16);
        }
        self.convert_element(result, element)
    }

    pub(super) fn geometric(&mut self, op: Op, all: &[Operand<'db>]) -> Operand<'db> {
        let vectors = if op == Op::Refract { &all[..2] } else { all };
        let Some(mut args) =
            self.unify(vectors, if op == Op::Dot { Class::Number } else { Class::Float })
        else {
            return self.poison();
        };
        let Some(Num { element, mut shape }) = args[0].ty.num().filter(|it| !it.shape.is_grid())
        else {
            return self.does_not_take(all);
        };
        if op == Op::Cross {
            shape = Shape::Vector(3);
            args.iter_mut().for_each(|arg| *arg = self.convert(*arg, Ty::shaped(element, shape)));
        }
        args.extend(
            all.get(2)
                .filter(|_| op == Op::Refract)
                .map(|&ratio| self.convert(ratio, Ty::scalar(element))),
        );
        match op {
            Op::Dot if shape.count() == 1 => self.op(Op::Multiply, &args, Ty::scalar(element)),
            Op::Dot | Op::Length | Op::Distance => self.op(op, &args, Ty::scalar(element)),
            _ => self.op(op, &args, Ty::shaped(element, shape)),
        }
    }

    pub(super) fn as_bits_of(&mut self, to: Element, args: &Args<'db>) -> Operand<'db> {
        let (value, bits) = (self.load(args.read[0]), to.scalar().bits());
        let Some(from) = value.ty.element() else { return self.does_not_take(&args.read) };
        if let [_, low, high] = args.named[..] {
            let value = self.convert_element(value, Element::F64);
            for (half, target) in [(0, low), (1, high)] {
                let words = self.by_scalars(&[value], |this, it| {
                    let both = this.op(Op::Bitcast, it, UINT2);
                    this.scalar_at(both, half)
                });
                self.store_converted(target, words);
            }
            return self.nothing();
        }
        let from = match (from.is_float(), bits) {
            _ if from.scalar().bits() == bits && from != Element::Bool => from,
            _ if from.scalar().bits() == 64 && !from.is_literal() => {
                return self.does_not_take(&args.read);
            }
            (true, 16) => Element::F16,
            (true, _) => Element::F32,
            (false, 16) => Element::U16,
            (false, _) => Element::U32,
        };
        let value = self.convert_element(value, from);
        self.reinterpret(value, to)
    }

    pub(super) fn composed(&mut self, composed: Composed, args: &Args<'db>) -> Operand<'db> {
        use Composed as C;
        let (class, count) = match composed {
            C::Frexp | C::Modf | C::SinCos => (Class::Float, 1),
            C::Determinant | C::Ldexp | C::Log10 => (Class::Float, args.read.len()),
            C::IsFinite | C::IsNormal | C::Reciprocal => (Class::AnyFloat, 1),
            C::Mad => (Class::Number, 3),
            _ => (Class::Any, args.read.len()),
        };
        let Some(mut values) = self.unify(&args.read[..count], class) else { return self.poison() };
        let fixed = match composed {
            C::Logical(_) | C::Reduce(_) => Some(Element::Bool),
            C::AsDouble | C::FromHalf => Some(Element::U32),
            C::ToHalf => Some(Element::F32),
            _ => None,
        };
        fixed.inspect(|&element| {
            values.iter_mut().for_each(|it| *it = self.convert_element(*it, element))
        });
        let (x, element) = (values[0], values[0].ty.element().unwrap_or(Element::F32));
        match composed {
            C::Logical(op) => self.same(op, &values),
            C::Reduce(op) => self.reduce(op, x),
            C::Transpose | C::Determinant => self.of_matrix(x, matches!(composed, C::Transpose)),
            C::Mad if element.is_float() && !self.config.strict_floats => {
                self.same(Op::Fma, &values)
            }
            C::Mad => {
                let product = self.same(Op::Multiply, &values[..2]);
                self.same(Op::Add, &[product, values[2]])
            }
            C::Reciprocal => {
                let one = self.number(x.ty, 1);
                self.same(Op::Divide, &[one, x])
            }
            C::Log10 => {
                let binary = self.same(Op::Log2, &[x]);
                self.with_float(Op::Multiply, binary, std::f64::consts::LOG10_2)
            }
            C::Ldexp => {
                let scale = self.same(Op::Exp2, &values[1..]);
                self.same(Op::Multiply, &[x, scale])
            }
            C::IsFinite | C::IsNormal => self.classify(x, matches!(composed, C::IsNormal)),
            C::SinCos => {
                for (op, target) in [(Op::Sin, args.named[1]), (Op::Cos, args.named[2])] {
                    let value = self.same(op, &[x]);
                    self.store_converted(target, value);
                }
                self.nothing()
            }
            C::Modf => {
                let whole = self.same(Op::Trunc, &[x]);
                self.store_converted(args.named[1], whole);
                self.same(Op::Subtract, &[x, whole])
            }
            C::Frexp => {
                let exponent = self.by_rows(&[x], |this, it| this.frexp_part(it[0], 1));
                self.store_converted(args.named[1], exponent);
                self.by_rows(&[x], |this, it| this.frexp_part(it[0], 0))
            }
            C::AsDouble => self.by_scalars(&values, |this, halves| {
                let both = this.op(Op::Construct, halves, UINT2);
                this.op(Op::Bitcast, &[both], Ty::scalar(Element::F64))
            }),
            C::FromHalf => self.by_scalars(&values, |this, word| {
                let both = this.op(Op::Unpack(Packing::Half), word, FLOAT2);
                this.scalar_at(both, 0)
            }),
            C::ToHalf => self.by_scalars(&values, |this, float| {
                let zero = this.zero(Ty::FLOAT);
                let both = this.op(Op::Construct, &[float[0], zero], FLOAT2);
                this.op(Op::Pack(Packing::Half), &[both], Ty::UINT)
            }),
        }
    }

    fn reduce(&mut self, op: Op, mut bools: Operand<'db>) -> Operand<'db> {
        if bools.ty.shape().is_grid() {
            let rows: Vec<_> = self
                .parts(bools)
                .unwrap_or_default()
                .into_iter()
                .map(|row| self.op(op, &[row], Ty::BOOL))
                .collect();
            bools = self.gather(&rows, Shape::Vector(rows.len() as u8));
        }
        self.op(op, &[bools], Ty::BOOL)
    }

    /// By the bits, as a driver may assume that there are no infinities.
    fn classify(&mut self, value: Operand<'db>, wants_normal: bool) -> Operand<'db> {
        let scalar = value.ty.element().unwrap_or(Element::F32).scalar();
        let bits = self.reinterpret(value, Element::of(scalar.unsigned()));
        let mask =
            self.number(bits.ty, crate::Lane::from_float(f64::INFINITY).to_bits(scalar) as i64);
        let exponent = self.same(Op::And, &[bits, mask]);
        let is_finite = self.lanewise(Op::NotEqual, &[exponent, mask], Element::Bool);
        if !wants_normal {
            return is_finite;
        }
        let is_large = self.convert_element(exponent, Element::Bool);
        self.same(Op::And, &[is_finite, is_large])
    }

    /// The fraction, or the exponent.
    fn frexp_part(&mut self, value: Operand<'db>, index: u32) -> Operand<'db> {
        let types = [value.ty, value.ty.with_element(Element::I32)];
        let members = ["fraction", "exponent"]
            .into_iter()
            .zip(types)
            .map(|(name, ty)| Member::new(name, ty.lowered(self.db)));
        let (both, id) =
            (Type::structure(self.db, "frexp".into(), None, members.collect()), self.id(value));
        let kind = self.op_kind(Op::Frexp, &[id]);
        let base = self.push(kind, both, None);
        self.push_value(ExprKind::Part { base, index }, types[index as usize])
    }
}
