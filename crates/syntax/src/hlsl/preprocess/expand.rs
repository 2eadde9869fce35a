//! Finding the uses of macros, collecting their arguments and rescanning what they give.

use std::mem;

use super::macros::{Definition, MacroId, Meaning};
use super::substitute::Call;
use super::{MacroUse, Origin, Preprocessor, Step, Token};
use crate::hlsl::Kind;
use crate::hlsl::lexer::{PAINTED, SPACED};
use crate::{MAX_NESTING, Span};

/// Tokens that are being read.
pub(super) struct Frame<'a> {
    tokens: Vec<Token<'a>>,
    at: usize,
    /// The macro that gave them. It stays active until a token after its last is asked for.
    owner: Option<MacroId>,
}

/// Ranges of the held tokens.
pub(super) struct Argument {
    pub written: Span,
    /// Made when first needed, as an operand of `#` or `##` must not be expanded at all.
    expanded: Option<Span>,
}

impl<'a> Preprocessor<'a, '_> {
    /// The next token as it is. There is none at the end of a file or of an isolated list.
    #[inline]
    pub(super) fn next_unexpanded(&mut self) -> Option<Token<'a>> {
        self.drop_finished_frames();
        let token = match self.frames.last_mut() {
            Some(frame) => {
                let token = *frame.tokens.get(frame.at)?;
                frame.at += 1;
                token
            }
            None => self.next_in_file()?,
        };
        self.charge(token.work());
        (!self.is_stopped).then_some(token)
    }

    #[inline]
    fn drop_finished_frames(&mut self) {
        while self.frames.len() > self.floor
            && let Some(frame) = self.frames.pop_if(|it| it.at == it.tokens.len())
        {
            self.drop_frame(frame);
        }
    }

    fn drop_frame(&mut self, frame: Frame<'a>) {
        if let Some(owner) = frame.owner {
            self.macros[owner].is_active = false;
        }
        self.recycle(frame.tokens);
    }

    pub(super) fn is_at_paren(&mut self) -> bool {
        self.drop_finished_frames();
        let kind = match self.frames.last() {
            Some(frame) => frame.tokens.get(frame.at).map(|it| it.kind),
            None => self.cursor.text.first().map(|it| it.kind),
        };
        kind == Some(Kind::LParen)
    }

    /// The next token that is not the use of a macro.
    pub(super) fn next_expanded(&mut self) -> Option<Token<'a>> {
        // The space before a use goes to whichever token comes out next.
        let mut space = 0;
        loop {
            let mut token = self.next_unexpanded()?;
            token.flags |= space;
            let Some(id) = self.macros.find(&token).filter(|_| token.flags & PAINTED == 0) else {
                return Some(token);
            };
            if self.macros[id].is_active {
                token.flags |= PAINTED;
                return Some(token);
            }
            space = token.flags & SPACED;
            match self.macros[id].meaning {
                Meaning::Defined(definition) => {
                    if definition.shape.parameters.is_some() && !self.is_at_paren() {
                        return Some(token);
                    }
                    self.expand(id, &definition, &token);
                }
                Meaning::Builtin(builtin) => {
                    if let Some(result) = self.builtin(builtin, &token) {
                        return Some(Token { flags: space, ..result });
                    }
                }
            }
        }
    }

    fn expand(&mut self, id: MacroId, definition: &Definition<'a>, name: &Token<'a>) {
        let (held, first) = (self.held.len(), self.arguments.len());
        let shape = definition.shape;
        if let Some(trace) = &mut self.trace {
            let (defined, output) = (definition.line[2], self.output.tokens.token_count());
            let definition = Origin::new(definition.file.id, defined.start, defined.end);
            trace.uses.push(MacroUse { name: name.origin, definition, output });
        }
        if shape.parameters.is_none_or(|count| self.collect(name, count.into(), shape.is_variadic))
        {
            let source = self.enter(definition.file, Step::Macro(name.text), name.origin);
            // Remembering the use and stacking its frame cost about as much as two tokens.
            self.charge(2);
            let mut tokens = self.buffer();
            if shape.is_plain {
                self.charge(definition.body().len());
                tokens.extend(definition.body().iter().map(|&it| source.token(it)));
            } else {
                self.substitute(&Call { source, shape, first }, definition.body(), &mut tokens);
            }
            if let Some(token) = tokens.first_mut() {
                token.flags &= !SPACED;
            }
            self.macros[id].is_active = true;
            self.frames.push(Frame { tokens, at: 0, owner: Some(id) });
        }
        self.held.truncate(held);
        self.arguments.truncate(first);
    }

    /// Holds the arguments that start at the next token, a `(`. Returns whether there are `count`.
    pub(super) fn collect(&mut self, name: &Token, count: usize, is_variadic: bool) -> bool {
        self.next_unexpanded();
        let was_in_arguments = mem::replace(&mut self.is_in_arguments, true);
        let (mut start, mut given, mut depth) = (self.held.len(), 0, 0);
        let is_closed = loop {
            let Some(token) = self.next_unexpanded() else { break false };
            let is_separator = token.kind == Kind::Comma && !(is_variadic && given + 1 == count);
            if depth > 0 || !(is_separator || token.kind == Kind::RParen) {
                depth += i32::from(token.kind == Kind::LParen);
                depth -= i32::from(token.kind == Kind::RParen);
                self.held.push(token);
                continue;
            }
            let written = start..self.held.len();
            start = written.end;
            // `()` is one empty argument, unless the macro takes none.
            if is_separator || count + given > 0 || !written.is_empty() {
                self.arguments.push(Argument { written, expanded: None });
                given += 1;
            }
            if !is_separator {
                break true;
            }
        };
        self.is_in_arguments = was_in_arguments;
        if is_variadic && given + 1 == count {
            self.arguments.push(Argument { written: start..start, expanded: None });
            given += 1;
        }
        if !is_closed {
            self.error(name.origin, format!("the arguments of `{}` are never closed", name.text));
        } else if given != count {
            let (least, count) = if is_variadic { ("at least ", count - 1) } else { ("", count) };
            let plural = if count == 1 { "" } else { "s" };
            let takes = format!("takes {least}{count} argument{plural}, not {given}");
            self.error(name.origin, format!("the macro `{}` {takes}", name.text));
        }
        is_closed && given == count
    }

    /// The range of the held tokens that is an argument with its macros expanded.
    pub(super) fn expanded_argument(&mut self, index: usize) -> Span {
        if let Some(range) = &self.arguments[index].expanded {
            return range.clone();
        }
        let mut range = self.arguments[index].written.clone();
        if self.held[range.clone()].iter().any(|it| self.macros.may_have(it.kind, it.key)) {
            let mut written = self.buffer();
            written.extend_from_slice(&self.held[range.clone()]);
            let origin = written[0].origin;
            let expanded = self.isolated(written, origin, Self::next_expanded);
            range = self.held.len()..self.held.len() + expanded.len();
            self.held.extend_from_slice(&expanded);
            self.recycle(expanded);
        }
        self.arguments[index].expanded = Some(range.clone());
        range
    }

    /// Collects what `next` gives, with `tokens` as all of the input.
    pub(super) fn isolated(
        &mut self,
        tokens: Vec<Token<'a>>,
        origin: Origin,
        next: impl Fn(&mut Self) -> Option<Token<'a>>,
    ) -> Vec<Token<'a>> {
        if self.nesting == MAX_NESTING {
            let message = format!("macro arguments nest deeper than the limit of {MAX_NESTING}");
            self.stop(origin, message);
        }
        self.frames.push(Frame { tokens, at: 0, owner: None });
        let floor = mem::replace(&mut self.floor, self.frames.len());
        self.nesting += 1;
        let mut output = self.buffer();
        while let Some(token) = next(self) {
            output.push(token);
        }
        self.nesting -= 1;
        while self.frames.len() >= self.floor
            && let Some(frame) = self.frames.pop()
        {
            self.drop_frame(frame);
        }
        self.floor = floor;
        output
    }
}
