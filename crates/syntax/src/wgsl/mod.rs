//! WGSL's grammar, with WESL's additions.

pub mod ast;
mod grammar;
mod kind;
mod lexer;
mod literal;
mod parse;
mod parser;
mod relex;

pub use kind::SyntaxKind;
pub use literal::{Literal, Suffix};
pub use parse::{Chunk, Dialect, Parse, Splice};
