//! What the tests that run shaders share.

use std::sync::LazyLock;

use relight_vulkan::Gpu;
// Each test crate uses only some.
#[allow(unused_imports)]
pub use relight_vulkan::{spirv_tool, tools_name, validate};

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().expect("a Vulkan device"));
