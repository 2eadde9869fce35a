//! Runs a pipeline once, and reads back what it wrote.

use std::sync::PoisonError;

use anyhow::Result;
use ash::{Device, vk};

use crate::descriptors::Bound;
use crate::pipeline::{COLOR, DEPTH};
use crate::resources::Image;
use crate::{Pipeline, Scope, Texture};

/// The bytes of each of some resources.
type Contents = Vec<Vec<u8>>;

/// What a run leaves behind.
#[derive(Default)]
pub struct Frame {
    /// Row by row from the top. It starts as zeros.
    pub color: Vec<[f32; 4]>,
    /// It starts as zeros, and every fragment passes the test.
    pub depth: Vec<f32>,
    /// The contents of each buffer and storage texture, and nothing for other resources. An array
    /// has an entry for each element.
    pub resources: Vec<Vec<u8>>,
    /// The time of the dispatch or the draw alone, by the device's clock.
    pub microseconds: f64,
}

fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&word| f32::from_ne_bytes(word)).collect()
}

impl Pipeline<'_> {
    pub fn dispatch(&self, [x, y, z]: [u32; 3]) -> Result<Frame> {
        let (frame, _) =
            self.run(vk::PipelineBindPoint::COMPUTE, &[], |device, commands, _| unsafe {
                device.cmd_dispatch(commands, x, y, z);
            })?;
        Ok(frame)
    }

    pub fn draw(&self, width: u32, height: u32) -> Result<Frame> {
        let target = |format, texel| {
            Texture::new(format, width, height, vec![0; texel * (width * height) as usize])
        };
        let targets = [
            (target(COLOR, 16), vk::ImageUsageFlags::COLOR_ATTACHMENT),
            (target(DEPTH, 4), vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT),
        ];
        let (frame, targets) = self.run(
            vk::PipelineBindPoint::GRAPHICS,
            &targets,
            |device, commands, images| unsafe {
                let attachment = |image: &Image| {
                    vk::RenderingAttachmentInfo::default()
                        .image_view(image.view)
                        .image_layout(vk::ImageLayout::GENERAL)
                };
                let (color, depth, area) = (
                    [attachment(&images[0])],
                    attachment(&images[1]),
                    vk::Extent2D { width, height }.into(),
                );
                let info = vk::RenderingInfo::default()
                    .render_area(area)
                    .layer_count(1)
                    .color_attachments(&color)
                    .depth_attachment(&depth);
                device.cmd_begin_rendering(commands, &info);
                device.cmd_set_viewport(
                    commands,
                    0,
                    &[vk::Viewport::default()
                        .width(width as f32)
                        .height(height as f32)
                        .max_depth(1.0)],
                );
                device.cmd_set_scissor(commands, 0, &[area]);
                match self.scope.gpu.mesh.as_ref().filter(|_| self.is_mesh) {
                    Some(mesh) => mesh.cmd_draw_mesh_tasks(commands, 1, 1, 1),
                    None => device.cmd_draw(commands, 3, 1, 0, 0),
                }
                device.cmd_end_rendering(commands);
            },
        )?;
        Ok(Frame {
            color: floats(&targets[0]).as_chunks().0.to_vec(),
            depth: floats(&targets[1]),
            ..frame
        })
    }

    /// Returns a frame without its targets, and their contents.
    fn run(
        &self,
        point: vk::PipelineBindPoint,
        targets: &[(Texture, vk::ImageUsageFlags)],
        record: impl FnOnce(&Device, vk::CommandBuffer, &[Image]),
    ) -> Result<(Frame, Contents)> {
        let gpu = self.scope.gpu;
        let (mut scope, device) = (Scope::new(gpu), &gpu.device);
        unsafe {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.family);
            let pool =
                scope.own(device.create_command_pool(&info, None)?, Device::destroy_command_pool);
            let commands = device.allocate_command_buffers(
                &vk::CommandBufferAllocateInfo::default()
                    .command_pool(pool)
                    .command_buffer_count(1),
            )?[0];
            device.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())?;
            let (set, bound) = self.bind_resources(&mut scope, commands)?;
            let targets = targets
                .iter()
                .map(|(texture, usage)| scope.image(commands, texture, *usage))
                .collect::<Result<Vec<_>>>()?;

            full_barrier(device, commands);
            device.cmd_bind_pipeline(commands, point, self.pipeline);
            device.cmd_bind_descriptor_sets(commands, point, self.layout, 0, &[set], &[]);
            if !self.setup.push_constants.is_empty() {
                device.cmd_push_constants(
                    commands,
                    self.layout,
                    vk::ShaderStageFlags::ALL,
                    0,
                    &self.setup.push_constants,
                );
            }
            let info = vk::QueryPoolCreateInfo::default()
                .query_type(vk::QueryType::TIMESTAMP)
                .query_count(2);
            let clock =
                scope.own(device.create_query_pool(&info, None)?, Device::destroy_query_pool);
            let stamp = |index| {
                device.cmd_write_timestamp2(
                    commands,
                    vk::PipelineStageFlags2::ALL_COMMANDS,
                    clock,
                    index,
                )
            };
            device.cmd_reset_query_pool(commands, clock, 0, 2);
            stamp(0);
            record(device, commands, &targets);
            stamp(1);
            full_barrier(device, commands);
            let written = bound
                .iter()
                .filter_map(|it| if let Bound::Written(image) = it { Some(image) } else { None });
            written.chain(&targets).for_each(|image| scope.read_back(commands, image));
            full_barrier(device, commands);
            device.end_command_buffer(commands)?;

            let queue = gpu.queue.lock().unwrap_or_else(PoisonError::into_inner);
            device.queue_submit(
                *queue,
                &[vk::SubmitInfo::default().command_buffers(&[commands])],
                vk::Fence::null(),
            )?;
            device.queue_wait_idle(*queue)?;
            let contents = |it: &Bound| match it {
                Bound::Buffer(buffer) | Bound::Written(Image { staging: buffer, .. }) => {
                    buffer.read()
                }
                Bound::Other => Vec::new(),
            };
            let mut ticks = [0u64; 2];
            device.get_query_pool_results(clock, 0, &mut ticks, vk::QueryResultFlags::TYPE_64)?;
            let frame = Frame {
                resources: bound.iter().map(contents).collect(),
                microseconds: ticks[1].wrapping_sub(ticks[0]) as f64 * gpu.tick_nanoseconds / 1e3,
                ..Frame::default()
            };
            Ok((frame, targets.iter().map(|it| it.staging.read()).collect()))
        }
    }
}

unsafe fn full_barrier(device: &Device, commands: vk::CommandBuffer) {
    let stages = vk::PipelineStageFlags2::ALL_COMMANDS | vk::PipelineStageFlags2::HOST;
    let access = vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE;
    let barriers = [vk::MemoryBarrier2::default()
        .src_stage_mask(stages)
        .dst_stage_mask(stages)
        .src_access_mask(access)
        .dst_access_mask(access)];
    unsafe {
        device.cmd_pipeline_barrier2(
            commands,
            &vk::DependencyInfo::default().memory_barriers(&barriers),
        )
    }
}
