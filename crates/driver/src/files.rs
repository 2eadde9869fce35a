//! The file table: each file's text, and the inputs that were made from it.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;
use relight_emit_spirv::Modules;
use relight_hir::Db;
use relight_hir::wgsl::Document;

use crate::{Error, ErrorKind};

/// Offsets are 32 bits wide, with room to spare.
pub(crate) const MAX_FILE_SIZE: usize = 1 << 28;

pub(crate) type Loader = dyn Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync;

pub(crate) struct SourceFile {
    pub text: Arc<String>,
    /// Empty if the text is too large.
    pub document: Document,
    pub modules: Modules,
}

fn parsed_part(text: &str) -> &str {
    if text.len() > MAX_FILE_SIZE { "" } else { text }
}

impl SourceFile {
    pub fn new(db: &dyn Db, text: String) -> Self {
        let document = Document::new(db, parsed_part(&text));
        Self { text: Arc::new(text), document, modules: Modules::default() }
    }

    /// `range` must be valid for the text.
    pub fn edit(&mut self, db: &mut dyn Db, mut range: Range<usize>, replacement: &str) {
        let (old_size, old_parsed) = (self.text.len(), parsed_part(&self.text).len());
        Arc::make_mut(&mut self.text).replace_range(range.clone(), replacement);
        if old_size.max(self.text.len()) > MAX_FILE_SIZE {
            range = 0..old_parsed;
        }
        self.document.edit(db, parsed_part(&self.text), range);
        self.modules.forget_idle(db);
    }
}

/// The range of `old` that differs from `new`, and what replaces it.
pub(crate) fn difference<'a>(old: &str, new: &'a str) -> (Range<usize>, &'a str) {
    const STRIDE: usize = 64;
    let (a, b) = (old.as_bytes(), new.as_bytes());
    let shortest = a.len().min(b.len());
    // Whole strides first, which compare many bytes at a time.
    let mut prefix = STRIDE
        * a.chunks_exact(STRIDE).zip(b.chunks_exact(STRIDE)).take_while(|(a, b)| a == b).count();
    prefix += a[prefix..].iter().zip(&b[prefix..]).take_while(|(a, b)| a == b).count();
    prefix = old.floor_char_boundary(prefix);

    let mut suffix = STRIDE
        * a.rchunks_exact(STRIDE).zip(b.rchunks_exact(STRIDE)).take_while(|(a, b)| a == b).count();
    suffix += a.iter().rev().zip(b.iter().rev()).skip(suffix).take_while(|(a, b)| a == b).count();
    let end = old.ceil_char_boundary(a.len() - suffix.min(shortest - prefix));
    (prefix..end, &new[prefix..b.len() - (a.len() - end)])
}

pub(crate) struct Files {
    pub table: DashMap<PathBuf, Arc<SourceFile>>,
    loader: Box<Loader>,
}

/// `./a.wgsl` and `a.wgsl` are one file.
pub(crate) fn key(path: &Path) -> &Path {
    path.strip_prefix(".").unwrap_or(path)
}

impl Files {
    pub fn new(loader: Box<Loader>) -> Self {
        Self { table: DashMap::with_shard_amount(2), loader }
    }

    /// The text of a file that is UTF-8, or that starts with a byte-order mark.
    pub fn read(&self, path: &Path) -> Result<String, Error> {
        let bytes = (self.loader)(path);
        let bytes = bytes.map_err(|error| {
            Error::new(ErrorKind::Io, format!("cannot read {}: {error}", path.display()))
        })?;
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }

    /// The file at `path`, which is read now if it has not been given or read before.
    pub fn get(&self, db: &dyn Db, path: &Path) -> Result<Arc<SourceFile>, Error> {
        if let Some(file) = self.table.get(key(path)) {
            return Ok(file.clone());
        }
        let file = Arc::new(SourceFile::new(db, self.read(path)?));
        Ok(self.table.entry(key(path).to_owned()).or_insert(file).clone())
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
