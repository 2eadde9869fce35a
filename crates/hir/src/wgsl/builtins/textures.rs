//! The signatures of the texture functions, which follow from the texture's type.

use smallvec::SmallVec;

use crate::{
    Access, Dimension, Image, ImageAction, ImageClass, ImageOperand as Role, Scalar, Type,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::wgsl) enum TextureFunction {
    Dimensions,
    Gather,
    GatherCompare,
    Load,
    NumLayers,
    NumLevels,
    NumSamples,
    Sample,
    SampleBaseClampToEdge,
    SampleBias,
    SampleCompare,
    SampleCompareLevel,
    SampleGrad,
    SampleLevel,
    Store,
}

#[derive(Clone, Copy)]
pub(in crate::wgsl) enum Accepts {
    Exactly(Type<'static>),
    /// This many `i32`s or `u32`s.
    Integers(u8),
}

pub(in crate::wgsl) struct TextureSignature {
    pub action: ImageAction,
    pub params: SmallVec<(Role, Accepts), 8>,
    /// The last parameter may be left out.
    pub last_is_optional: bool,
    pub result: Type<'static>,
}

impl TextureFunction {
    fn accepts(self, image: Image) -> bool {
        let depth = image.class == ImageClass::Depth;
        let float = image.class == ImageClass::Sampled(Scalar::F32) && !image.multisampled;
        let sampled = matches!(image.class, ImageClass::Sampled(_) | ImageClass::Depth)
            && !image.multisampled;
        match self {
            Self::Dimensions => true,
            Self::NumLayers => image.arrayed,
            Self::NumLevels => sampled,
            Self::NumSamples => image.multisampled,
            Self::Load => {
                image.dimension != Dimension::Cube && image.access() != Some(Access::Write)
            }
            Self::Store => image.access().is_some_and(|access| access != Access::Read),
            Self::Gather => sampled && image.extents() == 2,
            Self::GatherCompare | Self::SampleCompare | Self::SampleCompareLevel => {
                sampled && depth
            }
            Self::Sample | Self::SampleLevel => float || sampled && depth,
            Self::SampleBias | Self::SampleGrad => float && image.dimension != Dimension::D1,
            Self::SampleBaseClampToEdge => {
                image.class == ImageClass::External
                    || float && image.dimension == Dimension::D2 && !image.arrayed
            }
        }
    }

    pub fn signature(self, image: Image) -> Option<TextureSignature> {
        use Accepts::{Exactly, Integers};
        if !self.accepts(image) {
            return None;
        }
        let depth = image.class == ImageClass::Depth;
        let has_levels = Self::NumLevels.accepts(image);
        let texel = Type::Vector(image.scalar(), 4);
        let floats = Exactly(Type::numeric(Scalar::F32, image.coordinates()));
        let compares =
            matches!(self, Self::GatherCompare | Self::SampleCompare | Self::SampleCompareLevel);
        let (action, result) = match self {
            Self::Dimensions => (ImageAction::Size, Type::numeric(Scalar::U32, image.extents())),
            Self::NumLayers => (ImageAction::Layers, Type::U32),
            Self::NumLevels => (ImageAction::Levels, Type::U32),
            Self::NumSamples => (ImageAction::Samples, Type::U32),
            Self::Store => (ImageAction::Store, Type::Void),
            Self::Gather | Self::GatherCompare => (ImageAction::Gather, texel),
            Self::SampleBaseClampToEdge => (ImageAction::SampleInside, texel),
            Self::Load => (ImageAction::Load, if depth { Type::F32 } else { texel }),
            _ => (ImageAction::Sample, if depth { Type::F32 } else { texel }),
        };
        let filters = matches!(action, ImageAction::Sample | ImageAction::Gather);
        let samples = filters || action == ImageAction::SampleInside;
        let addresses = matches!(action, ImageAction::Load | ImageAction::Store);
        let has_offset = filters && matches!(image.dimension, Dimension::D2 | Dimension::D3);
        let sized_by_level = self == Self::Dimensions && has_levels;

        let all = [
            (self == Self::Gather && !depth, Role::Component, Integers(1)),
            (true, Role::Image, Exactly(Type::Image(image))),
            (samples, Role::Sampler, Exactly(Type::Sampler { comparison: compares })),
            (samples, Role::Coordinate, floats),
            (addresses, Role::Coordinate, Integers(image.coordinates())),
            ((samples || addresses) && image.arrayed, Role::Layer, Integers(1)),
            (self == Self::Store, Role::Texel, Exactly(texel)),
            (compares, Role::Reference, Exactly(Type::F32)),
            (self == Self::SampleBias, Role::Bias, Exactly(Type::F32)),
            (
                self == Self::SampleLevel,
                Role::Level,
                if depth { Integers(1) } else { Exactly(Type::F32) },
            ),
            (self == Self::Load && has_levels || sized_by_level, Role::Level, Integers(1)),
            (self == Self::Load && image.multisampled, Role::Sample, Integers(1)),
            (self == Self::SampleGrad, Role::GradientX, floats),
            (self == Self::SampleGrad, Role::GradientY, floats),
            (has_offset, Role::Offset, Exactly(Type::numeric(Scalar::I32, image.coordinates()))),
        ];
        let params =
            all.into_iter().filter(|it| it.0).map(|(_, role, accepts)| (role, accepts)).collect();
        Some(TextureSignature {
            action,
            params,
            last_is_optional: has_offset || sized_by_level,
            result,
        })
    }
}
