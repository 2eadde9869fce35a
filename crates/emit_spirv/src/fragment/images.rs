//! Image instructions.

use relight_hir::{ImageAction, ImageOp, ImageOperand as Role, Type};
use relight_lower::ir::ValueId;
use rspirv::spirv::{Capability, ImageOperands, Op as S};

use super::{Emitter, Need};

fn opcode(op: ImageOp, is_storage: bool) -> S {
    let compares = op.has(Role::Reference);
    match op.action {
        ImageAction::Sample | ImageAction::SampleInside => {
            match (compares, op.uses_derivatives()) {
                (false, true) => S::ImageSampleImplicitLod,
                (false, false) => S::ImageSampleExplicitLod,
                (true, true) => S::ImageSampleDrefImplicitLod,
                (true, false) => S::ImageSampleDrefExplicitLod,
            }
        }
        ImageAction::Gather if compares => S::ImageDrefGather,
        ImageAction::Gather => S::ImageGather,
        ImageAction::Load if is_storage => S::ImageRead,
        ImageAction::Load => S::ImageFetch,
        ImageAction::Store => S::ImageWrite,
        ImageAction::Size | ImageAction::Layers if op.has(Role::Level) => S::ImageQuerySizeLod,
        ImageAction::Size | ImageAction::Layers => S::ImageQuerySize,
        ImageAction::Levels => S::ImageQueryLevels,
        ImageAction::Samples => S::ImageQuerySamples,
    }
}

/// The bit that announces an optional operand. The roles are in the order of their bits.
fn flag(role: Role) -> ImageOperands {
    match role {
        Role::Bias => ImageOperands::BIAS,
        Role::Level => ImageOperands::LOD,
        Role::GradientX | Role::GradientY => ImageOperands::GRAD,
        Role::Offset => ImageOperands::CONST_OFFSET,
        Role::Sample => ImageOperands::SAMPLE,
        _ => ImageOperands::NONE,
    }
}

impl Emitter<'_> {
    pub(super) fn image_operation(&mut self, op: ImageOp, value: ValueId, args: &[ValueId]) {
        let ty = self.f[args[0]].ty;
        let opcode = opcode(op, matches!(ty, Type::Image(image) if image.access().is_some()));
        if !op.has(Role::Coordinate) {
            self.require(Capability::ImageQuery);
            return self.define(opcode, value).values(args).end();
        }
        let mut image = self.ids[args[0].index()];
        let handles = 1 + usize::from(op.has(Role::Sampler));
        if op.has(Role::Sampler) {
            let combined = self.need(Need::SampledImage(ty));
            image = self.fresh();
            self.begin(S::SampledImage).id(combined).id(image).values(&args[..handles]).end();
        }
        let optional = op.operands().filter(|&role| !flag(role).is_empty()).count();
        let (required, optional) = args[handles..].split_at(args.len() - handles - optional);
        self.define(opcode, value).id(image).values(required);
        if !optional.is_empty() {
            self.literal(op.operands().map(flag).collect::<ImageOperands>().bits())
                .values(optional);
        }
        self.end();
    }
}
