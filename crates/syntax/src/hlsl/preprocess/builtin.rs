//! The macros that no `#define` could express.

use std::fmt::Write;

use super::directive::header_name;
use super::limits::{INCLUDE_WORK, PRAGMA_WORK};
use super::substitute::escape;
use super::{Cursor, Preprocessor, Token};
use crate::hlsl::{Kind, lex, parse_string};

#[derive(Clone, Copy)]
pub(super) enum Builtin {
    Line,
    File,
    Counter,
    Pragma,
    HasInclude,
    /// A question about clang's extensions, to which the answer is no.
    HasExtension,
}

pub(super) const BUILTINS: [(&str, Builtin); 9] = [
    ("__LINE__", Builtin::Line),
    ("__FILE__", Builtin::File),
    ("__COUNTER__", Builtin::Counter),
    ("_Pragma", Builtin::Pragma),
    ("__has_include", Builtin::HasInclude),
    ("__has_feature", Builtin::HasExtension),
    ("__has_extension", Builtin::HasExtension),
    ("__has_attribute", Builtin::HasExtension),
    ("__has_builtin", Builtin::HasExtension),
];

impl<'a> Preprocessor<'a, '_> {
    /// The token that a use of `builtin` gives, if it gives one.
    #[inline(never)]
    pub(super) fn builtin(&mut self, builtin: Builtin, name: &Token<'a>) -> Option<Token<'a>> {
        let Cursor { source, offset, name: file_name, line_shift, .. } = self.cursor;
        let value = match builtin {
            Builtin::Line => {
                // In the body of a macro, it is the line on which the outermost use ends.
                let is_in_file = name.origin.context == source.context;
                let offset = if is_in_file { name.origin.start } else { offset };
                source.file.lexed.line_at(source.file.text, offset) + line_shift
            }
            Builtin::File => {
                let text = self.make_text(|text| {
                    text.push('"');
                    escape(file_name, text);
                    text.push('"');
                });
                return Some(Token::new(Kind::String, text, name.origin));
            }
            Builtin::Counter => {
                self.counter += 1;
                i64::from(self.counter) - 1
            }
            Builtin::Pragma => {
                let operand = self.builtin_operand(name)?;
                return self.pragma_operator(name, &operand);
            }
            Builtin::HasInclude => {
                let operand = self.builtin_operand(name)?;
                self.has_include(name, &operand).into()
            }
            Builtin::HasExtension => self.builtin_operand(name).map(|_| 0)?,
        };
        let text = self.make_text(|text| _ = write!(text, "{value}"));
        Some(Token::new(Kind::Number, text, name.origin))
    }

    /// The expanded tokens between the parentheses that follow `name`.
    fn builtin_operand(&mut self, name: &Token) -> Option<Vec<Token<'a>>> {
        if !self.is_at_paren() {
            self.error(name.origin, format!("expected `(` after `{}`", name.text));
            return None;
        }
        let (held, first) = (self.held.len(), self.arguments.len());
        let range = self.collect(name, 1, false).then(|| self.expanded_argument(first));
        let operand = range.map(|range| self.held[range].to_vec());
        self.held.truncate(held);
        self.arguments.truncate(first);
        operand
    }

    fn has_include(&mut self, name: &Token, operand: &[Token]) -> bool {
        let Some((header, is_angled)) = header_name(operand) else {
            self.error(name.origin, "expected \"file\" or <file>");
            return false;
        };
        self.charge(INCLUDE_WORK + header.len());
        self.includes.find(&header, is_angled, &self.open_ids).is_ok()
    }

    fn pragma_operator(&mut self, name: &Token, operand: &[Token]) -> Option<Token<'a>> {
        let [Token { kind: Kind::String, text, .. }] = operand else {
            self.error(name.origin, "`_Pragma` takes one string");
            return None;
        };
        self.charge(PRAGMA_WORK + text.len());
        let text = parse_string(text);
        let lexed = lex(&text);
        self.pragma(lexed.tokens.iter().map(|&it| lexed.spelling(&text, it)), name.origin)
    }
}
