//! Keeps includes and imports inside the folders that the host has named.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use relight_hir::{Code, Db, Host, Source, wgsl, without_dots};

use crate::Diagnostic;
use crate::disk::{absolute, resolved};
use crate::files::Files;

/// The file table as one shader sees it, in which there is no file outside its folders.
pub(crate) struct Confined {
    pub files: Arc<Files>,
    /// With none, every path is allowed.
    pub folders: Vec<PathBuf>,
}

impl Confined {
    fn allows(&self, path: &Path) -> bool {
        if self.folders.is_empty() {
            return true;
        }
        if !self.files.reads_disk {
            let path = without_dots(path);
            let goes_down =
                |rest: &Path| rest.components().all(|it| matches!(it, Component::Normal(_)));
            return self
                .folders
                .iter()
                .any(|it| path.strip_prefix(without_dots(it)).is_ok_and(goes_down));
        }
        // The spelling is judged first, as on Windows even resolving a path can reach the network.
        let spelled = absolute(path);
        let real: Vec<_> =
            self.folders.iter().map(|it| resolved(&Path::new(".").join(it))).collect();
        let is_really_inside = |path: &Path| real.iter().any(|it| path.starts_with(it));
        (self.folders.iter().any(|it| spelled.starts_with(absolute(it)))
            || is_really_inside(&spelled))
            && is_really_inside(&resolved(path))
    }
}

/// It says the same whether or not a file is there, which a shader must not be able to learn.
pub(crate) fn explain(diagnostic: &mut Diagnostic) {
    if [Code::MissingInclude.name(), Code::Import.name()].contains(&diagnostic.code) {
        let before = diagnostic.help.take().map_or(String::new(), |it| it + "; ");
        diagnostic.help = Some(before + "this shader is confined to certain folders");
    }
}

impl Host for Confined {
    fn source(&self, db: &dyn Db, path: &Path) -> Source {
        if self.allows(path) { self.files.source(db, path) } else { self.files.nowhere(db) }
    }

    fn respell(&self, path: &Path) -> Option<PathBuf> {
        self.allows(path).then(|| self.files.respell(path))?
    }

    fn module(&self, db: &dyn Db, source: Source, place: wgsl::Place) -> Option<wgsl::File> {
        Some(self.files.get(source.path(db)).ok()?.document().file(db, Some(place)))
    }
}
