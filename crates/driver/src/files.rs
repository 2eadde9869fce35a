//! The file table: each file's text, and the inputs that were made from it.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use dashmap::DashMap;
use relight_emit_spirv::Modules;
use relight_hir::hlsl::{Config, Unit};
use relight_hir::wgsl::{self, Document, Setup};
use relight_hir::{Code, Db, Source};
use rustc_hash::FxHashMap;
use salsa::Setter;

use crate::confinement::Confined;
use crate::disk::respell_in;
use crate::{Diagnostic, Error, ErrorKind};

/// Offsets are 32 bits wide, with room to spare.
pub(crate) const MAX_FILE_SIZE: usize = 1 << 28;

pub(crate) type Loader = dyn Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync;

/// By their options, and the folders that they are confined to.
type Units = FxHashMap<(Config, Vec<PathBuf>), Unit>;

#[derive(Default)]
pub(crate) struct SourceFile {
    pub text: Arc<String>,
    /// Made when the file is first compiled as WGSL. Empty if the text is too large.
    document: OnceLock<Document>,
    /// One for each set of options with which it has been compiled as HLSL.
    units: Mutex<Units>,
    /// The first of those in each family.
    elders: Mutex<Units>,
    pub modules: Modules,
}

fn parsed_part(text: &str) -> &str {
    if text.len() > MAX_FILE_SIZE { "" } else { text }
}

impl SourceFile {
    pub fn new(text: String) -> Self {
        Self { text: Arc::new(text), ..Self::default() }
    }

    pub fn document(&self) -> &Document {
        self.document.get_or_init(|| Document::new(parsed_part(&self.text)))
    }

    pub fn unit(&self, db: &dyn Db, host: Confined, path: &Path, config: Config) -> Unit {
        let mut units = self.units.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (config, host.folders.clone());
        let new = |(config, _): &(Config, _)| {
            let mut elders = self.elders.lock().unwrap_or_else(PoisonError::into_inner);
            let family = (config.family(), host.folders.clone());
            let (main, elder) = (host.files.source(db, path), elders.get(&family).copied());
            let unit = Unit::create(db, main, config.clone(), Arc::new(host), elder);
            elders.entry(family).or_insert(unit);
            unit
        };
        *units.entry(key).or_insert_with_key(new)
    }

    /// `range` must be valid for the text.
    pub fn edit(&mut self, db: &mut dyn Db, mut range: Range<usize>, replacement: &str) {
        let (old_size, old_parsed) = (self.text.len(), parsed_part(&self.text).len());
        Arc::make_mut(&mut self.text).replace_range(range.clone(), replacement);
        if old_size.max(self.text.len()) > MAX_FILE_SIZE {
            range = 0..old_parsed;
        }
        if let Some(document) = self.document.get_mut() {
            document.edit(db, parsed_part(&self.text), range);
        }
        self.modules.forget_idle(db);
    }

    /// Makes it ready to be another file.
    pub fn clear(&mut self, db: &mut dyn Db) {
        self.edit(db, 0..self.text.len(), "");
        (self.units, self.elders) = Default::default();
        self.document.get_mut().map(Document::forget_places);
    }
}

/// The range of `old` that differs from `new`, and what replaces it.
pub(crate) fn difference<'a>(old: &str, new: &'a str) -> (Range<usize>, &'a str) {
    const STRIDE: usize = 64;
    let (a, b) = (old.as_bytes(), new.as_bytes());
    let shortest = a.len().min(b.len());
    // Whole strides first, which compare many bytes at a time.
    let strides = a.as_chunks::<STRIDE>().0.iter().zip(b.as_chunks::<STRIDE>().0);
    let mut prefix = STRIDE * strides.take_while(|(a, b)| a == b).count();
    prefix += a[prefix..].iter().zip(&b[prefix..]).take_while(|(a, b)| a == b).count();
    prefix = old.floor_char_boundary(prefix);

    let strides = a.as_rchunks::<STRIDE>().1.iter().rev().zip(b.as_rchunks().1.iter().rev());
    let mut suffix = STRIDE * strides.take_while(|(a, b)| a == b).count();
    suffix += a.iter().rev().zip(b.iter().rev()).skip(suffix).take_while(|(a, b)| a == b).count();
    let end = old.ceil_char_boundary(a.len() - suffix.min(shortest - prefix));
    (prefix..end, &new[prefix..b.len() - (a.len() - end)])
}

pub(crate) struct Files {
    pub table: DashMap<PathBuf, Arc<SourceFile>>,
    /// Each path that has been searched for, whether or not there is a file.
    sources: DashMap<PathBuf, Source>,
    nowhere: OnceLock<Source>,
    setups: Mutex<FxHashMap<(wgsl::Config, Vec<PathBuf>), Setup>>,
    loader: Box<Loader>,
    pub reads_disk: bool,
}

/// `./a.wgsl` and `a.wgsl` are one file.
pub(crate) fn key(path: &Path) -> &Path {
    path.strip_prefix(".").unwrap_or(path)
}

/// The text of a file that is UTF-8, or that starts with a byte-order mark, as relight reads it.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

pub(crate) fn text_of(path: &Path, bytes: io::Result<Vec<u8>>) -> Result<String, Error> {
    let failure =
        |error| Error::new(ErrorKind::Io, format!("cannot read {}: {error}", path.display()));
    Ok(decode(&bytes.map_err(failure)?))
}

impl Files {
    pub fn new(loader: Box<Loader>, reads_disk: bool) -> Self {
        Self {
            table: DashMap::with_shard_amount(2),
            sources: DashMap::with_shard_amount(2),
            nowhere: OnceLock::new(),
            setups: Mutex::default(),
            loader,
            reads_disk,
        }
    }

    pub fn read(&self, path: &Path) -> Result<String, Error> {
        text_of(path, (self.loader)(path))
    }

    /// Each path that has been given, read or looked for, in order.
    pub fn paths(&self) -> Vec<PathBuf> {
        let mut paths: Vec<_> = self.table.iter().map(|it| it.key().clone()).collect();
        paths.extend(self.sources.iter().map(|it| it.key().clone()));
        paths.sort_unstable();
        paths.dedup();
        paths
    }

    /// The file at `path`, which is read now if it has not been given or read before.
    pub fn get(&self, path: &Path) -> Result<Arc<SourceFile>, Error> {
        if let Some(file) = self.table.get(key(path)) {
            return Ok(file.clone());
        }
        let file = Arc::new(SourceFile::new(self.read(path)?));
        Ok(self.table.entry(key(path).to_owned()).or_insert(file).clone())
    }

    /// A shader must not make us wait on a pipe or a terminal by naming it.
    pub fn is_readable(&self, path: &Path) -> bool {
        !self.reads_disk || path.is_file()
    }

    fn text(&self, path: &Path) -> Option<Arc<String>> {
        if !self.table.contains_key(key(path)) && !self.is_readable(path) {
            return None;
        }
        Some(self.get(path).ok()?.text.clone()).filter(|text| text.len() <= MAX_FILE_SIZE)
    }

    /// To a shader, a file that is too large looks like one that is missing.
    pub fn explain_size(&self, diagnostics: &mut [Diagnostic]) {
        let codes = [Code::MissingInclude.name(), Code::Import.name()];
        if let Some(first) = diagnostics.iter_mut().find(|it| codes.contains(&it.code))
            && self.table.iter().any(|file| file.text.len() > MAX_FILE_SIZE)
        {
            let size = MAX_FILE_SIZE >> 20;
            first.help =
                Some(format!("a file that is larger than the limit of {size} MiB is not read"));
        }
    }

    /// The same configuration always gives the same input, so that its modules are shared.
    pub fn setup(&self, db: &dyn Db, config: wgsl::Config, host: Confined) -> Setup {
        let key = (config, host.folders.clone());
        let new = |(config, _): &(wgsl::Config, _)| {
            Setup::builder(config.clone(), Arc::new(host))
                .durability(salsa::Durability::NEVER_CHANGE)
                .new(db)
        };
        *self
            .setups
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(key)
            .or_insert_with_key(new)
    }

    /// Tells the queries that have asked for a path what is there now.
    pub fn publish(&self, db: &mut dyn Db, path: &Path) {
        if let Some(source) = self.sources.get(key(path)).map(|it| *it) {
            source.set_text(db).to(self.text(path));
        }
    }

    /// For a file that has come or gone, which an include in another case of letters may have meant.
    pub fn publish_presence(&self, db: &mut dyn Db, path: &Path) {
        db.synthetic_write(salsa::Durability::LOW);
        self.publish(db, path);
    }

    /// The same path always gives the same input.
    pub fn source(&self, db: &dyn Db, path: &Path) -> Source {
        let known = self.sources.get(key(path)).map(|it| *it);
        known.unwrap_or_else(|| {
            let text = self.text(path);
            *self
                .sources
                .entry(key(path).to_owned())
                .or_insert_with(|| Source::new(db, key(path).to_owned(), text))
        })
    }

    /// What stands for every path that may not be read.
    pub fn nowhere(&self, db: &dyn Db) -> Source {
        *self.nowhere.get_or_init(|| Source::new(db, PathBuf::new(), None))
    }

    pub fn respell(&self, path: &Path) -> Option<PathBuf> {
        let given = self
            .table
            .iter()
            .map(|it| it.key().clone())
            .filter(|it| it.as_os_str().eq_ignore_ascii_case(path));
        given.min().or_else(|| {
            path.components().try_fold(PathBuf::new(), |folder, part| {
                self.reads_disk.then(|| respell_in(folder, part))?
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::difference;

    #[test]
    fn a_difference_is_the_shortest_edit_of_whole_characters() {
        assert_eq!(difference("let a = 1;", "let a = 25;"), (8..9, "25"));
        assert_eq!(difference("aaa", "aaaa"), (3..3, "a"));
        assert_eq!(difference("same", "same"), (4..4, ""));
        assert_eq!(difference("xäy", "xöy"), (1..3, "ö"));
        assert_eq!(difference("ä", "Ĥ"), (0..2, "Ĥ"));
        let long = "z".repeat(200);
        assert_eq!(difference(&format!("{long}1{long}"), &format!("{long}{long}")), (200..201, ""));
    }
}
