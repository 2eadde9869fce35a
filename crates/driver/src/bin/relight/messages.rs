//! Writes diagnostics and other errors to standard error.

use std::io::{self, IsTerminal, Write};

use relight::{Diagnostic, Location, Style};
use serde_json::{Value, json};

use crate::arguments::MessageFormat;

impl MessageFormat {
    pub fn diagnostics(self, diagnostics: &[Diagnostic]) {
        if diagnostics.is_empty() {
            return;
        }
        let wants_color = || {
            io::stderr().is_terminal()
                && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty())
        };
        write(&match self {
            Self::Human if wants_color() => relight::render(diagnostics, Style::Colored),
            Self::Human => relight::render(diagnostics, Style::Plain),
            Self::Short => relight::render(diagnostics, Style::Short),
            Self::Json => diagnostics.iter().map(|it| format!("{}\n", to_json(it))).collect(),
        });
    }

    /// An error that is not about a place in a shader.
    pub fn error(self, message: &str) {
        write(&match self {
            Self::Json => format!("{}\n", json!({ "severity": "error", "message": message })),
            Self::Human | Self::Short => format!("error: {message}\n"),
        });
    }
}

/// If standard error is closed there is nobody to tell, and the exit status still says it.
fn write(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

fn to_json(diagnostic: &Diagnostic) -> Value {
    let location = |it: &Location| {
        let (path, range) = (it.path().to_string_lossy(), it.range());
        json!({ "path": path, "line": it.line(), "column": it.column(), "start": range.start, "end": range.end })
    };
    let related = diagnostic
        .related
        .iter()
        .map(|(at, message)| json!({ "location": location(at), "message": message }));
    json!({
        "severity": diagnostic.severity.name(),
        "code": diagnostic.code,
        "message": diagnostic.message,
        "path": diagnostic.path.to_string_lossy(),
        "location": diagnostic.location.as_ref().map(location),
        "related": related.collect::<Vec<_>>(),
        "help": diagnostic.help,
    })
}
