//! What is drawn over the text: colours, and the types that are not written.

use std::path::Path;

use relight_hir::editor::{Class, Kind, Program, Span, Syntax, Wanted};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Color {
    Name {
        kind: Kind,
        declares: bool,
        is_predeclared: bool,
    },
    Token(Class),
    /// Text that a condition leaves out.
    Inactive,
}

/// In order, and without overlaps. They cover at least `span`.
pub fn colors(program: &dyn Program, file: &Path, span: Span) -> Vec<(Span, Color)> {
    let names = program.names(file, &Wanted { span: span.clone(), ..Wanted::ALL });
    let names: FxHashMap<_, _> = names.into_iter().rev().map(|it| (it.span.start, it)).collect();
    let inactive = program.inactive(file);
    let mut colors: Vec<_> = inactive.iter().map(|it| (it.clone(), Color::Inactive)).collect();
    for token in program.tokens(file, span) {
        let next = inactive.get(inactive.partition_point(|it| it.end <= token.span.start));
        let color = match (names.get(&token.span.start), token.class) {
            _ if next.is_some_and(|it| it.start < token.span.end) => continue,
            (Some(name), class) if class != Class::String => Color::Name {
                kind: name.kind,
                declares: name.declares,
                is_predeclared: name.declaration.is_none(),
            },
            (_, Class::Word | Class::Angle | Class::Punctuation) => continue,
            (_, class) => Color::Token(class),
        };
        colors.push((token.span, color));
    }
    colors.sort_by_key(|(span, _)| span.start);
    colors
}

/// Text to show at an offset.
#[derive(Debug)]
pub struct Hint {
    pub offset: usize,
    pub label: String,
    /// Whether writing it there declares the same thing.
    pub is_code: bool,
}

/// The type of each declaration in `span` that leaves it to the compiler.
pub fn hints(program: &dyn Program, file: &Path, span: Span) -> Vec<Hint> {
    let names = program.names(file, &Wanted { span, ..Wanted::ALL });
    let hints = names.into_iter().filter_map(|name| {
        let ty = name.inferred?;
        // Abstract types and the results of built-in functions cannot be written.
        let is_code =
            program.syntax() == Syntax::Wgsl && !ty.contains(['-', '(']) && !ty.contains("__");
        Some(Hint { offset: name.span.end, label: format!(": {ty}"), is_code })
    });
    let mut hints: Vec<_> = hints.collect();
    hints.sort_by_key(|it| it.offset);
    hints.dedup_by_key(|it| it.offset);
    hints
}
