//! Keeps diagnostics up to date in small steps, between which an editor can be answered.
//!
//! A keystroke checks one shader at once. Linking it, its other variants and the other shaders that
//! read the file wait for a pause, unless they have diagnostics on show.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::catalog::{Catalog, Id};

use super::{Workspace, programs};
use crate::project::Job;
use crate::{Diagnostic, Error, ErrorKind, Severity};

/// When the next step is due.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Work {
    Now,
    AfterPause,
}

#[derive(Default)]
pub(super) struct Schedule {
    edited: BTreeSet<PathBuf>,
    soon: BTreeSet<Id>,
    pub later: BTreeSet<Id>,
    /// Folders, each with how deep to look.
    pub unwalked: Vec<(PathBuf, usize)>,
    pub must_look_again: bool,
    /// Files whose diagnostics are to be given when all else is done.
    last: BTreeSet<PathBuf>,
    /// How many project files have had their diagnostics given.
    projects_seen: usize,
}

fn file_of(diagnostic: &Diagnostic) -> &Path {
    let file = diagnostic.location.as_ref().map(|it| it.path());
    file.filter(|it| *it != Path::new("<options>")).unwrap_or(&diagnostic.path)
}

impl Schedule {
    pub fn changed(&mut self, catalog: &mut Catalog, file: &Path, is_open: bool) {
        self.edited.extend(is_open.then(|| file.to_owned()));
        for id in Vec::from_iter(catalog.readers(file)) {
            let shader = &mut catalog.shaders[id];
            shader.is_stale = true;
            if shader.diagnostics.is_empty() { &mut self.later } else { &mut self.soon }.insert(id);
        }
    }

    pub fn all(&mut self, catalog: &mut Catalog) {
        catalog.shaders.iter_mut().for_each(|it| it.is_stale = true);
        self.later.extend(0..catalog.shaders.len());
    }

    /// For a new catalog, which may not have all the diagnostics of the old one.
    pub fn restart(&mut self, old: &Catalog) {
        let diagnostics = old.shaders.iter().flat_map(|it| &it.diagnostics);
        self.last.extend(diagnostics.map(|it| file_of(it).to_owned()));
        self.last.extend(old.projects.keys().cloned());
        (self.soon, self.later, self.projects_seen) = Default::default();
    }
}

impl Workspace {
    /// Whether [`work`](Self::work) has anything to do, and when.
    pub fn next_work(&self) -> Option<Work> {
        let Schedule { edited, soon, later, unwalked, last, must_look_again, .. } = &self.schedule;
        if !edited.is_empty() || !soon.is_empty() {
            return Some(Work::Now);
        }
        let is_done = later.is_empty() && unwalked.is_empty() && last.is_empty();
        let has_new_project = self.schedule.projects_seen < self.catalog.projects.len();
        (!is_done || *must_look_again || has_new_project).then_some(Work::AfterPause)
    }

    /// Takes one step, and returns the files whose [`diagnostics`](Self::diagnostics) may differ.
    pub fn work(&mut self) -> BTreeSet<PathBuf> {
        let schedule = &mut self.schedule;
        if let Some(file) = schedule.edited.pop_first() {
            let shader = self.context(&file).filter(|&id| self.catalog.shaders[id].is_stale);
            let mut files = shader.map(|id| self.check(id, false)).unwrap_or_default();
            files.insert(file);
            return files;
        } else if let Some(id) = schedule.soon.pop_first() {
            return self.check(id, true);
        } else if std::mem::take(&mut schedule.must_look_again) {
            self.reread_all();
        } else if !schedule.unwalked.is_empty() {
            self.walk_folders();
        } else if schedule.projects_seen < self.catalog.projects.len() {
            schedule.projects_seen = self.catalog.projects.len();
            return self.catalog.projects.keys().cloned().collect();
        } else if let Some(id) = self.next_later() {
            return self.check(id, true);
        } else {
            return std::mem::take(&mut self.schedule.last);
        }
        BTreeSet::new()
    }

    /// Those that read an open file come before those that have yet to be looked at.
    fn next_later(&mut self) -> Option<Id> {
        let mut watched = self.open.keys().flat_map(|file| self.catalog.readers(file));
        let later = &mut self.schedule.later;
        let id = watched.find(|id| later.contains(id)).or(later.first().copied())?;
        later.take(&id)
    }

    /// What is known to be wrong in a file as it is now, in order.
    pub fn diagnostics(&self, file: &Path) -> Vec<&Diagnostic> {
        let shaders = self.catalog.readers(file).map(|id| &self.catalog.shaders[id]);
        let of_shaders = shaders.filter(|it| !it.is_stale).flat_map(|it| &it.diagnostics);
        let of_project = self.catalog.projects.get(file).into_iter().flat_map(|it| &it.diagnostics);
        let mut all: Vec<_> =
            of_shaders.filter(|it| file_of(it) == file).chain(of_project).collect();
        let key = |it: &'_ Diagnostic| {
            (it.location.as_ref().map(|it| (it.range.start, it.range.end)), it.message.clone())
        };
        all.sort_by_cached_key(|it| key(it));
        all.dedup_by_key(|it| key(it));
        all
    }

    /// The shader in which a file is seen. A header has to wait until one that includes it is found.
    pub(super) fn context(&mut self, file: &Path) -> Option<Id> {
        self.add_file(file);
        let own = *self.catalog.by_source.get(file)?.first()?;
        if self.catalog.is_likely_header(own) {
            self.update_reads(self.catalog.context(own));
            self.index(&|this| this.catalog.context(own) != own);
        }
        // It may have stopped including the file.
        let mut context = self.catalog.context(own);
        while context != own && self.update_reads(context) {
            context = self.catalog.context(own);
        }
        Some(context)
    }

    /// Finds out what each shader reads, until that is enough.
    pub(super) fn index(&mut self, is_enough: &dyn Fn(&Self) -> bool) {
        if !is_enough(self) {
            self.walk_folders();
        }
        for id in 0..self.catalog.shaders.len() {
            if is_enough(self) {
                break;
            }
            self.update_reads(id);
        }
    }

    /// Returns whether they differ from before.
    fn update_reads(&mut self, id: Id) -> bool {
        if !self.catalog.shaders[id].is_stale {
            return false;
        }
        let reads = programs::reads(&self.compiler, &self.catalog.job(id));
        let changed = self.catalog.set_reads(id, reads);
        for file in changed.iter().filter(|it| self.catalog.by_source.contains_key(*it)) {
            // It has another context now, or other options.
            for &own in &self.catalog.by_source[file] {
                self.catalog.shaders[own].is_stale |= own != id;
                self.schedule.later.insert(own);
            }
            self.schedule.edited.extend(self.open.contains_key(file).then(|| file.clone()));
        }
        !changed.is_empty()
    }

    /// Only a shader that reads an open file has diagnostics. Returns the files that had or have any.
    fn check(&mut self, id: Id, is_thorough: bool) -> BTreeSet<PathBuf> {
        self.update_reads(id);
        let (shader, job) = (&self.catalog.shaders[id], self.catalog.job(id));
        let is_thorough = is_thorough || !shader.diagnostics.is_empty() || !shader.is_listed;
        let is_watched = shader.reads().iter().any(|it| self.open.contains_key(it));
        let new = match (is_watched && self.catalog.context(id) == id, is_thorough) {
            (false, _) => Vec::new(),
            (true, true) => self.diagnose(&job),
            (true, false) => self.diagnose(&Job { outputs: Vec::new(), ..job.into_owned() }),
        };
        self.schedule.soon.remove(&id);
        _ = if is_thorough {
            self.schedule.later.remove(&id)
        } else {
            self.schedule.later.insert(id)
        };
        let shader = &mut self.catalog.shaders[id];
        let files =
            shader.diagnostics.iter().chain(&new).map(|it| file_of(it).to_owned()).collect();
        (shader.diagnostics, shader.is_stale) = (new, false);
        files
    }

    /// What a build would say, which writes nothing here.
    fn diagnose(&self, job: &Job) -> Vec<Diagnostic> {
        let as_diagnostics = |error: Error| match error.kind() {
            ErrorKind::Internal => vec![Diagnostic {
                severity: Severity::Error,
                code: "internal",
                message: error.to_string(),
                path: job.source.clone(),
                location: None,
                related: Vec::new(),
                help: None,
            }],
            _ => error.diagnostics().to_vec(),
        };
        let product = self.compiler.reader().snapshot(|snapshot| job.produce(snapshot));
        product.map_or_else(as_diagnostics, |it| it.warnings)
    }
}
