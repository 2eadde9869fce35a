//! Constant values. A value means nothing without its type.

use std::sync::Arc;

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
    Parts(Arc<[Value]>),
    /// A matrix, array or struct of zeros, however large.
    Zero,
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

    /// As [`display`](Self::display), but a value that is too large to read is left out.
    pub(crate) fn summary<'db>(&self, db: &'db dyn Db, ty: Type<'db>) -> String {
        const MAX_SCALARS: u32 = 256;
        if ty.traits(db).scalars > MAX_SCALARS { "(...)".to_owned() } else { self.display(db, ty) }
    }

    pub fn display<'db>(&self, db: &'db dyn Db, ty: Type<'db>) -> String {
        let parts: Vec<_> = match (self, ty.scalar()) {
            (Self::Lanes(lanes), Some(scalar)) if ty.lanes() == 1 => {
                return lanes[0].display(scalar);
            }
            (Self::Lanes(lanes), Some(scalar)) => {
                lanes[..ty.lanes().into()].iter().map(|lane| lane.display(scalar)).collect()
            }
            (Self::Parts(parts), _) => {
                (0..).zip(&**parts).map(|(i, part)| part.display(db, ty.part(db, i))).collect()
            }
            _ => return "zero".to_owned(),
        };
        format!("({})", parts.join(", "))
    }
}
