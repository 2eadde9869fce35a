//! A parsed file as a list of items, and the reparsing of the items that an edit touches.

use std::ops::Range;

use rowan::{GreenNode, GreenNodeData, NodeOrToken};

use super::parser::Parser;
use super::relex::Relex;
use super::{SyntaxKind, grammar};
use crate::{Span, SyntaxError};

/// How much of WESL some text uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dialect {
    #[default]
    Plain,
    /// It has conditions or visibility, but names no other module.
    Annotated,
    /// It has imports or paths.
    Modular,
}

/// One item and the trivia before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chunk {
    pub node: GreenNode,
    /// Their spans count from the start of the chunk.
    errors: Vec<SyntaxError>,
    /// It may have no errors of its own, if a comment in the next chunk cut it short.
    pub(super) is_broken: bool,
    has_unclosed_comment: bool,
    pub dialect: Dialect,
}

impl Chunk {
    pub fn kind(&self) -> SyntaxKind {
        self.node.kind().into()
    }

    /// The chunk for its new `text`, which starts at `offset`, if only one token's text differs.
    fn relexed(&self, text: &str, offset: usize, replaced: &Span) -> Option<Self> {
        if self.looks_ahead() {
            return None;
        }
        let replaced = replaced.start - offset..replaced.end - offset;
        let relex = Relex { text, old_len: self.node.text_len().into(), replaced };
        Some(Self { node: relex.apply(&self.node, 0)?, ..self.clone() })
    }

    /// Whether neither this chunk nor any before it depends on the text after it.
    ///
    /// Recovery looks ahead, but never beyond the keyword and name of a function.
    fn is_barrier(&self) -> bool {
        self.kind() == SyntaxKind::Function && !self.is_broken
    }

    /// Whether parsing this chunk may have looked at the text after it.
    fn looks_ahead(&self) -> bool {
        self.is_broken || self.kind() == SyntaxKind::Empty
    }
}

/// The chunks that an edit replaced.
pub struct Splice {
    /// The index of the first.
    pub first: usize,
    pub removed: Vec<Chunk>,
    pub inserted: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parse {
    chunks: Vec<Chunk>,
    /// Where each chunk starts, and then the length of the text.
    offsets: Vec<u32>,
}

impl Parse {
    /// The text must be shorter than 4 GiB.
    pub fn new(text: &str) -> Self {
        let mut parse = Self { chunks: parse_chunks(text), offsets: vec![0] };
        parse.update_offsets(0);
        parse
    }

    pub fn chunks(&self) -> &[Chunk] {
        &self.chunks
    }

    pub fn offset(&self, chunk: usize) -> usize {
        self.offsets[chunk] as usize
    }

    /// The chunks that overlap or touch a range of the text.
    pub fn chunks_in(&self, span: &Span) -> Range<usize> {
        let first = self.offsets[1..].partition_point(|&end| (end as usize) < span.start);
        let starts = &self.offsets[..self.chunks.len()];
        first..starts.partition_point(|&start| start as usize <= span.end).max(first)
    }

    /// Visits the tokens of a chunk that have any text, in order.
    pub fn visit_tokens(&self, chunk: usize, mut visit: impl FnMut(SyntaxKind, Span)) {
        let (mut start, mut open) = (self.offset(chunk), vec![self.chunks[chunk].node.children()]);
        while let Some(children) = open.last_mut() {
            match children.next() {
                Some(NodeOrToken::Node(node)) => open.push(node.children()),
                Some(NodeOrToken::Token(token)) if !token.text().is_empty() => {
                    let end = start + token.text().len();
                    visit(token.kind().into(), std::mem::replace(&mut start, end)..end);
                }
                Some(NodeOrToken::Token(_)) => {}
                None => _ = open.pop(),
            }
        }
    }

    /// The whole file as one tree, whose text is the file's.
    pub fn tree(&self) -> GreenNode {
        let items = self.chunks.iter().map(|chunk| chunk.node.clone().into());
        GreenNode::new(SyntaxKind::SourceFile.into(), items)
    }

    pub fn errors(&self) -> impl Iterator<Item = SyntaxError> {
        self.chunks.iter().zip(&self.offsets).flat_map(|(chunk, &offset)| {
            chunk.errors.iter().map(move |SyntaxError { span, message }| SyntaxError {
                span: span.start + offset as usize..span.end + offset as usize,
                message: message.clone(),
            })
        })
    }

    /// The names in text that recovery skipped, any of which may have been a declaration.
    pub fn skipped_names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        let broken = self.chunks.iter().filter(|chunk| chunk.is_broken);
        let mut nodes: Vec<(&GreenNodeData, bool)> = broken.map(|c| (&*c.node, false)).collect();
        while let Some((node, skipped)) = nodes.pop() {
            let skipped = skipped || node.kind() == SyntaxKind::Error.into();
            for child in node.children() {
                match child {
                    NodeOrToken::Node(node) => nodes.push((node, skipped)),
                    NodeOrToken::Token(token) if skipped => names.push(token.text()),
                    NodeOrToken::Token(_) => {}
                }
            }
        }
        names
    }

    /// Updates the tree to what [`Parse::new`] gives for `text`, which is the old text with the
    /// range `replaced` changed.
    pub fn edit(&mut self, text: &str, replaced: Span) -> Splice {
        let old_len = self.offset(self.chunks.len());
        let Range { start: first, mut end } = self.affected(replaced.clone());
        let chunks = loop {
            let region = self.offset(first)..self.offset(end) + text.len() - old_len;
            if let [chunk] = &self.chunks[first..end]
                && let Some(chunk) = chunk.relexed(&text[region.clone()], region.start, &replaced)
            {
                break vec![chunk];
            }
            let chunks = parse_chunks(&text[region]);
            let mut tail = chunks.iter().rev().take_while(|chunk| !chunk.is_barrier());
            let open_comment = chunks.iter().any(|chunk| chunk.has_unclosed_comment);
            if end == self.chunks.len() || !open_comment && !tail.any(Chunk::looks_ahead) {
                break chunks;
            }
            // Doubling keeps the total work linear.
            end = self.chunks.len().min(end + (end - first).max(1));
        };
        let inserted = chunks.len();
        let removed = self.chunks.splice(first..end, chunks).collect();
        self.update_offsets(first);
        Splice { first, removed, inserted }
    }

    /// The chunks that overlap `span`, and those before them whose parse may depend on it.
    fn affected(&self, span: Span) -> Range<usize> {
        let count = self.chunks.len();
        let ends = &self.offsets[1..];
        let touched = ends.partition_point(|&end| end as usize <= span.start);
        let end =
            count.min(1 + ends.partition_point(|&end| (end as usize) < span.end).max(touched));
        let before = &self.chunks[..touched];
        let first = before.iter().position(|chunk| chunk.has_unclosed_comment).unwrap_or(touched);
        let since_barrier =
            before[..first].iter().rposition(Chunk::is_barrier).map_or(0, |i| i + 1);
        (since_barrier..first).find(|&index| before[index].looks_ahead()).unwrap_or(first)..end
    }

    fn update_offsets(&mut self, first: usize) {
        self.offsets.truncate(first + 1);
        let mut offset = self.offsets[first];
        self.offsets.extend(self.chunks[first..].iter().map(|chunk| {
            offset += u32::from(chunk.node.text_len());
            offset
        }));
    }
}

fn parse_chunks(text: &str) -> Vec<Chunk> {
    let mut parser = Parser::new(text);
    let mut chunks = Vec::new();
    while parser.offset() < text.len() {
        let start = parser.offset();
        let (node, mut errors) = grammar::item(&mut parser);
        let len = parser.offset() - start;
        let has_unclosed_comment = errors.iter().any(|error| &text[error.span.clone()] == "/*");
        for error in &mut errors {
            // An error stays inside its chunk, so that it moves with it.
            let inside = |offset: usize| offset.saturating_sub(start).min(len);
            error.span = inside(error.span.start)..inside(error.span.end);
        }
        let is_broken = std::mem::take(&mut parser.broken) || !errors.is_empty();
        let dialect = std::mem::take(&mut parser.dialect);
        chunks.push(Chunk { node, errors, is_broken, has_unclosed_comment, dialect });
    }
    chunks
}

#[cfg(test)]
mod tests {
    use super::Parse;

    #[test]
    fn every_small_edit_gives_the_tree_of_a_fresh_parse() {
        edit_everywhere(
            "const a=1u.x<(b>c);//é\n@builti(p.q)fn f()->v<T>{/*/**/*/_=a/ /**/0x1+2e3;}fn g(){return.5;}",
        );
        edit_everywhere(
            "public import a::{b as c,d::*};@!wildcardable;@if(A)private fn f(){super::g();}@elif(!B)private const c=a::b;\n@else fn g(){}",
        );
    }

    fn edit_everywhere(old: &str) {
        let before = Parse::new(old);
        assert_eq!(before.errors().count(), 0);
        let places: Vec<_> = (0..=old.len()).filter(|&at| old.is_char_boundary(at)).collect();
        for (index, &start) in places.iter().enumerate() {
            for &end in places[index..].iter().take(4) {
                for new in ["", "1", "n", "p", "é", ".", "_", " ", "\n", "/", "/*", "*/", "{", "}"]
                {
                    let text = [&old[..start], new, &old[end..]].concat();
                    let mut parse = before.clone();
                    parse.edit(&text, start..end);
                    assert!(parse == Parse::new(&text), "{text}");
                    parse.edit(old, start..start + new.len());
                    assert!(parse == before, "back from {text}");
                }
            }
        }
    }
}
