//! The typed form to SSA with structured control flow.
//!
//! This crate never knows of syntax, the source language or SPIR-V's encoding. What it produces is
//! legal for any target: pointers are whole variables, and every operation is defined for all the
//! operands that the language's policy promises.

mod budget;
mod build;
mod instance;
pub mod ir;
pub mod print;

pub use budget::{Budget, reachable};
pub use build::{
    is_array_of_vectors, is_raw_uniform, lower_length, placeholder_default, storage_type,
    stored_type,
};
pub use instance::{Conventions, Instance, Settings, lower};
