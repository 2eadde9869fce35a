//! Putting arguments into the body of a macro, with `#`, `##` and `__VA_OPT__`.

use logos::Logos;

use super::outline::{Shape, closing_paren};
use super::{Preprocessor, Source, Token};
use crate::hlsl::Kind;
use crate::hlsl::lexer::{Lexeme, PARAMETER, SPACED, VA_OPT, next_token};

/// One use of a macro.
pub(super) struct Call<'a> {
    pub source: Source<'a>,
    pub shape: &'a Shape,
    /// The index of its first argument among those held.
    pub first: usize,
}

impl Call<'_> {
    fn variadic(&self) -> Option<usize> {
        let count = self.shape.parameters.filter(|_| self.shape.is_variadic)?;
        Some(self.first + usize::from(count) - 1)
    }

    fn argument(&self, token: Lexeme) -> Option<usize> {
        (token.flags & PARAMETER != 0).then(|| self.first + usize::from(token.key))
    }
}

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn substitute(
        &mut self,
        call: &Call<'a>,
        body: &[Lexeme],
        out: &mut Vec<Token<'a>>,
    ) {
        self.charge(body.len());
        let is_paste = |at: usize| body.get(at).is_some_and(|it| it.kind == Kind::HashHash);
        // Where the output of the current run of pasted operands starts, and the space before it.
        let (mut run, mut space) = (out.len(), 0);
        let mut at = 0;
        while at < body.len() && !self.is_stopped {
            let token = body[at];
            if token.kind == Kind::HashHash {
                at += 1;
                continue;
            }
            let is_pasted = at > 0 && is_paste(at - 1);
            let start = out.len();
            if !is_pasted {
                space = if run == start { space } else { 0 } | token.flags & SPACED;
                run = start;
            }
            if token.kind == Kind::Hash && call.shape.parameters.is_some() {
                at = self.operand(call, body, at + 1, true, out);
                let text = self.make_text(|text| stringize(&out[start..], text));
                out.truncate(start);
                out.push(Token::new(Kind::String, text, call.source.token(token).origin));
            } else {
                at = self.operand(call, body, at, is_pasted || is_paste(at + 1), out);
            }
            if run == start {
                if let Some(first) = out.get_mut(start) {
                    first.flags = first.flags & !SPACED | space;
                }
            } else if out[start - 1].kind == Kind::Comma
                && call.argument(token).is_some_and(|it| Some(it) == call.variadic())
            {
                // `, ## __VA_ARGS__` pastes nothing, but drops the comma if nothing follows it.
                if out.len() == start {
                    out.pop();
                }
            } else if out.len() > start {
                self.paste(out, start - 1);
            }
        }
    }

    /// Outputs what the body has at `at`, and returns the index after it.
    fn operand(
        &mut self,
        call: &Call<'a>,
        body: &[Lexeme],
        at: usize,
        is_as_written: bool,
        out: &mut Vec<Token<'a>>,
    ) -> usize {
        let token = body[at];
        if let Some(index) = call.argument(token) {
            let range = match is_as_written {
                true => self.arguments[index].written.clone(),
                false => self.expanded_argument(index),
            };
            self.charge(self.held[range.clone()].iter().map(Token::work).sum());
            out.extend_from_slice(&self.held[range]);
        } else if token.flags & VA_OPT != 0
            && let Some(variadic) = call.variadic()
            && let Some(close) = closing_paren(body, at + 1)
        {
            if !self.expanded_argument(variadic).is_empty() {
                self.substitute(call, &body[at + 2..close], out);
            }
            return close + 1;
        } else {
            out.push(call.source.token(token));
        }
        at + 1
    }

    /// Joins the token at `at` with the next. As in FXC, the result may be several tokens.
    fn paste(&mut self, out: &mut Vec<Token<'a>>, at: usize) {
        let (left, right) = (out[at], out[at + 1]);
        let text = self.make_text(|text| text.extend([left.text, right.text]));
        let mut is_valid = !(left.kind == Kind::Slash && right.text.starts_with(['/', '*']));
        let mut pieces = self.buffer();
        let mut lexer = Kind::lexer(text);
        while let Some(kind) = next_token(&mut lexer) {
            is_valid &= kind != Kind::Unknown;
            let origin = if lexer.span().start < left.text.len() { left } else { right }.origin;
            pieces.push(Token::new(kind, lexer.slice(), origin));
        }
        if is_valid {
            pieces[0].flags = left.flags & SPACED;
            out.splice(at..at + 2, pieces.iter().copied());
        } else {
            let message = format!("pasting `{}` and `{}` gives no token", left.text, right.text);
            self.error(left.origin, message);
        }
        self.recycle(pieces);
    }
}

fn stringize(tokens: &[Token], text: &mut String) {
    text.push('"');
    for (at, token) in tokens.iter().enumerate() {
        if at > 0 && token.is_spaced() {
            text.push(' ');
        }
        if matches!(token.kind, Kind::String | Kind::Char) {
            escape(token.text, text);
        } else {
            text.push_str(token.text);
        }
    }
    text.push('"');
}

/// Appends `raw` as it would be written inside a string.
pub(super) fn escape(raw: &str, text: &mut String) {
    for character in raw.chars() {
        if matches!(character, '"' | '\\') {
            text.push('\\');
        }
        text.push(character);
    }
}
