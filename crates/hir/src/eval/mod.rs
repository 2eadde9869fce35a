//! The one evaluator, for constant expressions, override expressions and folding.

mod bits;
mod convert;
mod float;
mod integer;
mod operands;

pub use convert::{convert, convert_lane, float_to_int_range, round};
pub use operands::check_operands;

use crate::{Db, Lane, Op, Parts, Scalar, Type, Value};

/// Why an expression has no value, worded for the user.
pub type EvalError = String;
pub type Result<T> = std::result::Result<T, EvalError>;

/// An operand and its type.
pub type Arg<'a, 'db> = (Type<'db>, &'a Value);

/// Applies an operation for which [`Op::is_constant`] holds.
pub fn evaluate<'db>(
    db: &'db dyn Db,
    op: Op,
    args: &[Arg<'_, 'db>],
    result: Type<'db>,
) -> Result<Value> {
    let (ty, first) = args[0];
    match op {
        Op::Construct => return construct(args, result),
        Op::Convert => return convert(db, first, ty, result),
        Op::Select if matches!(ty, Type::Scalar(_)) => {
            return Ok(args[if first.first().is_true() { 1 } else { 2 }].1.clone());
        }
        Op::Select => {
            let (conditions, yes, no) = (first.lanes(), args[1].1.lanes(), args[2].1.lanes());
            let pick = |i: usize| if conditions[i].is_true() { yes[i] } else { no[i] };
            return Ok(Value::from_fn(result.lanes(), pick));
        }
        _ => {}
    }
    check_operands(db, op, |index| args.get(index).map(|&(ty, value)| (ty, Some(value))), result)?;
    let scalar = ty.scalar().unwrap_or(Scalar::Bool);
    match op {
        Op::Bitcast | Op::Pack(_) | Op::Unpack(_) | Op::DotPacked => {
            bits::evaluate(op, args, result)
        }
        _ if op.is_comparison() => {
            let (a, b) = (first.lanes(), args[1].1.lanes());
            Ok(Value::from_fn(ty.lanes(), |i| compare(op, scalar, a[i], b[i]).into()))
        }
        _ if scalar.is_float() => float::evaluate(db, op, scalar, args, result),
        _ => integer::evaluate(op, scalar, args),
    }
}

/// The value of an operation that would otherwise be left to run time, unless it is an error.
pub fn fold<'db>(
    db: &'db dyn Db,
    op: Op,
    args: &[Arg<'_, 'db>],
    result: Type<'db>,
) -> Option<Value> {
    // The evaluator is for finite numbers.
    let is_finite = |(ty, value): &Arg| {
        !ty.scalar().is_some_and(Scalar::is_float)
            || value.lanes().iter().all(|lane| lane.float().is_finite())
    };
    if args.is_empty() {
        return Some(Value::Zero);
    }
    (op == Op::Construct || args.iter().all(is_finite))
        .then(|| evaluate(db, op, args, result).ok())?
}

fn construct(args: &[Arg], result: Type) -> Result<Value> {
    /// A constant can double with each declaration, and some passes visit all of it.
    const MAX_WEIGHT: u32 = 1 << 20;
    if !matches!(result, Type::Vector(..)) {
        let parts: Parts = args.iter().map(|&(_, value)| value.clone()).collect();
        return match parts.weight() {
            ..=MAX_WEIGHT => Ok(Value::Parts(parts)),
            _ => Err(format!(
                "this constant has more than the limit of {MAX_WEIGHT} scalars and vectors"
            )),
        };
    }
    let mut lanes =
        args.iter().flat_map(|(ty, value)| value.lanes().into_iter().take(ty.lanes().into()));
    Ok(Value::from_fn(result.lanes(), |_| lanes.next().unwrap_or_default()))
}

fn compare(op: Op, scalar: Scalar, a: Lane, b: Lane) -> bool {
    let order = if scalar.is_float() {
        a.float().partial_cmp(&b.float())
    } else {
        Some(a.int(scalar).cmp(&b.int(scalar)))
    };
    order.map_or(op == Op::NotEqual, |order| match op {
        Op::Equal => order.is_eq(),
        Op::NotEqual => order.is_ne(),
        Op::Less => order.is_lt(),
        Op::LessEqual => order.is_le(),
        Op::Greater => order.is_gt(),
        _ => order.is_ge(),
    })
}

/// Builds a scalar or vector lane by lane, stopping at the first error.
#[inline]
fn try_lanes(count: u8, mut lane: impl FnMut(usize) -> Result<Lane>) -> Result<Value> {
    let mut lanes = crate::Lanes::default();
    for (index, slot) in lanes.iter_mut().enumerate().take(count.into()) {
        *slot = lane(index)?;
    }
    Ok(Value::Lanes(lanes))
}

/// Lane `index` of an operand, where a scalar stands for all its lanes.
#[inline]
fn lane_of(args: &[Arg], operand: usize, index: usize) -> Lane {
    args.get(operand)
        .map_or(Lane(0), |(ty, value)| value.lanes()[if ty.lanes() == 1 { 0 } else { index }])
}

#[cold]
fn does_not_fit(value: impl std::fmt::Debug, scalar: Scalar) -> EvalError {
    format!("{value:?} does not fit in `{}`", scalar.name())
}
