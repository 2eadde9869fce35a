//! The C preprocessor, as clang and so DXC have it.
//!
//! Open files and macros being expanded are kept on explicit stacks. Only the arguments of macros
//! and the expressions of `#if` recurse, and both are bounded.

mod builtin;
mod condition;
mod directive;
mod expand;
mod limits;
mod macros;
mod outline;
mod output;
mod substitute;
#[cfg(test)]
mod tests;
mod trace;

use std::mem;

use bumpalo::Bump;
use rustc_hash::FxHashSet;

use self::expand::{Argument, Frame};
use self::macros::Macros;
pub(super) use self::outline::{Directive, outline};
pub use self::output::{Expanded, SourceMap, Step};
pub use self::trace::{MacroUse, Role, Trace};
use super::lexer::{Lexeme, SPACED, key_of};
use super::{Chunk, Kind, Lexed};

/// The context of the files that nothing includes.
const ROOT: u32 = u32::MAX;

/// A text with its tokens.
#[derive(Clone, Copy)]
pub struct File<'a> {
    pub id: u32,
    /// What `__FILE__` gives.
    pub name: &'a str,
    pub text: &'a str,
    pub lexed: &'a Lexed,
}

/// Finds the files that `#include` names.
pub trait Includes<'a> {
    /// `stack` has the ids of the open files, outermost first. The same file must always get the
    /// same id. An error is the message for the user.
    fn find(&mut self, name: &str, is_angled: bool, stack: &[u32]) -> Result<File<'a>, String>;
}

/// Where a token was written, which for the body of a macro is in its definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub file: u32,
    pub start: u32,
    pub end: u32,
    context: u32,
}

impl Origin {
    /// A place that no macro or `#include` led to.
    pub const fn new(file: u32, start: u32, end: u32) -> Self {
        Self { file, start, end, context: ROOT }
    }
}

#[derive(Clone, Copy, Debug)]
struct Token<'a> {
    kind: Kind,
    text: &'a str,
    origin: Origin,
    flags: u8,
    key: u16,
}

impl<'a> Token<'a> {
    fn new(kind: Kind, text: &'a str, origin: Origin) -> Self {
        let key = if kind == Kind::Ident { key_of(text) } else { 0 };
        Self { kind, text, origin, flags: 0, key }
    }

    /// Whether white space or a comment comes before it.
    fn is_spaced(&self) -> bool {
        self.flags & SPACED != 0
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub is_error: bool,
    pub is_missing_include: bool,
    pub message: String,
    pub origin: Origin,
}

/// Holds the text of the tokens that are in no file.
#[derive(Default)]
pub struct Arena(Bump);

/// Runs through `files` in order, as one translation unit.
pub fn preprocess<'a>(
    files: &[File<'a>],
    includes: &mut dyn Includes<'a>,
    arena: &'a Arena,
) -> Expanded {
    preprocess_traced(files, includes, arena, None)
}

/// The same, and fills in `trace` if there is one.
pub fn preprocess_traced<'a>(
    files: &[File<'a>],
    includes: &mut dyn Includes<'a>,
    arena: &'a Arena,
    trace: Option<&mut Trace>,
) -> Expanded {
    let Some(&first) = files.first() else { return Expanded::default() };
    let mut preprocessor = Preprocessor {
        includes,
        trace,
        arena: &arena.0,
        output: Expanded::with_room(),
        cursor: Cursor::new(Source { file: first, context: ROOT }),
        includers: Vec::new(),
        open_ids: Vec::new(),
        once: FxHashSet::default(),
        macros: Macros::new(),
        frames: Vec::new(),
        floor: 0,
        nesting: 0,
        is_in_arguments: false,
        held: Vec::new(),
        arguments: Vec::new(),
        spare: Vec::new(),
        scratch: String::new(),
        counter: 0,
        work: 0,
        budget: limits::MAX_WORK,
        counted: FxHashSet::default(),
        is_stopped: false,
    };

    for &file in files {
        preprocessor.run(file);
    }
    if preprocessor.is_stopped {
        preprocessor.output.tokens = Chunk::default();
    }
    preprocessor.output
}

/// A file, and the `#include` or the use of a macro for which it is being read.
#[derive(Clone, Copy)]
struct Source<'a> {
    file: File<'a>,
    context: u32,
}

impl<'a> Source<'a> {
    #[inline]
    fn token(&self, lexeme: Lexeme) -> Token<'a> {
        let Lexeme { start, end, kind, flags, key, .. } = lexeme;
        let origin = Origin { file: self.file.id, start, end, context: self.context };
        let text = self.file.lexed.spelling(self.file.text, lexeme);
        Token { kind, text, origin, flags: flags & SPACED, key }
    }

    fn origin(&self, start: u32, end: u32) -> Origin {
        Origin { file: self.file.id, start, end, context: self.context }
    }
}

/// How far an open file has been read.
struct Cursor<'a> {
    source: Source<'a>,
    /// The tokens that are left before the next directive.
    text: &'a [Lexeme],
    next_directive: usize,
    /// Where the last token or directive that was read ends.
    offset: u32,
    /// What `#line` has made of the name and of the line numbers.
    name: &'a str,
    line_shift: i64,
}

impl<'a> Cursor<'a> {
    fn new(source: Source<'a>) -> Self {
        let name = source.file.name;
        let mut cursor =
            Self { source, text: &[], next_directive: 0, offset: 0, name, line_shift: 0 };
        cursor.seek(0, 0);
        cursor
    }

    fn seek(&mut self, token: usize, directive: usize) {
        let Lexed { tokens, directives, .. } = self.source.file.lexed;
        let end = directives.get(directive).map_or(tokens.len(), |it| it.tokens.start);
        self.text = &tokens[token..end];
        self.next_directive = directive;
    }
}

struct Preprocessor<'a, 'b> {
    includes: &'b mut dyn Includes<'a>,
    trace: Option<&'b mut Trace>,
    arena: &'a Bump,
    output: Expanded,
    cursor: Cursor<'a>,
    includers: Vec<Cursor<'a>>,
    open_ids: Vec<u32>,
    /// The files that have said `#pragma once`.
    once: FxHashSet<u32>,
    macros: Macros<'a>,
    /// Tokens to read before those of the file, innermost last.
    frames: Vec<Frame<'a>>,
    /// While a list is expanded on its own, the number of frames up to and including that list.
    floor: usize,
    nesting: u32,
    is_in_arguments: bool,
    /// The tokens of the arguments of all calls that are being substituted, as a stack.
    held: Vec<Token<'a>>,
    arguments: Vec<Argument>,
    /// Empty buffers, kept so that using a macro does not allocate.
    spare: Vec<Vec<Token<'a>>>,
    scratch: String,
    counter: u32,
    work: usize,
    budget: usize,
    /// The files that have added to the budget.
    counted: FxHashSet<u32>,
    is_stopped: bool,
}

impl<'a> Preprocessor<'a, '_> {
    fn run(&mut self, file: File<'a>) {
        self.cursor = Cursor::new(Source { file, context: ROOT });
        self.open_ids.push(file.id);
        self.allow_for(file);
        while !self.is_stopped {
            if self.frames.is_empty() {
                self.copy_plain_text();
            }
            if let Some(token) = self.next_expanded() {
                self.output.push(&token);
                continue;
            }
            let source = self.cursor.source;
            for error in &source.file.lexed.errors {
                let origin = source.origin(error.span.start as u32, error.span.end as u32);
                self.error(origin, &error.message);
            }
            self.open_ids.pop();
            let Some(includer) = self.includers.pop() else { break };
            self.cursor = includer;
        }
    }

    /// The hot path: outputs the tokens up to the next directive or possible macro.
    fn copy_plain_text(&mut self) {
        let Cursor { source, text, .. } = self.cursor;
        let end = text.iter().position(|it| self.macros.may_have(it.kind, it.key));
        let (plain, rest) = text.split_at(end.unwrap_or(text.len()));
        let bytes = self.output.copy(source, plain);
        self.cursor.text = rest;
        self.charge(plain.len() + bytes / limits::BYTES_PER_WORK);
    }

    /// The next token of the open file, after any directives before it.
    fn next_in_file(&mut self) -> Option<Token<'a>> {
        while !self.is_stopped {
            if let Some(&lexeme) = self.cursor.text.split_off_first() {
                self.cursor.offset = lexeme.end;
                return Some(self.cursor.source.token(lexeme));
            }
            let directives = &self.cursor.source.file.lexed.directives;
            self.directive(directives.get(self.cursor.next_directive)?);
        }
        None
    }

    fn enter(&mut self, file: File<'a>, step: Step<'a>, origin: Origin) -> Source<'a> {
        Source { file, context: self.output.map.enter(step, origin) }
    }

    fn buffer(&mut self) -> Vec<Token<'a>> {
        self.spare.pop().unwrap_or_default()
    }

    fn recycle(&mut self, mut buffer: Vec<Token<'a>>) {
        buffer.clear();
        self.spare.push(buffer);
    }

    /// Builds the text of a new token.
    fn make_text(&mut self, write: impl FnOnce(&mut String)) -> &'a str {
        let mut text = mem::take(&mut self.scratch);
        text.clear();
        write(&mut text);
        // New text stays in memory, so it costs more than text that is only read.
        self.charge(4 + text.len() / 2);
        let made = self.arena.alloc_str(&text);
        self.scratch = text;
        made
    }
}
