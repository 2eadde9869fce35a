//! What an editor needs to know of macros and directives. A compile gathers none of it.

use rustc_hash::FxHashSet;

use super::Origin;
use super::outline::Command;
use crate::Span;
use crate::hlsl::lexer::PARAMETER;
use crate::hlsl::{Kind, Lexed};

/// What the preprocessor did, in order.
#[derive(Default)]
pub struct Trace {
    /// The name in each `#define`.
    pub definitions: Vec<(Box<str>, Origin)>,
    pub uses: Vec<MacroUse>,
    /// The operand of each `#include`, and the id of the file that it names.
    pub includes: Vec<(Origin, u32)>,
    /// The file and the offset of each directive whose branch was read.
    pub(super) taken: FxHashSet<(u32, u32)>,
}

#[derive(Clone, Copy)]
pub struct MacroUse {
    pub name: Origin,
    /// The name in its `#define`.
    pub definition: Origin,
    /// How many tokens had been output before it.
    pub output: usize,
}

impl Trace {
    /// The text of each branch that was never read, in order. `length` is that of the file.
    pub fn inactive(&self, file: u32, lexed: &Lexed, length: usize) -> Vec<Span> {
        use Command::{Elif, Else, If, Ifdef, Ifndef};
        let (mut spans, mut index) = (Vec::new(), 0);
        while let Some(directive) = lexed.directives.get(index) {
            let line = &lexed.tokens[directive.tokens.clone()];
            index += 1;
            if matches!(directive.command, If | Ifdef | Ifndef | Elif | Else)
                && !self.taken.contains(&(file, line[0].start))
            {
                index = directive.next;
                let next = lexed.directives.get(index).map(|it| lexed.token(it.tokens.start).1);
                spans.push(line[line.len() - 1].span().end..next.map_or(length, |it| it.start));
            }
        }
        spans
    }
}

/// What a token is to the preprocessor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It is in no directive.
    Code,
    /// The `#` of a directive, or the word after it.
    Command,
    /// The name in a `#define`.
    Defined,
    /// A macro's parameter, with the index of the token that declares it.
    Parameter(usize),
    /// Anything else in a `#define`.
    Body,
    /// It is in a condition or an `#undef`, where any name is that of a macro.
    Tested,
    Other,
}

impl Lexed {
    pub fn token(&self, index: usize) -> (Kind, Span) {
        (self.tokens[index].kind, self.tokens[index].span())
    }

    /// The indices of the tokens that overlap or touch a range of the text.
    pub fn indices(&self, span: &Span) -> Span {
        let first = self.tokens.partition_point(|it| (it.end as usize) < span.start);
        first..self.tokens.partition_point(|it| it.start as usize <= span.end).max(first)
    }

    /// The indices of the tokens of the directive that a token is in.
    pub fn directive_at(&self, index: usize) -> Option<Span> {
        let next = self.directives.partition_point(|it| it.tokens.end <= index);
        self.directives.get(next).map(|it| it.tokens.clone()).filter(|it| it.start <= index)
    }

    pub fn role(&self, index: usize) -> Role {
        let next = self.directives.partition_point(|it| it.tokens.end <= index);
        let Some(directive) = self.directives.get(next).filter(|it| it.tokens.start <= index)
        else {
            return Role::Code;
        };
        let (first, token) = (directive.tokens.start, self.tokens[index]);
        match (directive.command, index - first) {
            (_, 0 | 1) => Role::Command,
            (Command::Define(_), 2) => Role::Defined,
            (Command::Define(shape), at) if at < shape.body => Role::Parameter(index),
            (Command::Define(_), _) if token.flags & PARAMETER != 0 => {
                Role::Parameter(first + 4 + 2 * usize::from(token.key))
            }
            (Command::Define(_), _) => Role::Body,
            (
                Command::If | Command::Ifdef | Command::Ifndef | Command::Elif | Command::Undef,
                _,
            ) => Role::Tested,
            _ => Role::Other,
        }
    }
}
