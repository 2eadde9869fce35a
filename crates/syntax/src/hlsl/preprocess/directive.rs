//! Running the lines that start with `#`.

use std::borrow::Cow;
use std::{array, mem};

use super::limits::{BYTES_PER_WORK, INCLUDE_WORK, MAX_INCLUDE_DEPTH};
use super::macros::{Definition, Meaning};
use super::outline::{Command, Directive, NEEDS_NAME, Shape};
use super::{Cursor, Origin, Preprocessor, Problem, Step, Token};
use crate::hlsl::lexer::Lexeme;
use crate::hlsl::{Kind, parse_string};

impl<'a> Preprocessor<'a, '_> {
    #[inline(never)]
    pub(super) fn directive(&mut self, directive: &'a Directive) {
        let line = self.pass(self.cursor.next_directive);
        match &directive.command {
            Command::If | Command::Ifdef | Command::Ifndef => self.choose_branch(directive, line),
            // Text ran into this branch, so the one before it was taken.
            Command::Elif | Command::Else => {
                let mut branch = directive;
                while let Some((next, _)) = self.skip(branch)
                    && next.command != Command::Endif
                {
                    branch = next;
                }
            }
            Command::Define(shape) => self.define(line, shape),
            Command::Undef => {
                if let Some(name) = self.macro_name(line) {
                    self.macros.undefine(name.text);
                }
            }
            Command::Include => self.include(line),
            Command::Line => self.renumber(line, 2),
            Command::LineMarker => self.renumber(line, 1),
            Command::Error => self.error(self.origin_of(line), self.message(line)),
            Command::Warning => self.warn(self.origin_of(line), self.message(line)),
            Command::Pragma => {
                let source = self.cursor.source;
                let words = line[2..].iter().map(|&it| source.token(it).text);
                let token = self.pragma(words, self.origin_of(line));
                token.inspect(|it| self.output.push(it));
            }
            Command::Endif | Command::Nothing => {}
            Command::Invalid((at, message)) => self.error(self.origin_at(line, *at), *message),
        }
    }

    /// Moves to the text after a directive, and returns the tokens of that directive.
    fn pass(&mut self, index: usize) -> &'a [Lexeme] {
        let lexed = self.cursor.source.file.lexed;
        let range = lexed.directives[index].tokens.clone();
        self.cursor.seek(range.end, index + 1);
        let line = &lexed.tokens[range];
        let Origin { start, end, .. } = self.origin_of(line);
        self.cursor.offset = end;
        // By its length, so as not to visit the tokens of a macro that may never be used.
        self.charge(line.len() + (end - start) as usize / BYTES_PER_WORK);
        line
    }

    /// Moves past the directive that ends `branch`, or else to the end of the file.
    fn skip(&mut self, branch: &Directive) -> Option<(&'a Directive, &'a [Lexeme])> {
        let lexed = self.cursor.source.file.lexed;
        let Some(next) = lexed.directives.get(branch.next) else {
            self.cursor.seek(lexed.tokens.len(), branch.next);
            return None;
        };
        Some((next, self.pass(branch.next)))
    }

    fn choose_branch(&mut self, mut branch: &'a Directive, mut line: &'a [Lexeme]) {
        loop {
            let is_taken = match branch.command {
                Command::If | Command::Elif => self.condition(line),
                Command::Ifdef | Command::Ifndef => self.macro_name(line).is_some_and(|name| {
                    self.macros.find(&name).is_some() == (branch.command == Command::Ifdef)
                }),
                _ => true,
            };
            if is_taken {
                if let Some(trace) = &mut self.trace {
                    trace.taken.insert((self.cursor.source.file.id, line[0].start));
                }
                return;
            }
            let Some(next) = self.skip(branch) else { return };
            (branch, line) = next;
        }
    }

    pub(super) fn origin_of(&self, line: &[Lexeme]) -> Origin {
        self.cursor.source.origin(line[0].start, line[line.len() - 1].end)
    }

    /// The origin of a token of `line`, or of its last if it is too short.
    fn origin_at(&self, line: &[Lexeme], at: usize) -> Origin {
        self.cursor.source.token(line[at.min(line.len() - 1)]).origin
    }

    fn macro_name(&mut self, line: &[Lexeme]) -> Option<Token<'a>> {
        let name = line.get(2).filter(|it| it.kind == Kind::Ident);
        if name.is_none() {
            self.error(self.origin_at(line, 2), NEEDS_NAME);
        }
        name.map(|&it| self.cursor.source.token(it))
    }

    /// What `next` makes of the tokens of `line` from the index `from`.
    pub(super) fn expand_line(
        &mut self,
        line: &[Lexeme],
        from: usize,
        next: impl Fn(&mut Self) -> Option<Token<'a>>,
    ) -> Vec<Token<'a>> {
        let mut tokens = self.buffer();
        tokens.extend(line[from..].iter().map(|&it| self.cursor.source.token(it)));
        self.isolated(tokens, self.origin_of(line), next)
    }

    fn define(&mut self, line: &'a [Lexeme], shape: &'a Shape) {
        let name = self.cursor.source.token(line[2]);
        let new = Definition { file: self.cursor.source.file, line, shape };
        if let Some(trace) = &mut self.trace {
            trace.definitions.push((name.text.into(), name.origin));
        }
        if let Some(old) = self.macros.define(name.text, name.key, Meaning::Defined(new))
            && !matches!(self.macros[old].meaning, Meaning::Defined(old) if old.is_same_as(&new))
        {
            self.warn(name.origin, format!("the macro `{}` is redefined", name.text));
        }
    }

    fn include(&mut self, line: &[Lexeme]) {
        let origin = self.origin_of(&line[2.min(line.len() - 1)..]);
        if self.is_in_arguments {
            return self.error(origin, "`#include` cannot be among the arguments of a macro");
        }
        let tokens = self.expand_line(line, 2, Self::next_expanded);
        let header = header_name(&tokens);
        self.recycle(tokens);
        let Some((name, is_angled)) = header else {
            return self.error(origin, "expected \"file\" or <file>");
        };
        self.charge(INCLUDE_WORK);
        let found = self.includes.find(&name, is_angled, &self.open_ids);
        if let (Some(trace), Ok(file)) = (&mut self.trace, &found) {
            trace.includes.push((origin, file.id));
        }
        match found {
            Err(message) => {
                self.report(Problem { is_error: true, is_missing_include: true, message, origin });
            }
            Ok(file) if self.once.contains(&file.id) => {}
            Ok(_) if self.includers.len() == MAX_INCLUDE_DEPTH => {
                let message = format!("includes nest deeper than the limit of {MAX_INCLUDE_DEPTH}");
                self.stop(origin, message);
            }
            Ok(file) => {
                let cursor = Cursor::new(self.enter(file, Step::Include, origin));
                self.includers.push(mem::replace(&mut self.cursor, cursor));
                self.open_ids.push(file.id);
                self.allow_for(file);
            }
        }
    }

    fn renumber(&mut self, line: &[Lexeme], from: usize) {
        let tokens = self.expand_line(line, from, Self::next_expanded);
        let name = tokens.get(1);
        if let Some(Ok(number)) = tokens.first().map(|it| it.text.parse::<u32>())
            && name.is_none_or(|it| it.kind == Kind::String)
        {
            let file = self.cursor.source.file;
            let next_line = file.lexed.line_at(file.text, self.cursor.offset) + 1;
            self.cursor.line_shift = i64::from(number) - next_line;
            if let Some(name) = name {
                self.cursor.name = self.make_text(|text| *text += &parse_string(name.text));
            }
        } else {
            self.error(self.origin_of(line), "`#line` takes a number, and then perhaps a string");
        }
        self.recycle(tokens);
    }

    /// The text of an `#error` or a `#warning`, or its name if it has no text.
    fn message(&self, line: &[Lexeme]) -> String {
        let words = if line.len() > 2 { &line[2..] } else { line };
        spell(words.iter().map(|&it| self.cursor.source.token(it))).trim().into()
    }

    /// Acts on a pragma, and returns the token that stands for it if the parser needs one.
    pub(super) fn pragma<'w>(
        &mut self,
        mut words: impl Iterator<Item = &'w str>,
        origin: Origin,
    ) -> Option<Token<'a>> {
        match array::from_fn(|_| words.next().unwrap_or("")) {
            ["once", _, _, _] => _ = self.once.insert(self.cursor.source.file.id),
            ["pack_matrix", "(", "row_major", ")"] => {
                return Some(Token::new(Kind::RowMajorPragma, "pack_matrix", origin));
            }
            ["pack_matrix", "(", "column_major", ")"] => {
                return Some(Token::new(Kind::ColumnMajorPragma, "pack_matrix", origin));
            }
            ["pack_matrix", _, _, _] => {
                self.warn(origin, "`pack_matrix` takes `(row_major)` or `(column_major)`".into());
            }
            _ => {}
        }
        None
    }
}

/// The name that `tokens` start with, and whether it is in angle brackets.
pub(super) fn header_name<'a>(tokens: &[Token<'a>]) -> Option<(Cow<'a, str>, bool)> {
    let (first, rest) = tokens.split_first()?;
    let name: Cow<str> = match first.kind {
        Kind::String => first.text[1..first.text.len() - 1].into(),
        Kind::Less => {
            let end = rest.iter().position(|it| it.kind == Kind::Greater)?;
            spell(rest[..end].iter().copied()).into()
        }
        _ => return None,
    };
    (!name.is_empty()).then_some((name, first.text.starts_with('<')))
}

fn spell<'a>(tokens: impl Iterator<Item = Token<'a>>) -> String {
    tokens.flat_map(|it| [if it.is_spaced() { " " } else { "" }, it.text]).collect()
}
