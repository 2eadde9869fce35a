//! Texture types, and the operations on them.

use crate::{Access, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    pub dimension: Dimension,
    pub arrayed: bool,
    pub multisampled: bool,
    pub class: ImageClass,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    D1,
    D2,
    D3,
    Cube,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageClass {
    Sampled(Scalar),
    Depth,
    /// A video frame, bound as one RGBA image.
    External,
    Storage(TexelFormat, Access),
}

impl Image {
    /// The scalar type of a texel as the shader sees it.
    pub fn scalar(self) -> Scalar {
        match self.class {
            ImageClass::Sampled(scalar) => scalar,
            ImageClass::Depth | ImageClass::External => Scalar::F32,
            ImageClass::Storage(format, _) => format.scalar(),
        }
    }

    /// How many numbers locate a texel within a layer.
    pub fn coordinates(self) -> u8 {
        match self.dimension {
            Dimension::D1 => 1,
            Dimension::D2 => 2,
            Dimension::D3 | Dimension::Cube => 3,
        }
    }

    /// How many numbers give the size of a layer.
    pub fn extents(self) -> u8 {
        if self.dimension == Dimension::Cube { 2 } else { self.coordinates() }
    }

    pub fn access(self) -> Option<Access> {
        if let ImageClass::Storage(_, access) = self.class { Some(access) } else { None }
    }

    pub fn has_levels(self) -> bool {
        !self.multisampled && self.access().is_none()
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
    }
}

impl TexelFormat {
    pub fn scalar(self) -> Scalar {
        match self.name() {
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
}

impl ImageOperand {
    pub const ALL: [Self; 13] = [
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
    ];
}

/// An action and the operands that it is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageOp {
    pub action: ImageAction,
    present: u16,
}

impl ImageOp {
    pub fn new(action: ImageAction, operands: impl IntoIterator<Item = ImageOperand>) -> Self {
        Self { action, present: operands.into_iter().fold(0, |set, it| set | 1 << it as u16) }
    }

    pub fn has(self, operand: ImageOperand) -> bool {
        self.present & 1 << operand as u16 != 0
    }

    pub fn operands(self) -> impl Iterator<Item = ImageOperand> {
        ImageOperand::ALL.into_iter().filter(move |&operand| self.has(operand))
    }

    /// Whether the level of detail comes from the neighbouring fragments.
    pub fn uses_derivatives(self) -> bool {
        self.action == ImageAction::Sample
            && !self.has(ImageOperand::Level)
            && !self.has(ImageOperand::GradientX)
    }
}
