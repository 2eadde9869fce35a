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

/// A file's text as it was when a diagnostic was made.
pub(crate) struct Source {
    pub path: PathBuf,
    pub text: Arc<String>,
    /// Built only if someone asks for a line number.
    lines: OnceLock<ariadne::Source<String>>,
}

impl Source {
    pub fn new(path: &Path, text: Arc<String>) -> Arc<Self> {
        Arc::new(Self { path: path.to_owned(), text, lines: OnceLock::new() })
    }

    /// The text, with each control character that could drive a terminal blanked out.
    pub fn lines(&self) -> &ariadne::Source<String> {
        self.lines.get_or_init(|| {
            let mut shown = String::with_capacity(self.text.len());
            for character in self.text.chars() {
                match character {
                    _ if !character.is_control() || character.is_whitespace() => {
                        shown.push(character)
                    }
                    // Of the same length in bytes, so that ranges still fit.
                    '\0'..='\x7F' => shown.push('?'),
                    _ => shown.push('¿'),
                }
            }
            ariadne::Source::from(shown)
        })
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
        self.source
            .lines()
            .get_byte_line(self.range.start)
            .map_or((0, 0), |(_, line, byte)| (line, byte))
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
