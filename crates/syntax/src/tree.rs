//! Builds green nodes directly, which costs about two thirds of rowan's own builder.

use std::hash::Hasher;

use rowan::{GreenNode, GreenToken, NodeOrToken, SyntaxKind};
use rustc_hash::{FxHashMap, FxHasher};

const MAX_TOKEN_KINDS: usize = 128;

/// Where a node starts among the pending children.
#[derive(Clone, Copy)]
pub(crate) struct Mark(usize);

pub(crate) struct TreeBuilder<'a> {
    pending: Vec<NodeOrToken<GreenNode, GreenToken>>,
    /// The one token of each kind that has a fixed text.
    fixed: [Option<GreenToken>; MAX_TOKEN_KINDS],
    /// Direct-mapped, so that it needs no eviction and a miss costs one comparison.
    cache: Vec<Option<GreenToken>>,
    /// Small nodes that recur, such as `vec4<f32>`, by their text.
    shared: FxHashMap<&'a str, GreenNode>,
}

#[inline(never)]
fn fill<'a>(slot: &'a mut Option<GreenToken>, kind: SyntaxKind, text: &str) -> &'a mut GreenToken {
    slot.insert(GreenToken::new(kind, text))
}

impl<'a> TreeBuilder<'a> {
    pub(crate) fn new(token_count: usize) -> Self {
        let slots = (token_count / 2).clamp(32, 2048).next_power_of_two();
        Self {
            pending: Vec::with_capacity(64),
            fixed: [const { None }; _],
            cache: vec![None; slots],
            shared: FxHashMap::default(),
        }
    }

    /// Every token of this kind that is added this way must have the same text.
    #[inline]
    pub(crate) fn fixed_token(&mut self, kind: SyntaxKind, text: impl FnOnce() -> &'static str) {
        let token = match &mut self.fixed[usize::from(kind.0) % MAX_TOKEN_KINDS] {
            Some(token) => token,
            slot => fill(slot, kind, text()),
        };
        self.pending.push(token.clone().into());
    }

    pub(crate) fn token(&mut self, kind: SyntaxKind, text: &str) {
        let mut hasher = FxHasher::default();
        hasher.write(text.as_bytes());
        let index = hasher.finish() as usize & (self.cache.len() - 1);
        let token = match &mut self.cache[index] {
            Some(token) if token.kind() == kind && token.text() == text => token,
            slot => fill(slot, kind, text),
        };
        self.pending.push(token.clone().into());
    }

    /// Adds the node that was shared for this text, if there is one.
    pub(crate) fn reuse(&mut self, text: &str) -> bool {
        self.shared.get(text).map(|node| self.pending.push(node.clone().into())).is_some()
    }

    /// Offers the last node for wherever its text comes again.
    pub(crate) fn share(&mut self, text: &'a str) {
        self.shared.extend(
            self.pending.last().and_then(NodeOrToken::as_node).map(|node| (text, node.clone())),
        );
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
