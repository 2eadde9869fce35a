//! HLSL.

pub mod ast;
mod chunk;
mod grammar;
mod kind;
mod lexer;
mod literal;
mod preprocess;

pub use chunk::{BadNamespace, Chunk, Piece, cut};
pub use grammar::{attribute_names, parse};
pub use kind::Kind;
pub use lexer::{Lexed, lex};
pub use literal::{Number, parse_char, parse_number, parse_string};
pub use preprocess::{
    Arena, Expanded, File, Includes, MacroUse, Origin, Problem, Role, SourceMap, Step, Trace,
    preprocess, preprocess_traced,
};
