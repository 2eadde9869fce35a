//! Operations that move bits between lanes.

use super::{Arg, Result, convert_lane, does_not_fit, try_lanes};
use crate::{Lane, Op, Packing, Scalar, Type, Value};

pub(super) fn evaluate(op: Op, args: &[Arg], result: Type) -> Result<Value> {
    let (ty, lanes) = (args[0].0, args[0].1.lanes());
    let from = ty.scalar().unwrap_or(Scalar::U32);
    let to = result.scalar().unwrap_or(Scalar::U32);
    let count = usize::from(ty.lanes());
    match op {
        Op::Bitcast => {
            let (mut bytes, [read, written]) =
                ([0; 32], [from, to].map(|it| it.bits() as usize / 8));
            for (index, lane) in lanes[..count].iter().enumerate() {
                bytes[index * read..][..8].copy_from_slice(&lane.to_bits(from).to_le_bytes());
            }
            let bits =
                |i: usize| u64::from_le_bytes(std::array::from_fn(|at| bytes[i * written + at]));
            try_lanes(result.lanes(), |i| from_bits(bits(i), to))
        }
        Op::Pack(packing) => {
            let width = 32 / count;
            let mut word = 0;
            for &lane in lanes[..count].iter().rev() {
                word = word << width | pack(packing, lane, from)? & ((1 << width) - 1);
            }
            Ok(Value::scalar(Lane(word)))
        }
        Op::Unpack(packing) => try_lanes(result.lanes(), |i| {
            let signed = matches!(packing, Packing::Snorm8 | Packing::Snorm16) || to == Scalar::I32;
            let field = field(lanes[0], i, 32 / u32::from(result.lanes()), signed);
            match (packing, norm_scale(packing)) {
                (_, Some(scale)) => {
                    Ok(Lane::from_float((field as f32 / scale as f32).max(-1.0).into()))
                }
                (Packing::Half, _) => from_bits(field as u64, Scalar::F16),
                _ => Ok(Lane::from_number(field, to)),
            }
        }),
        _ => {
            let byte = |operand: usize, i| field(args[operand].1.first(), i, 8, to == Scalar::I32);
            Ok(Value::scalar(Lane::from_number((0..4).map(|i| byte(0, i) * byte(1, i)).sum(), to)))
        }
    }
}

fn from_bits(bits: u64, scalar: Scalar) -> Result<Lane> {
    let lane = Lane::from_bits(bits, scalar);
    if scalar.is_float() && !lane.float().is_finite() {
        return Err(does_not_fit(lane.float(), scalar));
    }
    Ok(lane)
}

/// Field `index` of a word that is cut into fields of `width` bits.
fn field(word: Lane, index: usize, width: u32, signed: bool) -> i64 {
    let high = word.0 << (64 - width * (index as u32 + 1));
    if signed { high as i64 >> (64 - width) } else { (high >> (64 - width)) as i64 }
}

/// The integer that stands for 1.0.
fn norm_scale(packing: Packing) -> Option<f64> {
    match packing {
        Packing::Snorm8 => Some(127.0),
        Packing::Unorm8 => Some(255.0),
        Packing::Snorm16 => Some(32767.0),
        Packing::Unorm16 => Some(65535.0),
        Packing::Half | Packing::Bytes | Packing::ClampedBytes => None,
    }
}

fn pack(packing: Packing, lane: Lane, scalar: Scalar) -> Result<u64> {
    Ok(match (packing, norm_scale(packing)) {
        (_, Some(scale)) => {
            let low =
                if matches!(packing, Packing::Snorm8 | Packing::Snorm16) { -1.0 } else { 0.0 };
            (0.5 + scale * lane.float().clamp(low, 1.0)).floor() as i64 as u64
        }
        (Packing::Half, _) => convert_lane(lane, scalar, Scalar::F16)?.to_bits(Scalar::F16),
        (Packing::ClampedBytes, _) if scalar == Scalar::I32 => {
            lane.int(scalar).clamp(-128, 127) as u64
        }
        (Packing::ClampedBytes, _) => lane.0.min(255),
        _ => lane.0,
    })
}
