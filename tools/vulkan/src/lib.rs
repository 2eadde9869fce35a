//! Runs shaders on the first Vulkan 1.3 device, without a window.
//!
//! Every call into Vulkan is `unsafe`. Each object is destroyed by the [`Scope`] that made it,
//! after the one submission that uses it has ended.

mod descriptors;
mod pipeline;
mod resources;
mod run;
mod spirv_tools;

use std::sync::{LazyLock, Mutex};

use anyhow::{Context, Result};
use ash::ext::mesh_shader;
use ash::vk;
pub use ash::vk::{Format, ImageViewType, ShaderStageFlags};
pub use pipeline::{Pipeline, Setup, Shader};
pub use resources::{Resource, Texture};
pub use run::Frame;
pub use spirv_tools::{spirv_tool, tools_name, validate};

/// The device that tests share.
pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().expect("a Vulkan device"));

pub struct Gpu {
    _library: ash::Entry,
    instance: ash::Instance,
    device: ash::Device,
    mesh: Option<mesh_shader::Device>,
    memory: vk::PhysicalDeviceMemoryProperties,
    tick_nanoseconds: f64,
    family: u32,
    queue: Mutex<vk::Queue>,
}

impl Gpu {
    /// Turns on every core feature but robust access, which would hide a missing bounds check.
    /// Mesh shaders are on if the device has them.
    pub fn new() -> Result<Self> {
        unsafe {
            let library =
                ash::Entry::load().context("cannot load Vulkan; `cargo xtask` sets it up")?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance = library.create_instance(
                &vk::InstanceCreateInfo::default().application_info(&application),
                None,
            );
            let instance =
                instance.context("there is no Vulkan driver; `cargo xtask` sets one up")?;
            let physical = *instance
                .enumerate_physical_devices()?
                .first()
                .context("there is no Vulkan device")?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let wanted = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
            let family = families
                .iter()
                .position(|it| it.queue_flags.contains(wanted))
                .context("no queue can draw")? as u32;

            let mut v11 = vk::PhysicalDeviceVulkan11Features::default();
            let mut v12 = vk::PhysicalDeviceVulkan12Features::default();
            let mut v13 = vk::PhysicalDeviceVulkan13Features::default();
            let mut features = vk::PhysicalDeviceFeatures2::default()
                .push_next(&mut v11)
                .push_next(&mut v12)
                .push_next(&mut v13);
            instance.get_physical_device_features2(physical, &mut features);
            let core =
                vk::PhysicalDeviceFeatures { robust_buffer_access: vk::FALSE, ..features.features };
            v13.robust_image_access = vk::FALSE;
            (v11.p_next, v12.p_next, v13.p_next) =
                (std::ptr::null_mut(), std::ptr::null_mut(), std::ptr::null_mut());

            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(family)
                .queue_priorities(&[1.0])];
            let has_mesh = instance
                .enumerate_device_extension_properties(physical)?
                .iter()
                .any(|it| it.extension_name_as_c_str() == Ok(mesh_shader::NAME));
            let extensions = [mesh_shader::NAME.as_ptr()];
            let mut mesh = vk::PhysicalDeviceMeshShaderFeaturesEXT::default()
                .mesh_shader(true)
                .task_shader(true);
            let mut info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_features(&core)
                .push_next(&mut v11)
                .push_next(&mut v12)
                .push_next(&mut v13);
            if has_mesh {
                info = info.enabled_extension_names(&extensions).push_next(&mut mesh);
            }
            let device = instance.create_device(physical, &info, None)?;
            let mesh = has_mesh.then(|| mesh_shader::Device::new(&instance, &device));
            let (memory, queue) = (
                instance.get_physical_device_memory_properties(physical),
                device.get_device_queue(family, 0),
            );
            let limits = instance.get_physical_device_properties(physical).limits;
            Ok(Self {
                _library: library,
                instance,
                device,
                mesh,
                memory,
                tick_nanoseconds: limits.timestamp_period.into(),
                family,
                queue: Mutex::new(queue),
            })
        }
    }

    pub fn has_mesh_shaders(&self) -> bool {
        self.mesh.is_some()
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        unsafe {
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}

type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>);

/// Owns Vulkan objects, and destroys them in reverse order.
struct Scope<'a> {
    gpu: &'a Gpu,
    cleanups: Vec<Box<dyn FnOnce() + 'a>>,
}

impl<'a> Scope<'a> {
    fn new(gpu: &'a Gpu) -> Self {
        Self { gpu, cleanups: Vec::new() }
    }

    fn own<T: Copy + 'a>(&mut self, object: T, destroy: Destroy<T>) -> T {
        let device = &self.gpu.device;
        self.cleanups.push(Box::new(move || unsafe { destroy(device, object, None) }));
        object
    }
}

impl Drop for Scope<'_> {
    fn drop(&mut self) {
        self.cleanups.drain(..).rev().for_each(|cleanup| cleanup());
    }
}
