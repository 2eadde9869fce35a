//! No input crashes the compiler, escapes from an output, or reads what it should not.

mod confinement;
#[path = "../common/folder.rs"]
mod folder;
mod limits;
mod saved_files;
mod shapes;
mod stack;
mod text;
