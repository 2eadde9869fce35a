//! The language server, driven as an editor drives it: the real program, over its standard streams.

mod editor;
#[path = "../common/folder.rs"]
mod folder;
mod hlsl;
mod protocol;
mod wgsl;
