//! `watch`. An event only says when to look: what has changed is found by reading the files again,
//! so it does not matter how an editor saves them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use relight::Compiler;
use relight::project::{Destination, Job, Project};

use crate::arguments::Build;
use crate::build::Site;
use crate::{Failure, Status};

/// A save is several events, between which the file can be missing or empty.
const QUIET: Duration = Duration::from_millis(20);

/// So that a log which is written all the time does not hold up a build.
const LONGEST_WAIT: Duration = Duration::from_millis(300);

/// Folders are watched and not files, since many editors save by renaming.
struct Folders {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    watched: BTreeSet<PathBuf>,
}

fn cannot_watch(error: notify::Error) -> Failure {
    Failure::usage(format!("cannot watch for changes: {error}"))
}

/// The folder, or the nearest above it that exists, in which it would appear.
fn nearest(folder: &Path) -> Option<PathBuf> {
    let real = |it: &Path| Path::new(".").join(it).canonicalize().ok().filter(|it| it.is_dir());
    folder.ancestors().find_map(real)
}

impl Folders {
    fn new() -> Result<Self, Failure> {
        let (sender, events) = channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if !event.as_ref().is_ok_and(|it| it.kind.is_access()) {
                _ = sender.send(event);
            }
        });
        Ok(Self { watcher: watcher.map_err(cannot_watch)?, events, watched: BTreeSet::new() })
    }

    /// Returns whether any is new, and so could have changed unseen.
    fn watch(&mut self, folders: BTreeSet<PathBuf>) -> Result<bool, Failure> {
        let wanted: BTreeSet<_> = folders.iter().filter_map(|it| nearest(it)).collect();
        for folder in self.watched.difference(&wanted) {
            _ = self.watcher.unwatch(folder);
        }
        let mut has_new = false;
        for folder in wanted.difference(&self.watched) {
            has_new = true;
            // One that is gone, or that cannot be read, holds no shader.
            match self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                Err(error) if folder.read_dir().is_ok() => return Err(cannot_watch(error)),
                _ => {}
            }
        }
        self.watched = wanted;
        Ok(has_new)
    }

    fn wait(&mut self) -> Result<(), Failure> {
        let mut next =
            Some(self.events.recv().map_err(|_| Failure::usage("the watcher has stopped"))?);
        let start = Instant::now();
        while let Some(event) = next {
            // A watch ends with its folder, even if another of the same name appears at once.
            if let Ok(Event {
                kind: EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)),
                paths,
                ..
            }) = event
            {
                let is_gone = |folder: &PathBuf| paths.iter().any(|it| folder.starts_with(it));
                for folder in self.watched.extract_if(.., is_gone) {
                    _ = self.watcher.unwatch(&folder);
                }
            }
            next = (start.elapsed() < LONGEST_WAIT)
                .then(|| self.events.recv_timeout(QUIET).ok())
                .flatten();
        }
        Ok(())
    }
}

/// The folders of the files that were read or looked for, and of those that links lead to.
fn folders_read(compiler: &Compiler, project: &Path) -> BTreeSet<PathBuf> {
    let paths = compiler.paths().into_iter().chain([project.to_owned()]);
    let paths =
        paths.flat_map(|it| [it.is_symlink().then(|| it.canonicalize().ok()).flatten(), Some(it)]);
    paths.filter_map(|it| Some(it?.parent()?.to_owned())).collect()
}

fn files_of(jobs: &[Job]) -> impl Iterator<Item = PathBuf> {
    jobs.iter().flat_map(|it| &it.outputs).filter_map(|(_, output)| match output {
        Destination::File(path) => Some(path.clone()),
        Destination::Stdout => None,
    })
}

pub fn watch(compiler: &mut Compiler, arguments: &Build) -> Result<Status, Failure> {
    let site =
        Site::enter(arguments.project.as_deref(), arguments.output.as_deref(), &arguments.common)?;
    let mut folders = Folders::new()?;
    // The jobs that were last run, or why there were none.
    let mut last: Option<Result<Vec<Job>, String>> = None;
    let mut outputs: Vec<PathBuf> = Vec::new();
    loop {
        // The folder above shows when the project's own is replaced.
        let mut wanted: BTreeSet<_> =
            site.events.root.ancestors().take(2).map(Path::to_owned).collect();
        if site.reenter() {
            let project = site.open();
            wanted.extend(project.iter().flat_map(Project::folders));
            let has_changed = compiler.refresh() || outputs.iter().any(|it| !it.exists());
            let jobs = project.and_then(|it| site.jobs(&it));
            let now = Some(jobs.as_ref().cloned().map_err(Failure::to_string));
            if has_changed || last != now {
                outputs.clear();
                // Whoever hears of the outputs may move them at once.
                let run = |jobs: Vec<Job>| {
                    site.run(compiler, &jobs, || {
                        outputs.extend(files_of(&jobs).filter(|it| it.exists()))
                    })
                };
                if let Err(failure) = jobs.and_then(run) {
                    site.fail(&failure);
                }
            }
            last = now;
            wanted.extend(folders_read(compiler, &site.file));
        }
        if site.events.is_closed.get() {
            return Ok(Status::Success);
        }
        if !folders.watch(wanted)? {
            folders.wait()?;
        }
    }
}
