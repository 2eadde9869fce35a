//! The files that an editor works on: which shader each belongs to, and what is wrong with them.
//!
//! `relight lsp` translates between this and the protocol. Paths are absolute.
//!
//! ```
//! use relight::editor::{Workspace, ide};
//!
//! let file = std::env::temp_dir().join("unsaved").join("a.wgsl");
//! let mut workspace = Workspace::default();
//! workspace.open(&file, "const side = 4; const area = side * side;".to_owned(), None);
//! let hover = workspace.inspect(&file, |program| ide::hover(program, &file, 24));
//! assert!(hover.flatten().unwrap().1.contains("= 16"));
//! ```

mod catalog;
mod checking;
mod disk;
mod programs;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use checking::Work;
pub use disk::{EXTENSIONS, list};
pub use programs::AllShaders;
pub use relight_ide as ide;

use self::catalog::Catalog;
use self::checking::Schedule;
use crate::project::{Destination, Emit, Job};
use crate::{Compiler, Error, Language, Options};

/// Holds an editor's buffers, which shadow the disk, and the shaders around them.
#[derive(Default)]
pub struct Workspace {
    compiler: Compiler,
    /// Each with the language that the editor takes it for.
    open: BTreeMap<PathBuf, Option<Language>>,
    catalog: Catalog,
    schedule: Schedule,
}

impl Workspace {
    /// Adds a folder in which to look for shaders.
    pub fn add_folder(&mut self, folder: PathBuf) {
        self.schedule.unwalked.push((folder.clone(), usize::MAX));
        self.catalog.folders.push(folder);
    }

    /// Forgets the shaders in a folder, other than those that are open.
    pub fn remove_folder(&mut self, folder: &Path) {
        self.catalog.folders.retain(|it| it != folder);
        self.rebuild(|file| !file.starts_with(folder));
    }

    /// `language` counts only where the extension does not tell.
    pub fn open(&mut self, file: &Path, text: String, language: Option<Language>) {
        self.open.insert(file.to_owned(), language);
        self.compiler.set_file(file, text);
        if disk::language_of(file).is_none() && self.catalog.by_source.contains_key(file) {
            // The editor may take it for another language than before.
            self.rebuild(|_| true);
        }
        self.add_open_file(file);
        if !file.exists() {
            // Any shader may have been missing it.
            self.schedule.all(&mut self.catalog);
        }
        self.schedule.changed(&mut self.catalog, file, true);
    }

    /// Replaces a range of bytes in an open file.
    ///
    /// # Errors
    ///
    /// As [`Compiler::edit_file`].
    pub fn edit(&mut self, file: &Path, range: Range<usize>, text: &str) -> Result<(), Error> {
        self.compiler.edit_file(file, range, text)?;
        self.schedule.changed(&mut self.catalog, file, true);
        Ok(())
    }

    /// Replaces all the text of an open file.
    pub fn replace(&mut self, file: &Path, text: String) {
        self.compiler.set_file(file, text);
        self.schedule.changed(&mut self.catalog, file, true);
    }

    /// Goes back to what is on disk.
    pub fn close(&mut self, file: &Path) {
        self.open.remove(file);
        self.reread(file);
        self.schedule.changed(&mut self.catalog, file, false);
    }

    /// A file's text, from its buffer or from disk.
    pub fn text(&self, file: &Path) -> Option<Arc<String>> {
        if let Some(project) = self.catalog.projects.get(file) {
            return project.text.clone().map(Arc::new);
        }
        Some(self.compiler.shared.files.get(file).ok()?.text.clone())
    }

    /// Runs `read` on the shader in which a file is seen: its own, or one that includes it.
    ///
    /// There is none if the file, or a `wesl.toml` that it needs, cannot be read.
    pub fn inspect<T>(
        &mut self,
        file: &Path,
        read: impl FnOnce(&dyn ide::Program) -> T,
    ) -> Option<T> {
        let shader = self.context(file)?;
        programs::inspect(&self.compiler, &self.catalog.job(shader), read)
    }

    /// The job in which a file is seen. A listed file's `variant`, such as `FOG=1`, chooses another.
    pub fn job(&mut self, file: &Path, variant: Option<&str>) -> Option<Job> {
        let shader = self.context(file)?;
        let job = self.catalog.job(shader).into_owned();
        let Some(variant) = variant else { return Some(job) };
        self.catalog.jobs_of(&job.source).into_iter().find(|it| it.variant == variant)
    }

    /// Makes one output from the files as they are now.
    ///
    /// # Errors
    ///
    /// If the shader has errors, or cannot be read.
    pub fn emit(&self, source: &Path, options: Options, emit: Emit) -> Result<Vec<u8>, Error> {
        let job = Job { outputs: vec![(emit, Destination::Stdout)], ..Job::new(source, options) };
        let product = self.compiler.reader().snapshot(|snapshot| job.produce(snapshot))?;
        Ok(product.contents.into_iter().next().unwrap_or_default())
    }
}
