//! Edits that do what a diagnostic advises.

use std::path::Path;

use relight_hir::editor::{Class, Program, Span};

use crate::words::{before, is_word_part, line_end};

/// A diagnostic in the file.
pub struct Problem<'a> {
    pub span: Span,
    pub message: &'a str,
    pub help: &'a str,
}

#[derive(Debug)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<(Span, String)>,
}

pub fn fix(program: &dyn Program, file: &Path, problem: &Problem) -> Option<Fix> {
    let (text, Span { start, end }) = (program.text(file), problem.span.clone());
    let advice = |before: &str, after: &str| problem.help.strip_prefix(before)?.strip_suffix(after);
    let insert = |at: usize, text: &str| (at..at, text.to_owned());
    let (title, edits) = if let Some(name) = advice("did you mean `", "`?") {
        (
            format!("Change to `{name}`"),
            vec![(misspelling(text, start..end, name)?, name.to_owned())],
        )
    } else if let Some(ty) = advice("convert it with `", "(...)`") {
        (format!("Convert to `{ty}`"), vec![insert(start, &format!("{ty}(")), insert(end, ")")])
    } else if let Some(directive) = advice("add `", "` at the top of the file") {
        let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let edit = match after_imports(program, file) {
            Some(at) => insert(at, &format!("{line_break}{directive}")),
            None => insert(0, &format!("{directive}{line_break}")),
        };
        (format!("Add `{directive}`"), vec![edit])
    } else if problem.help == "to drop it, write `_ = ...`" {
        ("Drop the result".to_owned(), vec![insert(start, "_ = ")])
    } else if problem.help.starts_with("declare it `static const`") {
        ("Make it a constant".to_owned(), vec![make_constant(program, file, start)?])
    } else if problem.message == "expected `;` after this" {
        ("Add `;`".to_owned(), vec![insert(end, ";")])
    } else {
        return None;
    };
    Some(Fix { title, edits })
}

/// The word in `span` that is most like `name`.
fn misspelling(text: &str, span: Span, name: &str) -> Option<Span> {
    let mut end = span.end + 1;
    let words = text[span].rsplit(|it: char| it.is_ascii() && !is_word_part(it)).map(|word| {
        end -= word.len() + 1;
        end..end + word.len()
    });
    let others = words.filter(|it| !it.is_empty() && text[it.clone()] != *name);
    others.min_by_key(|it| {
        strsim::osa_distance(&text[it.clone()].to_lowercase(), &name.to_lowercase())
    })
}

/// The end of the line on which the last import ends.
fn after_imports(program: &dyn Program, file: &Path) -> Option<usize> {
    let text = program.text(file);
    let tokens = program.tokens(file, 0..text.len());
    let import = tokens.iter().rposition(|it| &text[it.span.clone()] == "import")?;
    let end = tokens[import..].iter().find(|it| &text[it.span.clone()] == ";")?.span.end;
    let rest = text[end..line_end(text, end)].trim();
    Some(if rest.starts_with("//") { line_end(text, end) } else { end })
}

/// Puts `static const` before the type of the variable whose name starts at `name`.
fn make_constant(program: &dyn Program, file: &Path, name: usize) -> Option<(Span, String)> {
    let words = before(program, file, name)?;
    let (ty, lead) = words.split_last().filter(|it| it.0.class == Class::Word)?;
    let is_modifier = |text| matches!(text, "const" | "uniform" | "extern");
    let first = lead.iter().rev().take_while(|it| is_modifier(it.text)).last().unwrap_or(ty);
    Some((first.span.start..ty.span.start, "static const ".to_owned()))
}
