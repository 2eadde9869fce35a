//! The shaders that are known, with their options and the files that they read.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use relight_hir::without_dots;
use rustc_hash::FxHashMap;

use crate::project::{Job, Project};
use crate::{Diagnostic, Language, Options};

/// A matrix of permutations can be far larger than an editor can follow.
const MAX_VARIANTS: usize = 16;

/// An index into the catalog's shaders.
pub(super) type Id = usize;

pub(super) struct Shader {
    pub job: Job,
    /// A project builds it.
    pub is_listed: bool,
    /// As of when it was last looked at, with its own file.
    reads: Vec<PathBuf>,
    pub diagnostics: Vec<Diagnostic>,
    /// One of its files has changed since then.
    pub is_stale: bool,
}

impl Shader {
    pub fn reads(&self) -> &[PathBuf] {
        &self.reads
    }

    fn is_hlsl(&self) -> bool {
        let Job { source, options, .. } = &self.job;
        options.language.unwrap_or_else(|| Language::of(source)) == Language::Hlsl
    }
}

pub(super) struct ProjectFile {
    pub text: Option<String>,
    /// Unless it cannot be parsed.
    project: Option<Project>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Default)]
pub(super) struct Catalog {
    pub folders: Vec<PathBuf>,
    pub shaders: Vec<Shader>,
    /// The variants of each file.
    pub by_source: BTreeMap<PathBuf, Vec<Id>>,
    readers: FxHashMap<PathBuf, BTreeSet<Id>>,
    pub projects: BTreeMap<PathBuf, ProjectFile>,
    /// The project file that governs each folder that has been asked about.
    pub governing: FxHashMap<PathBuf, Option<PathBuf>>,
    /// Files that projects list, and that have yet to be added.
    pub listed: Vec<PathBuf>,
}

/// The first, the last and others evenly between them.
fn spread(jobs: Vec<Job>) -> Vec<Job> {
    let (last, steps) = (jobs.len().saturating_sub(1), MAX_VARIANTS - 1);
    let is_kept = |index| (0..=steps).any(|step| step * last / steps == index);
    jobs.into_iter().enumerate().filter(|it| is_kept(it.0)).map(|it| it.1).collect()
}

impl Catalog {
    pub fn with_folders(folders: Vec<PathBuf>) -> Self {
        Self { folders, ..Self::default() }
    }

    fn project_of(&mut self, file: &Path) -> Option<&Project> {
        let folder = file.parent().filter(|it| it.is_absolute())?;
        let path = self.governing.entry(folder.to_owned()).or_insert_with(|| Project::find(folder));
        let entry = self.projects.entry(path.clone()?).or_insert_with_key(|path| {
            let (project, text) = (Project::open(path), super::disk::read(path));
            let jobs = project.clone().and_then(|it| it.jobs());
            self.listed.extend(jobs.iter().flatten().map(|job| without_dots(&job.source)));
            self.listed.dedup();
            let diagnostics = jobs.err().map_or(Vec::new(), |it| it.diagnostics().to_vec());
            ProjectFile { text, project: project.ok(), diagnostics }
        });
        entry.project.as_ref()
    }

    pub fn jobs_of(&mut self, file: &Path) -> Vec<Job> {
        let jobs = self.project_of(file).map_or(Vec::new(), |it| it.jobs_for(file));
        jobs.into_iter().map(|job| Job { source: file.to_owned(), ..job }).collect()
    }

    /// Returns the new shaders. `language` is what the editor takes the file for.
    pub fn add(&mut self, file: &Path, language: Option<Language>) -> Vec<Id> {
        if self.by_source.contains_key(file) {
            return Vec::new();
        }
        let mut jobs = spread(self.jobs_of(file));
        let is_listed = !jobs.is_empty();
        if !is_listed {
            let given = self.project_of(file).map(|it| it.options_for(file).remove(0));
            let language = super::disk::language_of(file).or(language).unwrap_or(Language::Hlsl);
            jobs.push(Job::new(file, given.unwrap_or_default().language(language)));
        }
        let ids: Vec<_> = (self.shaders.len()..).take(jobs.len()).collect();
        for (&id, job) in ids.iter().zip(jobs) {
            let (reads, diagnostics) = (Vec::new(), Vec::new());
            self.shaders.push(Shader { job, is_listed, reads, diagnostics, is_stale: true });
            self.set_reads(id, vec![file.to_owned()]);
        }
        self.by_source.insert(file.to_owned(), ids.clone());
        ids
    }

    pub fn readers(&self, file: &Path) -> impl Iterator<Item = Id> {
        self.readers.get(file).into_iter().flatten().copied()
    }

    /// Returns the files that it has begun or ceased to read.
    pub fn set_reads(&mut self, id: Id, reads: Vec<PathBuf>) -> Vec<PathBuf> {
        if self.shaders[id].reads == reads {
            return Vec::new();
        }
        let new: BTreeSet<_> = reads.iter().cloned().collect();
        let old = BTreeSet::from_iter(std::mem::replace(&mut self.shaders[id].reads, reads));
        for file in old.symmetric_difference(&new) {
            let readers = self.readers.entry(file.clone()).or_default();
            _ = if new.contains(file) { readers.insert(id) } else { readers.remove(&id) };
        }
        old.symmetric_difference(&new).cloned().collect()
    }

    /// A shader that reads the file of another, and is not itself just a part of one.
    fn owner(&self, id: Id) -> Option<Id> {
        let others = |id: Id| {
            let source = &self.shaders[id].job.source;
            self.readers(source).filter(move |&it| self.shaders[it].job.source != *source)
        };
        if self.shaders[id].is_listed {
            return None;
        }
        let listed = others(id).find(|&it| self.shaders[it].is_listed);
        listed.or_else(|| others(id).find(|&it| others(it).next().is_none()))
    }

    /// By its extension, or because a project is around it and does not list it.
    pub fn is_likely_header(&self, id: Id) -> bool {
        let (shader, file) = (&self.shaders[id], &self.shaders[id].job.source);
        let is_governed =
            || file.parent().and_then(|it| self.governing.get(it)).is_some_and(Option::is_some);
        !shader.is_listed && shader.is_hlsl() && (!super::disk::is_shader(file) || is_governed())
    }

    /// The shader in which the file of `id` is checked. A header means nothing on its own.
    pub fn context(&self, id: Id) -> Id {
        self.owner(id).filter(|_| self.shaders[id].is_hlsl()).unwrap_or(id)
    }

    /// A module is checked by itself, but with the features and the root of one that imports it.
    pub fn job(&self, id: Id) -> Cow<'_, Job> {
        let own = &self.shaders[id].job;
        let Some(owner) = self.owner(id).filter(|_| !self.shaders[id].is_hlsl()) else {
            return Cow::Borrowed(own);
        };
        let (Job { source, options: theirs, .. }, mut job) =
            (&self.shaders[owner].job, own.clone());
        job.options.hlsl.defines.clone_from(&theirs.hlsl.defines);
        let given = theirs.hlsl.include_dirs.first().map(|it| without_dots(it));
        let has_default_root = theirs.has_default_root || given.is_none();
        let root = given.or(source.parent().map(Path::to_owned));
        if let Some(root) = root.filter(|it| own.source.starts_with(it)) {
            job.options.hlsl.include_dirs = vec![root];
            job.options = Options { has_default_root, ..job.options };
        }
        Cow::Owned(job)
    }
}
