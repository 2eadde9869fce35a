//! Diagnostics with their positions attached.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// How serious a diagnostic is. Only an error stops a compile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Severity {
    Info,
    Warning,
    Error,
}

impl Severity {
    /// `info`, `warning` or `error`.
    pub fn name(self) -> &'static str {
        ["info", "warning", "error"][self as usize]
    }
}

/// Something to tell the shader's author.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How serious it is.
    pub severity: Severity,
    /// A stable name for its kind, such as `type-mismatch`.
    pub code: &'static str,
    /// What is wrong.
    pub message: String,
    /// The file that was being compiled.
    pub path: PathBuf,
    /// Where it is, unless it is about the options or the file as a whole.
    pub location: Option<Location>,
    /// Other places that explain it.
    pub related: Vec<(Location, String)>,
    /// What to do about it.
    pub help: Option<String>,
}

const LINE_BREAKS: [char; 7] = ['\n', '\x0B', '\x0C', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

/// A file's text as it was when a diagnostic was made.
pub(crate) struct Source {
    pub path: PathBuf,
    pub text: Arc<String>,
    /// Where each line starts. Found only if someone asks for a line number.
    lines: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(path: &Path, text: Arc<String>) -> Arc<Self> {
        Arc::new(Self { path: path.to_owned(), text, lines: OnceLock::new() })
    }

    fn line_starts(&self) -> &[usize] {
        self.lines.get_or_init(|| {
            let (text, bytes) = (&self.text, self.text.as_bytes());
            // The last byte of each of Unicode's line breaks.
            let lasts = (0..bytes.len())
                .filter(|&at| matches!(bytes[at], b'\n'..=b'\r' | 0x85 | 0xA8 | 0xA9));
            let ends = lasts.filter(|&at| {
                text.get(..=at).is_some_and(|it| it.ends_with(LINE_BREAKS))
                    && !bytes[at..].starts_with(b"\r\n")
            });
            std::iter::once(0).chain(ends.map(|at| at + 1).filter(|&at| at < bytes.len())).collect()
        })
    }

    /// Without its line break.
    pub fn line(&self, index: usize) -> &str {
        let starts = self.line_starts();
        let end = starts.get(index + 1).copied().unwrap_or(self.text.len());
        self.text[starts[index]..end].trim_end_matches(LINE_BREAKS)
    }
}

/// A range of a file.
#[derive(Clone)]
pub struct Location {
    pub(crate) source: Arc<Source>,
    pub(crate) range: Range<usize>,
}

impl Location {
    /// The file's path, as it was given.
    pub fn path(&self) -> &Path {
        &self.source.path
    }

    /// The range, in bytes of the file's text as UTF-8.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// The line on which it starts, from 1.
    pub fn line(&self) -> usize {
        self.line_and_byte().0 + 1
    }

    /// The column at which it starts, in characters from 1.
    pub fn column(&self) -> usize {
        let start = self.range.start;
        self.source.text[start - self.line_and_byte().1..start].chars().count() + 1
    }

    /// The line's index, and how many bytes into it the range starts.
    pub(crate) fn line_and_byte(&self) -> (usize, usize) {
        let starts = self.source.line_starts();
        let index = starts.partition_point(|&it| it <= self.range.start) - 1;
        (index, self.range.start - starts[index])
    }
}

impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        self.range == other.range && self.path() == other.path()
    }
}

impl Eq for Location {}

impl std::fmt::Debug for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.path().display(), self.line(), self.column())
    }
}
