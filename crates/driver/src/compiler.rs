//! The compiler that a host keeps, and the handle through which other threads read it.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use salsa::Database as _;

use crate::files::{Files, SourceFile, difference, key};
use crate::reflection::Reflection;
use crate::{Diagnostic, Error, ErrorKind, Options, Output, Snapshot, View};

#[salsa::db]
#[derive(Clone, Default)]
pub(crate) struct Database {
    pub storage: salsa::Storage<Self>,
}

#[salsa::db]
impl salsa::Database for Database {}

pub(crate) struct Shared {
    /// Locked to edit, and for the moment that it takes to clone it for a snapshot.
    database: Mutex<Database>,
    pub files: Arc<Files>,
}

impl Shared {
    pub(crate) fn lock(&self) -> MutexGuard<'_, Database> {
        self.database.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn snapshot<T>(&self, read: impl FnOnce(&Snapshot) -> T) -> T {
        let db = self.lock().clone();
        read(&Snapshot { db: &db, files: &self.files })
    }
}

/// Holds files and everything that has been computed from them.
///
/// It is `Send` and `Sync`, so threads can compile through one shared reference at once.
pub struct Compiler {
    pub(crate) shared: Arc<Shared>,
    /// The inputs of removed files, which the database cannot free, kept for the next new file.
    spare: Vec<SourceFile>,
}

impl Default for Compiler {
    fn default() -> Self {
        Self::new()
    }
}

impl Compiler {
    /// A compiler that reads from disk the files that it is not given.
    pub fn new() -> Self {
        Self::from_parts(Database::default(), Files::new(Box::new(crate::disk::read), true))
    }

    /// A compiler that asks `loader` for the files that it is not given, and never touches the disk.
    ///
    /// ```
    /// let compiler = relight::Compiler::with_loader(|path| match path.to_str() {
    ///     Some("empty.wgsl") => Ok(b"@compute @workgroup_size(1) fn main() {}".to_vec()),
    ///     _ => Err(std::io::ErrorKind::NotFound.into()),
    /// });
    /// let options = relight::Options::default();
    /// assert!(compiler.compile("empty.wgsl", &options).is_ok());
    /// assert_eq!(compiler.compile("other.wgsl", &options).unwrap_err().kind(), relight::ErrorKind::Io);
    /// ```
    pub fn with_loader(
        loader: impl Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        Self::from_parts(Database::default(), Files::new(Box::new(loader), false))
    }

    pub(crate) fn from_parts(database: Database, files: Files) -> Self {
        Self {
            shared: Arc::new(Shared { database: Mutex::new(database), files: Arc::new(files) }),
            spare: Vec::new(),
        }
    }

    /// Gives a file its whole text. Only the part that differs from before is parsed again.
    pub fn set_file(&mut self, path: impl AsRef<Path>, text: impl Into<String>) {
        let (path, text) = (key(path.as_ref()), text.into());
        let change = self.shared.files.table.get(path).map(|file| difference(&file.text, &text));
        if let Some((range, replacement)) = change {
            return self.replace(path, range, replacement);
        }
        let spare = self.spare.pop();
        self.change(|db, files| {
            let file = match spare {
                Some(mut file) => {
                    file.edit(db, 0..0, &text);
                    file
                }
                None => SourceFile::new(text),
            };
            files.table.insert(path.to_owned(), Arc::new(file));
            files.publish_presence(db, path);
        });
    }

    /// Replaces a range of bytes in a file.
    ///
    /// # Errors
    ///
    /// If the range is not within the file or splits a character, or the file cannot be read.
    pub fn edit_file(
        &mut self,
        path: impl AsRef<Path>,
        range: Range<usize>,
        text: &str,
    ) -> Result<(), Error> {
        let path = path.as_ref();
        let file = self.shared.files.get(path)?;
        if file.text.get(range.clone()).is_none() {
            let (path, size) = (path.display(), file.text.len());
            let message = format!(
                "{range:?} is not a range of whole characters in {path}, which has {size} bytes"
            );
            return Err(Error::new(ErrorKind::InvalidEdit, message));
        }
        drop(file);
        self.replace(key(path), range, text);
        Ok(())
    }

    /// Reads a file again, as when it has been saved. This replaces any text that it was given.
    ///
    /// # Errors
    ///
    /// If it cannot be read, in which case it keeps its text.
    pub fn reload_file(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let text = self.shared.files.read(path.as_ref())?;
        self.set_file(path, text);
        Ok(())
    }

    /// Each path that has been given, read or looked for, whether or not there is a file.
    ///
    /// These are the paths to watch, even after a compile that failed.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.shared.files.paths()
    }

    /// Reads all of [`paths`](Self::paths) again, and returns whether a file has changed, come or gone.
    ///
    /// This replaces any text that they were given.
    pub fn refresh(&mut self) -> bool {
        let mut has_changed = false;
        for path in self.paths() {
            let old = self.shared.files.table.get(&path).map(|file| file.text.clone());
            let files = &self.shared.files;
            let new = files.is_readable(&path).then(|| files.read(&path).ok()).flatten();
            if new.as_ref() != old.as_deref() {
                has_changed = true;
                drop(old);
                match new {
                    Some(text) => self.set_file(path, text),
                    None => _ = self.remove_file(path),
                }
            }
        }
        has_changed
    }

    /// Forgets a file, and returns whether it was known. If it is asked for again, it is read anew.
    ///
    /// That also goes for a path at which an import or an include found no file.
    pub fn remove_file(&mut self, path: impl AsRef<Path>) -> bool {
        let removed = self.change(|db, files| {
            let mut file =
                files.table.remove(key(path.as_ref())).and_then(|it| Arc::into_inner(it.1));
            file.iter_mut().for_each(|file| file.clear(db));
            files.publish_presence(db, path.as_ref());
            file
        });
        removed.map(|file| self.spare.push(file)).is_some()
    }

    fn replace(&mut self, path: &Path, range: Range<usize>, text: &str) {
        if range.is_empty() && text.is_empty() {
            return;
        }
        self.change(|db, files| {
            let mut entry = files.table.get_mut(path).expect("a file that is known");
            Arc::get_mut(&mut entry).expect("no snapshot outlives a change").edit(db, range, text);
            drop(entry);
            files.publish(db, path);
        });
    }

    /// Cancels the snapshots that are in use, waits for them to end, and then makes a change.
    fn change<T>(&mut self, change: impl FnOnce(&mut Database, &Files) -> T) -> T {
        let mut db = self.shared.lock();
        db.trigger_cancellation();
        change(&mut db, &self.shared.files)
    }

    /// Compiles a file to SPIR-V.
    ///
    /// # Errors
    ///
    /// If the shader has errors, or cannot be read.
    pub fn compile(&self, path: impl AsRef<Path>, options: &Options) -> Result<Output, Error> {
        self.shared.snapshot(|snapshot| snapshot.compile(path, options))
    }

    /// Checks a file without generating code, and returns its warnings.
    ///
    /// ```
    /// let mut compiler = relight::Compiler::new();
    /// compiler.set_file("a.wgsl", "fn f() { let n: u32 = 1.5; }");
    /// let error = compiler.check("a.wgsl", &relight::Options::default()).unwrap_err();
    /// assert_eq!(error.diagnostics()[0].code, "type-mismatch");
    /// assert_eq!(error.diagnostics()[0].location.as_ref().unwrap().column(), 23);
    /// ```
    ///
    /// # Errors
    ///
    /// If the shader has errors, or cannot be read.
    pub fn check(
        &self,
        path: impl AsRef<Path>,
        options: &Options,
    ) -> Result<Vec<Diagnostic>, Error> {
        self.shared.snapshot(|snapshot| snapshot.check(path, options))
    }

    /// Describes the module that [`compile`](Self::compile) gives for the same arguments.
    ///
    /// ```
    /// let mut compiler = relight::Compiler::new();
    /// compiler.set_file("a.wgsl", "
    ///     @group(1) @binding(2) var<storage, read_write> count: u32;
    ///     @compute @workgroup_size(8) fn main() { count = 1; }");
    /// let reflection = compiler.reflect("a.wgsl", &relight::Options::default())?;
    /// let count = &reflection.bindings[reflection.entry_points[0].bindings[0]];
    /// assert_eq!((&*count.name, count.set, count.binding), ("count", 1, 2));
    /// # Ok::<(), relight::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the shader has errors, or cannot be read.
    pub fn reflect(&self, path: impl AsRef<Path>, options: &Options) -> Result<Reflection, Error> {
        self.shared.snapshot(|snapshot| snapshot.reflect(path, options))
    }

    /// Shows a stage of a file's compilation, or its module in a form for the host.
    ///
    /// # Errors
    ///
    /// If the shader has errors, or cannot be read.
    pub fn view(
        &self,
        path: impl AsRef<Path>,
        options: &Options,
        view: View,
    ) -> Result<String, Error> {
        self.shared.snapshot(|snapshot| snapshot.view(path, options, view))
    }

    /// Runs `work` for each job on all cores, and returns the results in order.
    ///
    /// ```
    /// let mut compiler = relight::Compiler::new();
    /// compiler.set_file("two.wgsl", "@fragment fn a() {} @fragment fn b() { discard; }");
    /// let modules = compiler.in_parallel(&["a", "b"], |snapshot, &entry| {
    ///     snapshot.compile("two.wgsl", &relight::Options::default().entry(entry))
    /// });
    /// assert!(modules.iter().all(Result::is_ok));
    /// ```
    pub fn in_parallel<J: Sync, T: Send>(
        &self,
        jobs: &[J],
        work: impl Fn(&Snapshot, &J) -> T + Sync,
    ) -> Vec<T> {
        let next = AtomicUsize::new(0);
        let take_jobs = || {
            let claim =
                || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < jobs.len());
            let run = |snapshot: &Snapshot| {
                std::iter::from_fn(claim)
                    .map(|index| (index, work(snapshot, &jobs[index])))
                    .collect()
            };
            self.shared.snapshot::<Vec<_>>(run)
        };
        let cores = if jobs.len() > 1 {
            std::thread::available_parallelism().map_or(1, usize::from)
        } else {
            1
        };
        let mut results = std::thread::scope(|scope| {
            let helpers: Vec<_> =
                (1..cores.min(jobs.len())).map(|_| scope.spawn(take_jobs)).collect();
            let mut results = take_jobs();
            for helper in helpers {
                results
                    .extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            results
        });
        results.sort_unstable_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// A handle through which other threads can compile while this one goes on editing.
    pub fn reader(&self) -> Reader {
        Reader { shared: self.shared.clone() }
    }
}

/// Takes snapshots of a [`Compiler`] from any thread. Holding one blocks nothing.
///
/// ```
/// let mut compiler = relight::Compiler::new();
/// compiler.set_file("a.wgsl", "@fragment fn main() {}");
/// let reader = compiler.reader();
/// let worker = std::thread::spawn(move || loop {
///     match reader.snapshot(|it| it.compile("a.wgsl", &relight::Options::default())) {
///         Err(error) if error.kind() == relight::ErrorKind::Cancelled => continue,
///         result => return result,
///     }
/// });
/// compiler.set_file("a.wgsl", "@fragment fn main() { discard; }");
/// assert!(worker.join().unwrap().is_ok());
/// ```
#[derive(Clone)]
pub struct Reader {
    shared: Arc<Shared>,
}

impl Reader {
    /// Runs `read` on the files as they are now.
    ///
    /// An edit makes the snapshot's methods fail with [`ErrorKind::Cancelled`], and waits until
    /// `read` has returned. So return soon after that error, and inside `read` neither edit the
    /// compiler nor take another snapshot.
    pub fn snapshot<T>(&self, read: impl FnOnce(&Snapshot) -> T) -> T {
        self.shared.snapshot(read)
    }
}
