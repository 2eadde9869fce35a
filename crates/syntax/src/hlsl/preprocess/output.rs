//! What preprocessing gives: the tokens, and apart from them, where each was written.

use std::iter;

use super::{Origin, Problem, Source, Token};
use crate::Span;
use crate::hlsl::lexer::Lexeme;
use crate::hlsl::{Chunk, Kind, Lexed};

/// A translation unit after preprocessing.
#[derive(Default)]
pub struct Expanded {
    /// Empty if a limit was reached, which the last problem then says.
    pub tokens: Chunk,
    pub problems: Vec<Problem>,
    pub map: SourceMap,
}

/// One move from the text that a reader sees towards the text that it stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step<'a> {
    Macro(&'a str),
    Include,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct SourceMap {
    /// The first token of each run of tokens that are neighbours in their file.
    runs: Vec<(u32, Origin)>,
    /// Each use of a macro and each `#include`, with where its name ends in `names`.
    contexts: Vec<(u32, Origin)>,
    /// Those of the macros, end to end. An `#include` has none.
    names: String,
}

impl SourceMap {
    /// Where a token was written. `lexed` gives the tokens of a file, by its id.
    pub fn origin<'a>(
        &self,
        token: usize,
        lexed: impl FnOnce(u32) -> Option<&'a Lexed>,
    ) -> Option<Origin> {
        let run = self.runs.partition_point(|it| it.0 as usize <= token).checked_sub(1)?;
        let (first, origin) = self.runs[run];
        if token == first as usize {
            return Some(origin);
        }
        let lexemes = &lexed(origin.file)?.tokens;
        let start = lexemes.partition_point(|it| it.start < origin.start);
        let &Lexeme { start, end, .. } = lexemes.get(start + token - first as usize)?;
        Some(Origin { start, end, ..origin })
    }

    /// The runs of tokens that were written in a file, among `count` in all.
    pub fn runs_from(&self, file: u32, count: usize) -> impl Iterator<Item = (Span, Origin)> {
        let ends = self.runs.iter().skip(1).map(|it| it.0 as usize).chain([count]);
        let runs = self.runs.iter().zip(ends).filter(move |(run, _)| run.1.file == file);
        runs.map(|(&(first, origin), end)| (first as usize..end, origin))
    }

    /// The tokens that were written in or next to a range of a file, each with its own range.
    pub fn tokens_from<'a>(
        &'a self,
        file: u32,
        lexed: &'a Lexed,
        span: &Span,
        count: usize,
    ) -> impl Iterator<Item = (usize, Span)> + use<'a> {
        let (wanted, end) = (lexed.indices(span), span.end);
        let runs = self.runs_from(file, count).filter(move |it| it.1.start as usize <= end);
        runs.flat_map(move |(tokens, origin)| {
            let first = lexed.tokens.partition_point(|it| it.start < origin.start);
            let indices = first.max(wanted.start)..wanted.end.min(first + tokens.len());
            indices.map(move |it| (tokens.start + it - first, lexed.tokens[it].span()))
        })
    }

    /// How text at `origin` got here, innermost first: each macro use, then each `#include` line.
    pub fn trail(&self, origin: Origin) -> impl Iterator<Item = (Step<'_>, Origin)> {
        let outer = |origin: Origin| {
            let index = origin.context as usize;
            let &(end, outer) = self.contexts.get(index)?;
            let start = index.checked_sub(1).map_or(0, |before| self.contexts[before].0);
            let name = &self.names[start as usize..end as usize];
            Some((if name.is_empty() { Step::Include } else { Step::Macro(name) }, outer))
        };
        iter::successors(outer(origin), move |&(_, origin)| outer(origin))
    }

    /// Returns the number of the new context.
    pub(super) fn enter(&mut self, step: Step, origin: Origin) -> u32 {
        if let Step::Macro(name) = step {
            self.names.push_str(name);
        }
        self.contexts.push((self.names.len() as u32, origin));
        self.contexts.len() as u32 - 1
    }
}

impl Expanded {
    /// Room for a typical unit costs nothing until it is used, and growing would copy it all.
    pub(super) fn with_room() -> Self {
        const TOKENS: usize = 1 << 14;
        let mut expanded = Self::default();
        expanded.tokens.text.reserve(4 * TOKENS);
        expanded.tokens.kinds.reserve(TOKENS);
        expanded.tokens.ends.reserve(TOKENS);
        expanded
    }

    pub(super) fn push(&mut self, token: &Token) {
        let (index, tokens) = (self.tokens.kinds.len() as u32, &mut self.tokens);
        if let Kind::RowMajorPragma | Kind::ColumnMajorPragma = token.kind {
            return tokens.orders.push((index, token.kind == Kind::RowMajorPragma));
        }
        self.map.runs.push((index, token.origin));
        tokens.text.push_str(token.text);
        tokens.kinds.push(token.kind);
        tokens.ends.push(tokens.text.len() as u32);
    }

    /// Adds neighbours from one file, and returns the length of their text.
    pub(super) fn copy(&mut self, source: Source, run: &[Lexeme]) -> usize {
        let (Some(&first), Some(last)) = (run.first(), run.last()) else { return 0 };
        let (token, tokens) = (source.token(first), &mut self.tokens);
        self.map.runs.push((tokens.kinds.len() as u32, token.origin));
        let packed = first.packed_end as usize - token.text.len()..last.packed_end as usize;
        let shift = (tokens.text.len() as u32).wrapping_sub(packed.start as u32);
        tokens.text.push_str(&source.file.lexed.packed[packed.clone()]);
        tokens.kinds.extend(run.iter().map(|it| it.kind));
        tokens.ends.extend(run.iter().map(|it| it.packed_end.wrapping_add(shift)));
        packed.len()
    }
}
