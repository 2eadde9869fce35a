//! Walks green nodes, which costs a twentieth of walking rowan's red ones.

use rowan::{Children, GreenNodeData, GreenTokenData, NodeOrToken};

use crate::wgsl::SyntaxKind;

/// A node or a token, and where it starts in its item.
#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    pub kind: SyntaxKind,
    pub start: u32,
    green: NodeOrToken<&'a GreenNodeData, &'a GreenTokenData>,
}

impl<'a> Element<'a> {
    pub fn root(node: &'a GreenNodeData) -> Self {
        Self { kind: node.kind().into(), start: 0, green: NodeOrToken::Node(node) }
    }

    #[inline]
    pub fn end(self) -> u32 {
        self.start + u32::from(self.green.text_len())
    }

    #[inline]
    pub fn text(self) -> &'a str {
        self.green.into_token().map_or("", GreenTokenData::text)
    }

    /// The `@if`, `@elif` or `@else` on this node, which `children` passes over.
    pub fn condition(self) -> Option<Self> {
        let mut end = self.start;
        self.green.into_node()?.children().find_map(|green| {
            let child = Self { kind: green.kind().into(), start: end, green };
            end = child.end();
            (child.kind == SyntaxKind::Condition).then_some(child)
        })
    }

    /// The children that are not trivia.
    #[inline]
    pub fn children(self) -> Cursor<'a> {
        Cursor { children: self.green.into_node().map(GreenNodeData::children), offset: self.start }
    }
}

#[derive(Clone)]
pub(super) struct Cursor<'a> {
    children: Option<Children<'a>>,
    offset: u32,
}

impl<'a> Iterator for Cursor<'a> {
    type Item = Element<'a>;

    #[inline]
    fn next(&mut self) -> Option<Element<'a>> {
        loop {
            let green = self.children.as_mut()?.next()?;
            let element = Element { kind: green.kind().into(), start: self.offset, green };
            self.offset = element.end();
            if !element.kind.is_trivia() {
                return Some(element);
            }
        }
    }
}
