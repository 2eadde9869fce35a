//! What kind of word belongs at the cursor, judged by the tokens before it.

use relight_hir::editor::{Class, Slot, Syntax};

use crate::words::{Word, line_start, open_parentheses};

pub(super) enum Place<'a> {
    In(Slot<'a>),
    /// The two parts of what has been typed of a path.
    Include {
        folder: &'a str,
        name: &'a str,
    },
}

/// `text` ends at the cursor, the word starts at `start`, and `words` come before that.
pub(super) fn find<'a>(
    syntax: Syntax,
    text: &'a str,
    start: usize,
    words: &[Word<'a>],
) -> Option<Place<'a>> {
    let line = text[line_start(text, start)..].trim_start();
    let directive = line.strip_prefix('#').filter(|_| syntax == Syntax::Hlsl).map(str::trim_start);
    if let Some(rest) =
        directive.and_then(|it| it.strip_prefix("include")).filter(|it| !it.is_empty())
    {
        let path =
            rest.trim_start().strip_prefix(['"', '<']).filter(|it| !it.contains(['"', '>']))?;
        let (folder, name) = path.split_at(path.rfind(['/', '\\']).map_or(0, |at| at + 1));
        return Some(Place::Include { folder, name });
    }
    let Some(last) = words.last() else { return Some(Place::In(Slot::Scope(0))) };
    let is_in_literal =
        matches!(last.class, Class::Number | Class::String) && last.span.end >= start;
    if is_in_literal || text[start..].starts_with(char::is_numeric) {
        return None;
    }
    let special =
        match (syntax, directive.map(|it| it.split(|it: char| !it.is_alphabetic()).next())) {
            (Syntax::Wgsl, _) => wgsl(words),
            (_, Some(_)) if last.text == "#" => Some(Slot::Directive),
            (_, Some(Some("if" | "ifdef" | "ifndef" | "elif" | "undef"))) => Some(Slot::Macro),
            (_, Some(name)) if name != Some("define") || last.text == "define" => return None,
            (Syntax::Hlsl, _) => hlsl(text, words),
        };
    let names_something_new = match last.text {
        "struct" | "namespace" | "cbuffer" => true,
        "fn" | "let" | "var" | "const" | "override" | "alias" | "as" => syntax == Syntax::Wgsl,
        _ => false,
    };
    Some(Place::In(match (special, last.text) {
        _ if names_something_new => return None,
        (Some(slot), _) => slot,
        (_, ".") => Slot::Member(last.span.start),
        (_, "::") => Slot::Path(last.span.start, path(words)),
        _ => Slot::Scope(last.span.start),
    }))
}

/// The segments of the path that ends `words`, each of which is followed by `::`.
fn path<'a>(words: &[Word<'a>]) -> Vec<&'a str> {
    let is_segment = |pair: &&[Word]| {
        pair[1].text == "::"
            && (pair[0].class == Class::Word || matches!(pair[0].text, "package" | "super"))
    };
    let mut path: Vec<_> =
        words.rchunks_exact(2).take_while(is_segment).map(|it| it[0].text).collect();
    path.reverse();
    path
}

fn since<'w, 'a>(words: &'w [Word<'a>], ends: &[&str]) -> &'w [Word<'a>] {
    &words[words.iter().rposition(|it| ends.contains(&it.text)).map_or(0, |at| at + 1)..]
}

fn wgsl<'a>(words: &[Word<'a>]) -> Option<Slot<'a>> {
    let statement = since(words, &[";", "fn", "struct"]);
    if words.last()?.text == "@" {
        return Some(Slot::Attribute(""));
    }
    if let Some(at) =
        statement.iter().rposition(|it| matches!(it.text, "import" | "enable" | "requires"))
    {
        return Some(match statement[at].text {
            "import" => Slot::Import(import_path(&statement[at + 1..])),
            directive => Slot::Argument(directive),
        });
    }
    open_parentheses(words).into_iter().find_map(|(open, _)| match &words[..open] {
        [.., owner] if owner.text == "diagnostic" => Some(Slot::Argument(owner.text)),
        [.., at, owner] if at.text == "@" => {
            let takes_words = matches!(owner.text, "builtin" | "interpolate" | "if" | "elif");
            takes_words.then_some(Slot::Argument(owner.text))
        }
        _ => None,
    })
}

/// The path that leads to the cursor, through any lists in braces.
fn import_path<'a>(words: &[Word<'a>]) -> Vec<&'a str> {
    let (mut path, mut lists) = (Vec::new(), Vec::new());
    for word in words {
        match word.text {
            "::" => {}
            "{" => lists.push(path.len()),
            "}" => _ = lists.pop(),
            "," => path.truncate(lists.last().copied().unwrap_or(0)),
            segment => path.push(segment),
        }
    }
    path
}

fn hlsl<'a>(text: &str, words: &[Word<'a>]) -> Option<Slot<'a>> {
    let opens_attribute = |before: &[Word], bracket: &Word| {
        let starts_line =
            text[line_start(text, bracket.span.start)..bracket.span.start].trim().is_empty();
        starts_line
            || before
                .last()
                .is_none_or(|it| matches!(it.text, ";" | "{" | "}" | "(" | "," | "[" | "else"))
    };
    let statement = since(words, &[";", "{", "}"]);
    let has = |texts: &[&str]| statement.iter().any(|it| texts.contains(&it.text));
    match words {
        [.., bracket, space, last]
            if [bracket.text, space.text, last.text] == ["[", "vk", "::"] =>
        {
            Some(Slot::Attribute(space.text))
        }
        [before @ .., last] if last.text == "[" && opens_attribute(before, last) => {
            Some(Slot::Attribute(""))
        }
        [.., last]
            if last.text == ":" && !has(&["?", "case", "default", "struct", "class", "enum"]) =>
        {
            Some(Slot::Semantic)
        }
        _ => None,
    }
}
