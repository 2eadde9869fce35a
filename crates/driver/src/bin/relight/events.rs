//! How a project's build is going: progress and a summary for people, or JSON for programs.

use std::cell::Cell;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use relight::project::{Destination, Job, Report};
use serde_json::{Value, json};

use crate::Failure;
use crate::arguments::MessageFormat;
use crate::messages::{self, printable};

/// Beyond this many, the jobs that failed are counted and not named.
const MAX_NAMED: usize = 10;

const REDRAW: Duration = Duration::from_millis(50);

pub struct Events {
    format: MessageFormat,
    pub root: PathBuf,
    /// Set once nobody reads standard output.
    pub is_closed: Cell<bool>,
}

/// A line on the terminal, which is erased when this is dropped.
pub struct Progress {
    total: usize,
    /// When it was last drawn. There is none without a terminal.
    drawn: Option<Mutex<Instant>>,
}

impl Progress {
    pub fn show(&self, done: usize) {
        let drawn = self.drawn.as_ref().and_then(|it| it.try_lock().ok());
        if let Some(mut drawn) = drawn.filter(|it| it.elapsed() >= REDRAW) {
            *drawn = Instant::now();
            messages::write(&format!("\rcompiling {done}/{}", self.total));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.drawn.iter().for_each(|_| messages::write(&format!("\r{:24}\r", "")));
    }
}

impl Events {
    pub fn new(format: MessageFormat, root: PathBuf) -> Self {
        Self { format, root, is_closed: Cell::new(false) }
    }

    fn send(&self, event: &Value) {
        if self.format == MessageFormat::Json && writeln!(io::stdout(), "{event}").is_err() {
            self.is_closed.set(true);
        }
    }

    pub fn started(&self, total: usize) -> Progress {
        self.send(
            &json!({ "event": "started", "root": self.root.to_string_lossy(), "jobs": total }),
        );
        let is_seen = self.format != MessageFormat::Json && io::stderr().is_terminal();
        Progress { total, drawn: is_seen.then(|| Mutex::new(Instant::now())) }
    }

    pub fn aborted(&self, failure: &Failure) {
        let diagnostics = match failure {
            Failure::Message(_, message) => vec![messages::plain_error(message)],
            Failure::Library(error) => messages::error_to_json(error),
        };
        self.send(&json!({ "event": "aborted", "diagnostics": diagnostics }));
    }

    pub fn finished(&self, jobs: &[Job], report: &Report, time: Duration) {
        let (mut written, mut unchanged, mut failed) = (0, 0, Vec::new());
        for (job, outcome) in jobs.iter().zip(&report.outcomes) {
            written += outcome.written.len();
            match outcome.error {
                Some(_) => failed.push(job),
                None => unchanged += job.outputs.len() - outcome.written.len(),
            }
        }
        if self.format == MessageFormat::Json {
            self.send_outcomes(jobs, report);
            return self.send(&json!({
                "event": "finished",
                "written": written,
                "unchanged": unchanged,
                "failed": failed.len(),
            }));
        }
        let mut text: String = failed
            .iter()
            .take(MAX_NAMED)
            .map(|job| format!("failed: {}\n", printable(&job.to_string())))
            .collect();
        text += &format!(
            "{} job{}, {} failed",
            jobs.len(),
            if jobs.len() == 1 { "" } else { "s" },
            failed.len()
        );
        if jobs.iter().any(|it| !it.outputs.is_empty()) {
            text += &format!("; outputs: {written} written, {unchanged} unchanged");
        }
        messages::write(&format!("{text} ({} ms)\n", time.as_millis()));
    }

    fn send_outcomes(&self, jobs: &[Job], report: &Report) {
        for (job, outcome) in jobs.iter().zip(&report.outcomes) {
            let send = |event: &str, key: &str, value: Value| {
                let source = self.root.join(&job.source);
                self.send(&json!({ "event": event, "source": source.to_string_lossy(), "variant": job.variant, key: value }));
            };
            for output in &outcome.written {
                if let Destination::File(path) = output {
                    send("written", "output", self.root.join(path).to_string_lossy().into());
                }
            }
            outcome
                .error
                .iter()
                .for_each(|it| send("failed", "diagnostics", messages::error_to_json(it).into()));
        }
    }
}
