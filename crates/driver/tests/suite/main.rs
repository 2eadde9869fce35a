//! The tests of the library and the program as users call them. As one crate, they link once.

mod any_input;
mod build_systems;
mod command_line;
mod debug_info;
mod draw;
mod dxc;
mod editor;
mod folder;
mod imports;
mod project;
mod reflection;
mod reflection_hosts;
mod threads;
mod watch;
