//! The predeclared types.

use super::ty::{Element, Num, Patch, Shape, Ty};
use crate::{
    Access, Db, Dimension, Image, ImageClass, Length, Memory, ModeKind, Scalar, Space, TexelFormat,
    Type,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Usage {
    Read,
    Write,
    /// Written in the order of the primitives.
    Ordered,
    Append,
    Consume,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    pub dimension: Dimension,
    pub arrayed: bool,
    pub multisampled: bool,
    pub combined: bool,
    pub usage: Usage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ObjectKind {
    Texture(Texture),
    Sampler { comparison: bool },
    Structured(Usage),
    Bytes(Usage),
    ConstantBuffer,
    TextureBuffer,
    AccelerationStructure,
    RayQuery,
    Stream(ModeKind),
    Pointer,
}

#[salsa::interned(debug)]
pub struct Object<'db> {
    #[returns(copy)]
    pub kind: ObjectKind,
    #[returns(copy)]
    pub element: Ty<'db>,
    /// A ray query's flags, or a pointer's alignment.
    #[returns(copy)]
    pub number: u32,
}

impl ObjectKind {
    pub fn is_resource(self) -> bool {
        !matches!(self, Self::RayQuery | Self::Stream(_) | Self::Pointer)
    }

    pub fn usage(self) -> Usage {
        match self {
            Self::Texture(Texture { usage, .. }) | Self::Structured(usage) | Self::Bytes(usage) => {
                usage
            }
            _ => Usage::Read,
        }
    }

    pub fn has_counter(self) -> bool {
        matches!(self, Self::Structured(usage) if usage != Usage::Read)
    }

    pub fn memory(self) -> Memory {
        let space = match self {
            Self::Structured(_) | Self::Bytes(_) | Self::TextureBuffer => Space::Storage,
            Self::ConstantBuffer => Space::Uniform,
            _ => return Memory::HANDLE,
        };
        Memory {
            space,
            access: if self.usage() == Usage::Read { Access::Read } else { Access::ReadWrite },
        }
    }
}

impl<'db> Object<'db> {
    /// The scalar type of a texture's texels in the source, and how many each has.
    pub fn texel(self, db: &'db dyn Db) -> (Element, u8) {
        let mut first = self.element(db);
        while let Some(field) = first.innermost(db).record(db).and_then(|it| it.fields.first()) {
            first = field.ty;
        }
        (
            first.innermost(db).element().unwrap_or(Element::F32),
            self.element(db).leaves(db).min(4) as u8,
        )
    }

    /// The scalar type that the hardware gives a texture's texels in.
    pub fn sampled(self, db: &'db dyn Db) -> Scalar {
        match self.texel(db).0.scalar() {
            scalar if scalar.is_float() => Scalar::F32,
            scalar @ (Scalar::I64 | Scalar::U64) => scalar,
            scalar if scalar.is_signed_integer() => Scalar::I32,
            _ => Scalar::U32,
        }
    }

    /// The format that a writable texture has unless it is given another.
    pub fn natural_format(self, db: &'db dyn Db) -> Option<TexelFormat> {
        let (element, count) = self.texel(db);
        let channels = ["r", "rg", "", "rgba"].get(usize::from(count).checked_sub(1)?)?;
        let bits = if matches!(
            element,
            Element::Min12Int
                | Element::Min16Int
                | Element::Min16Uint
                | Element::Min10Float
                | Element::Min16Float
        ) {
            16
        } else {
            element.scalar().bits()
        };
        let kind = match self.sampled(db) {
            Scalar::F32 => "float",
            scalar if scalar.is_signed_integer() => "sint",
            _ => "uint",
        };
        TexelFormat::from_name(&format!("{channels}{bits}{kind}"))
    }
}

/// The type of the place of a resource, or of an array of them.
pub(super) fn contents<'db>(
    db: &'db dyn Db,
    ty: Ty<'db>,
    format: Option<TexelFormat>,
) -> Type<'db> {
    let object = match ty {
        Ty::Object(object) => object,
        Ty::Array(array) => {
            return Type::array(
                db,
                contents(db, array.element(db), format),
                array.length(db).map_or(Length::Runtime, Length::Fixed),
            );
        }
        _ => return Type::Error,
    };
    match object.kind(db) {
        ObjectKind::Texture(Texture { dimension, arrayed, multisampled, combined, usage }) => {
            let class = match format {
                _ if usage == Usage::Read => ImageClass::Sampled(object.sampled(db)),
                Some(format) => ImageClass::Storage(format, Access::ReadWrite),
                None => ImageClass::Unformatted(object.sampled(db)),
            };
            Type::Image(Image { dimension, arrayed, multisampled, class, combined })
        }
        ObjectKind::Sampler { comparison } => Type::Sampler { comparison },
        ObjectKind::Structured(_) => {
            Type::array(db, object.element(db).lowered(db), Length::Runtime)
        }
        ObjectKind::Bytes(_) => Type::Bytes(Length::Runtime),
        ObjectKind::AccelerationStructure => Type::AccelerationStructure,
        _ => object.element(db).lowered(db),
    }
}

/// A predeclared type's name, before its template arguments are applied.
#[derive(Clone, Copy)]
pub(super) enum TypeName {
    Void,
    String,
    Num(Num),
    Vector,
    Matrix,
    Object(ObjectKind),
    Patch(Patch),
    Auto,
    Native {
        is_sized: bool,
    },
    /// The same as its argument.
    Identity,
    /// What relight knows of and does not compile, with the name of the feature.
    Unsupported(&'static str),
}

fn numeric(name: &str) -> Option<Num> {
    let size = |digit: u8| (b'1'..=b'4').contains(&digit).then_some(digit - b'0');
    let (base, shape) = match name.as_bytes() {
        [.., rows @ b'1'..=b'4', b'x', columns] => {
            (name.get(..name.len() - 3)?, Shape::Matrix(size(*rows)?, size(*columns)?))
        }
        [.., count @ b'1'..=b'4'] => (&name[..name.len() - 1], Shape::Vector(size(*count)?)),
        _ => (name, Shape::Scalar),
    };
    let element = match base {
        "dword" | "uint32_t" | "unsigned" | "int8_t4_packed" | "uint8_t4_packed" => Element::U32,
        "int32_t" => Element::I32,
        "float32_t" => Element::F32,
        "float64_t" => Element::F64,
        _ => Element::from_name(base)?,
    };
    Some(Num { element, shape })
}

fn texture(name: &str, usage: Usage, combined: bool) -> Option<ObjectKind> {
    let (name, arrayed) = name.strip_suffix("Array").map_or((name, false), |it| (it, true));
    let (name, multisampled) = name.strip_suffix("MS").map_or((name, false), |it| (it, true));
    let dimension = match (name, arrayed, multisampled) {
        ("Texture1D", _, false) => Dimension::D1,
        ("Texture2D", ..) => Dimension::D2,
        ("Texture3D", false, false) => Dimension::D3,
        ("TextureCube" | "TextureCUBE", _, false) if usage == Usage::Read => Dimension::Cube,
        ("Buffer", false, false) if !combined => Dimension::Buffer,
        ("SubpassInput", false, _) if usage == Usage::Read && !combined => Dimension::Subpass,
        _ => return None,
    };
    Some(ObjectKind::Texture(Texture { dimension, arrayed, multisampled, combined, usage }))
}

fn resource(name: &str) -> Option<ObjectKind> {
    let prefixes = [("RW", Usage::Write), ("RasterizerOrdered", Usage::Ordered), ("", Usage::Read)];
    let (name, usage) = prefixes
        .into_iter()
        .find_map(|(prefix, usage)| Some((name.strip_prefix(prefix)?, usage)))?;
    match name {
        "StructuredBuffer" => Some(ObjectKind::Structured(usage)),
        "ByteAddressBuffer" => Some(ObjectKind::Bytes(usage)),
        _ => texture(name, usage, false),
    }
}

#[inline]
pub(super) fn type_name(name: &str) -> Option<TypeName> {
    use ObjectKind as K;
    let legacy = |name| texture(name, Usage::Read, true);
    Some(TypeName::Object(match name {
        _ if let Some(num) = numeric(name) => return Some(TypeName::Num(num)),
        "auto" => return Some(TypeName::Auto),
        "void" => return Some(TypeName::Void),
        "string" => return Some(TypeName::String),
        "vector" => return Some(TypeName::Vector),
        "matrix" => return Some(TypeName::Matrix),
        "InputPatch" => return Some(TypeName::Patch(Patch::Input)),
        "OutputPatch" => return Some(TypeName::Patch(Patch::Output)),
        "FeedbackTexture2D" | "FeedbackTexture2DArray" => {
            return Some(TypeName::Unsupported("sampler feedback"));
        }
        "sampler" | "SamplerState" => K::Sampler { comparison: false },
        "SamplerComparisonState" => K::Sampler { comparison: true },
        "sampler1D" => legacy("Texture1D")?,
        "sampler2D" => legacy("Texture2D")?,
        "sampler3D" => legacy("Texture3D")?,
        "samplerCUBE" => legacy("TextureCube")?,
        "texture" | "texture2D" => resource("Texture2D")?,
        "AppendStructuredBuffer" => K::Structured(Usage::Append),
        "ConsumeStructuredBuffer" => K::Structured(Usage::Consume),
        "ConstantBuffer" => K::ConstantBuffer,
        "TextureBuffer" => K::TextureBuffer,
        "RaytracingAccelerationStructure" => K::AccelerationStructure,
        "RayQuery" => K::RayQuery,
        "PointStream" => K::Stream(ModeKind::OutputPoints),
        "LineStream" => K::Stream(ModeKind::OutputLineStrip),
        "TriangleStream" => K::Stream(ModeKind::OutputTriangleStrip),
        _ if name.ends_with("NodeInputRecord")
            || name.ends_with("NodeOutputRecords")
            || matches!(
                name,
                "NodeOutput"
                    | "NodeOutputArray"
                    | "EmptyNodeInput"
                    | "EmptyNodeOutput"
                    | "EmptyNodeOutputArray"
                    | "GroupNodeInputRecords"
                    | "RWGroupNodeInputRecords"
            ) =>
        {
            return Some(TypeName::Unsupported("work graphs"));
        }
        _ => resource(name)?,
    }))
}

/// A type in the namespace `vk`.
pub(super) fn vulkan_type_name(name: &str) -> Option<TypeName> {
    match name {
        "BufferPointer" => Some(TypeName::Object(ObjectKind::Pointer)),
        "SpirvType" | "SpirvOpaqueType" => Some(TypeName::Native { is_sized: name == "SpirvType" }),
        "ext_result_id" => Some(TypeName::Identity),
        "ext_type" => Some(TypeName::Unsupported("`vk::ext_type`, which `vk::SpirvType` replaces")),
        _ => texture(name.strip_prefix("Sampled")?, Usage::Read, true).map(TypeName::Object),
    }
}

pub(super) fn is_type_name(name: &str) -> bool {
    type_name(name).is_some()
}

/// Names that are worth suggesting.
pub(super) fn common_names<'a>() -> impl Iterator<Item = &'a str> {
    "bool int uint half float double int2 int3 int4 uint2 uint3 uint4 float2 float3 float4 float2x2 float3x3 float4x4 \
     Texture2D Texture3D TextureCube Texture2DArray RWTexture2D SamplerState SamplerComparisonState StructuredBuffer \
     RWStructuredBuffer ByteAddressBuffer RWByteAddressBuffer ConstantBuffer"
        .split(' ')
}
