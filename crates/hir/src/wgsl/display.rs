//! Types as WGSL spells them.

use super::predeclared::TEXTURES;
use crate::{Db, ExprKind, Image, ImageClass, Length, Memory, Scalar, Space, Type};

pub fn type_name<'db>(db: &'db dyn Db, ty: Type<'db>) -> String {
    let length = |length: Length<'db>| match length {
        Length::Fixed(count) => Some(count.to_string()),
        Length::Formula(formula) => Some(match formula.exprs(db).nodes() {
            [only] if let ExprKind::Override(decl) = only.kind => {
                decl.as_override(db).name.to_string()
            }
            _ => "(override expression)".to_owned(),
        }),
        Length::Runtime => None,
    };
    match ty {
        Type::Error | Type::AccelerationStructure | Type::RayQuery | Type::Native(_) => {
            "{unknown}".to_owned()
        }
        Type::Void => "void".to_owned(),
        Type::Scalar(scalar) => scalar.name().to_owned(),
        Type::Vector(scalar, lanes) => format!("vec{lanes}<{}>", scalar.name()),
        Type::Matrix { scalar, columns, rows } => format!("mat{columns}x{rows}<{}>", scalar.name()),
        Type::Atomic(Scalar::U64) => "atomic<vec2<u32>>".to_owned(),
        Type::Atomic(scalar) => format!("atomic<{}>", scalar.name()),
        Type::Array(array) => {
            let count = length(array.length(db)).map_or(String::new(), |it| format!(", {it}"));
            format!("array<{}{count}>", type_name(db, array.element(db)))
        }
        Type::Struct(it) => it.name(db).to_string(),
        Type::Image(image) => image_name(image),
        Type::Sampler { comparison: false } => "sampler".to_owned(),
        Type::Sampler { comparison: true } => "sampler_comparison".to_owned(),
        Type::Bytes(size) => {
            length(size).map_or("buffer".to_owned(), |size| format!("buffer<{size}>"))
        }
    }
}

pub(super) fn pointer_name<'db>(db: &'db dyn Db, ty: Type<'db>, memory: Memory) -> String {
    let access = if memory.space == Space::Storage { memory.access.name() } else { "" };
    let separator = if access.is_empty() { "" } else { ", " };
    format!("ptr<{}, {}{separator}{access}>", memory.space.name(), type_name(db, ty))
}

fn image_name(image: Image) -> String {
    let same_kind = |(_, it): &&(&str, Image)| {
        std::mem::discriminant(&it.class) == std::mem::discriminant(&image.class)
            && Image { class: image.class, ..*it } == image
    };
    let name = TEXTURES.iter().find(same_kind).map_or("texture", |(name, _)| name);
    match image.class {
        ImageClass::Sampled(scalar) => format!("{name}<{}>", scalar.name()),
        ImageClass::Storage(format, access) => {
            format!("{name}<{}, {}>", format.name(), access.name())
        }
        ImageClass::Depth | ImageClass::External | ImageClass::Unformatted(_) => name.to_owned(),
    }
}
