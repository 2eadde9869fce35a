//! The HLSL front end.
//!
//! A unit is a file with its options. `outline` preprocesses it and cuts it into items, `resolve`
//! finds what each item's names may mean, and then each entity has a `declaration` and perhaps a
//! body. `check_unit` runs them in source order.

mod check;
mod claims;
mod config;
mod conversion;
mod display;
mod editor;
mod entity;
mod entry_points;
mod module;
mod names;
mod objects;
mod positions;
mod prelude;
mod reach;
mod resolved;
mod sharing;
mod symbol;
mod ty;
mod unit;

pub use crate::Source;
pub use config::{Config, Denormals, Heap, Layout, RegisterClass, Version};
pub use display::type_name;
pub use editor::HlslProgram;
pub use entity::Entity;
pub use module::{check_unit, declarations};
pub use names::suggest_names;
pub use positions::{Position, Positions};
pub use unit::{Unit, files_read};
