//! Operations on floats. Every step is rounded to the type, and an infinity or NaN is an error.
//!
//! Functions come from `libm`, so that a module is the same on every platform.

use std::cell::Cell;

use super::convert::{convert_lane, round};
use super::{Arg, Result, lane_of, try_lanes};
use crate::{Db, Lane, Op, Parts, Scalar, Type, Value};

type Vector = [f64; 4];

pub(super) fn evaluate<'db>(
    db: &'db dyn Db,
    op: Op,
    scalar: Scalar,
    args: &[Arg<'_, 'db>],
    result: Type<'db>,
) -> Result<Value> {
    let math = Math { scalar, failed: Cell::new(false) };
    let value = if args.iter().any(|(ty, _)| matches!(ty, Type::Matrix { .. })) {
        math.matrices(db, op, args, result)
    } else {
        math.vectors(op, args)?
    };
    if math.failed.get() {
        return Err(format!("the result is not a finite `{}`", scalar.name()));
    }
    Ok(value)
}

struct Math {
    scalar: Scalar,
    failed: Cell<bool>,
}

fn floats(value: &Value) -> Vector {
    value.lanes().map(Lane::float)
}

fn vector(count: u8, lane: impl Fn(usize) -> f64) -> Value {
    Value::from_fn(count, |i| Lane::from_float(lane(i)))
}

impl Math {
    #[inline]
    fn step(&self, exact: f64) -> f64 {
        let rounded = round(exact, self.scalar);
        if !rounded.is_finite() {
            self.failed.set(true);
        }
        rounded
    }

    /// Unused lanes are zero, so they add nothing.
    fn dot(&self, a: Vector, b: Vector) -> f64 {
        (0..4).fold(0.0, |sum, i| self.step(sum + self.step(a[i] * b[i])))
    }

    fn length(&self, a: Vector, count: u8) -> f64 {
        if count == 1 { a[0].abs() } else { self.step(self.dot(a, a).sqrt()) }
    }

    /// `a * b - c * d`
    fn cross_term(&self, a: f64, b: f64, c: f64, d: f64) -> f64 {
        self.step(self.step(a * b) - self.step(c * d))
    }

    fn vectors(&self, op: Op, args: &[Arg]) -> Result<Value> {
        let count = args[0].0.lanes();
        let operand = |index: usize| args.get(index).map_or([0.0; 4], |(_, value)| floats(value));
        let (a, b, c) = (operand(0), operand(1), operand(2));
        let step = |value| self.step(value);
        Ok(match op {
            Op::Dot => vector(1, |_| self.dot(a, b)),
            Op::Length => vector(1, |_| self.length(a, count)),
            Op::Distance => {
                vector(1, |_| self.length([0, 1, 2, 3].map(|i| step(a[i] - b[i])), count))
            }
            Op::Normalize => vector(count, |i| step(a[i] / self.length(a, count))),
            Op::Cross => vector(3, |i| {
                let (j, k) = ((i + 1) % 3, (i + 2) % 3);
                self.cross_term(a[j], b[k], a[k], b[j])
            }),
            Op::FaceForward => vector(count, |i| if self.dot(b, c) < 0.0 { a[i] } else { -a[i] }),
            Op::Reflect => vector(count, |i| step(a[i] - step(step(2.0 * self.dot(b, a)) * b[i]))),
            Op::Refract => {
                let (ratio, dot) = (c[0], self.dot(b, a));
                let k = step(1.0 - step(step(ratio * ratio) * step(1.0 - step(dot * dot))));
                vector(count, |i| {
                    let scale = || step(step(ratio * dot) + step(k.sqrt()));
                    if k < 0.0 { 0.0 } else { self.cross_term(ratio, a[i], scale(), b[i]) }
                })
            }
            Op::Modf => {
                let whole = vector(count, |i| a[i].trunc());
                Value::Parts(Parts::from_iter([vector(count, |i| a[i] - a[i].trunc()), whole]))
            }
            Op::Frexp => {
                let exponent = |i: usize| Lane::from_int(libm::frexp(a[i]).1.into(), Scalar::I32);
                let fraction = vector(count, |i| libm::frexp(a[i]).0);
                Value::Parts(Parts::from_iter([fraction, Value::from_fn(count, exponent)]))
            }
            Op::Ldexp => vector(count, |i| {
                let exponent = lane_of(args, 1, i).int(Scalar::AbstractInt).clamp(-4000, 4000);
                step(libm::ldexp(a[i], exponent as i32))
            }),
            Op::IsInfinite => Value::from_fn(count, |i| a[i].is_infinite().into()),
            Op::IsNan => Value::from_fn(count, |i| a[i].is_nan().into()),
            Op::QuantizeToHalf => try_lanes(count, |i| {
                convert_lane(Lane::from_float(a[i]), self.scalar, Scalar::F16)
            })?,
            _ => vector(count, |i| {
                let [a, b, c] = [0, 1, 2].map(|operand| lane_of(args, operand, i).float());
                step(self.lane(op, a, b, c))
            }),
        })
    }

    fn lane(&self, op: Op, a: f64, b: f64, c: f64) -> f64 {
        let step = |value| self.step(value);
        match op {
            Op::Negate => -a,
            Op::Add => a + b,
            Op::Subtract => a - b,
            Op::Multiply | Op::Scale => a * b,
            Op::Divide => a / b,
            Op::Remainder => a - step(b * step(a / b).trunc()),
            Op::Abs => a.abs(),
            Op::Acos => libm::acos(a),
            Op::Acosh if a < 1.0 => f64::NAN,
            Op::Acosh => libm::acosh(a),
            Op::Asin => libm::asin(a),
            Op::Asinh => libm::asinh(a),
            Op::Atan => libm::atan(a),
            Op::Atan2 => libm::atan2(a, b),
            Op::Atanh => libm::atanh(a),
            Op::Ceil => a.ceil(),
            Op::Clamp => a.max(b).min(c),
            Op::Cos => libm::cos(a),
            Op::Cosh => libm::cosh(a),
            Op::Degrees => a.to_degrees(),
            Op::Exp => libm::exp(a),
            Op::Exp2 => libm::exp2(a),
            Op::Floor => a.floor(),
            Op::Fma => step(a * b) + c,
            Op::Fract => a - a.floor(),
            Op::InverseSqrt => 1.0 / a.sqrt(),
            Op::Log => libm::log(a),
            Op::Log2 => libm::log2(a),
            Op::Max | Op::NumberMax => {
                if a < b {
                    b
                } else {
                    a
                }
            }
            Op::Min | Op::NumberMin => {
                if b < a {
                    b
                } else {
                    a
                }
            }
            Op::Mix => step(a * step(1.0 - c)) + step(b * c),
            Op::Pow if a < 0.0 || a == 0.0 && b <= 0.0 => f64::NAN,
            Op::Pow => libm::pow(a, b),
            Op::Radians => a.to_radians(),
            Op::RoundEven => a.round_ties_even(),
            Op::Saturate => a.clamp(0.0, 1.0),
            Op::Sign if a == 0.0 => 0.0,
            Op::Sign => a.signum(),
            Op::Sin => libm::sin(a),
            Op::Sinh => libm::sinh(a),
            Op::SmoothStep => {
                let t = step(step(c - a) / step(b - a)).clamp(0.0, 1.0);
                step(t * t) * step(3.0 - 2.0 * t)
            }
            Op::Sqrt => a.sqrt(),
            Op::Step => f64::from(a <= b),
            Op::Tan => libm::tan(a),
            Op::Tanh => libm::tanh(a),
            Op::Trunc => a.trunc(),
            _ => unreachable!("{op} on floats"),
        }
    }

    fn matrices<'db>(
        &self,
        db: &'db dyn Db,
        op: Op,
        args: &[Arg<'_, 'db>],
        result: Type<'db>,
    ) -> Value {
        // A scalar or a vector is one column.
        let columns = |&(ty, value): &Arg<'_, 'db>| -> [Vector; 4] {
            std::array::from_fn(|i| match ty {
                Type::Matrix { columns, .. } if i < columns.into() => {
                    floats(&value.part(i as u32, ty.part(db, 0)))
                }
                Type::Scalar(_) | Type::Vector(..) if i == 0 => floats(value),
                _ => [0.0; 4],
            })
        };
        let (a, b) = (columns(&args[0]), args.get(1).map_or([[0.0; 4]; 4], columns));
        let entry = |column: usize, row: usize| match (op, args[0].0) {
            (Op::Determinant, Type::Matrix { columns, .. }) => {
                self.determinant(&a[..columns.into()], &[0, 1, 2, 3][..columns.into()])
            }
            (Op::Transpose, _) => a[row][column],
            (Op::Scale, _) => self.step(a[column][row] * b[0][0]),
            (Op::MatrixProduct, Type::Vector(..)) => self.dot(a[0], b[row]),
            (Op::MatrixProduct, _) => self.dot(a.map(|it| it[row]), b[column]),
            _ => self.step(self.lane(op, a[column][row], b[column][row], 0.0)),
        };
        match result {
            Type::Matrix { columns, rows, .. } => Value::Parts(
                (0..columns.into()).map(|column| vector(rows, |row| entry(column, row))).collect(),
            ),
            _ => vector(result.lanes(), |row| entry(0, row)),
        }
    }

    /// Expands along the first column, over the given rows.
    fn determinant(&self, columns: &[Vector], rows: &[usize]) -> f64 {
        let [first, rest @ ..] = columns else { return 1.0 };
        rows.iter().enumerate().fold(0.0, |sum, (position, &row)| {
            let others: Vec<_> = rows.iter().copied().filter(|&other| other != row).collect();
            let term = self.step(first[row] * self.determinant(rest, &others));
            self.step(if position % 2 == 0 { sum + term } else { sum - term })
        })
    }
}
