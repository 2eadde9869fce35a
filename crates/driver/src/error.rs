use std::fmt;

use crate::{Diagnostic, Style, render};

/// Who or what is at fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The shader, or the options for it. [`Error::diagnostics`] says how.
    Shader,
    /// A project file. [`Error::diagnostics`] says how.
    Project,
    /// A file could not be read or written.
    Io,
    /// An edit's range is not in the file, or splits a character.
    InvalidEdit,
    /// An edit came while a snapshot was in use. Try again with a new one.
    Cancelled,
    /// A bug in relight. The compiler can still be used.
    Internal,
}

/// Why there is no result. Displaying it shows all its diagnostics.
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), diagnostics: Vec::new() }
    }

    pub(crate) fn shader(diagnostics: Vec<Diagnostic>) -> Self {
        Self { kind: ErrorKind::Shader, message: String::new(), diagnostics }
    }

    #[cfg(feature = "project")]
    pub(crate) fn project(diagnostics: Vec<Diagnostic>) -> Self {
        Self { kind: ErrorKind::Project, ..Self::shader(diagnostics) }
    }

    /// Who or what is at fault.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The errors and warnings of a shader or a project in source order, and otherwise nothing.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)?;
        f.write_str(render(&self.diagnostics, Style::Plain).trim_end())
    }
}

/// The same as `Display`, so that `unwrap` and `?` in `main` show something readable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?} error\n{self}", self.kind)
    }
}

impl std::error::Error for Error {}
