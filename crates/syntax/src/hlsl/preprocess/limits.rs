//! Reporting problems, and bounding the time and memory that any input can take.

use std::mem;

use super::{Cursor, File, Origin, Preprocessor, Problem, Token};

pub(super) const MAX_INCLUDE_DEPTH: usize = 200;
/// The tokens that one unit may read, copy or make. Long ones count as several.
pub(super) const MAX_WORK: usize = 1 << 22;
/// How many more it may for each that is written in its files.
const WORK_PER_TOKEN: usize = 8;
pub(super) const BYTES_PER_WORK: usize = 16;
/// What looking for a file counts as, in tokens.
pub(super) const INCLUDE_WORK: usize = 32;
/// What lexing the string of a `_Pragma` counts as.
pub(super) const PRAGMA_WORK: usize = 32;
const MAX_PROBLEMS: usize = 1000;

impl Token<'_> {
    pub(super) fn work(&self) -> usize {
        1 + self.text.len() / BYTES_PER_WORK
    }
}

impl Preprocessor<'_, '_> {
    #[inline]
    pub(super) fn charge(&mut self, work: usize) {
        self.work += work;
        if self.work > self.budget {
            self.run_out();
        }
    }

    pub(super) fn allow_for(&mut self, file: File) {
        if self.counted.insert(file.id) {
            self.budget += WORK_PER_TOKEN * file.lexed.tokens.len();
        }
    }

    #[cold]
    fn run_out(&mut self) {
        let Cursor { source, offset, .. } = self.cursor;
        let tokens = &source.file.lexed.tokens;
        let last = tokens.get(tokens.partition_point(|it| it.end < offset));
        let origin = last.map_or(source.origin(0, 0), |it| source.origin(it.start, it.end));
        self.stop(
            origin,
            format!("preprocessing takes more than the limit of {MAX_WORK} tokens, and {WORK_PER_TOKEN} for each that is written"),
        );
    }

    /// Gives up on the unit, as going on past a limit would only reach it again.
    #[cold]
    pub(super) fn stop(&mut self, origin: Origin, message: String) {
        if !mem::replace(&mut self.is_stopped, true) {
            let problem = Problem { is_error: true, is_missing_include: false, message, origin };
            self.output.problems.push(problem);
        }
    }

    #[cold]
    pub(super) fn report(&mut self, problem: Problem) {
        self.charge(problem.message.len());
        if self.output.problems.len() < MAX_PROBLEMS && !self.is_stopped {
            self.output.problems.push(problem);
        } else if problem.is_error {
            let message = format!("preprocessing reached the limit of {MAX_PROBLEMS} problems");
            self.stop(problem.origin, message);
        }
    }

    pub(super) fn error(&mut self, origin: Origin, message: impl Into<String>) {
        let message = message.into();
        self.report(Problem { is_error: true, is_missing_include: false, message, origin });
    }

    pub(super) fn warn(&mut self, origin: Origin, message: String) {
        self.report(Problem { is_error: false, is_missing_include: false, message, origin });
    }
}
