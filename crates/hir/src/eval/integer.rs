//! Operations on integers and booleans. Sized integers wrap, and abstract ones must fit.

use super::{Arg, Result, does_not_fit, lane_of, try_lanes};
use crate::{Lane, Op, Scalar, Value};

pub(super) fn evaluate(op: Op, scalar: Scalar, args: &[Arg]) -> Result<Value> {
    let count = args[0].0.lanes();
    let int = |operand, index| lane_of(args, operand, index).int(scalar);
    let mut indices = 0..usize::from(count);
    match op {
        Op::All => Ok(Value::scalar(indices.all(|i| int(0, i) != 0))),
        Op::Any => Ok(Value::scalar(indices.any(|i| int(0, i) != 0))),
        Op::Dot => {
            let sum = indices.try_fold(Lane(0), |sum, i| {
                let product = fit(int(0, i).wrapping_mul(int(1, i)), scalar)?;
                fit(sum.int(scalar) + product.int(scalar), scalar)
            });
            sum.map(Value::scalar)
        }
        _ => try_lanes(count, |i| lane(op, scalar, [0, 1, 2, 3].map(|operand| int(operand, i)))),
    }
}

fn fit(value: i128, scalar: Scalar) -> Result<Lane> {
    if scalar.is_abstract() { exact(value, scalar) } else { Ok(Lane::from_int(value, scalar)) }
}

fn exact(value: i128, scalar: Scalar) -> Result<Lane> {
    let lane = Lane::from_int(value, scalar);
    if lane.int(scalar) == value { Ok(lane) } else { Err(does_not_fit(value, scalar)) }
}

/// Zero divisors, long shifts and bad bit fields have been ruled out by `check_operands`.
fn lane(op: Op, scalar: Scalar, [a, b, c, d]: [i128; 4]) -> Result<Lane> {
    let width = scalar.bits();
    let bits = Lane::from_int(a, scalar).to_bits(scalar);
    let value = match op {
        Op::Not if scalar == Scalar::Bool => a ^ 1,
        Op::Not => !a,
        Op::Negate => return Ok(Lane::from_int(-a, scalar)),
        Op::Abs => return Ok(Lane::from_int(a.abs(), scalar)),
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Add => a + b,
        Op::Subtract => a - b,
        Op::Multiply => a.wrapping_mul(b),
        Op::Divide => return exact(a / b, scalar),
        Op::Remainder => exact(a / b, scalar).map(|_| a % b)?,
        Op::ShiftLeft => return exact(a << b.min(64), scalar),
        Op::ShiftRight => a >> b.min(64),
        Op::Min => a.min(b),
        Op::Max => a.max(b),
        Op::Clamp => a.max(b).min(c),
        Op::Sign => a.signum(),
        Op::CountOneBits => bits.count_ones().into(),
        Op::CountLeadingZeros => (bits.leading_zeros() - (64 - width)).into(),
        Op::CountTrailingZeros => bits.trailing_zeros().min(width).into(),
        Op::FirstTrailingBit if a == 0 => -1,
        Op::FirstTrailingBit => bits.trailing_zeros().into(),
        Op::FirstLeadingBit => a.max(!a).checked_ilog2().map_or(-1, i128::from),
        Op::ReverseBits => (bits.reverse_bits() >> (64 - width)).into(),
        Op::ExtractBits if c == 0 => 0,
        Op::ExtractBits if scalar.is_signed_integer() => a << (128 - b - c) >> (128 - c),
        Op::ExtractBits => a >> b & ((1 << c) - 1),
        Op::InsertBits => {
            let mask = ((1 << d) - 1) << c;
            a & !mask | b << c & mask
        }
        _ => unreachable!("{op} on integers"),
    };
    fit(value, scalar)
}
