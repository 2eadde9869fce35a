//! An incremental shader compiler: WGSL and HLSL in, Vulkan SPIR-V out.
//!
//! Keep one [`Compiler`], feed it edits, and each compile recomputes only what they affect.
//!
//! ```
//! let text = "@fragment fn main() -> @location(0) vec4f { return vec4f(1.0); }";
//! let mut compiler = relight::Compiler::new();
//! compiler.set_file("white.wgsl", text);
//! let options = relight::Options::default().entry("main");
//! let before = compiler.compile("white.wgsl", &options)?;
//! assert_eq!(before.words()[0], 0x0723_0203);
//!
//! let at = text.find("1.0").unwrap();
//! compiler.edit_file("white.wgsl", at..at + 3, "0.5")?;
//! let after = compiler.compile("white.wgsl", &options)?;
//! assert!(!after.same_code(&before) && after.same_interface(&before));
//! # Ok::<(), relight::Error>(())
//! ```
//!
//! This crate holds the files and the wording of positions. It never knows a language's rules.

#![warn(missing_docs)]

mod bindings;
mod compiler;
mod confinement;
mod debug_info;
mod diagnostic;
mod disk;
#[cfg(feature = "editor")]
pub mod editor;
mod error;
mod files;
mod options;
mod output;
mod packages;
mod placing;
#[cfg(feature = "project")]
pub mod project;
mod render;
mod settings;
mod snapshot;
#[cfg(test)]
mod tests;
mod unit;

pub use compiler::{Compiler, Reader};
pub use diagnostic::{Diagnostic, Location, Severity};
pub use error::{Error, ErrorKind};
pub use files::decode;
pub use options::{Language, Options, View};
pub use output::Output;
pub use relight_emit_spirv::{Target, reflection};
pub use relight_hir::Stage;
pub use relight_hir::hlsl::{Denormals, Heap, Layout, RegisterClass, Version as HlslVersion};
pub use render::{Style, render};
pub use settings::{Setting, Takes};
pub use snapshot::Snapshot;
