use super::{Result, does_not_fit, try_lanes};
use crate::{Db, Lane, Parts, Scalar, Type, Value};

/// Converts between types of one shape.
pub fn convert<'db>(
    db: &'db dyn Db,
    value: &Value,
    from: Type<'db>,
    to: Type<'db>,
) -> Result<Value> {
    match (value, from.scalar(), to.scalar()) {
        _ if from == to => Ok(value.clone()),
        (Value::Lanes(lanes), Some(source), Some(target)) => {
            try_lanes(to.lanes(), |i| convert_lane(lanes[i], source, target))
        }
        (Value::Parts(parts), ..) if parts.weight() > 16 => {
            convert_table(db, parts.clone(), from, to)
        }
        (Value::Parts(parts), ..) => convert_parts(db, parts, from, to),
        _ => Ok(Value::zero(to)),
    }
}

fn convert_parts<'db>(
    db: &'db dyn Db,
    parts: &Parts,
    from: Type<'db>,
    to: Type<'db>,
) -> Result<Value> {
    let each = |(i, part)| convert(db, part, from.part(db, i), to.part(db, i));
    (0..).zip(&**parts).map(each).collect::<Result<_>>().map(Value::Parts)
}

/// A query, so that all the uses of a table share one copy.
#[salsa::tracked(returns(clone))]
fn convert_table<'db>(
    db: &'db dyn Db,
    parts: Parts,
    from: Type<'db>,
    to: Type<'db>,
) -> Result<Value> {
    convert_parts(db, &parts, from, to)
}

#[inline]
pub fn convert_lane(lane: Lane, from: Scalar, to: Scalar) -> Result<Lane> {
    if from.is_float() {
        let value = lane.float();
        return match to {
            Scalar::Bool => Ok((value != 0.0).into()),
            _ if to.is_float() => to_float(value, to),
            _ => {
                let (low, high) = float_to_int_range(from, to);
                Ok(Lane::from_int(value.clamp(low, high) as i128, to))
            }
        };
    }
    let value = lane.int(from);
    let (low, high) = to.range();
    match to {
        Scalar::Bool => Ok(lane.is_true().into()),
        // Rounded once, where going through `f64` would round twice.
        Scalar::F32 if from.is_signed_integer() => {
            Ok(Lane::from_float((lane.0 as i64 as f32).into()))
        }
        _ if to.is_float() => to_float(value as f64, to),
        _ if from.is_abstract() && !(low..=high).contains(&value) => Err(does_not_fit(value, to)),
        _ => Ok(Lane::from_int(value, to)),
    }
}

fn to_float(value: f64, to: Scalar) -> Result<Lane> {
    if value.abs() <= largest(to) {
        Ok(Lane::from_float(round(value, to)))
    } else {
        Err(does_not_fit(value, to))
    }
}

fn largest(float: Scalar) -> f64 {
    match float {
        Scalar::F16 => half::f16::MAX.into(),
        Scalar::F32 => f32::MAX.into(),
        _ => f64::MAX,
    }
}

/// The nearest value of a float type, which may be infinite.
#[inline]
pub fn round(value: f64, float: Scalar) -> f64 {
    match float {
        Scalar::F16 => half::f16::from_f64(value).into(),
        Scalar::F32 => (value as f32).into(),
        _ => value,
    }
}

/// The lowest and highest values that both a float type and an integer type hold exactly.
pub fn float_to_int_range(float: Scalar, int: Scalar) -> (f64, f64) {
    let precision = match float {
        Scalar::F16 => half::f16::MANTISSA_DIGITS,
        Scalar::F32 => f32::MANTISSA_DIGITS,
        _ => f64::MANTISSA_DIGITS,
    };
    let (low, high) = int.range();
    let lost = (high.ilog2() + 1).saturating_sub(precision);
    ((low as f64).max(-largest(float)), ((high >> lost << lost) as f64).min(largest(float)))
}
