//! Buffers, images and samplers for one submission. Images stay in the general layout.

use anyhow::{Context, Result};
use ash::{Device, vk};

use crate::Scope;

#[derive(Clone)]
pub enum Resource {
    Uniform(Vec<u8>),
    Storage(Vec<u8>),
    /// A uniform buffer that holds the device address of these bytes.
    Address(Vec<u8>),
    Texels(vk::Format, Vec<u8>),
    StorageTexels(vk::Format, Vec<u8>),
    /// Several of one kind, at one binding.
    Array(Vec<Resource>),
    Texture(Texture),
    StorageTexture(Texture),
    /// It repeats, and if it compares, passes when the reference is the lesser.
    Sampler {
        linear: bool,
        compare: bool,
    },
}

#[derive(Clone)]
pub struct Texture {
    pub kind: vk::ImageViewType,
    /// `R32G32B32A32_*`, or a format with texels of four bytes.
    pub format: vk::Format,
    pub size: [u32; 3],
    pub layers: u32,
    pub levels: u32,
    pub samples: u32,
    /// Level after level. A multisampled texture has one RGBA texel, for all its samples.
    pub data: Vec<u8>,
}

impl Texture {
    /// A 2D texture with one layer, level and sample.
    pub fn new(format: vk::Format, width: u32, height: u32, data: Vec<u8>) -> Self {
        Self {
            kind: vk::ImageViewType::TYPE_2D,
            format,
            size: [width, height, 1],
            layers: 1,
            levels: 1,
            samples: 1,
            data,
        }
    }

    fn aspect(&self) -> vk::ImageAspectFlags {
        if self.format == vk::Format::D32_SFLOAT {
            vk::ImageAspectFlags::DEPTH
        } else {
            vk::ImageAspectFlags::COLOR
        }
    }

    fn regions(&self) -> Vec<vk::BufferImageCopy> {
        let wide = [
            vk::Format::R32G32B32A32_SFLOAT,
            vk::Format::R32G32B32A32_UINT,
            vk::Format::R32G32B32A32_SINT,
        ];
        let texel = if wide.contains(&self.format) { 16 } else { 4 };
        let mut offset = 0;
        let region = |level: u32| {
            let [width, height, depth] = self.size.map(|extent: u32| (extent >> level).max(1));
            let layers = vk::ImageSubresourceLayers::default()
                .aspect_mask(self.aspect())
                .mip_level(level)
                .layer_count(self.layers);
            let region =
                vk::BufferImageCopy::default().buffer_offset(offset).image_subresource(layers);
            offset += u64::from(width * height * depth * self.layers) * texel;
            region.image_extent(vk::Extent3D { width, height, depth })
        };
        let regions = (0..self.levels).map(region).collect();
        assert_eq!(offset, self.data.len() as u64, "the data must fill the texture");
        regions
    }
}

impl Resource {
    pub(crate) fn elements(&self) -> &[Self] {
        if let Self::Array(elements) = self { elements } else { std::slice::from_ref(self) }
    }

    pub(crate) fn descriptor_type(&self) -> vk::DescriptorType {
        match self {
            Self::Uniform(_) | Self::Address(_) => vk::DescriptorType::UNIFORM_BUFFER,
            Self::Texels(..) => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
            Self::StorageTexels(..) => vk::DescriptorType::STORAGE_TEXEL_BUFFER,
            Self::Array(elements) => elements[0].descriptor_type(),
            Self::Storage(_) => vk::DescriptorType::STORAGE_BUFFER,
            Self::Texture(_) => vk::DescriptorType::SAMPLED_IMAGE,
            Self::StorageTexture(_) => vk::DescriptorType::STORAGE_IMAGE,
            Self::Sampler { .. } => vk::DescriptorType::SAMPLER,
        }
    }
}

/// A buffer that the host can read for as long as its scope lives.
pub(crate) struct Mapped {
    pub buffer: vk::Buffer,
    address: *const u8,
    size: usize,
}

impl Mapped {
    pub(crate) unsafe fn read(&self) -> Vec<u8> {
        unsafe { std::slice::from_raw_parts(self.address, self.size).to_vec() }
    }
}

pub(crate) struct Image {
    image: vk::Image,
    pub view: vk::ImageView,
    pub staging: Mapped,
    regions: Vec<vk::BufferImageCopy>,
}

impl Scope<'_> {
    fn allocate(
        &mut self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        let fitting = |flags| {
            (0..).zip(self.gpu.memory.memory_types_as_slice()).find(|(index, it)| {
                needs.memory_type_bits & 1 << index != 0 && it.property_flags.contains(flags)
            })
        };
        // In the host's memory, a benchmark would time the bus.
        let found =
            fitting(flags | vk::MemoryPropertyFlags::DEVICE_LOCAL).or_else(|| fitting(flags));
        let mut addressable =
            vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default()
            .push_next(&mut addressable)
            .allocation_size(needs.size)
            .memory_type_index(found.context("no memory fits")?.0);
        Ok(self.own(unsafe { self.gpu.device.allocate_memory(&info, None)? }, Device::free_memory))
    }

    pub(crate) fn buffer(&mut self, data: &[u8]) -> Result<Mapped> {
        use vk::BufferUsageFlags as Usage;
        let device = &self.gpu.device;
        let usage = Usage::UNIFORM_BUFFER
            | Usage::STORAGE_BUFFER
            | Usage::UNIFORM_TEXEL_BUFFER
            | Usage::STORAGE_TEXEL_BUFFER
            | Usage::SHADER_DEVICE_ADDRESS
            | Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST;
        unsafe {
            let info = vk::BufferCreateInfo::default().size(data.len() as u64).usage(usage);
            let buffer = self.own(device.create_buffer(&info, None)?, Device::destroy_buffer);
            let visible =
                vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let memory = self.allocate(device.get_buffer_memory_requirements(buffer), visible)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            let address = device
                .map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?
                .cast::<u8>();
            address.copy_from_nonoverlapping(data.as_ptr(), data.len());
            Ok(Mapped { buffer, address, size: data.len() })
        }
    }

    /// Makes an image, and records the commands that fill it.
    pub(crate) fn image(
        &mut self,
        commands: vk::CommandBuffer,
        texture: &Texture,
        usage: vk::ImageUsageFlags,
    ) -> Result<Image> {
        use vk::ImageViewType as View;
        let (device, [width, height, depth]) = (&self.gpu.device, texture.size);
        let is_cube = matches!(texture.kind, View::CUBE | View::CUBE_ARRAY);
        let info = vk::ImageCreateInfo::default()
            .flags(if is_cube {
                vk::ImageCreateFlags::CUBE_COMPATIBLE
            } else {
                vk::ImageCreateFlags::empty()
            })
            .image_type(match texture.kind {
                View::TYPE_1D => vk::ImageType::TYPE_1D,
                View::TYPE_3D => vk::ImageType::TYPE_3D,
                _ => vk::ImageType::TYPE_2D,
            })
            .format(texture.format)
            .extent(vk::Extent3D { width, height, depth })
            .mip_levels(texture.levels)
            .array_layers(texture.layers)
            .samples(vk::SampleCountFlags::from_raw(texture.samples))
            .usage(usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST);
        let range = vk::ImageSubresourceRange::default()
            .aspect_mask(texture.aspect())
            .level_count(texture.levels)
            .layer_count(texture.layers);
        unsafe {
            let image = self.own(device.create_image(&info, None)?, Device::destroy_image);
            let memory = self.allocate(
                device.get_image_memory_requirements(image),
                vk::MemoryPropertyFlags::empty(),
            )?;
            device.bind_image_memory(image, memory, 0)?;
            let info = vk::ImageViewCreateInfo::default()
                .image(image)
                .view_type(texture.kind)
                .format(texture.format);
            let view = self.own(
                device.create_image_view(&info.subresource_range(range), None)?,
                Device::destroy_image_view,
            );

            let general = vk::ImageLayout::GENERAL;
            let transition = [vk::ImageMemoryBarrier2::default()
                .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
                .dst_access_mask(vk::AccessFlags2::MEMORY_WRITE)
                .new_layout(general)
                .image(image)
                .subresource_range(range)];
            device.cmd_pipeline_barrier2(
                commands,
                &vk::DependencyInfo::default().image_memory_barriers(&transition),
            );
            let staging = self.buffer(&texture.data)?;
            if texture.samples > 1 {
                let uint32 = std::array::from_fn(|index| {
                    u32::from_ne_bytes(texture.data.as_chunks().0[index])
                });
                device.cmd_clear_color_image(
                    commands,
                    image,
                    general,
                    &vk::ClearColorValue { uint32 },
                    &[range],
                );
                return Ok(Image { image, view, staging, regions: Vec::new() });
            }
            let regions = texture.regions();
            device.cmd_copy_buffer_to_image(commands, staging.buffer, image, general, &regions);
            Ok(Image { image, view, staging, regions })
        }
    }

    pub(crate) fn read_back(&self, commands: vk::CommandBuffer, image: &Image) {
        let (device, general) = (&self.gpu.device, vk::ImageLayout::GENERAL);
        unsafe {
            device.cmd_copy_image_to_buffer(
                commands,
                image.image,
                general,
                image.staging.buffer,
                &image.regions,
            )
        }
    }

    pub(crate) fn sampler(&mut self, linear: bool, compare: bool) -> Result<vk::Sampler> {
        let filter = if linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .max_lod(vk::LOD_CLAMP_NONE);
        let info = info.compare_enable(compare).compare_op(vk::CompareOp::LESS);
        Ok(self
            .own(unsafe { self.gpu.device.create_sampler(&info, None)? }, Device::destroy_sampler))
    }
}
