//! Builds green nodes directly, which costs about two thirds of rowan's own builder.

use std::hash::Hasher;

use rowan::{GreenNode, GreenToken, NodeOrToken, SyntaxKind};
use rustc_hash::FxHasher;

/// Where a node starts among the pending children.
#[derive(Clone, Copy)]
pub(crate) struct Mark(usize);

pub(crate) struct TreeBuilder {
    pending: Vec<NodeOrToken<GreenNode, GreenToken>>,
    /// Direct-mapped, so that it needs no eviction and a miss costs one comparison.
    cache: Vec<Option<GreenToken>>,
}

impl TreeBuilder {
    pub(crate) fn new(token_count: usize) -> Self {
        let slots = (token_count / 2).clamp(16, 2048).next_power_of_two();
        Self { pending: Vec::with_capacity(64), cache: vec![None; slots] }
    }

    #[inline]
    pub(crate) fn token(&mut self, kind: SyntaxKind, text: &str) {
        let hash = match text.as_bytes() {
            &[byte] => usize::from(byte),
            bytes => {
                let mut hasher = FxHasher::default();
                hasher.write(bytes);
                hasher.finish() as usize
            }
        };
        let index = hash & (self.cache.len() - 1);
        let token = match &mut self.cache[index] {
            Some(token) if token.kind() == kind && same_text(token.text(), text) => token,
            slot => slot.insert(GreenToken::new(kind, text)),
        };
        self.pending.push(token.clone().into());
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark(self.pending.len())
    }

    /// Wraps everything added since `mark` in a node.
    #[inline]
    pub(crate) fn wrap(&mut self, mark: Mark, kind: SyntaxKind) {
        let node = self.take(mark, kind);
        self.pending.push(node.into());
    }

    pub(crate) fn take(&mut self, mark: Mark, kind: SyntaxKind) -> GreenNode {
        GreenNode::new(kind, self.pending.drain(mark.0..))
    }

    pub(crate) fn rewind(&mut self, mark: Mark) {
        self.pending.truncate(mark.0);
    }
}

/// Most tokens are a few bytes long, where a loop beats a call to `memcmp`.
#[inline]
fn same_text(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).all(|(a, b)| a == b)
}
