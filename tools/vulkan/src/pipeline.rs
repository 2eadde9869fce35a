//! Creates pipelines.

use std::ffi::CString;

use anyhow::Result;
use ash::{Device, vk};

use crate::{Gpu, Resource, Scope};

pub(crate) const COLOR: vk::Format = vk::Format::R32G32B32A32_SFLOAT;
pub(crate) const DEPTH: vk::Format = vk::Format::D32_SFLOAT;

/// The module must be valid.
#[derive(Clone, Copy)]
pub struct Shader<'a> {
    pub words: &'a [u32],
    pub entry: &'a str,
}

#[derive(Clone, Default)]
pub struct Setup {
    /// Set 0, in the order of their bindings.
    pub resources: Vec<Resource>,
    pub push_constants: Vec<u8>,
    /// The id and the bits of each specialization constant.
    pub constants: Vec<(u32, u32)>,
}

pub struct Pipeline<'a> {
    pub(crate) scope: Scope<'a>,
    pub(crate) setup: Setup,
    pub(crate) set_layout: vk::DescriptorSetLayout,
    pub(crate) layout: vk::PipelineLayout,
    pub(crate) pipeline: vk::Pipeline,
    pub(crate) is_mesh: bool,
}

impl<'a> Pipeline<'a> {
    pub fn compute(gpu: &'a Gpu, shader: Shader, setup: Setup) -> Result<Self> {
        Self::new(gpu, &[(vk::ShaderStageFlags::COMPUTE, shader)], setup, |stages, layout| {
            let info = vk::ComputePipelineCreateInfo::default().stage(stages[0]).layout(layout);
            unsafe { gpu.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) }
        })
    }

    /// Draws one triangle, from no vertex buffers.
    pub fn graphics(gpu: &'a Gpu, vertex: Shader, fragment: Shader, setup: Setup) -> Result<Self> {
        use vk::ShaderStageFlags as Stage;
        Self::of_stages(gpu, &[(Stage::VERTEX, vertex), (Stage::FRAGMENT, fragment)], setup)
    }

    /// Draws one triangle, one patch of three points, or one group of task or mesh shaders.
    /// Triangles that run clockwise on the screen face the front.
    pub fn of_stages(
        gpu: &'a Gpu,
        shaders: &[(vk::ShaderStageFlags, Shader)],
        setup: Setup,
    ) -> Result<Self> {
        let topology =
            match shaders.iter().any(|it| it.0 == vk::ShaderStageFlags::TESSELLATION_CONTROL) {
                true => vk::PrimitiveTopology::PATCH_LIST,
                false => vk::PrimitiveTopology::TRIANGLE_LIST,
            };
        Self::new(gpu, shaders, setup, |stages, layout| {
            let input = vk::PipelineVertexInputStateCreateInfo::default();
            let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology);
            let patches =
                vk::PipelineTessellationStateCreateInfo::default().patch_control_points(3);
            let viewport =
                vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
            let raster = vk::PipelineRasterizationStateCreateInfo::default()
                .line_width(1.0)
                .front_face(vk::FrontFace::CLOCKWISE);
            let samples = vk::PipelineMultisampleStateCreateInfo::default()
                .rasterization_samples(vk::SampleCountFlags::TYPE_1);
            let depth = vk::PipelineDepthStencilStateCreateInfo::default()
                .depth_test_enable(true)
                .depth_write_enable(true);
            let depth = depth.depth_compare_op(vk::CompareOp::ALWAYS);
            let attachments = [vk::PipelineColorBlendAttachmentState::default()
                .color_write_mask(vk::ColorComponentFlags::RGBA)];
            let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
            let dynamic = vk::PipelineDynamicStateCreateInfo::default()
                .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
            let mut rendering = vk::PipelineRenderingCreateInfo::default()
                .color_attachment_formats(&[COLOR])
                .depth_attachment_format(DEPTH);
            let info = vk::GraphicsPipelineCreateInfo::default()
                .stages(stages)
                .vertex_input_state(&input)
                .input_assembly_state(&assembly)
                .tessellation_state(&patches)
                .viewport_state(&viewport)
                .rasterization_state(&raster)
                .multisample_state(&samples)
                .depth_stencil_state(&depth)
                .color_blend_state(&blend)
                .dynamic_state(&dynamic)
                .layout(layout)
                .push_next(&mut rendering);
            unsafe {
                gpu.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None)
            }
        })
    }

    fn new(
        gpu: &'a Gpu,
        shaders: &[(vk::ShaderStageFlags, Shader)],
        setup: Setup,
        create: impl FnOnce(
            &[vk::PipelineShaderStageCreateInfo],
            vk::PipelineLayout,
        ) -> Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
    ) -> Result<Self> {
        let (mut scope, device, all) = (Scope::new(gpu), &gpu.device, vk::ShaderStageFlags::ALL);
        let binding = |(index, it): (u32, &Resource)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(index)
                .descriptor_type(it.descriptor_type())
                .descriptor_count(it.elements().len() as u32)
                .stage_flags(all)
        };
        let bindings: Vec<_> = (0..).zip(&setup.resources).map(binding).collect();
        let entry = |(index, &(constant_id, _)): (u32, &(u32, u32))| vk::SpecializationMapEntry {
            constant_id,
            offset: 4 * index,
            size: 4,
        };
        let entries: Vec<_> = (0..).zip(&setup.constants).map(entry).collect();
        let data: Vec<_> =
            setup.constants.iter().flat_map(|(_, bits)| bits.to_ne_bytes()).collect();
        let constants = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
        let names =
            shaders.iter().map(|(_, it)| CString::new(it.entry)).collect::<Result<Vec<_>, _>>()?;
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let set_layout = scope.own(
                device.create_descriptor_set_layout(&info, None)?,
                Device::destroy_descriptor_set_layout,
            );
            let (sets, ranges) =
                ([set_layout], [vk::PushConstantRange::default().stage_flags(all).size(128)]);
            let info = vk::PipelineLayoutCreateInfo::default()
                .set_layouts(&sets)
                .push_constant_ranges(&ranges);
            let layout = scope
                .own(device.create_pipeline_layout(&info, None)?, Device::destroy_pipeline_layout);
            let mut stages = Vec::new();
            for (&(stage, shader), name) in shaders.iter().zip(&names) {
                let module = device.create_shader_module(
                    &vk::ShaderModuleCreateInfo::default().code(shader.words),
                    None,
                )?;
                let info = vk::PipelineShaderStageCreateInfo::default()
                    .stage(stage)
                    .name(name)
                    .specialization_info(&constants);
                stages.push(info.module(scope.own(module, Device::destroy_shader_module)));
            }
            let pipeline = scope.own(
                create(&stages, layout).map_err(|(_, error)| error)?[0],
                Device::destroy_pipeline,
            );
            let is_mesh = shaders.iter().any(|it| it.0 == vk::ShaderStageFlags::MESH_EXT);
            Ok(Self { scope, setup, set_layout, layout, pipeline, is_mesh })
        }
    }
}
