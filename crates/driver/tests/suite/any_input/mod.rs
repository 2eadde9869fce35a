//! No input crashes the compiler, escapes from an output, or reads what it should not.

mod confinement;
mod limits;
mod saved_files;
mod shapes;
mod stack;
mod text;
