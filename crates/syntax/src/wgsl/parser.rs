//! The cursor, error reporting and tree building that the grammar is written against.

use rowan::GreenNode;

use super::Dialect;
use super::SyntaxKind::{self, *};
use super::lexer::{Token, lex};
use crate::tree::{Mark, TreeBuilder};
use crate::{MAX_NESTING, Span, SyntaxError};

pub(super) struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    /// The first token that is not in the tree yet. It may be trivia.
    next: usize,
    /// The first token from `next` on that is not trivia.
    position: usize,
    /// The kind at `position`, or `Eof` from `limit` on.
    pub current: SyntaxKind,
    limit: usize,
    tree: TreeBuilder<'a>,
    errors: Vec<SyntaxError>,
    /// Set from an error to the next statement, so that one mistake gives one message.
    pub recovering: bool,
    /// Set by any mistake in the item, even one that an earlier message explains.
    pub broken: bool,
    /// Set when a block ran into the next item.
    pub unclosed: bool,
    /// That of the item so far.
    pub dialect: Dialect,
    nesting: u32,
}

/// A point between two items that the parser can return to.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    pub mark: Mark,
    pub token: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        let tokens = lex(text);
        let mut parser = Self {
            text,
            tree: TreeBuilder::new(tokens.len()),
            limit: tokens.len() - 1,
            tokens,
            next: 0,
            position: 0,
            current: Eof,
            errors: Vec::new(),
            recovering: false,
            broken: false,
            unclosed: false,
            dialect: Dialect::Plain,
            nesting: 0,
        };
        parser.settle();
        parser
    }

    #[inline]
    fn settle(&mut self) {
        self.position = self.skip_trivia(self.next);
        self.current = self.kind_at(self.position);
    }

    #[inline]
    pub fn skip_trivia(&self, mut index: usize) -> usize {
        while self.tokens[index].kind.is_trivia() {
            index += 1;
        }
        index
    }

    #[inline]
    pub fn kind_at(&self, index: usize) -> SyntaxKind {
        if index < self.limit { self.tokens[index].kind } else { Eof }
    }

    pub fn position(&self) -> usize {
        self.position
    }

    /// The index of the significant token after `index`.
    pub fn after(&self, index: usize) -> usize {
        self.skip_trivia((index + 1).min(self.tokens.len() - 1))
    }

    pub fn peek(&self) -> SyntaxKind {
        self.kind_at(self.after(self.position))
    }

    fn span(&self, index: usize) -> Span {
        let start = self.tokens[index].start as usize;
        start..self.tokens.get(index + 1).map_or(start, |next| next.start as usize)
    }

    pub fn text(&self) -> &'a str {
        self.text_at(self.position)
    }

    pub fn text_at(&self, index: usize) -> &'a str {
        &self.text[self.span(index)]
    }

    pub fn starts_line(&self, index: usize) -> bool {
        self.text[..self.tokens[index].start as usize].ends_with('\n')
    }

    pub fn after_line_break(&self) -> bool {
        self.text[self.offset()..self.span(self.position).start].contains('\n')
    }

    /// How much of the text is in the tree.
    pub fn offset(&self) -> usize {
        self.tokens[self.next].start as usize
    }

    #[inline]
    pub fn at(&self, kind: SyntaxKind) -> bool {
        self.current == kind
    }

    #[inline(never)]
    fn add_tokens_before(&mut self, end: usize) {
        while self.next < end {
            self.add_token();
        }
    }

    #[inline(always)]
    fn add_token(&mut self) {
        let [Token { kind, start }, Token { start: end, .. }] =
            self.tokens[self.next..self.next + 2]
        else {
            return;
        };
        let span = start as usize..end as usize;
        self.next += 1;
        if kind.is_fixed() {
            self.tree.fixed_token(kind.into(), || kind.spelling());
        } else if span.len() == 1 && self.text.as_bytes()[span.start] == b' ' {
            self.tree.fixed_token(kind.into(), || " ");
        } else {
            if kind == UnclosedComment {
                self.report_unclosed_comment(span.start);
            }
            self.tree.token(kind.into(), &self.text[span]);
        }
    }

    #[cold]
    fn report_unclosed_comment(&mut self, start: usize) {
        let message = "this comment has no closing `*/`".to_owned();
        self.errors.push(SyntaxError { span: start..start + 2, message });
        self.recovering = true;
    }

    pub fn bump(&mut self) {
        debug_assert!(!self.at(Eof));
        self.add_trivia();
        self.add_token();
        self.settle();
    }

    #[inline]
    fn add_trivia(&mut self) {
        if self.next < self.position {
            self.add_tokens_before(self.position);
        }
    }

    #[inline]
    pub fn eat(&mut self, kind: SyntaxKind) -> bool {
        let found = self.at(kind);
        if found {
            self.bump();
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, kind: SyntaxKind) -> bool {
        let found = self.eat(kind);
        if !found {
            self.expected_token(kind);
        }
        found
    }

    /// Starts a node at the current token, leaving trivia outside it.
    #[inline]
    pub fn start(&mut self) -> Mark {
        self.add_trivia();
        self.tree.mark()
    }

    #[inline]
    pub fn finish(&mut self, mark: Mark, kind: SyntaxKind) {
        self.tree.wrap(mark, kind.into());
    }

    /// If the next tokens are exactly `kinds`, makes a node of them, or reuses an equal one.
    #[inline]
    pub fn eat_node<const N: usize>(&mut self, kinds: [SyntaxKind; N], node: SyntaxKind) -> bool {
        let end = self.position + N;
        if end > self.limit || !self.tokens[self.position..end].iter().map(|it| it.kind).eq(kinds) {
            return false;
        }
        let mark = self.start();
        let text = &self.text[self.offset()..self.tokens[end].start as usize];
        if !self.tree.reuse(text) {
            self.add_tokens_before(end);
            self.finish(mark, node);
            self.tree.share(text);
        }
        self.next = end;
        self.settle();
        true
    }

    pub fn uses(&mut self, dialect: Dialect) {
        self.dialect = self.dialect.max(dialect);
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { mark: self.tree.mark(), token: self.next }
    }

    /// Returns to `checkpoint`, and hides the tokens from `limit` on until the item is finished.
    pub fn retry(&mut self, checkpoint: Checkpoint, limit: usize) {
        self.tree.rewind(checkpoint.mark);
        self.errors.clear();
        self.dialect = Dialect::Plain;
        (self.next, self.limit, self.recovering) = (checkpoint.token, limit, false);
        self.settle();
    }

    pub fn finish_item(&mut self, mark: Mark, kind: SyntaxKind) -> (GreenNode, Vec<SyntaxError>) {
        (self.limit, self.recovering, self.unclosed) = (self.tokens.len() - 1, false, false);
        self.settle();
        (self.tree.take(mark, kind.into()), std::mem::take(&mut self.errors))
    }

    /// Runs `parse` one level deeper, or skips what is nested too deeply.
    #[inline]
    pub fn nested(&mut self, parse: impl FnOnce(&mut Self)) {
        if self.nesting == MAX_NESTING {
            return self.skip_too_deep();
        }
        self.nesting += 1;
        parse(self);
        self.nesting -= 1;
    }

    #[cold]
    fn skip_too_deep(&mut self) {
        self.error(format!("nesting is deeper than the limit of {MAX_NESTING} levels"));
        let (mut depth, is_block) = (0u32, self.tokens[self.next - 1].kind == LBrace);
        self.skip_until(|parser| {
            match parser.current {
                LParen | LBracket | LBrace | TemplateOpen => depth += 1,
                Semicolon if is_block => {}
                RParen | RBracket | RBrace | TemplateClose | Semicolon if depth == 0 => {
                    return true;
                }
                RParen | RBracket | RBrace | TemplateClose => depth -= 1,
                _ => {}
            }
            false
        });
    }

    /// Whether the token at `index` can only be the start of an item.
    pub fn is_item_keyword(&self, index: usize) -> bool {
        matches!(self.kind_at(index), FnKw | StructKw | AliasKw | OverrideKw)
            && self.kind_at(self.after(index)) == Ident
    }

    /// Wraps tokens in an error node until `stop` holds or the next item starts.
    pub fn skip_until(&mut self, mut stop: impl FnMut(&Self) -> bool) {
        let mut mark = None;
        while !self.at(Eof) && !self.is_item_keyword(self.position) && !stop(self) {
            mark.get_or_insert_with(|| self.start());
            self.bump();
        }
        if let Some(mark) = mark {
            self.finish(mark, Error);
        }
    }

    /// Reports a mistake at the current token.
    #[cold]
    pub fn error(&mut self, message: String) {
        self.report(self.span(self.position), message);
    }

    /// Reports a mistake at the token with this index.
    #[cold]
    pub fn error_at(&mut self, index: usize, message: String) {
        self.report(self.span(index), message);
    }

    fn report(&mut self, span: Span, message: String) {
        let repeats = self.errors.last().is_some_and(|last| last.span == span);
        let after_comment =
            self.tokens[self.next..self.position].iter().any(|token| token.kind == UnclosedComment);
        if !self.recovering && !repeats && !after_comment {
            self.errors.push(SyntaxError { span, message });
        }
        (self.recovering, self.broken) = (true, true);
        self.tree.token(Missing.into(), "");
    }

    #[cold]
    fn expected_token(&mut self, kind: SyntaxKind) {
        self.expected(&format!("`{}`", kind.spelling()));
    }

    #[cold]
    pub fn expected(&mut self, what: &str) {
        let text = self.text();
        let ends_line = self.at(Eof) || self.after_line_break();
        match self.current {
            Unknown => self.error(unknown_text(text)),
            // What is missing at the end of a line is shown there, not on the next one.
            _ if ends_line && self.next > 0 && !self.tokens[self.next - 1].kind.is_trivia() => {
                self.error_at(self.next - 1, format!("expected {what} after this"));
            }
            Eof => self.error(format!("expected {what}")),
            Reserved => self.error(format!("expected {what}, found the reserved word `{text}`")),
            _ => self.error(format!("expected {what}, found `{text}`")),
        }
    }
}

fn unknown_text(text: &str) -> String {
    match text.chars().next().unwrap_or_default() {
        _ if text.contains('\0') => "WGSL text cannot contain a null character".to_owned(),
        '\u{FEFF}' => "WGSL text cannot contain a byte-order mark (U+FEFF)".to_owned(),
        '\u{FFFD}' => "this is not valid text; save the file as UTF-8".to_owned(),
        '#' => "unexpected `#`: WGSL has no preprocessor".to_owned(),
        '?' => "unexpected `?`: WGSL has `select(if_false, if_true, condition)`".to_owned(),
        other if other.is_ascii_graphic() => format!("unexpected character `{other}`"),
        other => format!("unexpected character U+{:04X}", u32::from(other)),
    }
}
