//! WGSL's grammar.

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
pub use parse::{Chunk, Parse, Splice};
