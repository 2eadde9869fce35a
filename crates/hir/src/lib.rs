//! Inputs and queries that check a shader into one typed form, whatever its language.
//!
//! This crate never knows of SSA, SPIR-V or the file system. Only `wgsl` and `hlsl` know a language: every
//! other module describes the typed form, in which conversions, loads and overloads are explicit.

/// Declares an enum whose variants have fixed spellings.
macro_rules! named_enum {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        $vis enum $name { $($variant,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($text => Some(Self::$variant),)* _ => None }
            }
        }
    };
}

pub mod bindings;
mod body;
mod decl;
mod diagnostic;
pub mod editor;
mod effects;
pub mod eval;
pub mod hlsl;
mod image;
mod interface;
pub mod layout;
mod native;
mod op;
mod overload;
pub mod overrides;
pub mod print;
mod source;
mod types;
mod value;
pub mod wgsl;

pub use body::*;
pub use decl::*;
pub use diagnostic::*;
pub use effects::*;
pub use image::*;
pub use interface::*;
pub use native::*;
pub use op::*;
pub use salsa::Database as Db;
pub use source::*;
pub use types::*;
pub use value::*;
