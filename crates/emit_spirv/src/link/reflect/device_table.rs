//! What enables each SPIR-V capability and extension, as Vulkan's "SPIR-V Environment" lists it.

use rspirv::spirv::Capability;

use crate::Target;

/// A device extension, and the version of Vulkan that took it in.
pub(super) type Extension = (&'static str, Option<Target>);

const V1_1: Option<Target> = Some(Target::Vulkan1_1);
const V1_2: Option<Target> = Some(Target::Vulkan1_2);
const V1_3: Option<Target> = Some(Target::Vulkan1_3);
const V1_4: Option<Target> = Some(Target::Vulkan1_4);

pub(super) const ATOMIC_INT64: Extension = ("VK_KHR_shader_atomic_int64", V1_2);
pub(super) const EXTENDED_TYPES: Extension = ("VK_KHR_shader_subgroup_extended_types", V1_2);
pub(super) const RELAXED_LAYOUT: Extension = ("VK_KHR_relaxed_block_layout", V1_1);
pub(super) const SCALAR_LAYOUT: Extension = ("VK_EXT_scalar_block_layout", V1_2);
pub(super) const SIZE_CONTROL: Extension = ("VK_EXT_subgroup_size_control", V1_3);
pub(super) const STANDARD_LAYOUT: Extension = ("VK_KHR_uniform_buffer_standard_layout", V1_2);

pub(super) enum Enable {
    /// Nothing more than the module's extensions, and what its code is found to need.
    Nothing,
    Feature(&'static str),
    /// The feature whose name is the capability's, after `shader`.
    FeatureAlike,
    /// A feature of an extension that the module's own extensions do not bring.
    FeatureOf(&'static str, Extension),
    SubgroupOperation(&'static str),
}

pub(super) fn capability(capability: Capability, target: Target) -> Option<Enable> {
    use {Capability as C, Enable::*};
    const SMALL_TYPES: Extension = ("VK_KHR_shader_float16_int8", V1_2);
    const FEEDBACK: Extension = ("VK_EXT_transform_feedback", None);
    Some(match capability {
        C::Matrix | C::Shader | C::InputAttachment | C::Sampled1D | C::Image1D => Nothing,
        C::SampledBuffer | C::ImageBuffer | C::ImageQuery | C::DerivativeControl => Nothing,
        C::StorageImageExtendedFormats | C::DeviceGroup | C::ShaderNonUniform => Nothing,
        C::StencilExportEXT | C::ShaderViewportIndexLayerEXT | C::FragmentFullyCoveredEXT => {
            Nothing
        }
        C::SampleMaskPostDepthCoverage | C::SubgroupBallotKHR | C::SubgroupVoteKHR => Nothing,
        C::Int64Atomics | C::ShaderClockKHR | C::MeshShadingEXT | C::FragmentShadingRateKHR => {
            Nothing
        }
        C::DenormPreserve | C::DenormFlushToZero | C::SignedZeroInfNanPreserve => Nothing,
        C::RoundingModeRTE | C::RoundingModeRTZ => Nothing,
        // From then on, each format says whether it can be used so.
        C::StorageImageReadWithoutFormat | C::StorageImageWriteWithoutFormat
            if target >= Target::Vulkan1_3 =>
        {
            Nothing
        }

        C::Geometry => Feature("geometryShader"),
        C::Tessellation => Feature("tessellationShader"),
        C::TessellationPointSize | C::GeometryPointSize => {
            Feature("shaderTessellationAndGeometryPointSize")
        }
        C::Float64 => Feature("shaderFloat64"),
        C::Int64 => Feature("shaderInt64"),
        C::Int16 => Feature("shaderInt16"),
        C::Float16 => FeatureOf("shaderFloat16", SMALL_TYPES),
        C::Int8 => FeatureOf("shaderInt8", SMALL_TYPES),
        C::ClipDistance => Feature("shaderClipDistance"),
        C::CullDistance => Feature("shaderCullDistance"),
        C::SampleRateShading | C::InterpolationFunction => Feature("sampleRateShading"),
        C::MultiViewport => Feature("multiViewport"),
        C::MultiView => Feature("multiview"),
        C::ShaderViewportIndex => Feature("shaderOutputViewportIndex"),
        C::ShaderLayer => Feature("shaderOutputLayer"),
        C::DrawParameters if target == Target::Vulkan1_0 => Nothing,
        C::DrawParameters => Feature("shaderDrawParameters"),
        C::GeometryStreams => FeatureOf("geometryStreams", FEEDBACK),
        C::TransformFeedback => FeatureOf("transformFeedback", FEEDBACK),

        C::ImageGatherExtended => Feature("shaderImageGatherExtended"),
        C::StorageImageMultisample | C::ImageMSArray => Feature("shaderStorageImageMultisample"),
        C::ImageCubeArray | C::SampledCubeArray => Feature("imageCubeArray"),
        C::SparseResidency => Feature("shaderResourceResidency"),
        C::MinLod => Feature("shaderResourceMinLod"),
        C::StorageImageReadWithoutFormat => Feature("shaderStorageImageReadWithoutFormat"),
        C::StorageImageWriteWithoutFormat => Feature("shaderStorageImageWriteWithoutFormat"),
        C::Int64ImageEXT => Feature("shaderImageInt64Atomics"),

        C::StorageBuffer16BitAccess => Feature("storageBuffer16BitAccess"),
        C::UniformAndStorageBuffer16BitAccess => Feature("uniformAndStorageBuffer16BitAccess"),
        C::StoragePushConstant16 => Feature("storagePushConstant16"),
        C::StorageInputOutput16 => Feature("storageInputOutput16"),
        C::StorageBuffer8BitAccess => Feature("storageBuffer8BitAccess"),
        C::UniformAndStorageBuffer8BitAccess => Feature("uniformAndStorageBuffer8BitAccess"),
        C::StoragePushConstant8 => Feature("storagePushConstant8"),
        C::PhysicalStorageBufferAddresses => Feature("bufferDeviceAddress"),
        C::VariablePointers => Feature("variablePointers"),
        C::VariablePointersStorageBuffer => Feature("variablePointersStorageBuffer"),
        C::VulkanMemoryModel => Feature("vulkanMemoryModel"),
        C::VulkanMemoryModelDeviceScope => Feature("vulkanMemoryModelDeviceScope"),

        C::RuntimeDescriptorArray => Feature("runtimeDescriptorArray"),
        C::UniformBufferArrayDynamicIndexing
        | C::SampledImageArrayDynamicIndexing
        | C::StorageBufferArrayDynamicIndexing
        | C::StorageImageArrayDynamicIndexing
        | C::InputAttachmentArrayDynamicIndexing
        | C::UniformTexelBufferArrayDynamicIndexing
        | C::StorageTexelBufferArrayDynamicIndexing
        | C::UniformBufferArrayNonUniformIndexing
        | C::SampledImageArrayNonUniformIndexing
        | C::StorageBufferArrayNonUniformIndexing
        | C::StorageImageArrayNonUniformIndexing
        | C::InputAttachmentArrayNonUniformIndexing
        | C::UniformTexelBufferArrayNonUniformIndexing
        | C::StorageTexelBufferArrayNonUniformIndexing => FeatureAlike,

        C::GroupNonUniform => SubgroupOperation("BASIC"),
        C::GroupNonUniformVote => SubgroupOperation("VOTE"),
        C::GroupNonUniformArithmetic => SubgroupOperation("ARITHMETIC"),
        C::GroupNonUniformBallot => SubgroupOperation("BALLOT"),
        C::GroupNonUniformShuffle => SubgroupOperation("SHUFFLE"),
        C::GroupNonUniformShuffleRelative => SubgroupOperation("SHUFFLE_RELATIVE"),
        C::GroupNonUniformClustered => SubgroupOperation("CLUSTERED"),
        C::GroupNonUniformQuad => SubgroupOperation("QUAD"),
        C::GroupNonUniformRotateKHR => Feature("shaderSubgroupRotate"),
        C::QuadControlKHR => Feature("shaderQuadControl"),
        C::ComputeDerivativeGroupQuadsKHR => Feature("computeDerivativeGroupQuads"),
        C::ComputeDerivativeGroupLinearKHR => Feature("computeDerivativeGroupLinear"),

        C::DemoteToHelperInvocation => Feature("shaderDemoteToHelperInvocation"),
        C::FragmentBarycentricKHR => Feature("fragmentShaderBarycentric"),
        C::FragmentShaderPixelInterlockEXT => Feature("fragmentShaderPixelInterlock"),
        C::FragmentShaderSampleInterlockEXT => Feature("fragmentShaderSampleInterlock"),
        C::FragmentShaderShadingRateInterlockEXT => Feature("fragmentShaderShadingRateInterlock"),
        C::DotProduct
        | C::DotProductInputAll
        | C::DotProductInput4x8Bit
        | C::DotProductInput4x8BitPacked => Feature("shaderIntegerDotProduct"),
        C::CooperativeMatrixKHR => Feature("cooperativeMatrix"),

        C::RayTracingKHR => Feature("rayTracingPipeline"),
        C::RayQueryKHR => Feature("rayQuery"),
        C::RayTracingPositionFetchKHR | C::RayQueryPositionFetchKHR => {
            Feature("rayTracingPositionFetch")
        }
        _ => return None,
    })
}

pub(super) fn extension(name: &str) -> Option<Extension> {
    EXTENSIONS.iter().find(|it| it.0 == name).map(|it| it.1)
}

/// The features that an extension needs, where no capability stands for them.
pub(super) fn extension_feature(name: &str) -> Option<&'static str> {
    match name {
        "SPV_KHR_maximal_reconvergence" => Some("shaderMaximalReconvergence"),
        "SPV_AMD_shader_early_and_late_fragment_tests" => Some("shaderEarlyAndLateFragmentTests"),
        _ => None,
    }
}

#[rustfmt::skip]
const EXTENSIONS: &[(&str, Extension)] = &[
    ("SPV_AMD_shader_early_and_late_fragment_tests", ("VK_AMD_shader_early_and_late_fragment_tests", None)),
    ("SPV_EXT_demote_to_helper_invocation", ("VK_EXT_shader_demote_to_helper_invocation", V1_3)),
    ("SPV_EXT_descriptor_indexing", ("VK_EXT_descriptor_indexing", V1_2)),
    ("SPV_EXT_fragment_fully_covered", ("VK_EXT_conservative_rasterization", None)),
    ("SPV_EXT_fragment_shader_interlock", ("VK_EXT_fragment_shader_interlock", None)),
    ("SPV_EXT_mesh_shader", ("VK_EXT_mesh_shader", None)),
    ("SPV_EXT_shader_image_int64", ("VK_EXT_shader_image_atomic_int64", None)),
    ("SPV_EXT_shader_stencil_export", ("VK_EXT_shader_stencil_export", None)),
    // Vulkan 1.2 took this in under other capabilities, so its own still needs it.
    ("SPV_EXT_shader_viewport_index_layer", ("VK_EXT_shader_viewport_index_layer", None)),
    ("SPV_KHR_16bit_storage", ("VK_KHR_16bit_storage", V1_1)),
    ("SPV_KHR_8bit_storage", ("VK_KHR_8bit_storage", V1_2)),
    ("SPV_KHR_compute_shader_derivatives", ("VK_KHR_compute_shader_derivatives", None)),
    ("SPV_KHR_cooperative_matrix", ("VK_KHR_cooperative_matrix", None)),
    ("SPV_KHR_device_group", ("VK_KHR_device_group", V1_1)),
    ("SPV_KHR_float_controls", ("VK_KHR_shader_float_controls", V1_2)),
    ("SPV_KHR_fragment_shader_barycentric", ("VK_KHR_fragment_shader_barycentric", None)),
    ("SPV_KHR_fragment_shading_rate", ("VK_KHR_fragment_shading_rate", None)),
    ("SPV_KHR_integer_dot_product", ("VK_KHR_shader_integer_dot_product", V1_3)),
    ("SPV_KHR_maximal_reconvergence", ("VK_KHR_shader_maximal_reconvergence", None)),
    ("SPV_KHR_multiview", ("VK_KHR_multiview", V1_1)),
    ("SPV_KHR_non_semantic_info", ("VK_KHR_shader_non_semantic_info", V1_3)),
    ("SPV_KHR_physical_storage_buffer", ("VK_KHR_buffer_device_address", V1_2)),
    ("SPV_KHR_post_depth_coverage", ("VK_EXT_post_depth_coverage", None)),
    ("SPV_KHR_quad_control", ("VK_KHR_shader_quad_control", None)),
    ("SPV_KHR_ray_query", ("VK_KHR_ray_query", None)),
    ("SPV_KHR_ray_tracing", ("VK_KHR_ray_tracing_pipeline", None)),
    ("SPV_KHR_ray_tracing_position_fetch", ("VK_KHR_ray_tracing_position_fetch", None)),
    ("SPV_KHR_shader_ballot", ("VK_EXT_shader_subgroup_ballot", None)),
    ("SPV_KHR_shader_clock", ("VK_KHR_shader_clock", None)),
    ("SPV_KHR_shader_draw_parameters", ("VK_KHR_shader_draw_parameters", V1_1)),
    ("SPV_KHR_subgroup_rotate", ("VK_KHR_shader_subgroup_rotate", V1_4)),
    ("SPV_KHR_subgroup_vote", ("VK_EXT_shader_subgroup_vote", None)),
    ("SPV_KHR_variable_pointers", ("VK_KHR_variable_pointers", V1_1)),
    ("SPV_KHR_vulkan_memory_model", ("VK_KHR_vulkan_memory_model", V1_2)),
];
