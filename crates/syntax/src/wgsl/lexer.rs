//! Tokens, with nested comments and the specification's template list discovery.

use logos::Logos;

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
        match kind {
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
    }
    tokens.push(Token { kind: Eof, start: text.len() as u32 });
    tokens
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
