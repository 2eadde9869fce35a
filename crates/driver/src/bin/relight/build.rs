//! `build`, and `check` of a whole project.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Instant;

use relight::Compiler;
use relight::project::{Batch, FILE_NAME, Job, Project};

use crate::arguments::{Build, Check, Common};
use crate::events::Events;
use crate::{Failure, Status};

/// A project, with what the command line changes in it.
pub struct Site<'a> {
    /// The project's file, in what is now the current folder.
    pub file: PathBuf,
    /// The folder that the arguments are relative to.
    started_in: PathBuf,
    output: Option<&'a Path>,
    common: &'a Common,
    pub events: Events,
}

/// The file that `--project` means.
pub fn project_file(given: &Path) -> PathBuf {
    if given.is_dir() { given.join(FILE_NAME) } else { given.to_owned() }
}

impl Common {
    /// The jobs that the options choose, with the rest of them applied. Folders are relative to `base`.
    pub fn narrow(&self, jobs: Vec<Job>, base: &Path) -> Result<Vec<Job>, Failure> {
        let mut chosen = Vec::with_capacity(jobs.len());
        for mut job in jobs {
            job.warnings = self.warnings.unwrap_or(job.warnings);
            chosen.extend(job.narrowed(|options| self.settings.apply(options, base))?);
        }
        if chosen.is_empty() {
            let message = "no job has the entry point, stage and values that the options name";
            return Err(Failure::usage(message));
        }
        Ok(chosen)
    }
}

impl<'a> Site<'a> {
    /// Moves to the project's folder, so that no output depends on where that is, or where we were.
    pub fn enter(
        given: Option<&Path>,
        output: Option<&'a Path>,
        common: &'a Common,
    ) -> Result<Self, Failure> {
        let current = || {
            env::current_dir()
                .map_err(|it| Failure::usage(format!("cannot find the current folder: {it}")))
        };
        let here = current()?;
        let path = match given {
            Some(path) => project_file(path),
            None => Project::find(&here).ok_or_else(|| {
                Failure::usage(format!("there is no {FILE_NAME} in this folder or in any above it"))
            })?,
        };
        let full = here.join(&path);
        let entered =
            full.metadata().and_then(|_| env::set_current_dir(full.parent().unwrap_or(&here)));
        entered
            .map_err(|error| Failure::usage(format!("cannot read {}: {error}", path.display())))?;
        let root = current()?;
        Ok(Self {
            file: path.file_name().unwrap_or_default().into(),
            started_in: if root == here { PathBuf::new() } else { here },
            events: Events::new(common.message_format, root),
            output,
            common,
        })
    }

    pub fn open(&self) -> Result<Project, Failure> {
        let mut project = Project::open(&self.file)?;
        self.output.iter().for_each(|it| project.set_output(self.started_in.join(it)));
        Ok(project)
    }

    pub fn jobs(&self, project: &Project) -> Result<Vec<Job>, Failure> {
        let jobs = project.jobs()?;
        if jobs.is_empty() {
            return Err(Failure::usage(format!(
                "{} names no shaders; it needs a `[[shader]]` table with `files` that are not excluded",
                self.file.display()
            )));
        }
        self.common.narrow(jobs, &self.started_in)
    }

    /// Moves to the project's folder again, which may have been replaced. Returns whether it is there.
    pub fn reenter(&self) -> bool {
        env::set_current_dir(&self.events.root).is_ok()
    }

    /// `before_report` runs once the outputs are written, and before anyone is told so.
    pub fn run(
        &self,
        compiler: &Compiler,
        jobs: &[Job],
        before_report: impl FnOnce(),
    ) -> Result<Status, Failure> {
        let (start, progress) = (Instant::now(), self.events.started(jobs.len()));
        let report =
            Batch::new(jobs).only_changes().progress(&|done| progress.show(done)).run(compiler);
        drop(progress);
        let report = report?;
        before_report();
        let status = self.common.message_format.report(&report);
        self.events.finished(jobs, &report, start.elapsed());
        Ok(status)
    }

    /// Reports what kept the project from being built at all.
    pub fn fail(&self, failure: &Failure) -> Status {
        let status = self.common.message_format.failure(failure);
        self.events.aborted(failure);
        status
    }

    fn run_once(&self, compiler: &Compiler, change: fn(&mut Job)) -> Status {
        let result = self.open().and_then(|project| self.jobs(&project)).and_then(|mut jobs| {
            jobs.iter_mut().for_each(change);
            self.run(compiler, &jobs, || {})
        });
        result.unwrap_or_else(|failure| self.fail(&failure))
    }
}

pub fn build(compiler: &Compiler, arguments: &Build) -> Result<Status, Failure> {
    let Build { project, output, common } = arguments;
    Ok(Site::enter(project.as_deref(), output.as_deref(), common)?.run_once(compiler, |_| {}))
}

pub fn check(compiler: &Compiler, arguments: &Check) -> Result<Status, Failure> {
    let site = Site::enter(arguments.project.as_deref(), None, &arguments.common)?;
    Ok(site.run_once(compiler, Job::discard_outputs))
}
