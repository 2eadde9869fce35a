//! Cuts a unit's expanded tokens into top-level declarations, which can then be parsed apart.

use rustc_hash::FxHashMap;

use super::{Kind, Token};

/// The tokens of one declaration, and all else that its parse depends on. It has no position.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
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

pub struct Piece {
    pub chunk: Chunk,
    /// The namespaces around it, each followed by `::`.
    pub namespace: String,
    /// The index of its first token, once the pragmas have been taken out.
    pub start: usize,
}

#[derive(Default)]
pub struct Pieces {
    pub pieces: Vec<Piece>,
    /// The token that opens a namespace which is never closed.
    pub unclosed: Option<usize>,
}

/// `is_type` knows the predeclared types. This removes the pragmas from `tokens`.
pub fn cut(
    tokens: &mut Vec<Token>,
    is_type: fn(&str) -> bool,
    leaks_loop_variables: bool,
) -> Pieces {
    let (mut orders, mut kept) = (Vec::new(), 0);
    tokens.retain(|token| {
        let is_pragma = matches!(token.kind, Kind::RowMajorPragma | Kind::ColumnMajorPragma);
        orders.extend(is_pragma.then_some((kept, token.kind == Kind::RowMajorPragma)));
        kept += usize::from(!is_pragma);
        !is_pragma
    });
    let mut cutter = Cutter { tokens, is_type, known: FxHashMap::default() };
    let (mut out, mut namespace, mut open, mut at) =
        (Pieces::default(), String::new(), Vec::new(), 0);
    while at < tokens.len() {
        if let Some(brace) = cutter.namespace_start(at) {
            open.push((namespace.len(), at));
            for name in tokens[at + 1..brace].iter().filter(|it| it.kind == Kind::Ident) {
                namespace.extend([name.text, "::"]);
            }
            at = brace + 1;
        } else if let (Kind::RBrace, Some(&(length, _))) = (tokens[at].kind, open.last()) {
            namespace.truncate(length);
            open.pop();
            at += 1;
        } else if tokens[at].kind == Kind::Semicolon {
            at += 1;
        } else {
            let end = cutter.end_of_item(at).min(tokens.len());
            let mut chunk = cutter.chunk(at, end);
            let first = orders.partition_point(|&(from, _)| from <= at).saturating_sub(1);
            let inside = orders[first..].iter().take_while(|&&(from, _)| from < end);
            chunk.orders = inside.map(|&(from, it)| (from.saturating_sub(at) as u32, it)).collect();
            chunk.leaks_loop_variables = leaks_loop_variables;
            out.pieces.push(Piece { chunk, namespace: namespace.clone(), start: at });
            at = end;
        }
    }
    out.unclosed = open.last().map(|&(_, at)| at);
    out
}

struct Cutter<'t, 'a> {
    tokens: &'t [Token<'a>],
    is_type: fn(&str) -> bool,
    /// The names that have been declared as types or templates so far, in any scope.
    known: FxHashMap<&'a str, Kind>,
}

impl<'a> Cutter<'_, 'a> {
    fn kind(&self, at: usize) -> Kind {
        self.tokens.get(at).map_or(Kind::End, |it| it.kind)
    }

    fn namespace_start(&self, at: usize) -> Option<usize> {
        let is_name = |it: &usize| matches!(self.kind(*it), Kind::Ident | Kind::ColonColon);
        let end =
            (self.tokens[at].text == "namespace").then(|| (at + 1..).find(|it| !is_name(it)))??;
        (self.kind(end) == Kind::LBrace).then_some(end)
    }

    /// An item ends at a `;`, or with the body of a function, a constant buffer or a technique.
    fn end_of_item(&self, start: usize) -> usize {
        let (mut depth, mut angles) = (0u32, 0u32);
        let (mut has_body, mut has_value, mut in_annotations) = (false, false, false);
        for (at, token) in self.tokens.iter().enumerate().skip(start) {
            match token.kind {
                Kind::LParen | Kind::LBracket | Kind::LBrace => {
                    has_body |= depth == 0 && token.kind == Kind::LParen;
                    depth += 1;
                }
                Kind::RBrace if depth == 0 => return at.max(start + 1),
                Kind::RBrace if depth == 1 && has_body && !has_value => return at + 1,
                Kind::RParen | Kind::RBracket | Kind::RBrace => depth = depth.saturating_sub(1),
                _ if depth > 0 => {}
                Kind::Ident => match token.text {
                    "struct" | "class" | "enum" | "interface" => has_body = false,
                    "cbuffer" | "tbuffer" | "technique" | "technique10" | "technique11"
                    | "fxgroup" => has_body = true,
                    _ => {}
                },
                Kind::Less
                    if !has_value && at > start && self.tokens[at - 1].text != "operator" =>
                {
                    let next = [1, 2, 3].map(|ahead| self.kind(at + ahead));
                    in_annotations |= self.tokens[at - 1].text != "template"
                        && matches!(
                            next,
                            [Kind::Ident, Kind::Ident, Kind::Eq | Kind::Semicolon]
                                | [Kind::Semicolon, ..]
                        );
                    angles += 1;
                }
                Kind::Greater | Kind::Shr => {
                    angles = angles.saturating_sub(if token.kind == Kind::Shr { 2 } else { 1 });
                    in_annotations &= angles > 0;
                }
                Kind::Eq if angles == 0 => has_value = true,
                Kind::Semicolon if !in_annotations => return at + 1,
                _ => {}
            }
        }
        self.tokens.len()
    }

    /// C++ cannot be parsed without knowing what some names are, so this marks them where it matters.
    fn chunk(&mut self, start: usize, end: usize) -> Chunk {
        let tokens = &self.tokens[start..end];
        let mut chunk = Chunk {
            text: String::with_capacity(tokens.len() * 4),
            kinds: Vec::with_capacity(tokens.len()),
            ends: Vec::with_capacity(tokens.len()),
            ..Chunk::default()
        };
        for (at, token) in (start..).zip(tokens) {
            let mut kind = token.kind;
            if kind == Kind::Ident {
                self.note_declaration(at);
                let is_in_cast = self.kind(at + 1) == Kind::RParen
                    && matches!(self.kind(at.wrapping_sub(1)), Kind::LParen | Kind::ColonColon);
                if is_in_cast || self.kind(at + 1) == Kind::Less {
                    let predeclared = || (self.is_type)(token.text).then_some(Kind::TypeName);
                    kind = self.known.get(token.text).copied().or_else(predeclared).unwrap_or(kind);
                }
            }
            chunk.text.push_str(token.text);
            chunk.kinds.push(kind);
            chunk.ends.push(chunk.text.len() as u32);
        }
        chunk
    }

    #[inline]
    fn note_declaration(&mut self, at: usize) {
        match self.tokens[at].text {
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
            self.known.entry(self.tokens[at].text).or_insert(kind);
        }
    }

    /// Notes the names in a declaration that come just before one of `followers`.
    fn note_declarators(&mut self, start: usize, kind: Kind, followers: &[Kind]) {
        /// Keeps a run of broken declarations from costing quadratic time.
        const MAX_LENGTH: usize = 4096;
        let mut depth = 0u32;
        for at in start + 1..self.tokens.len().min(start + MAX_LENGTH) {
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
