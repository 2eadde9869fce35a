//! Constant values. A value means nothing without its type.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use crate::{Db, Scalar, Type};

/// One scalar: an integer extended to 64 bits, the bits of an `f64`, or 0 or 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Lane(pub u64);

impl Lane {
    #[inline]
    pub fn from_float(value: f64) -> Self {
        Self(value.to_bits())
    }

    /// `value`, wrapped to the width of `scalar`.
    #[inline]
    pub fn from_int(value: i128, scalar: Scalar) -> Self {
        let unused = 64 - scalar.bits();
        let high = (value as u64) << unused;
        Self(if scalar.is_signed_integer() {
            (high as i64 >> unused) as u64
        } else {
            high >> unused
        })
    }

    /// A small whole number, in any scalar type.
    pub fn from_number(value: i64, scalar: Scalar) -> Self {
        if scalar.is_float() {
            Self::from_float(value as f64)
        } else {
            Self::from_int(value.into(), scalar)
        }
    }

    #[inline]
    pub fn float(self) -> f64 {
        f64::from_bits(self.0)
    }

    #[inline]
    pub fn int(self, scalar: Scalar) -> i128 {
        if scalar.is_signed_integer() { (self.0 as i64).into() } else { self.0.into() }
    }

    #[inline]
    pub fn is_true(self) -> bool {
        self.0 != 0
    }

    /// The bits that the value has in memory.
    pub fn to_bits(self, scalar: Scalar) -> u64 {
        match scalar {
            Scalar::F32 => (self.float() as f32).to_bits().into(),
            Scalar::F16 => half::f16::from_f64(self.float()).to_bits().into(),
            _ => self.0 & u64::MAX >> (64 - scalar.bits()),
        }
    }

    pub fn from_bits(bits: u64, scalar: Scalar) -> Self {
        match scalar {
            Scalar::F32 => Self::from_float(f32::from_bits(bits as u32).into()),
            Scalar::F16 => Self::from_float(half::f16::from_bits(bits as u16).into()),
            Scalar::F64 => Self::from_float(f64::from_bits(bits)),
            _ => Self::from_int(bits.into(), scalar),
        }
    }

    pub fn display(self, scalar: Scalar) -> String {
        match scalar {
            Scalar::Bool => self.is_true().to_string(),
            Scalar::F32 | Scalar::F16 => format!("{:?}", self.float() as f32),
            Scalar::AbstractFloat | Scalar::F64 => format!("{:?}", self.float()),
            _ => self.int(scalar).to_string(),
        }
    }
}

impl From<bool> for Lane {
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

/// The lanes of a scalar or a vector. Those beyond its width are zero.
pub type Lanes = [Lane; 4];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// A scalar or a vector.
    Lanes(Lanes),
    /// The columns, elements or members.
    Parts(Parts),
    /// A matrix, array or struct of zeros, however large.
    Zero,
}

/// A part can be shared many times over, so nothing that is done at each use may walk them all.
#[derive(Clone, Debug, Eq)]
pub struct Parts {
    values: Arc<[Value]>,
    hash: u64,
    weight: u32,
}

impl Parts {
    /// How many scalars, vectors and zeros a walk would visit, up to `u32::MAX`.
    pub fn weight(&self) -> u32 {
        self.weight
    }
}

impl FromIterator<Value> for Parts {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let values: Arc<[_]> = values.into_iter().collect();
        let weight = |it: &Value| if let Value::Parts(it) = it { it.weight.max(1) } else { 1 };
        let weight = values.iter().map(weight).fold(0, u32::saturating_add);
        Self { hash: FxBuildHasher.hash_one(&values), weight, values }
    }
}

impl Deref for Parts {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.values
    }
}

impl PartialEq for Parts {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
            && (Arc::ptr_eq(&self.values, &other.values) || self.values == other.values)
    }
}

impl Hash for Parts {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl Value {
    #[inline]
    pub fn scalar(lane: impl Into<Lane>) -> Self {
        Self::Lanes([lane.into(), Lane(0), Lane(0), Lane(0)])
    }

    #[inline]
    pub fn from_fn(count: u8, mut lane: impl FnMut(usize) -> Lane) -> Self {
        Self::Lanes(std::array::from_fn(|i| if i < count.into() { lane(i) } else { Lane(0) }))
    }

    pub fn zero(ty: Type) -> Self {
        match ty {
            Type::Scalar(_) | Type::Vector(..) | Type::Atomic(_) => Self::scalar(Lane(0)),
            _ => Self::Zero,
        }
    }

    #[inline]
    pub fn lanes(&self) -> Lanes {
        if let Self::Lanes(lanes) = self { *lanes } else { Lanes::default() }
    }

    #[inline]
    pub fn first(&self) -> Lane {
        self.lanes()[0]
    }

    /// A member, element, column or lane, whose type is `ty`.
    pub fn part(&self, index: u32, ty: Type) -> Self {
        match self {
            Self::Lanes(lanes) => Self::scalar(lanes[index as usize]),
            Self::Parts(parts) => parts[index as usize].clone(),
            Self::Zero => Self::zero(ty),
        }
    }

    pub fn swizzle(&self, pattern: &[u8]) -> Self {
        let lanes = self.lanes();
        Self::from_fn(pattern.len() as u8, |i| lanes[usize::from(pattern[i])])
    }

    /// A large table is cut short, as it is shown at each use.
    pub fn display<'db>(&self, db: &'db dyn Db, ty: Type<'db>) -> String {
        self.display_within(db, ty, &mut 256)
    }

    fn display_within<'db>(&self, db: &'db dyn Db, ty: Type<'db>, room: &mut u32) -> String {
        *room = room.saturating_sub(1);
        let parts: Vec<_> = match (self, ty.scalar()) {
            (Self::Lanes(lanes), Some(scalar)) if ty.lanes() == 1 => {
                return lanes[0].display(scalar);
            }
            (Self::Lanes(lanes), Some(scalar)) => {
                lanes[..ty.lanes().into()].iter().map(|lane| lane.display(scalar)).collect()
            }
            (Self::Parts(parts), _) => {
                let show = |(index, part): (u32, &Self)| {
                    (*room > 0).then(|| part.display_within(db, ty.part(db, index), room))
                };
                let mut shown: Vec<_> = (0..).zip(&**parts).map_while(show).collect();
                shown.extend((shown.len() < parts.len()).then(|| "...".to_owned()));
                shown
            }
            _ => return "zero".to_owned(),
        };
        format!("({})", parts.join(", "))
    }
}
