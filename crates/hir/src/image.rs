//! Texture types, and the operations on them.

use crate::{Access, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    pub dimension: Dimension,
    pub arrayed: bool,
    pub multisampled: bool,
    pub class: ImageClass,
    /// It brings its own sampler.
    pub combined: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    D1,
    D2,
    D3,
    Cube,
    Buffer,
    /// An attachment, read at the position of the fragment.
    Subpass,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageClass {
    Sampled(Scalar),
    Depth,
    /// A video frame, bound as one RGBA image.
    External,
    Storage(TexelFormat, Access),
    /// A storage image that is read and written in whatever format it has.
    Unformatted(Scalar),
}

impl Image {
    pub fn allows_atomics(self) -> bool {
        use TexelFormat::{R32Float, R32Sint, R32Uint, R64Sint, R64Uint};
        matches!(
            self.class,
            ImageClass::Storage(R32Uint | R32Sint | R32Float | R64Uint | R64Sint, _)
        )
    }

    /// The scalar type of a texel as the shader sees it.
    pub fn scalar(self) -> Scalar {
        match self.class {
            ImageClass::Sampled(scalar) | ImageClass::Unformatted(scalar) => scalar,
            ImageClass::Depth | ImageClass::External => Scalar::F32,
            ImageClass::Storage(format, _) => format.scalar(),
        }
    }

    /// How many numbers locate a texel within a layer.
    pub fn coordinates(self) -> u8 {
        match self.dimension {
            Dimension::D1 | Dimension::Buffer => 1,
            Dimension::D2 | Dimension::Subpass => 2,
            Dimension::D3 | Dimension::Cube => 3,
        }
    }

    /// How many numbers give the size of a layer.
    pub fn extents(self) -> u8 {
        if self.dimension == Dimension::Cube { 2 } else { self.coordinates() }
    }

    pub fn access(self) -> Option<Access> {
        match self.class {
            ImageClass::Storage(_, access) => Some(access),
            ImageClass::Unformatted(_) => Some(Access::ReadWrite),
            _ => None,
        }
    }

    pub fn has_levels(self) -> bool {
        !self.multisampled
            && self.access().is_none()
            && !matches!(self.dimension, Dimension::Buffer | Dimension::Subpass)
    }
}

named_enum! {
    pub enum TexelFormat {
        Rgba8Unorm = "rgba8unorm",
        Rgba8Snorm = "rgba8snorm",
        Rgba8Uint = "rgba8uint",
        Rgba8Sint = "rgba8sint",
        Rgba16Unorm = "rgba16unorm",
        Rgba16Snorm = "rgba16snorm",
        Rgba16Uint = "rgba16uint",
        Rgba16Sint = "rgba16sint",
        Rgba16Float = "rgba16float",
        Rg8Unorm = "rg8unorm",
        Rg8Snorm = "rg8snorm",
        Rg8Uint = "rg8uint",
        Rg8Sint = "rg8sint",
        Rg16Unorm = "rg16unorm",
        Rg16Snorm = "rg16snorm",
        Rg16Uint = "rg16uint",
        Rg16Sint = "rg16sint",
        Rg16Float = "rg16float",
        R32Uint = "r32uint",
        R32Sint = "r32sint",
        R32Float = "r32float",
        Rg32Uint = "rg32uint",
        Rg32Sint = "rg32sint",
        Rg32Float = "rg32float",
        Rgba32Uint = "rgba32uint",
        Rgba32Sint = "rgba32sint",
        Rgba32Float = "rgba32float",
        Bgra8Unorm = "bgra8unorm",
        R8Unorm = "r8unorm",
        R8Snorm = "r8snorm",
        R8Uint = "r8uint",
        R8Sint = "r8sint",
        R16Unorm = "r16unorm",
        R16Snorm = "r16snorm",
        R16Uint = "r16uint",
        R16Sint = "r16sint",
        R16Float = "r16float",
        Rgb10a2Unorm = "rgb10a2unorm",
        Rgb10a2Uint = "rgb10a2uint",
        Rg11b10Ufloat = "rg11b10ufloat",
        R64Uint = "r64uint",
        R64Sint = "r64sint",
    }
}

impl TexelFormat {
    pub fn scalar(self) -> Scalar {
        match self.name() {
            "r64uint" => Scalar::U64,
            "r64sint" => Scalar::I64,
            name if name.ends_with("uint") => Scalar::U32,
            name if name.ends_with("sint") => Scalar::I32,
            _ => Scalar::F32,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageAction {
    Sample,
    /// Samples level 0, keeping half a texel away from the edges.
    SampleInside,
    Gather,
    Load,
    Store,
    Size,
    Layers,
    Levels,
    Samples,
    /// The level that sampling would use: clamped, and not.
    LevelOfDetail,
}

/// What an operand of an image operation is for. Operands are in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ImageOperand {
    Image,
    Sampler,
    Coordinate,
    Layer,
    Texel,
    Reference,
    Component,
    Bias,
    Level,
    GradientX,
    GradientY,
    Offset,
    Sample,
    MinLevel,
}

impl ImageOperand {
    pub const ALL: [Self; 14] = [
        Self::Image,
        Self::Sampler,
        Self::Coordinate,
        Self::Layer,
        Self::Texel,
        Self::Reference,
        Self::Component,
        Self::Bias,
        Self::Level,
        Self::GradientX,
        Self::GradientY,
        Self::Offset,
        Self::Sample,
        Self::MinLevel,
    ];
}

/// An action and the operands that it is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageOp {
    pub action: ImageAction,
    /// The result is a struct: a code that tells whether the texels were resident, then the texel.
    pub sparse: bool,
    present: u16,
}

impl ImageOp {
    pub fn new(action: ImageAction, operands: impl IntoIterator<Item = ImageOperand>) -> Self {
        Self {
            action,
            sparse: false,
            present: operands.into_iter().fold(0, |set, it| set | 1 << it as u16),
        }
    }

    pub fn has(self, operand: ImageOperand) -> bool {
        self.present & 1 << operand as u16 != 0
    }

    pub fn operands(self) -> impl Iterator<Item = ImageOperand> {
        ImageOperand::ALL.into_iter().filter(move |&operand| self.has(operand))
    }

    /// Whether the level of detail comes from the neighbouring fragments.
    pub fn uses_derivatives(self) -> bool {
        self.action == ImageAction::LevelOfDetail
            || self.action == ImageAction::Sample
                && !self.has(ImageOperand::Level)
                && !self.has(ImageOperand::GradientX)
    }
}
