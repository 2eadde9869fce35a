//! WGSL's automatic conversions, which only ever give abstract values a size.

use crate::{Db, Member, Op, Scalar, Type};

#[inline]
pub(super) fn scalar_converts(from: Scalar, to: Scalar) -> bool {
    from == to
        || from == Scalar::AbstractInt && to != Scalar::Bool
        || from == Scalar::AbstractFloat && to.is_float()
}

/// The scalar type that both convert to.
#[inline]
pub(super) fn common_scalar(a: Scalar, b: Scalar) -> Option<Scalar> {
    if scalar_converts(a, b) { Some(b) } else { scalar_converts(b, a).then_some(a) }
}

pub(super) fn converts<'db>(db: &'db dyn Db, from: Type<'db>, to: Type<'db>) -> bool {
    match (from, to) {
        _ if from == to => true,
        (Type::Array(from), Type::Array(to)) => {
            from.length(db) == to.length(db) && converts(db, from.element(db), to.element(db))
        }
        (Type::Struct(from), Type::Struct(to)) => {
            let mut members = from.members(db).iter().zip(to.members(db));
            from.decl(db).is_none()
                && to.decl(db).is_none()
                && members.all(|(from, to)| from.name == to.name && converts(db, from.ty, to.ty))
        }
        _ => from.scalar().zip(to.scalar()).is_some_and(|(source, target)| {
            scalar_converts(source, target) && from.with_scalar(target) == to
        }),
    }
}

/// The type that a value takes when nothing asks for another.
#[inline]
pub(super) fn concrete<'db>(db: &'db dyn Db, ty: Type<'db>) -> Type<'db> {
    match (ty, ty.scalar()) {
        (_, Some(Scalar::AbstractInt)) => ty.with_scalar(Scalar::I32),
        (_, Some(Scalar::AbstractFloat)) => ty.with_scalar(Scalar::F32),
        (_, Some(_)) => ty,
        _ if !ty.traits(db).has_abstract => ty,
        (Type::Array(array), _) => {
            Type::array(db, concrete(db, array.element(db)), array.length(db))
        }
        _ => {
            let is_modf = ty.part(db, 1).scalar().is_some_and(Scalar::is_float);
            split_result(
                db,
                if is_modf { Op::Modf } else { Op::Frexp },
                concrete(db, ty.part(db, 0)),
            )
        }
    }
}

/// The struct that `modf` or `frexp` returns.
pub(super) fn split_result<'db>(db: &'db dyn Db, op: Op, ty: Type<'db>) -> Type<'db> {
    let (scalar, lanes) = ty.as_numeric().unwrap_or((Scalar::F32, 1));
    let exponent = if scalar.is_abstract() { Scalar::AbstractInt } else { Scalar::I32 };
    let (function, second) = match op {
        Op::Modf => ("modf", Member::new("whole", ty)),
        _ => ("frexp", Member::new("exp", ty.with_scalar(exponent))),
    };
    let shape = if lanes == 1 { String::new() } else { format!("vec{lanes}_") };
    let scalar = if scalar.is_abstract() { "abstract" } else { scalar.name() };
    let name = format!("__{function}_result_{shape}{scalar}");
    Type::structure(db, name.into(), None, vec![Member::new("fract", ty), second])
}
