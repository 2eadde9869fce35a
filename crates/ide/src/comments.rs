//! The comment that documents a declaration.

use relight_hir::editor::{Kind, Span};

use crate::words::{line_end, line_start};

const MAX_LINES: usize = 60;

/// The comment right above the name's line, or else the one that ends that line.
pub(crate) fn documentation(text: &str, name: &Span, kind: Kind) -> Option<String> {
    let start = line_start(text, name.start);
    let (lead, rest) = (&text[start..name.start], &text[name.end..line_end(text, name.end)]);
    // The comments belong to whatever the line starts with.
    let is_inside = lead.matches('(').count() > lead.matches(')').count();
    if lead.contains(['{', ';']) || is_inside || matches!(kind, Kind::File | Kind::Namespace) {
        return None;
    }
    let trailing = || rest.find("//").filter(|_| !rest.contains('{')).map(|at| vec![&rest[at..]]);
    let lines = above(&text[..start]).or_else(trailing)?;
    let lines: Vec<_> = lines.into_iter().map(without_marks).collect();
    Some(lines.join("\n").trim_matches('\n').to_owned()).filter(|it| !it.is_empty())
}

fn above(text: &str) -> Option<Vec<&str>> {
    let is_attribute = |line: &&str| {
        line.starts_with(['@', '[']) && line.ends_with(|it| !matches!(it, ';' | ',' | '{' | '}'))
            || line.starts_with("template") && line.ends_with('>')
    };
    let mut lines = text.lines().rev().map(str::trim).skip_while(is_attribute).peekable();
    let mut found = Vec::new();
    if lines.peek()?.ends_with("*/") {
        for line in lines {
            found.push(line);
            if line.contains("/*") {
                break;
            }
        }
        found.last().filter(|first| first.starts_with("/*"))?;
    } else {
        found.extend(lines.take_while(|line| line.starts_with("//")));
    }
    found.reverse();
    found.truncate(MAX_LINES);
    Some(found).filter(|it| !it.is_empty())
}

fn without_marks(line: &str) -> &str {
    let line = line.strip_suffix("*/").unwrap_or(line).trim_start_matches(['/', '*', '!']);
    line.strip_prefix(' ').unwrap_or(line).trim_end()
}
