//! Small questions about the text around a cursor.

use std::path::Path;

use relight_hir::editor::{Class, Name, Program, Span, Wanted};

pub(crate) fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub(crate) fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind(['\n', '\r']).map_or(0, |end| end + 1)
}

pub(crate) fn line_end(text: &str, offset: usize) -> usize {
    text[offset..].find(['\n', '\r']).map_or(text.len(), |length| offset + length)
}

/// The name that the cursor is in, or else just after.
pub(crate) fn name_at(
    program: &dyn Program,
    file: &Path,
    at: usize,
    details: bool,
) -> Option<Name> {
    let names = program.names(file, &Wanted { span: at..at, spelling: None, details });
    let is_under = |name: &Name| name.span.start <= at && at <= name.span.end;
    names.into_iter().filter(is_under).min_by_key(|name| name.span.end == at)
}

/// A token that is not a comment.
#[derive(Clone)]
pub(crate) struct Word<'a> {
    pub text: &'a str,
    pub class: Class,
    pub span: Span,
}

/// The tokens that start before the cursor, unless it is in a comment.
pub(crate) fn before<'a>(
    program: &'a dyn Program,
    file: &Path,
    at: usize,
) -> Option<Vec<Word<'a>>> {
    let (text, mut tokens) = (program.text(file), program.tokens(file, at..at));
    tokens.truncate(tokens.partition_point(|it| it.span.start < at));
    if let Some(last) = tokens.last().filter(|it| it.class == Class::Comment)
        && (at < last.span.end || at == last.span.end && !text[last.span.clone()].ends_with("*/"))
    {
        return None;
    }
    let code = tokens.into_iter().filter(|it| it.class != Class::Comment);
    Some(
        code.map(|it| Word { text: &text[it.span.clone()], class: it.class, span: it.span })
            .collect(),
    )
}

/// Each `(` that is still open in the last statement, the innermost first: its index, and how many
/// of its arguments have ended.
pub(crate) fn open_parentheses(words: &[Word]) -> Vec<(usize, usize)> {
    let (mut open, mut depth, mut commas) = (Vec::new(), 0u32, 0);
    for (index, word) in words.iter().enumerate().rev() {
        match (word.text, word.class == Class::Angle) {
            (";" | "{" | "}", _) => break,
            (")" | "]", _) | (">", true) => depth += 1,
            ("(" | "[", _) | ("<", true) if depth > 0 => depth -= 1,
            ("(", _) => open.push((index, std::mem::take(&mut commas))),
            ("[", _) | ("<", true) => commas = 0,
            (",", _) if depth == 0 => commas += 1,
            _ => {}
        }
    }
    open
}

/// How well a name fits what was typed, the best first. Case counts only for the first two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    Exact,
    Start,
    StartInOtherCase,
    Scattered,
}

pub(crate) fn fit(typed: &str, name: &str) -> Option<Fit> {
    if name.starts_with(typed) {
        return Some(if name.len() == typed.len() { Fit::Exact } else { Fit::Start });
    }
    let mut rest = name.bytes();
    if !typed.bytes().all(|wanted| rest.any(|it| it.eq_ignore_ascii_case(&wanted))) {
        return None;
    }
    let is_start = rest.len() == name.len() - typed.len();
    Some(if is_start { Fit::StartInOtherCase } else { Fit::Scattered })
}
