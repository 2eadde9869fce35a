//! The overload matcher, which a language drives with static tables.

use smallvec::SmallVec;

use crate::{Scalar, Type};

/// The scalar types that an overload accepts as `T`, the most preferred first.
pub type Scalars = &'static [Scalar];

/// A parameter or result type in terms of a scalar `T` and the sizes `N` and `M`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// `T`
    Scalar,
    /// `T`, or a vector of `N` of them.
    Any,
    /// A vector of `N` `T`s.
    Vector,
    /// A vector of this many `T`s.
    VectorOf(u8),
    /// `N` columns of `M` `T`s.
    Matrix,
    /// `M` columns of `N` `T`s.
    Transposed,
    /// `N` columns of `N` `T`s.
    Square,
    /// The shape of `Any`, with this scalar type.
    Shaped(Scalar),
    /// The shape of `Any`, with signed integers that can be abstract only if `T` is.
    Exponent,
    /// This scalar type and lane count.
    Fixed(Scalar, u8),
    /// An `i32` or a `u32`, whatever `T` is.
    Index,
}

#[derive(Clone, Copy, Debug)]
pub struct Overload {
    pub scalars: Scalars,
    pub params: &'static [Pattern],
    pub result: Pattern,
}

/// The types that an overload takes and gives in one call.
pub struct Signature<'db> {
    pub params: SmallVec<Type<'db>, 4>,
    pub result: Type<'db>,
}

/// Whether a language converts the first scalar type to the second without being asked.
pub type Converts = fn(Scalar, Scalar) -> bool;

impl Overload {
    /// Abstract types are chosen only if `constant`, as they do not exist at run time.
    pub fn matches<'db>(
        &self,
        args: &[Type<'db>],
        constant: bool,
        converts: Converts,
    ) -> Option<Signature<'db>> {
        if args.len() != self.params.len() {
            return None;
        }
        let sized = self.params.iter().zip(args).find_map(|(pattern, arg)| match (pattern, arg) {
            (Pattern::Matrix | Pattern::Square, &Type::Matrix { columns, rows, .. }) => {
                Some((columns, rows))
            }
            (Pattern::Any, _) | (Pattern::Vector, Type::Vector(..)) => Some((arg.lanes(), 1)),
            _ => None,
        });
        let sizes = sized.unwrap_or((2, 2));
        let allowed = self.scalars.iter().filter(|scalar| constant || !scalar.is_abstract());
        allowed.copied().find_map(|scalar| {
            let mut params = SmallVec::new();
            for (pattern, &arg) in self.params.iter().zip(args) {
                let (param, from) = (pattern.instantiate(scalar, sizes, arg), arg.scalar()?);
                let to = param.scalar()?;
                if !converts(from, to) || arg.with_scalar(to) != param {
                    return None;
                }
                params.push(param);
            }
            Some(Signature { params, result: self.result.instantiate(scalar, sizes, Type::Void) })
        })
    }
}

impl Pattern {
    #[inline]
    fn instantiate<'db>(self, scalar: Scalar, (n, m): (u8, u8), arg: Type<'db>) -> Type<'db> {
        match self {
            Self::Scalar => Type::Scalar(scalar),
            Self::Any => Type::numeric(scalar, n),
            Self::Vector => Type::Vector(scalar, n),
            Self::VectorOf(lanes) => Type::Vector(scalar, lanes),
            Self::Matrix => Type::Matrix { scalar, columns: n, rows: m },
            Self::Transposed => Type::Matrix { scalar, columns: m, rows: n },
            Self::Square => Type::Matrix { scalar, columns: n, rows: n },
            Self::Shaped(scalar) => Type::numeric(scalar, n),
            Self::Exponent if scalar.is_abstract() && arg.scalar() == Some(Scalar::AbstractInt) => {
                Type::numeric(Scalar::AbstractInt, n)
            }
            Self::Exponent => Type::numeric(Scalar::I32, n),
            Self::Fixed(scalar, lanes) => Type::numeric(scalar, lanes),
            Self::Index if arg == Type::U32 => Type::U32,
            Self::Index => Type::I32,
        }
    }
}
