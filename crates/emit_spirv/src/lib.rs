//! SSA to SPIR-V, a function at a time, and the linking of those into a module.
//!
//! This crate never knows of syntax or the source language. It takes its enums and grammar from
//! rspirv, and writes words directly.

mod debug_info;
mod disassemble;
mod enumerants;
mod fragment;
mod link;
mod opcodes;
pub mod reflection;
mod target;

pub use debug_info::{Line, SourceLanguage, SourceText};
pub use disassemble::disassemble;
pub use link::{Linked, Modules, Request};
pub use target::Target;
