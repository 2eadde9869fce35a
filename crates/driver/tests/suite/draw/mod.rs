//! Draws on a Vulkan device, and checks the pixels.

mod hlsl;
mod wgsl;
