//! A file's tokens, before preprocessing.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::sync::OnceLock;

use logos::{Lexer, Logos};
use memchr::{memchr_iter, memchr2, memchr2_iter, memmem};
use rustc_hash::FxBuildHasher;
use unicode_ident::{is_xid_continue, is_xid_start};

use super::Kind;
use super::preprocess::{Directive, outline};
use crate::{Span, SyntaxError};

/// White space or a comment comes before the token.
pub(super) const SPACED: u8 = 1;
/// A backslash and a line end interrupt the token.
const SPLICED: u8 = 2;
/// In the body of a macro, the token names a parameter.
pub(super) const PARAMETER: u8 = 4;
/// In the body of a variadic macro, the token is `__VA_OPT__`.
pub(super) const VA_OPT: u8 = 8;
/// The token names a macro but was met inside that macro, so it never expands.
pub(super) const PAINTED: u8 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Lexeme {
    pub start: u32,
    pub end: u32,
    /// Where it ends in the file's packed text.
    pub packed_end: u32,
    pub kind: Kind,
    pub flags: u8,
    /// The index of a parameter, or [`key_of`] any other name.
    pub key: u16,
}

impl Lexeme {
    pub fn span(self) -> Span {
        self.start as usize..self.end as usize
    }
}

/// All that can be known of a file without knowing who includes it.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Lexed {
    pub(super) tokens: Vec<Lexeme>,
    pub(super) directives: Vec<Directive>,
    /// The mistakes that no conditional can hide.
    pub(super) errors: Vec<SyntaxError>,
    /// The start and the joined text of each spliced token.
    joined: Vec<(u32, Box<str>)>,
    /// The tokens, end to end.
    pub(super) packed: String,
    line_ends: OnceLock<Vec<u32>>,
}

impl Lexed {
    /// The kind and the range of each token. The gaps between them are white space and comments.
    pub fn tokens(&self) -> impl ExactSizeIterator<Item = (Kind, Span)> {
        self.tokens.iter().map(|token| (token.kind, token.span()))
    }

    #[inline]
    pub(super) fn spelling<'a>(&'a self, text: &'a str, token: Lexeme) -> &'a str {
        if token.flags & SPLICED == 0 {
            return &text[token.span()];
        }
        &self.joined[self.joined.partition_point(|it| it.0 < token.start)].1
    }

    /// Counts from 1.
    pub(super) fn line_at(&self, text: &str, offset: u32) -> i64 {
        let bytes = text.as_bytes();
        let ends =
            memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        self.line_ends
            .get_or_init(|| ends.map(|at| at as u32).collect())
            .partition_point(|&end| end < offset) as i64
            + 1
    }

    /// Moves ranges from the text without splices to the text as written.
    fn restore(&mut self, text: &str, splices: &[Splice]) {
        let mut pending = splices.iter().peekable();
        let mut shift = 0;
        for token in &mut self.tokens {
            while let Some(splice) = pending.next_if(|it| it.at <= token.start) {
                shift = splice.removed;
            }
            let start = token.start + shift;
            while let Some(splice) = pending.next_if(|it| it.at < token.end) {
                shift = splice.removed;
                token.flags |= SPLICED;
            }
            if token.flags & SPLICED != 0 {
                self.joined.push((start, text[token.span()].into()));
            }
            (token.start, token.end) = (start, token.end + shift);
        }
        let written = |at: usize| {
            let before = &splices[..splices.partition_point(|it| it.at as usize <= at)];
            at + before.last().map_or(0, |it| it.removed as usize)
        };
        for SyntaxError { span, .. } in &mut self.errors {
            *span = written(span.start)..written(span.end - 1) + 1;
        }
    }
}

/// Finds the tokens and the directives of `text`.
pub fn lex(text: &str) -> Lexed {
    let (joined, splices) = join_lines(text);
    let mut lexed = Lexed::default();
    let lines = scan(&joined, &mut lexed);
    lexed.directives = outline(&joined, &mut lexed.tokens, &lines, &mut lexed.errors);
    if !splices.is_empty() {
        lexed.restore(&joined, &splices);
    }

    lexed
}

/// A short hash, with which most names are seen to be no macro without reading them again.
pub(super) fn key_of(name: &str) -> u16 {
    FxBuildHasher.hash_one(name.as_bytes()) as u16
}

struct Splice {
    /// Where it was, in the text without splices.
    at: u32,
    /// The bytes that it and all earlier splices took.
    removed: u32,
}

/// Removes each backslash that ends a line, so that nothing else has to know of them.
fn join_lines(text: &str) -> (Cow<'_, str>, Vec<Splice>) {
    let mut joined = String::new();
    let mut splices = Vec::new();
    let mut copied = 0;
    for at in memchr_iter(b'\\', text.as_bytes()) {
        let rest = text[at + 1..].trim_start_matches([' ', '\t']);
        let Some(rest) = rest.strip_prefix("\r\n").or(rest.strip_prefix(['\n', '\r'])) else {
            continue;
        };
        joined.push_str(&text[copied..at]);
        copied = text.len() - rest.len();
        splices.push(Splice { at: joined.len() as u32, removed: (copied - joined.len()) as u32 });
    }
    (if splices.is_empty() { text.into() } else { (joined + &text[copied..]).into() }, splices)
}

/// Fills in the tokens, and returns the range of those on each line that starts with `#`.
fn scan(text: &str, lexed: &mut Lexed) -> Vec<Span> {
    let bytes = text.as_bytes();
    let mut tokens: Vec<Lexeme> = Vec::with_capacity(text.len() / 5);
    let mut packed = String::with_capacity(text.len());
    let mut lexer = Kind::lexer(text);
    let mut lines = Vec::new();
    let mut directive = None;
    let (mut at, mut is_line_start, mut flags) = (0, true, SPACED);
    loop {
        while bytes.get(at) == Some(&b' ') {
            (at, flags) = (at + 1, SPACED);
        }
        let (hash, so_far) = (directive, &tokens);
        let line = || hash.map_or(&[][..], |hash| &so_far[hash..]);
        let is_named = |names: &[&str]| {
            line().get(1).is_some_and(|name: &Lexeme| names.contains(&&text[name.span()]))
        };
        let trivia = match bytes[at..] {
            [] => break,
            [b'\t' | 0 | 0x0b | 0x0c | 0x1a, ..] => 1,
            [b'\n' | b'\r', ..] => {
                lines.extend(directive.take().map(|hash| hash..tokens.len()));
                is_line_start = true;
                1
            }
            [b'/', b'/', ..] => line_length(&bytes[at..]),
            // A message may mention `shaders/*.h`.
            [b'/', b'*', ..] if flags == 0 && is_named(&["error", "warning"]) => 0,
            [b'/', b'*', ref rest @ ..] => {
                let Some(length) = memmem::find(rest, b"*/") else {
                    let message = "this comment is never closed".into();
                    lexed.errors.push(SyntaxError { span: at..at + 2, message });
                    break;
                };
                length + 4
            }
            [0xc2, 0xa0, ..] => '\u{a0}'.len_utf8(),
            [0xef, 0xbb, 0xbf, ..] => '\u{feff}'.len_utf8(),
            _ => 0,
        };
        if trivia != 0 {
            at += trivia;
            flags = SPACED;
            continue;
        }
        lexer.bump(at - lexer.span().end);
        let is_header = matches!(bytes[at], b'<' | b'"')
            && match line() {
                [_, _] => is_named(&["include"]),
                [.., name, open] => {
                    open.kind == Kind::LParen && &text[name.span()] == "__has_include"
                }
                _ => false,
            };
        let kind = if is_header {
            lexer.bump(1);
            quoted(&mut lexer, if bytes[at] == b'<' { b'>' } else { b'"' }, false)
        } else {
            next_token(&mut lexer).unwrap_or(Kind::Unknown)
        };
        if is_line_start && kind == Kind::Hash {
            directive = Some(tokens.len());
        }
        let end = lexer.span().end;
        let key = if kind == Kind::Ident { key_of(lexer.slice()) } else { 0 };
        if end == at + 1 {
            packed.push(char::from(bytes[at] & 0x7f));
        } else {
            packed.push_str(lexer.slice());
        }
        let packed_end = packed.len() as u32;
        tokens.push(Lexeme { start: at as u32, end: end as u32, packed_end, kind, flags, key });
        (at, is_line_start, flags) = (end, false, 0);
    }
    lines.extend(directive.map(|hash| hash..tokens.len()));
    (lexed.tokens, lexed.packed) = (tokens, packed);
    lines
}

/// Reads one token, where no white space or comment comes first.
#[inline(always)]
pub(super) fn next_token(lexer: &mut Lexer<Kind>) -> Option<Kind> {
    Some(match lexer.next()? {
        Ok(Kind::Ident) if lexer.remainder().bytes().next().is_none_or(|it| it.is_ascii()) => {
            Kind::Ident
        }
        Ok(Kind::Ident) => unicode_name(lexer),
        Ok(Kind::Number) => {
            lexer.bump(number_length(&lexer.source()[lexer.span().start..]) - lexer.span().len());
            Kind::Number
        }
        Ok(Kind::String) => quoted(lexer, b'"', true),
        Ok(Kind::Char) => quoted(lexer, b'\'', true),
        Ok(kind) => kind,
        Err(()) if lexer.slice().starts_with(is_xid_start) => unicode_name(lexer),
        Err(()) => Kind::Unknown,
    })
}

fn unicode_name(lexer: &mut Lexer<Kind>) -> Kind {
    let rest = lexer.remainder();
    lexer.bump(rest.find(|it| it != '$' && !is_xid_continue(it)).unwrap_or(rest.len()));
    Kind::Ident
}

fn line_length(text: &[u8]) -> usize {
    memchr2(b'\n', b'\r', text).unwrap_or(text.len())
}

/// Finishes a string, a character or the name of a header, which also counts as a string.
fn quoted(lexer: &mut Lexer<Kind>, close: u8, has_escapes: bool) -> Kind {
    let rest = lexer.remainder().as_bytes();
    let mut is_escaped = false;
    let end = rest.iter().position(|&byte| {
        let ends = matches!(byte, b'\n' | b'\r') || (byte == close && !is_escaped);
        is_escaped = has_escapes && !is_escaped && byte == b'\\';
        ends
    });
    match end {
        Some(end) if rest[end] == close => {
            lexer.bump(end + 1);
            if close == b'\'' { Kind::Char } else { Kind::String }
        }
        _ => {
            lexer.bump(end.unwrap_or(rest.len()));
            Kind::Unknown
        }
    }
}

/// The length of a preprocessing number. Unlike C's, it stops before a swizzle.
fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let mut at = 0;
    loop {
        at += match bytes[at..] {
            [b'.', ref rest @ ..]
                if is_hex
                    && matches!(
                        rest.iter().find(|it| !it.is_ascii_hexdigit()),
                        Some(b'p' | b'P')
                    ) =>
            {
                1
            }
            [b'p' | b'P', b'+' | b'-', ..] if is_hex => 2,
            [b'.', b'x' | b'y' | b'z' | b'w' | b'r' | b'g' | b'b' | b'a', ..] => return at,
            [b'.', b'#', b'I', b'N', b'F', ..] => 5,
            [b'e' | b'E', b'+' | b'-', ..] if !is_hex => 2,
            [b'.' | b'_' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z', ..] => 1,
            _ => return at,
        };
    }
}
