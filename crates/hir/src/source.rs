//! How a query reaches other files: those that HLSL includes, and those that WGSL imports.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::{Db, wgsl};

/// A path that has been asked for, whether or not there is a file.
#[salsa::input(debug)]
pub struct Source {
    pub path: PathBuf,
    pub text: Option<Arc<String>>,
}

/// Where files come from.
pub trait Host: Send + Sync {
    /// The same path always gives the same input.
    fn source(&self, db: &dyn Db, path: &Path) -> Source;

    /// The path of a file that differs from `path` only in the case of its letters.
    fn respell(&self, path: &Path) -> Option<PathBuf>;

    /// The items of a file, as the module at `place`. The answer holds until the source's text is set.
    fn module(&self, db: &dyn Db, source: Source, place: wgsl::Place) -> Option<wgsl::File>;
}

/// As on Windows, `..` undoes the folder before it, whether or not that exists.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(component),
        }
    }
    plain
}
