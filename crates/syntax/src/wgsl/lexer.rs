//! Tokens, with nested comments and the specification's template list discovery.

use logos::{Lexer, Logos};
use unicode_ident::{is_xid_continue, is_xid_start};

use super::SyntaxKind::{self, *};

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub kind: SyntaxKind,
    pub start: u32,
}

/// Returns every token of `text`, trivia included, and then `Eof`.
pub(super) fn lex(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::with_capacity(text.len() / 2 + 1);
    let mut lexer = SyntaxKind::lexer(text);
    let mut templates = Templates::default();
    let mut unclosed = Vec::new();
    let mut previous = Eof;
    while let Some(result) = lexer.next() {
        let start = lexer.span().start;
        let mut kind = result.unwrap_or(Unknown);
        if matches!(kind, Ident | Unknown) {
            kind = word(&mut lexer, kind);
        }
        match kind {
            LineComment => lexer.bump(line_length(lexer.remainder())),
            BlockComment => {
                let (found, end) = block_comment(text, start, &mut unclosed);
                lexer.bump(end - lexer.span().end);
                kind = found;
            }
            Less if matches!(previous, Ident | Reserved | VarKw) => {
                templates.candidates.push((tokens.len(), templates.depth));
            }
            Greater => {
                kind = if let Some(open) = templates.close() {
                    tokens[open].kind = TemplateOpen;
                    TemplateClose
                } else {
                    let rest = &text[start..];
                    let mut longer = [ShrEq, Shr, GreaterEq].into_iter();
                    longer.find(|kind| rest.starts_with(kind.spelling())).unwrap_or(Greater)
                };
                lexer.bump(kind.spelling().len() - 1);
            }
            LParen | LBracket => templates.depth += 1,
            RParen | RBracket => {
                templates.drop_innermost();
                templates.depth = templates.depth.saturating_sub(1);
            }
            AmpAmp | PipePipe => templates.drop_innermost(),
            // `}` and `fn` change no valid program, and keep items independent of each other.
            Semicolon | LBrace | RBrace | Colon | FnKw | Eq | PlusEq | MinusEq | StarEq
            | SlashEq | PercentEq | AmpEq | PipeEq | CaretEq | ShlEq => {
                templates.candidates.clear();
                templates.depth = 0;
            }
            _ => {}
        }
        if !kind.is_trivia() {
            previous = kind;
        }
        tokens.push(Token { kind, start: start as u32 });
        // A third of all tokens are one space, which is not worth starting the automaton for.
        let end = lexer.span().end;
        if let [b' ', b'!'..=b'~', ..] = text.as_bytes()[end..] {
            tokens.push(Token { kind: Whitespace, start: end as u32 });
            lexer.bump(1);
        }
    }
    tokens.push(Token { kind: Eof, start: text.len() as u32 });
    tokens
}

/// Finishes a name that goes on in other scripts than ASCII, and tells keywords apart.
#[inline]
fn word(lexer: &mut Lexer<SyntaxKind>, kind: SyntaxKind) -> SyntaxKind {
    if kind == Unknown || lexer.remainder().bytes().next().is_some_and(|next| !next.is_ascii()) {
        if kind == Unknown && !lexer.slice().starts_with(is_xid_start) {
            return Unknown;
        }
        let rest = lexer.remainder();
        lexer.bump(rest.find(|it| !is_xid_continue(it)).unwrap_or(rest.len()));
    }
    SyntaxKind::of_word(lexer.slice())
}

/// The length of a line comment's text, which a null character also ends.
fn line_length(text: &str) -> usize {
    let plain = text.bytes().position(|byte| !(b' '..=b'~').contains(&byte)).unwrap_or(text.len());
    let ends = |it| matches!(it, '\0' | '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
    text[plain..].find(ends).map_or(text.len(), |rest| plain + rest)
}

#[derive(Default)]
struct Templates {
    /// Each `<` that may open a list: its token index and its bracket depth.
    candidates: Vec<(usize, u32)>,
    depth: u32,
}

impl Templates {
    fn close(&mut self) -> Option<usize> {
        self.candidates.pop_if(|(_, depth)| *depth == self.depth).map(|(index, _)| index)
    }

    fn drop_innermost(&mut self) {
        while self.candidates.pop_if(|(_, depth)| *depth >= self.depth).is_some() {}
    }
}

/// Returns the kind and the end of the comment at `start`.
///
/// `unclosed` remembers the openers that a scan found no end for, which keeps lexing linear.
fn block_comment(text: &str, start: usize, unclosed: &mut Vec<usize>) -> (SyntaxKind, usize) {
    if unclosed.binary_search(&start).is_err() {
        let bytes = text.as_bytes();
        let mut inner = Vec::new();
        let mut has_null = false;
        let mut at = start + 2;
        while at < bytes.len() {
            match (bytes[at], bytes.get(at + 1)) {
                (b'/', Some(b'*')) => {
                    inner.push(at);
                    at += 1;
                }
                (b'*', Some(b'/')) if inner.pop().is_some() => at += 1,
                (b'*', Some(b'/')) => {
                    return (if has_null { Unknown } else { BlockComment }, at + 2);
                }
                (byte, _) => has_null |= byte == 0,
            }
            at += 1;
        }
        *unclosed = inner;
    }
    (UnclosedComment, unclosed_comment_end(text, start))
}

/// An unclosed comment stops before the next line that looks like the end or the start of an item.
fn unclosed_comment_end(text: &str, start: usize) -> usize {
    const STOPS: [&str; 9] =
        ["}", "@", "fn ", "struct ", "const ", "var ", "var<", "alias ", "override "];
    let mut lines = text[start..].match_indices('\n').map(|(at, _)| start + at + 1);
    let first_end = lines.clone().next().unwrap_or(text.len());
    // Typed at the start of an item, the opener must not take that item's first line with it.
    let rest = text[start + 2..first_end].trim_start();
    if STOPS.iter().any(|stop| rest.starts_with(stop)) {
        return start + 2;
    }
    lines
        .find(|&line| STOPS.iter().any(|stop| text[line..].starts_with(stop)))
        .unwrap_or(text.len())
}
