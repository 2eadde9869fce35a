//! An item as an editor sees it.

use super::{Builder, Feature, Item, Node, NodeId};
use crate::Span;
use crate::wgsl::Parse;

/// Unlike the compiler's, this tree keeps the sound parts of a statement that is half typed.
pub struct Sketch {
    pub item: Item,
    spans: Vec<Span>,
    /// What its conditions leave out.
    pub removed: Vec<Span>,
}

impl Sketch {
    pub fn new(parse: &Parse, chunk: usize, features: &[Feature]) -> Self {
        let mut builder = Builder::new(parse.chunks(), chunk, features);
        (builder.spans, builder.removed) = (Some(Vec::new()), Some(Vec::new()));
        let item = builder.build(&parse.chunks()[chunk]);
        let [spans, removed] = [builder.spans, builder.removed].map(|spans| {
            let (mut spans, offset) = (spans.unwrap_or_default(), parse.offset(chunk));
            spans.iter_mut().for_each(|span| *span = offset + span.start..offset + span.end);
            spans
        });
        Self { item, spans, removed }
    }

    /// Where a node is in the file.
    pub fn span(&self, node: NodeId) -> Span {
        self.spans[node.0 as usize].clone()
    }

    /// Where the word is that ends a name, a path or a step to a member.
    pub fn word_span(&self, node: NodeId) -> Span {
        let (word, end) = (self.item.word(node), self.span(node).end);
        end - word.rsplit(':').next().unwrap_or(word).len()..end
    }

    /// Each comes after those inside it.
    pub fn nodes(&self) -> impl Iterator<Item = (NodeId, Node)> {
        (0..self.spans.len() as u32).map(|index| (NodeId(index), self.item[NodeId(index)]))
    }
}
