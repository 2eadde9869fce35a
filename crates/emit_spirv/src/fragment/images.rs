//! Image instructions.

use relight_hir::{Dimension, Image, ImageAction, ImageClass, ImageOp, ImageOperand as Role, Type};
use relight_lower::ir::ValueId;
use rspirv::spirv::{Capability, Decoration, ImageOperands, Op as S};

use super::{Emitter, Id, Need};

fn opcode(op: ImageOp, image: Image) -> S {
    let compares = op.has(Role::Reference);
    let pick = |dense, sparse| if op.sparse { sparse } else { dense };
    match op.action {
        ImageAction::Sample | ImageAction::SampleInside => {
            match (compares, op.uses_derivatives()) {
                (false, true) => pick(S::ImageSampleImplicitLod, S::ImageSparseSampleImplicitLod),
                (false, false) => pick(S::ImageSampleExplicitLod, S::ImageSparseSampleExplicitLod),
                (true, true) => {
                    pick(S::ImageSampleDrefImplicitLod, S::ImageSparseSampleDrefImplicitLod)
                }
                (true, false) => {
                    pick(S::ImageSampleDrefExplicitLod, S::ImageSparseSampleDrefExplicitLod)
                }
            }
        }
        ImageAction::Gather if compares => pick(S::ImageDrefGather, S::ImageSparseDrefGather),
        ImageAction::Gather => pick(S::ImageGather, S::ImageSparseGather),
        ImageAction::Load if image.access().is_some() || image.dimension == Dimension::Subpass => {
            pick(S::ImageRead, S::ImageSparseRead)
        }
        ImageAction::Load => pick(S::ImageFetch, S::ImageSparseFetch),
        ImageAction::Store => S::ImageWrite,
        ImageAction::Size | ImageAction::Layers if op.has(Role::Level) => S::ImageQuerySizeLod,
        ImageAction::Size | ImageAction::Layers => S::ImageQuerySize,
        ImageAction::Levels => S::ImageQueryLevels,
        ImageAction::Samples => S::ImageQuerySamples,
        ImageAction::LevelOfDetail => S::ImageQueryLod,
    }
}

/// The bit that announces an optional operand. The roles are in the order of their bits.
fn flag(role: Role, is_constant: bool) -> ImageOperands {
    match role {
        Role::Bias => ImageOperands::BIAS,
        Role::Level => ImageOperands::LOD,
        Role::GradientX | Role::GradientY => ImageOperands::GRAD,
        Role::Offset if is_constant => ImageOperands::CONST_OFFSET,
        Role::Offset => ImageOperands::OFFSET,
        Role::Sample => ImageOperands::SAMPLE,
        Role::MinLevel => ImageOperands::MIN_LOD,
        _ => ImageOperands::NONE,
    }
}

impl Emitter<'_> {
    pub(super) fn image_operation(&mut self, op: ImageOp, value: ValueId, args: &[ValueId]) {
        let Type::Image(image) = self.f[args[0]].ty else { unreachable!("an image comes first") };
        let (handles, args) = args.split_at(1 + usize::from(op.has(Role::Sampler)));
        let handle = self.handle(op, image, handles);
        if !op.has(Role::Coordinate) || op.action == ImageAction::LevelOfDetail {
            self.require(Capability::ImageQuery);
            return self.define(opcode(op, image), value).id(handle).values(args).end();
        }
        let roles = op.operands().skip(handles.len()).zip(args);
        let flags = roles.map(|(role, &arg)| flag(role, self.f.constant(arg).is_some()));
        let (count, flags) = flags.fold((0, ImageOperands::NONE), |(count, all), flag| {
            (count + usize::from(flag.is_empty()), all | flag)
        });
        let is_unformatted = matches!(image.class, ImageClass::Unformatted(_));
        let capabilities = [
            (op.sparse, Capability::SparseResidency),
            (flags.contains(ImageOperands::OFFSET), Capability::ImageGatherExtended),
            (flags.contains(ImageOperands::MIN_LOD), Capability::MinLod),
            (
                is_unformatted && op.action == ImageAction::Load,
                Capability::StorageImageReadWithoutFormat,
            ),
            (
                is_unformatted && op.action == ImageAction::Store,
                Capability::StorageImageWriteWithoutFormat,
            ),
        ];
        capabilities.into_iter().filter(|it| it.0).for_each(|it| self.require(it.1));
        let (required, optional) = args.split_at(count);
        self.define(opcode(op, image), value).id(handle).values(required);
        if !optional.is_empty() {
            self.literal(flags.bits()).values(optional);
        }
        self.end();
    }

    /// The image, joined to a sampler if the operation samples, and otherwise parted from any.
    fn handle(&mut self, op: ImageOp, image: Image, handles: &[ValueId]) -> Id {
        let samples = matches!(
            op.action,
            ImageAction::Sample | ImageAction::Gather | ImageAction::LevelOfDetail
        );
        let (opcode, ty) = match handles {
            [_, _] => (S::SampledImage, Image { combined: true, ..image }),
            _ if image.combined && !samples => (S::Image, Image { combined: false, ..image }),
            _ => return self.ids[handles[0].index()],
        };
        let (ty, id) = (self.need(Need::Type(Type::Image(ty))), self.fresh());
        self.begin(opcode).id(ty).id(id).values(handles).end();
        if handles.iter().any(|handle| self.non_uniform.contains(handle)) {
            self.decorate(id, Decoration::NonUniform);
        }
        id
    }
}
