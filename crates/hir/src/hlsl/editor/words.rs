//! Tokens as they are written, and text made from tokens.

use relight_syntax::hlsl::{Chunk, Kind as K, Role};

use super::File;
use crate::editor::{Class, Span, Token};
use crate::hlsl::objects::{is_type_name, vulkan_type_name};

#[rustfmt::skip]
pub(super) const KEYWORDS: &[&str] = &[
    "break", "case", "cbuffer", "class", "column_major", "const", "continue", "default", "discard",
    "do", "else", "enum", "export", "extern", "false", "for", "globallycoherent", "groupshared", "if",
    "in", "inline", "inout", "namespace", "nointerpolation", "noperspective", "operator", "out",
    "packoffset", "precise", "register", "return", "row_major", "sizeof", "snorm", "static",
    "struct", "switch", "tbuffer", "template", "this", "true", "typedef", "typename", "uniform",
    "unorm", "using", "volatile", "while",
];

/// They are ordinary names unless another word follows.
#[rustfmt::skip]
const MODIFIERS: &[&str] = &[
    "centroid", "indices", "line", "lineadj", "linear", "payload", "point", "primitives", "sample",
    "shared", "triangle", "triangleadj", "unsigned", "vertices",
];

/// Adds the comments in a range that has no tokens.
fn comments(text: &str, Span { mut start, end }: Span, tokens: &mut Vec<Token>) {
    while let Some(slash) = text[start..end].find('/').map(|at| start + at) {
        let rest = &text[slash..end];
        let length = match rest.strip_prefix("/*") {
            Some(inside) => inside.find("*/").map(|at| at + 4),
            None => rest.find(['\n', '\r']),
        };
        start = length.map_or(end, |it| slash + it);
        tokens.push(Token { class: Class::Comment, span: slash..start });
    }
}

pub(super) fn tokens(File { text, lexed, .. }: File, span: &Span) -> Vec<Token> {
    /// More than any statement that is written by hand.
    const LEAD: usize = 256;
    let (indices, count) = (lexed.indices(span), lexed.tokens().len());
    let (first, last) = (indices.start.saturating_sub(LEAD), count.min(indices.end + 1));
    let mut end = first.checked_sub(1).map_or(0, |before| lexed.token(before).1.end);
    let (mut tokens, mut previous, mut angles) = (Vec::new(), "", 0u32);
    for index in first..last {
        let (kind, span) = lexed.token(index);
        comments(text, end..span.start, &mut tokens);
        let word = &text[span.clone()];
        let is_before_word = || index + 1 < count && lexed.token(index + 1).0 == K::Ident;
        let class = match kind {
            K::Ident | K::Hash if lexed.role(index) == Role::Command => Class::Keyword,
            K::Ident if KEYWORDS.binary_search(&word).is_ok() => Class::Keyword,
            K::Ident if MODIFIERS.contains(&word) && is_before_word() => Class::Keyword,
            K::Ident => Class::Word,
            K::Number => Class::Number,
            K::String | K::Char => Class::String,
            K::Unknown if word.starts_with(['"', '\'', '<']) => Class::String,
            K::Less if is_type_name(previous) || vulkan_type_name(previous).is_some() => {
                angles += 1;
                Class::Angle
            }
            K::Greater if angles > 0 => {
                angles -= 1;
                Class::Angle
            }
            K::Semicolon | K::Shr => {
                angles = 0;
                Class::Punctuation
            }
            _ => Class::Punctuation,
        };
        (previous, end) = (word, span.end);
        tokens.push(Token { class, span });
    }
    if last == count {
        comments(text, end..text.len(), &mut tokens);
    }
    tokens
}

/// A run of tokens with the spaces that a programmer would put between them.
pub(super) fn spell(chunk: &Chunk, tokens: std::ops::Range<u32>) -> String {
    let is_operand =
        |it: &str| it.ends_with(|it: char| it.is_alphanumeric() || "_)]\"'".contains(it));
    let (mut text, mut angles, mut is_joined, mut previous) = (String::new(), 0, true, "");
    for word in tokens.map(|it| chunk.token(it)) {
        let is_template = is_type_name(previous) || previous.starts_with(char::is_uppercase);
        let (joins_left, joins_right) = match word {
            "." | "::" => (true, true),
            "(" | "[" => (is_operand(previous) || previous == ">", true),
            ")" | "]" | "," | ";" => (true, false),
            "<" if is_template && !previous.chars().all(|it| it.is_uppercase() || it == '_') => {
                angles += 1;
                (true, true)
            }
            ">" | ">>" if angles >= word.len() => {
                angles -= word.len();
                (true, false)
            }
            "++" | "--" => (is_operand(previous), !is_operand(previous)),
            "-" | "+" | "!" | "~" => (false, !is_operand(previous)),
            _ => (false, false),
        };
        text.extend([if is_joined || joins_left { "" } else { " " }, word]);
        (is_joined, previous) = (joins_right, word);
    }
    text
}
