//! The index of a file's directives.
//!
//! It is made once for each text, so that preprocessing jumps over an inactive branch and defines a
//! macro without reading the tokens of either.

use crate::hlsl::Kind;
use crate::hlsl::lexer::{Lexeme, PARAMETER, VA_OPT};
use crate::{Span, SyntaxError};

#[derive(Debug, PartialEq, Eq)]
pub(in crate::hlsl) struct Directive {
    /// The tokens of the line, from its `#`.
    pub(super) tokens: Span,
    pub(super) command: Command,
    /// For a branch, the directive that ends it. That is past the last one if there is none.
    pub(super) next: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    If,
    Ifdef,
    Ifndef,
    Elif,
    Else,
    Endif,
    Define(Shape),
    Undef,
    Include,
    Line,
    /// `# 12 "name"`, as other preprocessors write `#line`.
    LineMarker,
    Error,
    Warning,
    Pragma,
    Nothing,
    Invalid(Mistake),
}

/// The index of a token in its line, and what is wrong there.
type Mistake = (usize, &'static str);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Shape {
    /// The index in the line of the first token of the body.
    pub body: usize,
    /// How many there are, the variadic one included. An object-like macro has no list.
    pub parameters: Option<u16>,
    pub is_variadic: bool,
    /// The body has no parameters and no operators, so that a copy of it is the expansion.
    pub is_plain: bool,
}

pub(super) const NEEDS_NAME: &str = "expected the name of a macro";

/// Classifies `lines`, links the branches of conditionals, and marks parameters in macro bodies.
pub(in crate::hlsl) fn outline(
    text: &str,
    tokens: &mut [Lexeme],
    lines: &[Span],
    errors: &mut Vec<SyntaxError>,
) -> Vec<Directive> {
    let mut directives: Vec<Directive> = Vec::with_capacity(lines.len());
    // The first and the latest branch of each open conditional.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut report = |line: &[Lexeme], problem: &str| {
        let message = format!("`#{}` {problem}", &text[line[1].span()]);
        errors.push(SyntaxError { span: line[0].span().start..line[1].span().end, message });
    };
    for (index, range) in lines.iter().enumerate() {
        let line = &mut tokens[range.clone()];
        let mut command = classify(text, line);
        match (command, open.last_mut()) {
            (Command::If | Command::Ifdef | Command::Ifndef, _) => open.push((index, index)),
            (Command::Elif | Command::Else | Command::Endif, None) => {
                report(line, "has no `#if`");
                command = Command::Nothing;
            }
            (Command::Elif | Command::Else, Some((_, latest))) => {
                if directives[*latest].command == Command::Else {
                    report(line, "comes after `#else`");
                }
                directives[*latest].next = index;
                *latest = index;
            }
            (Command::Endif, Some((_, latest))) => {
                directives[*latest].next = index;
                open.pop();
            }
            _ => {}
        }
        directives.push(Directive { tokens: range.clone(), command, next: lines.len() });
    }
    for (first, _) in open {
        report(&tokens[lines[first].clone()], "has no `#endif`");
    }
    directives
}

fn classify(text: &str, line: &mut [Lexeme]) -> Command {
    let Some(name) = line.get(1) else { return Command::Nothing };
    match &text[name.span()] {
        "if" => Command::If,
        "ifdef" => Command::Ifdef,
        "ifndef" => Command::Ifndef,
        "elif" => Command::Elif,
        "else" => Command::Else,
        "endif" => Command::Endif,
        "define" => definition(text, line).map_or_else(Command::Invalid, Command::Define),
        "undef" => Command::Undef,
        "include" => Command::Include,
        "line" => Command::Line,
        "error" => Command::Error,
        "warning" => Command::Warning,
        "pragma" => Command::Pragma,
        _ if name.kind == Kind::Number => Command::LineMarker,
        _ => Command::Invalid((1, "unknown preprocessor directive")),
    }
}

fn definition(text: &str, line: &mut [Lexeme]) -> Result<Shape, Mistake> {
    let name = line.get(2).filter(|it| it.kind == Kind::Ident).ok_or((2, NEEDS_NAME))?;
    if &text[name.span()] == "defined" {
        return Err((2, "`defined` cannot be the name of a macro"));
    }
    let mut shape = Shape { body: 3, ..Shape::default() };
    if line.get(3).is_some_and(|it| it.kind == Kind::LParen && it.start == name.end) {
        let names = parameters(text, line, &mut shape)?;
        for token in line[shape.body..].iter_mut().filter(|it| it.kind == Kind::Ident) {
            let name = &text[token.span()];
            if let Ok(found) = names.binary_search_by_key(&name, |it| it.0) {
                token.flags |= PARAMETER;
                token.key = names[found].1;
            } else if shape.is_variadic && name == "__VA_OPT__" {
                token.flags |= VA_OPT;
            }
        }
    }
    let body = &line[shape.body..];
    let is_special = |it: &Lexeme| it.flags & (PARAMETER | VA_OPT) != 0;
    shape.is_plain = !body.iter().any(|it| is_special(it) || it.kind == Kind::HashHash);
    check_ends(line, shape.body..line.len())?;
    let mut optional_end = 0;
    for (at, token) in line.iter().enumerate().skip(shape.body) {
        let stringizes = token.kind == Kind::Hash && shape.parameters.is_some();
        if stringizes && !line.get(at + 1).is_some_and(is_special) {
            return Err((at, "`#` must be followed by a parameter"));
        }
        if token.flags & VA_OPT != 0 {
            if at < optional_end {
                return Err((at, "`__VA_OPT__` cannot be nested"));
            }
            let close = closing_paren(line, at + 1);
            optional_end = close.ok_or((at, "`__VA_OPT__` needs tokens in parentheses"))?;
            check_ends(line, at + 2..optional_end)?;
        }
    }
    Ok(shape)
}

/// Returns the names with their indices, sorted by name.
fn parameters<'a>(
    text: &'a str,
    line: &[Lexeme],
    shape: &mut Shape,
) -> Result<Vec<(&'a str, u16)>, Mistake> {
    let kind = |at: usize| line.get(at).map(|it| it.kind);
    let mut names = Vec::new();
    let mut at = 4;
    while kind(at) != Some(Kind::RParen) {
        if shape.is_variadic {
            return Err((at, "expected `)` after `...`"));
        }
        if !names.is_empty() {
            if kind(at) != Some(Kind::Comma) {
                return Err((at, "expected `,` or `)` after a parameter"));
            }
            at += 1;
        }
        let name = match kind(at) {
            Some(Kind::Ellipsis) => "__VA_ARGS__",
            Some(Kind::Ident) => &text[line[at].span()],
            _ => return Err((at, "expected the name of a parameter")),
        };
        if names.len() == usize::from(u16::MAX) {
            return Err((at, "a macro can have at most 65535 parameters"));
        }
        names.push((name, names.len() as u16));
        at += usize::from(kind(at) == Some(Kind::Ident));
        shape.is_variadic = kind(at) == Some(Kind::Ellipsis);
        at += usize::from(shape.is_variadic);
    }
    names.sort_unstable();
    if let Some(pair) = names.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err((4 + 2 * usize::from(pair[1].1), "another parameter has this name"));
    }
    shape.body = at + 1;
    shape.parameters = Some(names.len() as u16);
    Ok(names)
}

fn check_ends(line: &[Lexeme], body: Span) -> Result<(), Mistake> {
    let mut ends = body.clone().take(1).chain(body.rev().take(1));
    let bare = ends.find(|&at| line[at].kind == Kind::HashHash);
    bare.map_or(Ok(()), |at| Err((at, "`##` needs a token on each side")))
}

/// The index of the `)` that matches a `(` at `open`.
pub(super) fn closing_paren(tokens: &[Lexeme], open: usize) -> Option<usize> {
    tokens.get(open).filter(|it| it.kind == Kind::LParen)?;
    let mut depth = 0;
    (open..tokens.len()).find(|&at| {
        depth += i32::from(tokens[at].kind == Kind::LParen);
        depth -= i32::from(tokens[at].kind == Kind::RParen);
        depth == 0
    })
}
