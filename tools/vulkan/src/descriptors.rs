//! Makes a pipeline's resources, and the descriptor set that holds them.

use anyhow::{Result, bail};
use ash::{Device, vk};

use crate::resources::{Image, Mapped};
use crate::{Pipeline, Resource, Scope};

pub(crate) enum Bound {
    Buffer(Mapped),
    Written(Image),
    Other,
}

impl Pipeline<'_> {
    pub(crate) fn bind_resources(
        &self,
        scope: &mut Scope,
        commands: vk::CommandBuffer,
    ) -> Result<(vk::DescriptorSet, Vec<Bound>)> {
        let (device, resources) = (&scope.gpu.device, &self.setup.resources);
        // A pool cannot be empty.
        let types = resources
            .iter()
            .flat_map(Resource::elements)
            .map(Resource::descriptor_type)
            .chain([vk::DescriptorType::SAMPLER]);
        let sizes: Vec<_> =
            types.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 }).collect();
        let set = unsafe {
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = scope
                .own(device.create_descriptor_pool(&info, None)?, Device::destroy_descriptor_pool);
            device.allocate_descriptor_sets(
                &vk::DescriptorSetAllocateInfo::default()
                    .descriptor_pool(pool)
                    .set_layouts(&[self.set_layout]),
            )?[0]
        };
        let mut bound = Vec::new();
        for (binding, resource) in (0..).zip(resources) {
            for (index, element) in (0..).zip(resource.elements()) {
                let write = vk::WriteDescriptorSet::default()
                    .dst_set(set)
                    .dst_binding(binding)
                    .dst_array_element(index);
                bound.push(scope.bind(commands, element, write)?);
            }
        }
        Ok((set, bound))
    }
}

impl Scope<'_> {
    fn bind(
        &mut self,
        commands: vk::CommandBuffer,
        resource: &Resource,
        write: vk::WriteDescriptorSet,
    ) -> Result<Bound> {
        let device = &self.gpu.device;
        let mut buffers = [vk::DescriptorBufferInfo::default().range(vk::WHOLE_SIZE)];
        let mut images =
            [vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL)];
        let mut texels = [vk::BufferView::null()];
        let bound = match resource {
            Resource::Uniform(data) | Resource::Storage(data) => {
                let mapped = self.buffer(data)?;
                buffers[0].buffer = mapped.buffer;
                Bound::Buffer(mapped)
            }
            Resource::Address(data) => {
                let mapped = self.buffer(data)?;
                let info = vk::BufferDeviceAddressInfo::default().buffer(mapped.buffer);
                let address = unsafe { device.get_buffer_device_address(&info) };
                buffers[0].buffer =
                    self.buffer(&[address, 0].map(u64::to_ne_bytes).concat())?.buffer;
                Bound::Buffer(mapped)
            }
            Resource::Texels(format, data) | Resource::StorageTexels(format, data) => {
                let mapped = self.buffer(data)?;
                let info = vk::BufferViewCreateInfo::default()
                    .buffer(mapped.buffer)
                    .format(*format)
                    .range(vk::WHOLE_SIZE);
                texels[0] = self.own(
                    unsafe { device.create_buffer_view(&info, None)? },
                    Device::destroy_buffer_view,
                );
                Bound::Buffer(mapped)
            }
            Resource::Texture(texture) => {
                images[0].image_view =
                    self.image(commands, texture, vk::ImageUsageFlags::SAMPLED)?.view;
                Bound::Other
            }
            Resource::StorageTexture(texture) => {
                let image = self.image(commands, texture, vk::ImageUsageFlags::STORAGE)?;
                images[0].image_view = image.view;
                Bound::Written(image)
            }
            Resource::Sampler { linear, compare } => {
                images[0].sampler = self.sampler(*linear, *compare)?;
                Bound::Other
            }
            Resource::Array(_) => bail!("an array of resources cannot hold another"),
        };
        let write = write
            .descriptor_type(resource.descriptor_type())
            .buffer_info(&buffers)
            .image_info(&images)
            .texel_buffer_view(&texels);
        unsafe { device.update_descriptor_sets(&[write], &[]) };
        Ok(bound)
    }
}
