//! Draws on a Vulkan device, and checks the pixels.

#[path = "../common/mod.rs"]
mod common;
mod hlsl;
mod wgsl;
