//! The errors that some operands cause by themselves, even when the others are not known.

use super::{Result, compare};
use crate::layout::Rules;
use crate::{Db, Op, Scalar, SubgroupOp, Type, Value};

/// `operand` gives the type of each operand, with its value if that is known.
#[inline]
pub fn check_operands<'a, 'db>(
    db: &'db dyn Db,
    op: Op,
    operand: impl Fn(usize) -> Option<(Type<'db>, Option<&'a Value>)>,
    result: Type<'db>,
) -> Result<()> {
    let ints = |index| {
        let (ty, value) = operand(index)?;
        let (scalar, count) = ty.as_numeric().filter(|(scalar, _)| scalar.is_integer())?;
        Some(value?.lanes().into_iter().take(count.into()).map(move |lane| lane.int(scalar)))
    };
    let find = |index, bad: &dyn Fn(i128) -> bool| ints(index)?.find(|&value| bad(value));
    let any_pair = |first, comparison| {
        let ((ty, a), (_, b)) = (operand(first)?, operand(first + 1)?);
        let (scalar, a, b) = (ty.scalar()?, a?.lanes(), b?.lanes());
        (0..ty.lanes().into()).find(|&i| compare(comparison, scalar, a[i], b[i]))
    };
    let scalar = result.scalar().unwrap_or(Scalar::U32);
    let problem = match op {
        Op::Divide | Op::Remainder => find(1, &|it| it == 0).map(|_| "division by zero".to_owned()),
        Op::ShiftLeft | Op::ShiftRight if !scalar.is_abstract() => {
            let width = scalar.bits();
            find(1, &|count| count >= width.into())
                .map(|count| format!("a shift of a {width}-bit integer by {count} is too long"))
        }
        Op::Clamp => {
            any_pair(1, Op::Greater).map(|_| "the low bound is above the high bound".into())
        }
        Op::SmoothStep => any_pair(0, Op::Equal).map(|_| "the two edges are equal".to_owned()),
        Op::ExtractBits | Op::InsertBits => {
            let first = if op == Op::ExtractBits { 1 } else { 2 };
            let end =
                ints(first).zip(ints(first + 1)).map(|(offset, count)| offset.chain(count).sum());
            end.filter(|&end: &i128| end > scalar.bits().into())
                .map(|end| format!("the bit field ends at {end}, beyond {} bits", scalar.bits()))
        }
        Op::Ldexp => {
            let highest = match scalar {
                Scalar::F16 => half::f16::MAX_EXP,
                Scalar::F32 => f32::MAX_EXP,
                _ => f64::MAX_EXP,
            };
            find(1, &|exponent| exponent > highest.into())
                .map(|exponent| format!("the exponent {exponent} is above {highest}"))
        }
        Op::Subgroup(op) => {
            let lanes = if op == SubgroupOp::QuadBroadcast { 4 } else { 128 };
            find(1, &|lane| !(0..lanes).contains(&lane))
                .map(|lane| format!("{lane} is not in the range 0 to {}", lanes - 1))
        }
        Op::View(_) => {
            let length = operand(0).and_then(|(ty, _)| match ty {
                Type::Bytes(length) => length.fixed(),
                _ => None,
            });
            view_problem(db, result, length, find(1, &|_| true), find(2, &|_| true))
        }
        _ => None,
    };
    problem.map_or(Ok(()), Err)
}

fn view_problem<'db>(
    db: &'db dyn Db,
    ty: Type<'db>,
    length: Option<u32>,
    offset: Option<i128>,
    size: Option<i128>,
) -> Option<String> {
    let rules = Rules::STD430;
    let align = i128::from(rules.layout(db, ty).align);
    let minimum = i128::from(rules.minimum_size(db, ty));
    let offset = offset.unwrap_or(0);
    if offset < 0 || offset % align != 0 {
        return Some(format!("the offset {offset} is negative or not a multiple of {align}"));
    }
    if let (Some(size), Some((start, stride))) = (size, rules.runtime_array(db, ty))
        && (size < minimum || (size - i128::from(start)) % i128::from(stride) != 0)
    {
        return Some(format!("the size {size} is not {start} plus one or more times {stride}"));
    }
    let end = offset + size.unwrap_or(minimum);
    length
        .filter(|&length| end > length.into())
        .map(|length| format!("the view ends at byte {end}, in a buffer of {length}"))
}
