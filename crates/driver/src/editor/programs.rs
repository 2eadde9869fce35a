//! Shaders as `ide` sees them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use relight_hir::{hlsl, wgsl};
use relight_ide::{Program, Shaders};

use super::Workspace;
use crate::files::{MAX_FILE_SIZE, SourceFile};
use crate::project::Job;
use crate::unit::Root;
use crate::{Compiler, Snapshot};

fn root(snapshot: &Snapshot, job: &Job) -> Option<(Arc<SourceFile>, Root)> {
    let file = snapshot.files.get(&job.source).ok().filter(|it| it.text.len() <= MAX_FILE_SIZE)?;
    let root = Root::of(snapshot, &file, &job.source, &job.options).ok()?;
    Some((file, root))
}

/// The job's own file, and each other that it names.
pub(super) fn reads(compiler: &Compiler, job: &Job) -> Vec<PathBuf> {
    compiler.reader().snapshot(|snapshot| {
        let (db, mut reads) = (snapshot.db, vec![job.source.clone()]);
        let others = match root(snapshot, job) {
            Some((_, Root::Hlsl(unit))) => {
                hlsl::files_read(db, unit).iter().skip(1).copied().collect()
            }
            Some((_, Root::Wgsl(root, manifests))) => {
                wgsl::mentioned(db, root).iter().map(|it| it.source).chain(manifests).collect()
            }
            None => Vec::new(),
        };
        reads.extend(others.iter().map(|it| it.path(db).clone()));
        // A manifest that has a mistake stops all else, and that mistake must be shown.
        if others.is_empty() && root(snapshot, job).is_none() {
            let error = snapshot.check(&job.source, &job.options).err();
            let locations =
                error.iter().flat_map(|it| it.diagnostics()).flat_map(|it| &it.location);
            reads.extend(locations.map(|it| it.path().to_owned()));
        }
        reads
    })
}

pub(super) fn inspect<T>(
    compiler: &Compiler,
    job: &Job,
    read: impl FnOnce(&dyn Program) -> T,
) -> Option<T> {
    compiler.reader().snapshot(|snapshot| {
        let (db, (file, root)) = (snapshot.db, root(snapshot, job)?);
        let root = match root {
            Root::Hlsl(unit) => return Some(read(&hlsl::HlslProgram::new(db, unit))),
            Root::Wgsl(root, _) => root,
        };
        let imported = wgsl::mentioned(db, root).iter().filter_map(|it| {
            let path = it.source.path(db);
            Some((path, snapshot.files.get(path).ok()?, it.file))
        });
        let files: Vec<_> = [(&job.source, file, root)].into_iter().chain(imported).collect();
        let texts = files.iter().map(|(path, source, file)| wgsl::Text {
            path,
            text: &source.text,
            document: source.document(),
            file: *file,
        });
        Some(read(&wgsl::WgslProgram::new(db, texts.collect())))
    })
}

/// Every shader of a workspace.
pub struct AllShaders<'a> {
    workspace: &'a Workspace,
    /// It takes the place of the workspace's own, to try edits out.
    trial: Option<Compiler>,
    is_cancelled: &'a dyn Fn() -> bool,
}

impl Workspace {
    /// Once `is_cancelled` says so, the rest are passed over, and the result is of no use.
    pub fn all_shaders<'a>(&'a mut self, is_cancelled: &'a dyn Fn() -> bool) -> AllShaders<'a> {
        self.index(&|_| is_cancelled());
        AllShaders { workspace: self, trial: None, is_cancelled }
    }
}

impl AllShaders<'_> {
    fn visit(&self, file: Option<&Path>, mut visit: impl FnMut(&Compiler, &Job)) {
        let Workspace { catalog, compiler, .. } = self.workspace;
        let ids: Vec<_> = match file {
            Some(file) => catalog.readers(file).collect(),
            None => (0..catalog.shaders.len()).collect(),
        };
        let whole = ids.into_iter().filter(|&id| catalog.context(id) == id);
        for id in whole.take_while(|_| !(self.is_cancelled)()) {
            visit(self.trial.as_ref().unwrap_or(compiler), &catalog.job(id));
        }
    }
}

impl Shaders for AllShaders<'_> {
    fn each(&self, file: Option<&Path>, visit: &mut dyn FnMut(&dyn Program)) {
        self.visit(file, |compiler, job| _ = inspect(compiler, job, &mut *visit));
    }

    fn problems(&self, file: &Path) -> Vec<(&'static str, String)> {
        let mut problems = Vec::new();
        self.visit(Some(file), |compiler, job| {
            let result = compiler.check(&job.source, &job.options);
            let diagnostics = result.unwrap_or_else(|error| error.diagnostics().to_vec());
            problems.extend(diagnostics.into_iter().map(|it| (it.code, it.message)));
        });
        problems
    }

    fn with_texts(&self, texts: Vec<(PathBuf, String)>) -> Box<dyn Shaders + '_> {
        let (workspace, mut trial) = (self.workspace, Compiler::new());
        let open = workspace
            .open
            .keys()
            .filter_map(|it| Some((it.clone(), workspace.text(it)?.to_string())));
        open.chain(texts).for_each(|(file, text)| trial.set_file(file, text));
        Box::new(AllShaders { trial: Some(trial), ..*self })
    }
}
