//! Cuts text into tokens, and into runs of them that can stand for one another.
//!
//! It knows no grammar: two phrases are alike if the same kinds of token surround them.

use std::collections::HashMap;
use std::ops::Range;

use fastrand::Rng;

use super::Seeds;

/// HLSL's lexer is close enough for WGSL too.
pub fn tokens(text: &str) -> Vec<Range<usize>> {
    relight_syntax::hlsl::lex(text).tokens().map(|it| it.1).collect()
}

/// Punctuation and a few keywords stand for themselves, and other tokens for their kind.
fn kind(token: &str) -> &str {
    match token {
        "return" | "if" | "for" | "while" | "switch" | "case" | "struct" | "fn" | "let" | "var" => {
            token
        }
        "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "<<" | "==" | "!=" | "<=" | ">=" | "&&"
        | "||" => "+",
        "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" => "=",
        _ if token.starts_with(|it: char| it.is_ascii_digit()) => "0",
        _ if token.starts_with(|it: char| it.is_alphabetic() || it == '_') => "a",
        _ => token,
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shape<'a> {
    /// The kinds of the token before it, of itself, and of the one after it.
    Token([&'a str; 3]),
    Name,
    Expression,
    /// Also a member, or a declaration.
    Statement {
        is_top_level: bool,
    },
}

pub struct Phrase<'a> {
    pub shape: Shape<'a>,
    pub range: Range<usize>,
}

pub fn phrases(text: &str) -> Vec<Phrase<'_>> {
    let tokens = tokens(text);
    let kind_at = |index: usize| tokens.get(index).map_or(";", |it| kind(&text[it.clone()]));
    let mut all = Vec::new();
    let mut add = |shape, span: Range<usize>| {
        if !span.is_empty() {
            all.push(Phrase { shape, range: tokens[span.start].start..tokens[span.end - 1].end });
        }
    };
    // For each open bracket, where the statement and the expression in it started.
    let (mut outer, mut statement, mut expression) = (Vec::new(), 0, None);
    for index in 0..tokens.len() {
        let around = [index.wrapping_sub(1), index, index + 1].map(kind_at);
        add(Shape::Token(around), index..index + 1);
        match around[1] {
            "a" => add(Shape::Name, index..index + 1),
            "(" | "[" | "{" => {
                outer.push((statement, expression));
                (statement, expression) = (index + 1, (around[1] != "{").then_some(index + 1));
            }
            "=" | "return" => expression = Some(index + 1),
            "," | ";" | ")" | "]" | "}" => {
                expression.into_iter().for_each(|start| add(Shape::Expression, start..index));
                expression = expression.filter(|_| around[1] == ",").map(|_| index + 1);
                if !matches!(around[1], "," | ";") {
                    (statement, expression) = outer.pop().unwrap_or((statement, None));
                }
                if around[1] == ";" || around[1] == "}" && around[2] != ";" {
                    add(Shape::Statement { is_top_level: outer.is_empty() }, statement..index + 1);
                    statement = index + 1;
                }
            }
            _ => {}
        }
    }
    all
}

/// Phrases from many shaders, to splice into others.
pub struct Donors<'a>(HashMap<Shape<'a>, Vec<&'a str>>);

impl<'a> Donors<'a> {
    pub fn of(seeds: &'a Seeds) -> Self {
        const PER_SUITE: usize = 1500;
        const LONGEST: usize = 600;
        let mut all: HashMap<_, Vec<_>> = HashMap::new();
        for case in seeds.0.iter().flat_map(|it| it.iter().step_by(1 + it.len() / PER_SUITE)) {
            let text = case.text(&case.main);
            // A file gives each phrase once, so that what many files have comes up most.
            let mut seen = std::collections::HashSet::new();
            for Phrase { shape, range } in phrases(text) {
                if range.len() <= LONGEST && seen.insert((shape, &text[range.clone()])) {
                    all.entry(shape).or_default().push(&text[range]);
                }
            }
        }
        Self(all)
    }

    pub fn any(&self, shape: Shape, rng: &mut Rng) -> Option<String> {
        let all: &HashMap<Shape, Vec<&str>> = &self.0;
        rng.choice(all.get(&shape)?).map(|it| it.to_string())
    }
}
