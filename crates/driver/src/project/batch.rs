//! Runs jobs in parallel, and writes their outputs.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::destination::{Inputs, clash};
use super::job::Product;
use super::patterns::or_current;
use super::{Destination, Job, depfile};
use crate::disk::resolved;
use crate::{Compiler, Diagnostic, Error, ErrorKind};

/// Jobs, and how to run them.
#[must_use]
pub struct Batch<'a> {
    jobs: &'a [Job],
    keep_equal: bool,
    depfile: Option<Destination>,
    progress: &'a (dyn Fn(usize) + Sync),
}

/// What became of a job.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// Why it failed, if it did.
    pub error: Option<Error>,
    /// Its errors and warnings, less those that an earlier job had too, as from a shared header.
    pub diagnostics: Vec<Diagnostic>,
    /// The outputs that were written.
    pub written: Vec<Destination>,
}

/// What became of a batch.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// One for each job, in order.
    pub outcomes: Vec<Outcome>,
}

impl Report {
    /// Why jobs failed.
    pub fn errors(&self) -> impl Iterator<Item = &Error> {
        self.outcomes.iter().filter_map(|it| it.error.as_ref())
    }

    /// All errors and warnings in shaders, each once.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.outcomes.iter().flat_map(|it| &it.diagnostics)
    }
}

impl<'a> Batch<'a> {
    /// A batch that writes every output.
    pub fn new(jobs: &'a [Job]) -> Self {
        Self { jobs, keep_equal: false, depfile: None, progress: &|_| {} }
    }

    /// Leaves an output untouched if it already has the right bytes.
    pub fn only_changes(self) -> Self {
        Self { keep_equal: true, ..self }
    }

    /// Writes Make's rules for the outputs here, if every job succeeds.
    pub fn depfile(self, path: Option<&Path>) -> Self {
        Self { depfile: path.map(|it| Destination::File(it.to_owned())), ..self }
    }

    /// Calls this, from any thread, with the number of jobs that have been compiled.
    pub fn progress(self, progress: &'a (dyn Fn(usize) + Sync)) -> Self {
        Self { progress, ..self }
    }

    /// Compiles every job, and then writes the outputs of those that have no errors.
    ///
    /// An output replaces the old file in one step, and never one that the compiler has read.
    ///
    /// # Errors
    ///
    /// If two outputs are one file, or the depfile cannot be written. A job's failure is in the report.
    pub fn run(&self, compiler: &Compiler) -> Result<Report, Error> {
        let shares_stream = self.check_outputs()?;
        let done = AtomicUsize::new(0);
        let products = compiler.in_parallel(self.jobs, |snapshot, job| {
            let product = job.produce(snapshot);
            (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1);
            product
        });
        let inputs = Inputs::new(compiler.paths());
        let finish = |&(job, product): &(&Job, &Result<Product, Error>)| {
            let mut outcome = Outcome::default();
            let write_all = |product: &Product| {
                for ((_, output), bytes) in job.outputs.iter().zip(&product.contents) {
                    outcome
                        .written
                        .extend(self.write(output, bytes, &inputs)?.then(|| output.clone()));
                }
                Ok(())
            };
            outcome.error = product.as_ref().map_err(Error::clone).and_then(write_all).err();
            outcome
        };
        let made: Vec<_> = self.jobs.iter().zip(&products).collect();
        let mut outcomes = if shares_stream {
            made.iter().map(finish).collect()
        } else {
            compiler.in_parallel(&made, |_, it| finish(it))
        };
        let mut seen = HashSet::new();
        for (outcome, product) in outcomes.iter_mut().zip(&products) {
            let all = product.as_ref().map_or_else(Error::diagnostics, |it| &it.warnings);
            outcome.diagnostics.extend(all.iter().filter(|it| seen.insert(identity(it))).cloned());
        }
        let report = Report { outcomes };
        if let Some(depfile) = self.depfile.as_ref().filter(|_| report.errors().next().is_none()) {
            let all = self.jobs.iter().zip(products.iter().flatten());
            let rules: String = all.map(|(job, it)| depfile::rule(job, &it.files)).collect();
            self.write(depfile, rules.as_bytes(), &inputs)?;
        }
        Ok(report)
    }

    fn write(&self, output: &Destination, bytes: &[u8], inputs: &Inputs) -> Result<bool, Error> {
        let result = output.write(bytes, inputs, self.keep_equal);
        result.map_err(|error| Error::new(ErrorKind::Io, format!("cannot write {output}: {error}")))
    }

    /// Returns whether outputs share a stream or a device, and so must be written in order.
    fn check_outputs(&self) -> Result<bool, Error> {
        let outputs =
            self.jobs.iter().flat_map(|job| job.outputs.iter().map(move |it| (Some(job), &it.1)));
        let all: Vec<_> = outputs.chain(self.depfile.iter().map(|it| (None, it))).collect();
        if all.len() < 2 {
            return Ok(false);
        }
        let name = |job: Option<&Job>| job.map_or("the depfile".to_owned(), Job::to_string);
        let (mut taken, mut folders, mut shares_stream) = (HashMap::new(), HashMap::new(), false);
        for (job, output) in all {
            let Destination::File(path) = output else {
                shares_stream = true;
                continue;
            };
            let file = match path.parent().zip(path.file_name()).filter(|_| !path.is_symlink()) {
                Some((folder, name)) => {
                    folders.entry(folder).or_insert_with(|| resolved(or_current(folder))).join(name)
                }
                None => resolved(path),
            };
            let mut file = file.into_os_string();
            if cfg!(any(windows, target_os = "macos")) {
                file.make_ascii_lowercase();
            }
            let Some(other) = taken.insert(file, job) else { continue };
            // A device, such as the one that discards everything, can be shared.
            if !path.metadata().is_ok_and(|it| !it.is_file()) {
                return Err(Error::new(ErrorKind::Io, clash(&name(other), &name(job), output)));
            }
            shares_stream = true;
        }
        Ok(shares_stream)
    }
}

/// What makes two diagnostics the same, whichever file or permutation led to them.
fn identity(diagnostic: &Diagnostic) -> impl Eq + std::hash::Hash + use<> {
    let place: (PathBuf, _) = match &diagnostic.location {
        Some(location) => (location.path().to_owned(), Some(location.range())),
        None => (diagnostic.path.clone(), None),
    };
    (place, diagnostic.severity.name(), diagnostic.message.clone())
}
