//! Writes diagnostics and other errors to standard error.

use std::io::{self, IsTerminal, Write};

use relight::project::Report;
use relight::{Diagnostic, Error, Location, Style};
use serde_json::{Value, json};

use crate::arguments::MessageFormat;
use crate::{Failure, Status};

impl MessageFormat {
    pub fn report(self, report: &Report) -> Status {
        let mut last_message = String::new();
        for outcome in &report.outcomes {
            self.diagnostics(&outcome.diagnostics);
            let other = outcome.error.iter().filter(|it| it.diagnostics().is_empty());
            // Each permutation of a file that cannot be read has the same message.
            if let Some(message) = other.map(Error::to_string).find(|it| *it != last_message) {
                self.error(&message);
                last_message = message;
            }
        }
        report.errors().map(Status::of).max().unwrap_or(Status::Success)
    }

    pub fn failure(self, failure: &Failure) -> Status {
        match failure {
            Failure::Library(error) if !error.diagnostics().is_empty() => {
                self.diagnostics(error.diagnostics())
            }
            _ => self.error(&failure.to_string()),
        }
        match failure {
            Failure::Message(status, _) => *status,
            Failure::Library(error) => Status::of(error),
        }
    }

    fn diagnostics(self, diagnostics: &[Diagnostic]) {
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
            Self::Json => all_to_json(diagnostics).iter().map(|it| format!("{it}\n")).collect(),
        });
    }

    /// An error that is not about a place in a shader.
    fn error(self, message: &str) {
        write(&match self {
            Self::Json => format!("{}\n", plain_error(message)),
            Self::Human | Self::Short => format!("error: {}\n", printable(message)),
        });
    }
}

/// If standard error is closed there is nobody to tell, and the exit status still says it.
pub fn write(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "?")
}

pub fn plain_error(message: &str) -> Value {
    json!({ "severity": "error", "message": message })
}

pub fn error_to_json(error: &Error) -> Vec<Value> {
    match error.diagnostics() {
        [] => vec![plain_error(&error.to_string())],
        diagnostics => all_to_json(diagnostics),
    }
}

fn all_to_json(diagnostics: &[Diagnostic]) -> Vec<Value> {
    /// A program can use more of them than a person can.
    const MAX_SENT: usize = 1000;
    let (sent, rest) = diagnostics.split_at(diagnostics.len().min(MAX_SENT));
    let more = rest.iter().map(|it| it.severity).max().map(|severity| {
        json!({ "severity": severity.name(), "message": format!("... and {} more", rest.len()) })
    });
    sent.iter().map(to_json).chain(more).collect()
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
