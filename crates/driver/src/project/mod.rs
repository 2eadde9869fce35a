//! `relight.toml`, and compiling many shaders to files.
//!
//! ```no_run
//! use relight::project::{Batch, Project};
//!
//! let jobs = Project::open("relight.toml")?.jobs()?;
//! let report = Batch::new(&jobs).run(&relight::Compiler::new())?;
//! report.errors().for_each(|error| eprintln!("{error}"));
//! # Ok::<(), relight::Error>(())
//! ```

mod batch;
mod build_script;
mod depfile;
mod destination;
mod group;
mod job;
mod naming;
mod parse;
mod patterns;

use std::collections::hash_map::{Entry, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use batch::{Batch, Outcome, Report};
pub use build_script::build_script;
pub use destination::Destination;
pub use job::{Emit, Job, Warnings};

use self::group::{Group, Scope};
use crate::diagnostic::Source;
use crate::{Diagnostic, Error, Location, Options, Severity, files};

/// The name of a project's file.
pub const FILE_NAME: &str = "relight.toml";

/// The path under which a shader from standard input is known. A depfile leaves it out.
pub const STANDARD_INPUT: &str = "<stdin>";

/// A matrix can ask for more modules than there is memory to list.
const MAX_JOBS: usize = 1 << 18;

/// A `relight.toml` that has no mistakes.
///
/// The paths that it gives start with its folder, spelled as it was when the project was opened.
#[derive(Clone)]
pub struct Project {
    source: Arc<Source>,
    output: PathBuf,
    /// What the top of the file sets.
    defaults: Scope,
    groups: Vec<Group>,
}

impl Project {
    /// The project file in `folder`, or in the nearest folder above it that the path names.
    pub fn find(folder: impl AsRef<Path>) -> Option<PathBuf> {
        folder.as_ref().ancestors().map(|it| it.join(FILE_NAME)).find(|it| it.is_file())
    }

    /// Reads a project file.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or has mistakes.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::parse(path, files::text_of(path, crate::disk::read(path))?)
    }

    /// Takes the text of the project file at `path`, and does not touch the disk.
    ///
    /// ```
    /// use relight::project::Project;
    ///
    /// let error = Project::parse("relight.toml", "stripp = true").unwrap_err();
    /// assert_eq!(error.diagnostics()[0].help.as_deref(), Some("did you mean `strip`?"));
    /// ```
    ///
    /// # Errors
    ///
    /// If it has mistakes, for each of which there is a diagnostic.
    pub fn parse(path: impl AsRef<Path>, text: impl Into<String>) -> Result<Self, Error> {
        parse::project(Source::new(files::key(path.as_ref()), Arc::new(text.into())))
    }

    /// The project file.
    pub fn path(&self) -> &Path {
        &self.source.path
    }

    /// The folder of the project file, which is empty if that is the current one.
    pub fn root(&self) -> &Path {
        root_of(&self.source)
    }

    /// The text of the project file.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// Sends the outputs to another folder than the one that the file names.
    pub fn set_output(&mut self, folder: impl Into<PathBuf>) {
        self.output = folder.into();
    }

    /// The options of each job of a file, which need not exist. The first is the one for an editor.
    ///
    /// A file that no `[[shader]]` names, such as a header, gets the options at the top of the project.
    ///
    /// ```
    /// use relight::project::Project;
    ///
    /// let text = "[[shader]]\nfiles = '*.hlsl'\npermutations = { FOG = [0, 1], LIGHTS = [1, 2, 4] }";
    /// let project = Project::parse("game/relight.toml", text)?;
    /// assert_eq!(project.options_for("game/water.hlsl").len(), 6);
    /// assert_eq!(project.options_for("game/lib/math.hlsli").len(), 1);
    /// # Ok::<(), relight::Error>(())
    /// ```
    pub fn options_for(&self, file: impl AsRef<Path>) -> Vec<Options> {
        let file = file.as_ref();
        let mut all: Vec<_> = self.jobs_for(file).into_iter().map(|job| job.options).collect();
        if all.is_empty() {
            all.push(self.defaults.options_for(self.root(), file, []));
        }
        all
    }

    /// The jobs of one file, which need not exist.
    pub fn jobs_for(&self, file: impl AsRef<Path>) -> Vec<Job> {
        let file = patterns::relative_to(self.root(), file.as_ref());
        let groups = self.groups.iter().filter(|group| group.has(&file));
        groups.flat_map(|group| group.jobs(self.root(), &file, &self.output)).collect()
    }

    /// Looks for the shaders on disk, and lists everything that is to be compiled, in a fixed order.
    ///
    /// # Errors
    ///
    /// If a pattern matches no file, or two jobs would have one output.
    pub fn jobs(&self) -> Result<Vec<Job>, Error> {
        let (mut jobs, mut mistakes) = (Vec::new(), Vec::new());
        let mut taken: HashMap<String, String> = HashMap::new();
        let mut report = |span: &Range<usize>, message: String, help: &str| {
            mistakes.push(mistake(&self.source, span.clone(), message, Some(help.to_owned())));
        };
        for group in &self.groups {
            let mut files = Vec::new();
            for pattern in &group.files {
                let found = pattern.search(self.root(), &self.output).files;
                if found.is_empty() {
                    let help =
                        "a pattern starts at this file's folder, and `**/` enters every folder";
                    report(&pattern.span, "no file matches this".to_owned(), help);
                }
                files.extend(found.into_iter().filter(|file| group.has(file)));
            }
            files.sort_unstable();
            files.dedup();
            if jobs.len() + files.len().saturating_mul(group.variants()) > MAX_JOBS {
                let message = format!("the project has more than the limit of {MAX_JOBS} jobs");
                report(&group.span, message, "use fewer permutations");
                break;
            }
            let mut clash = None;
            for job in files.iter().flat_map(|file| group.jobs(self.root(), file, &self.output)) {
                for (_, output) in &job.outputs {
                    // Without case, so that a project which builds here builds on Windows too.
                    match taken.entry(output.to_string().to_lowercase()) {
                        Entry::Vacant(free) => _ = free.insert(job.to_string()),
                        Entry::Occupied(other) => {
                            clash.get_or_insert_with(|| {
                                destination::clash(other.get(), &job, output)
                            });
                        }
                    }
                }
                jobs.push(job);
            }
            if let Some(message) = clash {
                report(&group.span, message, "give them different names, with `name`");
            }
        }
        if mistakes.is_empty() { Ok(jobs) } else { Err(Error::project(mistakes)) }
    }

    /// The folders in which a new file or folder could add a job, whether or not they exist.
    pub fn folders(&self) -> Vec<PathBuf> {
        let patterns = self.groups.iter().flat_map(|group| &group.files);
        patterns.flat_map(|it| it.search(self.root(), &self.output).folders).collect()
    }
}

impl std::fmt::Debug for Project {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Project").field(&self.path()).finish()
    }
}

fn root_of(source: &Source) -> &Path {
    source.path.parent().unwrap_or(Path::new(""))
}

fn mistake(
    source: &Arc<Source>,
    span: Range<usize>,
    message: String,
    help: Option<String>,
) -> Diagnostic {
    let range =
        source.text.floor_char_boundary(span.start)..source.text.ceil_char_boundary(span.end);
    Diagnostic {
        severity: Severity::Error,
        code: "project",
        message,
        path: source.path.clone(),
        location: Some(Location { source: source.clone(), range }),
        related: Vec::new(),
        help,
    }
}
