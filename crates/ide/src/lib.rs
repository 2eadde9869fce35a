//! Editor features as plain functions, each written once for every language.
//!
//! They ask a [`Program`] what the compiler knows, and give back offsets and strings. This crate
//! never knows of the Language Server Protocol, and does no I/O.

mod comments;
mod completion;
mod fixes;
mod folding;
mod highlighting;
mod hover;
mod navigation;
mod rename;
mod signatures;
mod symbols;
mod words;

use std::path::{Path, PathBuf};

pub use completion::{Candidate, Completion, Entry, Typing, complete};
pub use fixes::{Fix, Problem, fix};
pub use folding::{Fold, folds};
pub use highlighting::{Color, Hint, colors, hints};
pub use hover::hover;
pub use navigation::{Mention, Symbol, definition, mentions, references, symbol_at};
pub use relight_hir::editor::{Class, Declared, Kind, Location, Program, Span, Syntax};
pub use rename::{can_rename, rename};
pub use signatures::{Call, Signature, call_at};
pub use symbols::{Match, search};

/// Many shaders, for the features that look beyond one.
pub trait Shaders {
    /// Visits each shader that reads `file`, or else every shader, always in the same order.
    fn each(&self, file: Option<&Path>, visit: &mut dyn FnMut(&dyn Program));

    /// The code and the message of each diagnostic in the shaders that read `file`.
    fn problems(&self, file: &Path) -> Vec<(&'static str, String)>;

    /// The same shaders, as they would be if some files had other texts.
    fn with_texts(&self, texts: Vec<(PathBuf, String)>) -> Box<dyn Shaders + '_>;
}
