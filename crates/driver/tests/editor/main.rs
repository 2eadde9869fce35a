//! The language server, driven as an editor drives it: the real program, over its standard streams.

mod client;
mod editor;
#[path = "../common/folder.rs"]
mod folder;
mod protocol;
mod wgsl;
