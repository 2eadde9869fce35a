//! The parts of a file that an editor can fold away.

use std::path::Path;

use relight_hir::editor::{Class, Program, Span};

use crate::words::line_start;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    /// From a bracket to its partner.
    Brackets,
    /// From `#if` or `#else` to the directive that ends it.
    Branch,
    Comment,
}

/// In order. Many are on one line, and so fold nothing.
pub fn folds(program: &dyn Program, file: &Path) -> Vec<(Span, Fold)> {
    let text = program.text(file);
    let (mut folds, mut brackets, mut branches) = (Vec::new(), Vec::new(), Vec::new());
    let (mut comment, mut previous) = (None::<Span>, "");
    for token in program.tokens(file, 0..text.len()) {
        let (Span { start, end }, word) = (token.span.clone(), &text[token.span]);
        let is_adjacent = |run: &mut Span| text[run.end..start].matches('\n').count() <= 1;
        let is_comment = token.class == Class::Comment;
        folds.extend(
            comment.take_if(|run| !is_comment || !is_adjacent(run)).map(|it| (it, Fold::Comment)),
        );
        match word {
            _ if is_comment && text[line_start(text, start)..start].trim().is_empty() => {
                comment.get_or_insert(start..end).end = end;
            }
            "if" | "ifdef" | "ifndef" if previous == "#" => branches.push(start),
            "elif" | "else" | "endif" if previous == "#" => {
                folds.extend(branches.pop().map(|open| (open..end, Fold::Branch)));
                branches.extend((word != "endif").then_some(start));
            }
            "{" | "(" => brackets.push((word, start)),
            ")" => folds
                .extend(brackets.pop_if(|it| it.0 == "(").map(|it| (it.1..end, Fold::Brackets))),
            "}" => {
                while brackets.pop_if(|it| it.0 == "(").is_some() {}
                folds.extend(brackets.pop().map(|it| (it.1..end, Fold::Brackets)));
            }
            _ => {}
        }
        previous = word;
    }
    folds.extend(comment.map(|it| (it, Fold::Comment)));
    folds.sort_by_key(|(span, _)| span.start);
    folds
}
