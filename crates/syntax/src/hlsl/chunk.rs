//! Cuts a unit's expanded tokens into top-level declarations, which can then be parsed apart.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;

use super::Kind;
use crate::MAX_NESTING;

/// The tokens of a declaration or a unit, and all else that their parse depends on. It has no position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Chunk {
    /// The tokens, end to end.
    pub(super) text: String,
    pub(super) kinds: Vec<Kind>,
    pub(super) ends: Vec<u32>,
    /// From which token on `#pragma pack_matrix` has chosen row-major order, or the other.
    pub(super) orders: Vec<(u32, bool)>,
    /// As before HLSL 2021, a variable that `for` declares lives on after the loop.
    pub(super) leaks_loop_variables: bool,
}

impl Hash for Chunk {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

impl Chunk {
    pub fn token_count(&self) -> usize {
        self.kinds.len()
    }

    /// Empty past the last token.
    #[inline]
    pub fn token(&self, index: u32) -> &str {
        self.tokens(index, index + 1)
    }

    #[inline]
    pub(super) fn tokens(&self, first: u32, end: u32) -> &str {
        let offset = |index: u32| match index.checked_sub(1) {
            Some(before) => {
                self.ends.get(before as usize).map_or(self.text.len(), |&it| it as usize)
            }
            None => 0,
        };
        &self.text[offset(first)..offset(end)]
    }

    pub fn is_row_major(&self, token: u32) -> Option<bool> {
        self.orders.iter().rfind(|&&(from, _)| from <= token).map(|&(_, it)| it)
    }
}

pub struct Piece<'a> {
    pub chunk: &'a Chunk,
    /// The namespaces around it, each followed by `::`.
    pub namespace: &'a str,
    /// The index of its first token.
    pub start: usize,
}

/// Each holds the token that opens it.
pub enum BadNamespace {
    Unclosed(usize),
    /// It is past [`MAX_NESTING`]. No pieces follow it.
    TooDeep(usize),
}

/// `is_type` knows the predeclared types.
pub fn cut(
    tokens: &Chunk,
    is_type: fn(&str) -> bool,
    leaks_loop_variables: bool,
    visit: &mut dyn FnMut(Piece),
) -> Option<BadNamespace> {
    let (orders, count) = (&tokens.orders, tokens.token_count());
    let mut cutter = Cutter { tokens, is_type, known: FxHashMap::default() };
    let (mut namespace, mut open, mut at) = (String::new(), Vec::new(), 0);
    // Most pieces have been seen before, and need no memory of their own.
    let mut chunk = Chunk { leaks_loop_variables, ..Chunk::default() };
    while at < count {
        if let Some(brace) = cutter.namespace_start(at) {
            open.push((namespace.len(), at));
            for name in (at + 1..brace).filter(|&it| cutter.kind(it) == Kind::Ident) {
                namespace.extend([cutter.text(name), "::"]);
            }
            if namespace.matches("::").count() > MAX_NESTING as usize {
                return Some(BadNamespace::TooDeep(at));
            }
            at = brace + 1;
        } else if let (Kind::RBrace, Some(&(length, _))) = (cutter.kind(at), open.last()) {
            namespace.truncate(length);
            open.pop();
            at += 1;
        } else if cutter.kind(at) == Kind::Semicolon {
            at += 1;
        } else {
            let end = cutter.end_of_item(at).min(count);
            cutter.fill(&mut chunk, at, end);
            let first = orders.partition_point(|&(from, _)| from as usize <= at).saturating_sub(1);
            let inside = orders[first..].iter().take_while(|&&(from, _)| (from as usize) < end);
            chunk.orders = inside.map(|&(from, it)| (from.saturating_sub(at as u32), it)).collect();
            visit(Piece { chunk: &chunk, namespace: &namespace, start: at });
            at = end;
        }
    }
    open.last().map(|&(_, at)| BadNamespace::Unclosed(at))
}

struct Cutter<'a> {
    tokens: &'a Chunk,
    is_type: fn(&str) -> bool,
    /// The names that have been declared as types or templates so far, in any scope.
    known: FxHashMap<&'a str, Kind>,
}

impl<'a> Cutter<'a> {
    fn text(&self, at: usize) -> &'a str {
        self.tokens.token(at as u32)
    }

    fn kind(&self, at: usize) -> Kind {
        self.tokens.kinds.get(at).copied().unwrap_or(Kind::End)
    }

    fn namespace_start(&self, at: usize) -> Option<usize> {
        let is_name = |it: &usize| matches!(self.kind(*it), Kind::Ident | Kind::ColonColon);
        let end = (self.text(at) == "namespace").then(|| (at + 1..).find(|it| !is_name(it)))??;
        (self.kind(end) == Kind::LBrace).then_some(end)
    }

    /// An item ends at a `;`, or with the body of a function, a constant buffer or a technique.
    fn end_of_item(&self, start: usize) -> usize {
        let (mut depth, mut angles) = (0u32, 0u32);
        let (mut has_body, mut has_value, mut in_annotations) = (false, false, false);
        for (at, &kind) in self.tokens.kinds.iter().enumerate().skip(start) {
            let is_bracket = matches!(
                kind,
                Kind::LParen
                    | Kind::LBracket
                    | Kind::LBrace
                    | Kind::RParen
                    | Kind::RBracket
                    | Kind::RBrace
            );
            if depth > 0 && !is_bracket {
                continue;
            }
            match kind {
                Kind::LParen | Kind::LBracket | Kind::LBrace => {
                    has_body |= depth == 0 && kind == Kind::LParen;
                    depth += 1;
                }
                Kind::RBrace if depth == 0 => return at.max(start + 1),
                Kind::RBrace if depth == 1 && has_body && !has_value => return at + 1,
                Kind::RParen | Kind::RBracket | Kind::RBrace => depth = depth.saturating_sub(1),

                Kind::Ident => match self.text(at) {
                    "struct" | "class" | "enum" | "interface" => has_body = false,
                    "cbuffer" | "tbuffer" | "technique" | "technique10" | "technique11"
                    | "fxgroup" => has_body = true,
                    _ => {}
                },
                Kind::Less if !has_value && at > start && self.text(at - 1) != "operator" => {
                    let next = [1, 2, 3].map(|ahead| self.kind(at + ahead));
                    in_annotations |= self.text(at - 1) != "template"
                        && matches!(
                            next,
                            [Kind::Ident, Kind::Ident, Kind::Eq | Kind::Semicolon]
                                | [Kind::Semicolon, ..]
                        );
                    angles += 1;
                }
                Kind::Greater | Kind::Shr => {
                    angles = angles.saturating_sub(if kind == Kind::Shr { 2 } else { 1 });
                    in_annotations &= angles > 0;
                }
                Kind::Eq if angles == 0 => has_value = true,
                Kind::Semicolon if !in_annotations => return at + 1,
                _ => {}
            }
        }
        self.tokens.token_count()
    }

    /// C++ cannot be parsed without knowing what some names are, so this marks them where it matters.
    fn fill(&mut self, chunk: &mut Chunk, start: usize, end: usize) {
        let Chunk { text, kinds, ends, .. } = self.tokens;
        let first = start.checked_sub(1).map_or(0, |before| ends[before]);
        text[first as usize..ends[end - 1] as usize].clone_into(&mut chunk.text);
        kinds[start..end].clone_into(&mut chunk.kinds);
        chunk.ends.clear();
        chunk.ends.extend(ends[start..end].iter().map(|it| it - first));
        // Without branches, as no processor can predict them here.
        let matters = |kind, next| {
            (kind == Kind::Ident)
                & matches!(next, Kind::Ident | Kind::ColonColon | Kind::RParen | Kind::Less)
        };
        for ((at, kind), &next) in (start..).zip(&mut chunk.kinds).zip(&kinds[start + 1..]) {
            if !matters(*kind, next) {
                continue;
            }
            match next {
                Kind::Ident | Kind::ColonColon => self.note_declaration(at),
                Kind::RParen
                    if !matches!(
                        self.kind(at.wrapping_sub(1)),
                        Kind::LParen | Kind::ColonColon
                    ) => {}
                Kind::RParen | Kind::Less => {
                    self.note_declaration(at);
                    let predeclared = || (self.is_type)(self.text(at)).then_some(Kind::TypeName);
                    *kind = self
                        .known
                        .get(self.text(at))
                        .copied()
                        .or_else(predeclared)
                        .unwrap_or(*kind);
                }
                _ => {}
            }
        }
    }

    #[inline]
    fn note_declaration(&mut self, at: usize) {
        match self.text(at) {
            "struct" | "class" | "enum" | "interface" => self.note(at + 1, Kind::TypeName),
            "using" if self.kind(at + 2) == Kind::Eq => self.note(at + 1, Kind::TypeName),
            "typedef" => self.note_declarators(
                at,
                Kind::TypeName,
                &[Kind::Semicolon, Kind::Comma, Kind::LBracket],
            ),
            "template" => self.note_declarators(at, Kind::TemplateName, &[Kind::LParen, Kind::Eq]),
            _ => {}
        }
    }

    fn note(&mut self, at: usize, kind: Kind) {
        if self.kind(at) == Kind::Ident {
            self.known.entry(self.text(at)).or_insert(kind);
        }
    }

    /// Notes the names in a declaration that come just before one of `followers`.
    fn note_declarators(&mut self, start: usize, kind: Kind, followers: &[Kind]) {
        /// Keeps a run of broken declarations from costing quadratic time.
        const MAX_LENGTH: usize = 4096;
        let mut depth = 0u32;
        for at in start + 1..self.tokens.token_count().min(start + MAX_LENGTH) {
            let token = self.kind(at);
            if depth == 0 && followers.contains(&token) {
                self.note(at - 1, kind);
            }
            match token {
                Kind::LParen | Kind::LBrace | Kind::Eq
                    if kind == Kind::TemplateName && depth == 0 =>
                {
                    return;
                }
                Kind::Semicolon if depth == 0 => return,
                Kind::Less | Kind::LBrace | Kind::LBracket => depth += 1,
                Kind::Greater | Kind::RBrace | Kind::RBracket => depth = depth.saturating_sub(1),
                Kind::Shr => depth = depth.saturating_sub(2),
                _ => {}
            }
        }
    }
}
