//! The commonest edit stays inside one name, number or comment, and needs no parsing.

use rowan::{GreenNode, GreenNodeData, GreenToken, NodeOrToken};

use super::SyntaxKind::{self, *};
use super::lexer::lex;
use crate::Span;

/// An edit to an item that has no errors. Offsets count from the start of its chunk.
pub(super) struct Relex<'a> {
    /// The new text of the chunk.
    pub text: &'a str,
    pub old_len: usize,
    pub replaced: Span,
}

/// Whether a name directly in such a node decides how the node is parsed.
fn has_contextual_keyword(kind: SyntaxKind) -> bool {
    matches!(kind, Attribute | Condition | Visibility | Wildcardable)
}

impl Relex<'_> {
    /// `node`, which starts at `start`, with one token changed, if that is all that the edit does.
    pub fn apply(&self, node: &GreenNodeData, mut start: usize) -> Option<GreenNode> {
        for (index, child) in node.children().enumerate() {
            let span = start..start + usize::from(child.text_len());
            start = span.end;
            if span.start > self.replaced.start {
                break;
            }
            let changed = match child {
                _ if span.end < self.replaced.end => None,
                NodeOrToken::Node(inner) => self.apply(inner, span.start).map(Into::into),
                NodeOrToken::Token(_) if has_contextual_keyword(node.kind().into()) => None,
                NodeOrToken::Token(old) => self.token(old.kind().into(), span).map(Into::into),
            };
            if let Some(changed) = changed {
                return Some(node.replace_child(index, changed));
            }
        }
        None
    }

    fn token(&self, kind: SyntaxKind, old: Span) -> Option<GreenToken> {
        if !matches!(kind, Ident | Int | Float | LineComment | BlockComment) {
            return None;
        }
        let Span { start, end } = old.start..old.end + self.text.len() - self.old_len;
        // In valid code, one character on each side shows whether it now runs into a neighbour.
        let from = self.text.floor_char_boundary(start.saturating_sub(1));
        let tokens = lex(&self.text[from..self.text.ceil_char_boundary(end + 1)]);
        let is_kept = tokens.array_windows().any(|[it, next]| {
            (it.kind, from + it.start as usize, from + next.start as usize) == (kind, start, end)
        });
        is_kept.then(|| GreenToken::new(kind.into(), &self.text[start..end]))
    }
}
