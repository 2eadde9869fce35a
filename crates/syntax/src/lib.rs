//! Text to tokens to a lossless tree, with error recovery and reparsing.
//!
//! This crate never knows of salsa, types or files.

mod hex_float;
pub mod hlsl;
mod tree;
pub mod wgsl;

use std::ops::Range;

pub use rowan::GreenNode;

/// A range of bytes.
pub type Span = Range<usize>;

/// How deeply blocks and expressions may nest. It bounds the stack that every later stage needs.
pub const MAX_NESTING: u32 = 200;

/// A mistake in the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
}
