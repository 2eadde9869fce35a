//! Types as HLSL spells them.

use super::entity::Argument;
use super::objects::{ObjectKind, Usage};
use super::ty::{Element, Patch, Shape, Ty};
use crate::{Db, Dimension, ModeKind, Type};

fn numeric(element: Element, shape: Shape) -> String {
    let name = element.name().trim_start_matches("literal ");
    match shape {
        Shape::Scalar => name.to_owned(),
        Shape::Vector(count) => format!("{name}{count}"),
        Shape::Matrix(rows, columns) => format!("{name}{rows}x{columns}"),
    }
}

fn texture(dimension: Dimension, multisampled: bool, arrayed: bool) -> String {
    let name = ["Texture1D", "Texture2D", "Texture3D", "TextureCube", "Buffer", "SubpassInput"]
        [dimension as usize];
    format!("{name}{}{}", if multisampled { "MS" } else { "" }, if arrayed { "Array" } else { "" })
}

fn object(kind: ObjectKind) -> String {
    let prefix = match kind.usage() {
        Usage::Read => "",
        Usage::Write => "RW",
        Usage::Ordered => "RasterizerOrdered",
        Usage::Append => "Append",
        Usage::Consume => "Consume",
    };
    let name = match kind {
        ObjectKind::Texture(it) => {
            return format!(
                "{}{}",
                if it.combined { "vk::Sampled" } else { prefix },
                texture(it.dimension, it.multisampled, it.arrayed)
            );
        }
        ObjectKind::Sampler { comparison: false } => "SamplerState",
        ObjectKind::Sampler { comparison: true } => "SamplerComparisonState",
        ObjectKind::Structured(_) => "StructuredBuffer",
        ObjectKind::Bytes(_) => "ByteAddressBuffer",
        ObjectKind::ConstantBuffer => "ConstantBuffer",
        ObjectKind::TextureBuffer => "TextureBuffer",
        ObjectKind::AccelerationStructure => "RaytracingAccelerationStructure",
        ObjectKind::RayQuery => "RayQuery",
        ObjectKind::Stream(ModeKind::OutputPoints) => "PointStream",
        ObjectKind::Stream(ModeKind::OutputLineStrip) => "LineStream",
        ObjectKind::Stream(_) => "TriangleStream",
        ObjectKind::Pointer => "vk::BufferPointer",
    };
    format!("{prefix}{name}")
}

impl<'db> Ty<'db> {
    pub(super) fn display(self, db: &'db dyn Db) -> String {
        self.spell(db, 0)
    }

    fn spell(self, db: &'db dyn Db, depth: u32) -> String {
        /// A template's arguments can double at each level.
        const MAX_DEPTH: u32 = 4;
        let inner = |ty: Self| ty.spell(db, depth + 1);
        match self {
            _ if depth > MAX_DEPTH => "...".to_owned(),
            Self::Error => "{unknown}".to_owned(),
            Self::Untyped => "{...}".to_owned(),
            Self::Native(it) => type_name(db, Type::Native(it)),
            Self::Void => "void".to_owned(),
            Self::String => "string".to_owned(),
            Self::Num(num) => numeric(num.element, num.shape),
            Self::Array(array) => {
                let (element, length) = (
                    inner(array.element(db)),
                    array.length(db).map_or(String::new(), |it| it.to_string()),
                );
                match array.patch(db) {
                    Some(Patch::Input) => format!("InputPatch<{element}, {length}>"),
                    Some(Patch::Output) => format!("OutputPatch<{element}, {length}>"),
                    None => with_length(&element, &length),
                }
            }
            Self::Struct(entity) | Self::Enum(entity, _) => {
                let argument = |argument: &Argument<'db>| match *argument {
                    Argument::Type(ty) => inner(ty),
                    Argument::Const(ty) => format!("const {}", inner(ty)),
                    Argument::Number(number) => number.to_string(),
                };
                let name = Some(entity.name(db)).filter(|it| !it.is_empty()).unwrap_or("unnamed");
                match entity.written(db).and_then(|it| it.args.as_ref()) {
                    Some(args) => format!(
                        "{name}<{}>",
                        args.iter().map(argument).collect::<Vec<_>>().join(", ")
                    ),
                    None => name.to_owned(),
                }
            }
            Self::Object(it) if it.element(db) == Self::Void => object(it.kind(db)),
            Self::Object(it) => format!("{}<{}>", object(it.kind(db)), inner(it.element(db))),
        }
    }
}

/// The outermost length comes first.
fn with_length(element: &str, length: &str) -> String {
    let (name, inner) = element
        .split_at(element.find('[').filter(|_| element.ends_with(']')).unwrap_or(element.len()));
    format!("{name}[{length}]{inner}")
}

/// A type of the typed form.
pub fn type_name<'db>(db: &'db dyn Db, ty: Type<'db>) -> String {
    match ty {
        Type::Error => "{unknown}".to_owned(),
        Type::Native(it) => format!("vk::SpirvType<{}>", it.description(db).opcode),
        Type::Void => "void".to_owned(),
        Type::Scalar(scalar) | Type::Atomic(scalar) => numeric(Element::of(scalar), Shape::Scalar),
        Type::Vector(scalar, lanes) => numeric(Element::of(scalar), Shape::Vector(lanes)),
        Type::Matrix { scalar, columns, rows } => {
            numeric(Element::of(scalar), Shape::Matrix(columns, rows))
        }
        Type::Array(array) => with_length(
            &type_name(db, array.element(db)),
            &array.length(db).fixed().map_or(String::new(), |it| it.to_string()),
        ),
        Type::Struct(it) => it.name(db).to_string(),
        Type::Image(it) => {
            let prefix = if it.access().is_some() { "RW" } else { "" };
            format!(
                "{prefix}{}<{}>",
                texture(it.dimension, it.multisampled, it.arrayed),
                Element::of(it.scalar()).name()
            )
        }
        Type::Sampler { comparison } => object(ObjectKind::Sampler { comparison }),
        Type::Bytes(_) => object(ObjectKind::Bytes(Usage::Read)),
        Type::AccelerationStructure => object(ObjectKind::AccelerationStructure),
        Type::RayQuery => object(ObjectKind::RayQuery),
    }
}
