//! The language server, driven as an editor drives it: the real program, over its standard streams.

mod hlsl;
mod protocol;
mod session;
mod wgsl;
