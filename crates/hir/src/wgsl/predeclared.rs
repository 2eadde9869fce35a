//! The names that exist without a declaration.

use super::builtins::BuiltinId;
use crate::{Access, Dimension, Image, ImageClass, Length, Scalar, Space, TexelFormat, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Predeclared {
    Type(Type<'static>),
    Generator(Generator),
    Space(Space),
    Access(Access),
    Format(TexelFormat),
    Function(BuiltinId),
}

/// A name that makes a type from a template list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Generator {
    Vector(u8),
    Matrix(u8, u8),
    Array,
    Atomic,
    Pointer,
    Buffer,
    /// The template list replaces the image's class.
    Texture(Image),
}

const fn texture(dimension: Dimension, arrayed: bool, class: ImageClass) -> Image {
    Image { dimension, arrayed, multisampled: false, class, combined: false }
}

const SAMPLED: ImageClass = ImageClass::Sampled(Scalar::F32);
const STORAGE: ImageClass = ImageClass::Storage(TexelFormat::Rgba8Unorm, Access::ReadWrite);

/// An example of each kind of texture.
pub(super) const TEXTURES: &[(&str, Image)] = {
    use Dimension::{Cube, D1, D2, D3};
    use ImageClass::{Depth, External};
    &[
        ("texture_2d", texture(D2, false, SAMPLED)),
        ("texture_1d", texture(D1, false, SAMPLED)),
        ("texture_2d_array", texture(D2, true, SAMPLED)),
        ("texture_3d", texture(D3, false, SAMPLED)),
        ("texture_cube", texture(Cube, false, SAMPLED)),
        ("texture_cube_array", texture(Cube, true, SAMPLED)),
        ("texture_multisampled_2d", Image { multisampled: true, ..texture(D2, false, SAMPLED) }),
        ("texture_depth_2d", texture(D2, false, Depth)),
        ("texture_depth_2d_array", texture(D2, true, Depth)),
        ("texture_depth_cube", texture(Cube, false, Depth)),
        ("texture_depth_cube_array", texture(Cube, true, Depth)),
        (
            "texture_depth_multisampled_2d",
            Image { multisampled: true, ..texture(D2, false, Depth) },
        ),
        ("texture_external", texture(D2, false, External)),
        ("texture_storage_1d", texture(D1, false, STORAGE)),
        ("texture_storage_2d", texture(D2, false, STORAGE)),
        ("texture_storage_2d_array", texture(D2, true, STORAGE)),
        ("texture_storage_3d", texture(D3, false, STORAGE)),
    ]
};

pub(super) const RUNTIME_BUFFER: Type<'static> = Type::Bytes(Length::Runtime);

const OTHER_TYPES: &[(&str, Predeclared)] = &[
    ("f32", Predeclared::Type(Type::F32)),
    ("u32", Predeclared::Type(Type::U32)),
    ("i32", Predeclared::Type(Type::I32)),
    ("bool", Predeclared::Type(Type::BOOL)),
    ("f16", Predeclared::Type(Type::Scalar(Scalar::F16))),
    ("array", Predeclared::Generator(Generator::Array)),
    ("atomic", Predeclared::Generator(Generator::Atomic)),
    ("ptr", Predeclared::Generator(Generator::Pointer)),
    ("buffer", Predeclared::Generator(Generator::Buffer)),
    ("sampler", Predeclared::Type(Type::Sampler { comparison: false })),
    ("sampler_comparison", Predeclared::Type(Type::Sampler { comparison: true })),
];

fn is_spelled(space: &Space) -> bool {
    *space < Space::Handle
}

fn is_format(format: &TexelFormat) -> bool {
    format.scalar().bits() == 32
}

pub(super) fn lookup(name: &str) -> Option<Predeclared> {
    vector_or_matrix(name)
        .or_else(|| OTHER_TYPES.iter().find(|(it, _)| *it == name).map(|&(_, found)| found))
        .or_else(|| BuiltinId::from_name(name).map(Predeclared::Function))
        .or_else(|| Space::from_name(name).filter(is_spelled).map(Predeclared::Space))
        .or_else(|| Access::from_name(name).map(Predeclared::Access))
        .or_else(|| {
            let &(_, image) = TEXTURES.iter().find(|(it, _)| *it == name)?;
            Some(match image.class {
                ImageClass::Depth | ImageClass::External => Predeclared::Type(Type::Image(image)),
                _ => Predeclared::Generator(Generator::Texture(image)),
            })
        })
        .or_else(|| TexelFormat::from_name(name).filter(is_format).map(Predeclared::Format))
}

fn vector_or_matrix(name: &str) -> Option<Predeclared> {
    let (generator, suffix) = match name.as_bytes() {
        [b'v', b'e', b'c', lanes @ b'2'..=b'4', suffix @ ..] => {
            (Generator::Vector(lanes - b'0'), suffix)
        }
        [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4', suffix @ ..] => {
            (Generator::Matrix(columns - b'0', rows - b'0'), suffix)
        }
        _ => return None,
    };
    let scalar = match (suffix, generator) {
        ([], _) => return Some(Predeclared::Generator(generator)),
        (b"f", _) => Scalar::F32,
        (b"h", _) => Scalar::F16,
        (b"i", Generator::Vector(_)) => Scalar::I32,
        (b"u", Generator::Vector(_)) => Scalar::U32,
        _ => return None,
    };
    generator.with_scalar(scalar).map(Predeclared::Type)
}

impl Generator {
    /// The vector or matrix type, if this makes one.
    pub fn with_scalar(self, scalar: Scalar) -> Option<Type<'static>> {
        match self {
            Self::Vector(lanes) => Some(Type::Vector(scalar, lanes)),
            Self::Matrix(columns, rows) => Some(Type::Matrix { scalar, columns, rows }),
            _ => None,
        }
    }
}

/// Every predeclared name, for suggestions.
pub(super) fn names() -> impl Iterator<Item = String> {
    let matrices = |columns| (2..=4).map(move |rows| format!("mat{columns}x{rows}"));
    let shapes = (2..=4).map(|lanes| format!("vec{lanes}")).chain((2..=4).flat_map(matrices));
    let suffixed =
        shapes.flat_map(|shape| ["", "f", "u", "i", "h"].map(|it| format!("{shape}{it}")));
    let words = (OTHER_TYPES.iter().map(|(name, _)| *name))
        .chain(TEXTURES.iter().map(|(name, _)| *name))
        .chain(BuiltinId::ALL.iter().map(|it| it.name()))
        .chain(Space::ALL.iter().copied().filter(is_spelled).map(Space::name))
        .chain(Access::ALL.iter().map(|it| it.name()))
        .chain(TexelFormat::ALL.iter().copied().filter(is_format).map(TexelFormat::name));
    words.map(str::to_owned).chain(suffixed.filter(|name| vector_or_matrix(name).is_some()))
}
