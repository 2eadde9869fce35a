//! SPIR-V's names for built-in values, formats, stages and modes, and what each requires.

use relight_hir::{Builtin, Dimension, ModeKind, Space, Stage, TexelFormat, Type};
use rspirv::spirv::{BuiltIn, Capability, ExecutionMode, ExecutionModel, ImageFormat};

use crate::Target;
use crate::reflection::Descriptor;

pub(crate) fn builtin(builtin: Builtin, stage: Stage) -> (BuiltIn, Option<Capability>) {
    use {BuiltIn as S, Builtin as B, Capability as C};
    let layered = |usual| match stage {
        Stage::Vertex | Stage::TessEval => Some(C::ShaderViewportIndexLayerEXT),
        Stage::Mesh => None,
        _ => Some(usual),
    };
    match builtin {
        B::VertexIndex => (S::VertexIndex, None),
        B::InstanceIndex => (S::InstanceIndex, None),
        B::Position => (S::Position, None),
        B::PointSize => (S::PointSize, None),
        B::ClipDistances => (S::ClipDistance, Some(C::ClipDistance)),
        B::FragCoord => (S::FragCoord, None),
        B::FrontFacing => (S::FrontFacing, None),
        B::FragDepth => (S::FragDepth, None),
        B::PrimitiveIndex => (S::PrimitiveId, (stage == Stage::Fragment).then_some(C::Geometry)),
        B::CullDistances => (S::CullDistance, Some(C::CullDistance)),
        B::InvocationId => (S::InvocationId, None),
        B::TessLevelOuter => (S::TessLevelOuter, None),
        B::TessLevelInner => (S::TessLevelInner, None),
        B::TessCoord => (S::TessCoord, None),
        B::Layer => (S::Layer, layered(C::Geometry)),
        B::ViewportIndex => (S::ViewportIndex, layered(C::MultiViewport)),
        B::ViewIndex => (S::ViewIndex, Some(C::MultiView)),
        B::BaseVertex => (S::BaseVertex, Some(C::DrawParameters)),
        B::BaseInstance => (S::BaseInstance, Some(C::DrawParameters)),
        B::DrawIndex => (S::DrawIndex, Some(C::DrawParameters)),
        B::DeviceIndex => (S::DeviceIndex, Some(C::DeviceGroup)),
        B::HelperInvocation => (S::HelperInvocation, None),
        B::StencilReference => (S::FragStencilRefEXT, Some(C::StencilExportEXT)),
        B::Barycentrics => (S::BaryCoordKHR, Some(C::FragmentBarycentricKHR)),
        B::LinearBarycentrics => (S::BaryCoordNoPerspKHR, Some(C::FragmentBarycentricKHR)),
        B::FullyCovered => (S::FullyCoveredEXT, Some(C::FragmentFullyCoveredEXT)),
        B::ShadingRate => (S::ShadingRateKHR, Some(C::FragmentShadingRateKHR)),
        B::PrimitiveShadingRate => (S::PrimitiveShadingRateKHR, Some(C::FragmentShadingRateKHR)),
        B::PointIndices => (S::PrimitivePointIndicesEXT, None),
        B::LineIndices => (S::PrimitiveLineIndicesEXT, None),
        B::TriangleIndices => (S::PrimitiveTriangleIndicesEXT, None),
        B::CullPrimitive => (S::CullPrimitiveEXT, None),
        B::SampleIndex => (S::SampleId, Some(C::SampleRateShading)),
        B::SampleMask => (S::SampleMask, None),
        B::LocalInvocationId => (S::LocalInvocationId, None),
        B::LocalInvocationIndex => (S::LocalInvocationIndex, None),
        B::GlobalInvocationId => (S::GlobalInvocationId, None),
        B::WorkgroupId => (S::WorkgroupId, None),
        B::NumWorkgroups => (S::NumWorkgroups, None),
        B::SubgroupInvocationId => (S::SubgroupLocalInvocationId, Some(C::GroupNonUniform)),
        B::SubgroupSize => (S::SubgroupSize, Some(C::GroupNonUniform)),
        B::SubgroupId => (S::SubgroupId, Some(C::GroupNonUniform)),
        B::NumSubgroups => (S::NumSubgroups, Some(C::GroupNonUniform)),
        B::GlobalInvocationIndex | B::WorkgroupIndex => {
            unreachable!("it is computed from other values")
        }
    }
}

/// The format, and whether it is one of the extended ones.
pub(crate) fn format(format: TexelFormat) -> (ImageFormat, bool) {
    use {ImageFormat as F, TexelFormat as T};
    match format {
        T::Rgba8Unorm => (F::Rgba8, false),
        T::Rgba8Snorm => (F::Rgba8Snorm, false),
        T::Rgba8Uint => (F::Rgba8ui, false),
        T::Rgba8Sint => (F::Rgba8i, false),
        T::Rgba16Unorm => (F::Rgba16, true),
        T::Rgba16Snorm => (F::Rgba16Snorm, true),
        T::Rgba16Uint => (F::Rgba16ui, false),
        T::Rgba16Sint => (F::Rgba16i, false),
        T::Rgba16Float => (F::Rgba16f, false),
        T::Rg8Unorm => (F::Rg8, true),
        T::Rg8Snorm => (F::Rg8Snorm, true),
        T::Rg8Uint => (F::Rg8ui, true),
        T::Rg8Sint => (F::Rg8i, true),
        T::Rg16Unorm => (F::Rg16, true),
        T::Rg16Snorm => (F::Rg16Snorm, true),
        T::Rg16Uint => (F::Rg16ui, true),
        T::Rg16Sint => (F::Rg16i, true),
        T::Rg16Float => (F::Rg16f, true),
        T::R32Uint => (F::R32ui, false),
        T::R32Sint => (F::R32i, false),
        T::R32Float => (F::R32f, false),
        T::Rg32Uint => (F::Rg32ui, true),
        T::Rg32Sint => (F::Rg32i, true),
        T::Rg32Float => (F::Rg32f, true),
        T::Rgba32Uint => (F::Rgba32ui, false),
        T::Rgba32Sint => (F::Rgba32i, false),
        T::Rgba32Float => (F::Rgba32f, false),
        T::Bgra8Unorm => (F::Rgba8, false),
        T::R8Unorm => (F::R8, true),
        T::R8Snorm => (F::R8Snorm, true),
        T::R8Uint => (F::R8ui, true),
        T::R8Sint => (F::R8i, true),
        T::R16Unorm => (F::R16, true),
        T::R16Snorm => (F::R16Snorm, true),
        T::R16Uint => (F::R16ui, true),
        T::R16Sint => (F::R16i, true),
        T::R16Float => (F::R16f, true),
        T::R64Uint => (F::R64ui, false),
        T::R64Sint => (F::R64i, false),
        T::Rgb10a2Unorm => (F::Rgb10A2, true),
        T::Rgb10a2Uint => (F::Rgb10a2ui, true),
        T::Rg11b10Ufloat => (F::R11fG11fB10f, true),
    }
}

pub(crate) fn descriptor(contents: Type, space: Space) -> Descriptor {
    match (contents, space) {
        (_, Space::Uniform) => Descriptor::UniformBuffer,
        (_, Space::Storage) => Descriptor::StorageBuffer,
        (Type::Image(image), _) => match (image.dimension, image.access()) {
            (Dimension::Subpass, _) => Descriptor::InputAttachment,
            (Dimension::Buffer, None) => Descriptor::UniformTexelBuffer,
            (Dimension::Buffer, Some(_)) => Descriptor::StorageTexelBuffer,
            (_, None) if image.combined => Descriptor::CombinedImageSampler,
            (_, None) => Descriptor::SampledImage,
            (_, Some(_)) => Descriptor::StorageImage,
        },
        (Type::AccelerationStructure, _) => Descriptor::AccelerationStructure,
        _ => Descriptor::Sampler,
    }
}

/// What an array of descriptors needs for an index that is not constant, and one that is not uniform.
pub(crate) fn indexing(descriptor: Descriptor) -> Option<(Capability, Capability)> {
    use {Capability as C, Descriptor as D};
    Some(match descriptor {
        D::Sampler | D::CombinedImageSampler | D::SampledImage => {
            (C::SampledImageArrayDynamicIndexing, C::SampledImageArrayNonUniformIndexing)
        }
        D::StorageImage => {
            (C::StorageImageArrayDynamicIndexing, C::StorageImageArrayNonUniformIndexing)
        }
        D::UniformTexelBuffer => (
            C::UniformTexelBufferArrayDynamicIndexing,
            C::UniformTexelBufferArrayNonUniformIndexing,
        ),
        D::StorageTexelBuffer => (
            C::StorageTexelBufferArrayDynamicIndexing,
            C::StorageTexelBufferArrayNonUniformIndexing,
        ),
        D::UniformBuffer => {
            (C::UniformBufferArrayDynamicIndexing, C::UniformBufferArrayNonUniformIndexing)
        }
        D::StorageBuffer => {
            (C::StorageBufferArrayDynamicIndexing, C::StorageBufferArrayNonUniformIndexing)
        }
        D::InputAttachment => {
            (C::InputAttachmentArrayDynamicIndexing, C::InputAttachmentArrayNonUniformIndexing)
        }
        D::AccelerationStructure => return None,
    })
}

pub(crate) fn model(stage: Stage) -> (ExecutionModel, Capability) {
    use {Capability as C, ExecutionModel as M};
    match stage {
        Stage::Vertex => (M::Vertex, C::Shader),
        Stage::Fragment => (M::Fragment, C::Shader),
        Stage::Compute => (M::GLCompute, C::Shader),
        Stage::TessControl => (M::TessellationControl, C::Tessellation),
        Stage::TessEval => (M::TessellationEvaluation, C::Tessellation),
        Stage::Geometry => (M::Geometry, C::Geometry),
        Stage::Task => (M::TaskEXT, C::MeshShadingEXT),
        Stage::Mesh => (M::MeshEXT, C::MeshShadingEXT),
        Stage::RayGeneration => (M::RayGenerationKHR, C::RayTracingKHR),
        Stage::Intersection => (M::IntersectionKHR, C::RayTracingKHR),
        Stage::AnyHit => (M::AnyHitKHR, C::RayTracingKHR),
        Stage::ClosestHit => (M::ClosestHitKHR, C::RayTracingKHR),
        Stage::Miss => (M::MissKHR, C::RayTracingKHR),
        Stage::Callable => (M::CallableKHR, C::RayTracingKHR),
    }
}

pub(crate) enum Requirement {
    None,
    Capability(Capability),
    Extension(&'static str),
}

pub(crate) fn mode(kind: ModeKind) -> (ExecutionMode, Requirement) {
    use {Capability as C, ExecutionMode as M, ModeKind as K};
    let plain = |mode| (mode, Requirement::None);
    let with = |mode, capability| (mode, Requirement::Capability(capability));
    let early =
        |mode| (mode, Requirement::Extension("SPV_AMD_shader_early_and_late_fragment_tests"));
    match kind {
        K::Invocations => plain(M::Invocations),
        K::OutputVertices => plain(M::OutputVertices),
        K::OutputPrimitives => plain(M::OutputPrimitivesEXT),
        K::Triangles => plain(M::Triangles),
        K::Quads => plain(M::Quads),
        K::Isolines => plain(M::Isolines),
        K::SpacingEqual => plain(M::SpacingEqual),
        K::SpacingFractionalEven => plain(M::SpacingFractionalEven),
        K::SpacingFractionalOdd => plain(M::SpacingFractionalOdd),
        K::Clockwise => plain(M::VertexOrderCw),
        K::Counterclockwise => plain(M::VertexOrderCcw),
        K::PointMode => plain(M::PointMode),
        K::InputPoints => plain(M::InputPoints),
        K::InputLines => plain(M::InputLines),
        K::InputLinesAdjacency => plain(M::InputLinesAdjacency),
        K::InputTrianglesAdjacency => plain(M::InputTrianglesAdjacency),
        K::OutputPoints => plain(M::OutputPoints),
        K::OutputLines => plain(M::OutputLinesEXT),
        K::OutputTriangles => plain(M::OutputTrianglesEXT),
        K::OutputLineStrip => plain(M::OutputLineStrip),
        K::OutputTriangleStrip => plain(M::OutputTriangleStrip),
        K::EarlyFragmentTests => plain(M::EarlyFragmentTests),
        K::DepthReplacing => plain(M::DepthReplacing),
        K::DepthGreater => plain(M::DepthGreater),
        K::DepthLess => plain(M::DepthLess),
        K::DepthUnchanged => plain(M::DepthUnchanged),
        K::StencilUnchangedFront => with(M::StencilRefUnchangedFrontAMD, C::StencilExportEXT),
        K::StencilGreaterFront => with(M::StencilRefGreaterFrontAMD, C::StencilExportEXT),
        K::StencilLessFront => with(M::StencilRefLessFrontAMD, C::StencilExportEXT),
        K::StencilUnchangedBack => with(M::StencilRefUnchangedBackAMD, C::StencilExportEXT),
        K::StencilGreaterBack => with(M::StencilRefGreaterBackAMD, C::StencilExportEXT),
        K::StencilLessBack => with(M::StencilRefLessBackAMD, C::StencilExportEXT),

        K::EarlyAndLateFragmentTests => early(M::EarlyAndLateFragmentTestsAMD),
        K::PostDepthCoverage => with(M::PostDepthCoverage, C::SampleMaskPostDepthCoverage),
        K::StencilReplacing => with(M::StencilRefReplacingEXT, C::StencilExportEXT),
        K::PixelInterlock => with(M::PixelInterlockOrderedEXT, C::FragmentShaderPixelInterlockEXT),
        K::SampleInterlock => {
            with(M::SampleInterlockOrderedEXT, C::FragmentShaderSampleInterlockEXT)
        }
        K::ShadingRateInterlock => {
            with(M::ShadingRateInterlockOrderedEXT, C::FragmentShaderShadingRateInterlockEXT)
        }
        K::DerivativeQuads => with(M::DerivativeGroupQuadsKHR, C::ComputeDerivativeGroupQuadsKHR),
        K::DerivativeLinear => {
            with(M::DerivativeGroupLinearKHR, C::ComputeDerivativeGroupLinearKHR)
        }
        K::MaximalReconvergence => {
            (M::MaximallyReconvergesKHR, Requirement::Extension("SPV_KHR_maximal_reconvergence"))
        }
        K::FullQuads => with(M::RequireFullQuadsKHR, C::QuadControlKHR),
        K::PreserveDenormals => with(M::DenormPreserve, C::DenormPreserve),
        K::FlushDenormals => with(M::DenormFlushToZero, C::DenormFlushToZero),
        K::PreserveSpecialFloats => with(M::SignedZeroInfNanPreserve, C::SignedZeroInfNanPreserve),
    }
}

/// The extension that a capability needs on a target.
pub(crate) fn extension(capability: Capability, target: Target) -> Option<&'static str> {
    use {Capability as C, Target as T};
    let until = |core: Target, name| (target < core).then_some(name);
    match capability {
        C::StorageBuffer16BitAccess
        | C::UniformAndStorageBuffer16BitAccess
        | C::StoragePushConstant16
        | C::StorageInputOutput16 => until(T::Vulkan1_1, "SPV_KHR_16bit_storage"),
        C::DrawParameters => until(T::Vulkan1_1, "SPV_KHR_shader_draw_parameters"),
        C::MultiView => until(T::Vulkan1_1, "SPV_KHR_multiview"),
        C::DeviceGroup => until(T::Vulkan1_1, "SPV_KHR_device_group"),
        C::DenormPreserve | C::DenormFlushToZero | C::SignedZeroInfNanPreserve => {
            until(T::Vulkan1_1Spirv1_4, "SPV_KHR_float_controls")
        }
        C::ShaderNonUniform
        | C::RuntimeDescriptorArray
        | C::InputAttachmentArrayDynamicIndexing
        | C::UniformTexelBufferArrayDynamicIndexing
        | C::StorageTexelBufferArrayDynamicIndexing => {
            until(T::Vulkan1_2, "SPV_EXT_descriptor_indexing")
        }
        C::PhysicalStorageBufferAddresses => until(T::Vulkan1_2, "SPV_KHR_physical_storage_buffer"),
        C::DemoteToHelperInvocation => until(T::Vulkan1_3, "SPV_EXT_demote_to_helper_invocation"),
        C::ShaderViewportIndexLayerEXT => Some("SPV_EXT_shader_viewport_index_layer"),
        C::StencilExportEXT => Some("SPV_EXT_shader_stencil_export"),
        C::FragmentBarycentricKHR => Some("SPV_KHR_fragment_shader_barycentric"),
        C::FragmentFullyCoveredEXT => Some("SPV_EXT_fragment_fully_covered"),
        C::FragmentShadingRateKHR => Some("SPV_KHR_fragment_shading_rate"),
        C::SampleMaskPostDepthCoverage => Some("SPV_KHR_post_depth_coverage"),
        C::FragmentShaderPixelInterlockEXT
        | C::FragmentShaderSampleInterlockEXT
        | C::FragmentShaderShadingRateInterlockEXT => Some("SPV_EXT_fragment_shader_interlock"),
        C::ComputeDerivativeGroupQuadsKHR | C::ComputeDerivativeGroupLinearKHR => {
            Some("SPV_KHR_compute_shader_derivatives")
        }
        C::QuadControlKHR => Some("SPV_KHR_quad_control"),
        C::MeshShadingEXT => Some("SPV_EXT_mesh_shader"),
        C::RayTracingKHR => Some("SPV_KHR_ray_tracing"),
        C::RayQueryKHR => Some("SPV_KHR_ray_query"),
        C::Int64ImageEXT => Some("SPV_EXT_shader_image_int64"),
        C::ShaderClockKHR => Some("SPV_KHR_shader_clock"),
        _ => None,
    }
}

/// The first target that has a capability, if not all do, and the name of the feature.
pub(crate) fn first_target(capability: Capability) -> Option<(Target, &'static str)> {
    use Capability as C;
    let subgroups = C::GroupNonUniform as u32..=C::GroupNonUniformQuad as u32;
    match capability {
        C::MeshShadingEXT => Some((Target::Vulkan1_1Spirv1_4, "mesh shading")),
        C::RayTracingKHR => Some((Target::Vulkan1_1Spirv1_4, "ray tracing")),
        _ => subgroups.contains(&(capability as u32)).then_some((Target::Vulkan1_1, "subgroups")),
    }
}
