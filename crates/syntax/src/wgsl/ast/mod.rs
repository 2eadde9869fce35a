//! An item as the checker sees it: flat, without trivia or positions, and with locals resolved.
//!
//! Two items that differ only in comments and spacing are equal, so such an edit runs no query.

mod builder;
mod cursor;
mod expressions;
mod sketch;
mod statements;
mod wesl;

use std::ops::Index;

pub use builder::Builder;
pub use sketch::Sketch;
pub use wesl::Feature;

use super::{Literal, SyntaxKind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeId(pub u32);

impl NodeId {
    /// The [`Node::Missing`] that every item starts with.
    pub const MISSING: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeclarationId(pub u32);

/// A run of node ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct List {
    start: u32,
    len: u32,
}

impl List {
    pub fn len(self) -> usize {
        self.len as usize
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }
}

/// A name's place in the item's pool of text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Text {
    start: u32,
    end: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node {
    /// Something with a syntax error, which has been reported.
    Missing,
    Literal(Literal),
    /// A use of a parameter or of a declaration inside the function.
    Local(DeclarationId),
    /// A use of any other name, as an index into [`Item::free_names`].
    Free(u32),
    /// A name that is not looked up: a declared name, an extension, `flat` or `vendor.rule`.
    Word(Text),
    /// The end of a path in an import. The first segment's `parent` is `MISSING`.
    Segment {
        parent: NodeId,
        text: Text,
    },
    /// `name` is what `path` is known as, or `*` for all that is in it.
    Import {
        path: NodeId,
        name: NodeId,
    },
    Template {
        name: NodeId,
        args: List,
    },
    Call {
        callee: NodeId,
        args: List,
    },
    Unary {
        op: SyntaxKind,
        operand: NodeId,
    },
    /// `first`, with each `Operator`, `Index` or `Field` step applied in turn.
    Chain {
        first: NodeId,
        steps: List,
    },
    Operator {
        op: SyntaxKind,
        operand: NodeId,
    },
    Index(NodeId),
    Field(Text),
    Attribute {
        name: NodeId,
        args: List,
        has_parentheses: bool,
    },
    Declaration(DeclarationId),
    /// A statement with attributes.
    Attributed {
        attributes: List,
        statement: NodeId,
    },
    Block(List),
    /// Conditions alternating with blocks, and then the `else` block if there is one.
    If(List),
    /// The body is a block of `Case`s.
    Switch {
        selector: NodeId,
        body: NodeId,
    },
    Case {
        selectors: List,
        body: NodeId,
    },
    Default,
    Loop(NodeId),
    Continuing(NodeId),
    /// A `for` or a `while`. The list holds the initializer, condition, update and body, of which
    /// the first three may be `Absent`.
    For(List),
    Absent,
    Return(Option<NodeId>),
    Break,
    BreakIf(NodeId),
    Continue,
    Discard,
    /// `op` is `=`, or the binary operator of a compound assignment.
    Assign {
        target: NodeId,
        op: SyntaxKind,
        value: NodeId,
    },
    /// `op` is `+` or `-`.
    Increment {
        target: NodeId,
        op: SyntaxKind,
    },
    Phony(NodeId),
    CallStatement(NodeId),
    ConstAssert(NodeId),
}

/// Anything that introduces a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Declaration {
    /// `Ident` for a parameter or a member.
    pub keyword: SyntaxKind,
    pub name: NodeId,
    pub attributes: List,
    pub template: List,
    /// For an alias its target, and for a function its return type.
    pub ty: Option<NodeId>,
    pub initializer: Option<NodeId>,
    /// The name of an earlier declaration in the same scope.
    pub redeclares: Option<NodeId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Root {
    #[default]
    Empty,
    /// Left out by its condition.
    Removed,
    Import(List),
    Wildcardable,
    Enable(List),
    Requires(List),
    Diagnostic(List),
    ConstAssert(NodeId),
    /// A `var`, `const`, `override` or `alias`.
    Declaration(DeclarationId),
    Struct {
        declaration: DeclarationId,
        members: List,
    },
    Function {
        declaration: DeclarationId,
        params: List,
        result_attributes: List,
        body: NodeId,
    },
}

/// Which modules can use a declaration, or an import.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    Private,
    #[default]
    Package,
    Public,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Item {
    pub root: Root,
    pub visibility: Visibility,
    /// Mistakes in its conditions.
    pub problems: Vec<(NodeId, String)>,
    /// A syntax error outside any function body, which leaves the item's type in doubt.
    pub broken_header: bool,
    /// A syntax error anywhere.
    pub broken: bool,
    nodes: Vec<Node>,
    lists: Vec<NodeId>,
    declarations: Vec<Declaration>,
    /// Each name that the item uses and does not declare, with its first use.
    free: Vec<(Text, NodeId)>,
    text: String,
}

impl Item {
    pub fn declaration(&self) -> Option<&Declaration> {
        match self.root {
            Root::Declaration(declaration)
            | Root::Struct { declaration, .. }
            | Root::Function { declaration, .. } => Some(&self[declaration]),
            _ => None,
        }
    }

    /// The name that the item declares.
    pub fn name(&self) -> Option<&str> {
        self.declaration().map(|it| self.word(it.name)).filter(|name| !name.is_empty())
    }

    /// The text of a name of any kind, and nothing for other nodes.
    pub fn word(&self, node: NodeId) -> &str {
        match self[node] {
            Node::Word(text) | Node::Field(text) | Node::Segment { text, .. } => &self[text],
            Node::Free(index) => &self[self.free[index as usize].0],
            Node::Local(id) | Node::Declaration(id) => self.word(self[id].name),
            Node::Template { name, .. } | Node::Attribute { name, .. } => self.word(name),
            _ => "",
        }
    }

    /// The segments of a path in an import.
    pub fn segments(&self, mut path: NodeId) -> Vec<&str> {
        let mut segments = Vec::new();
        while let Node::Segment { parent, text } = self[path] {
            segments.push(&self[text]);
            path = parent;
        }
        segments.reverse();
        segments
    }

    pub fn free_names(&self) -> impl ExactSizeIterator<Item = (&str, NodeId)> {
        self.free.iter().map(|&(text, first_use)| (&self[text], first_use))
    }

    pub fn declarations(&self) -> &[Declaration] {
        &self.declarations
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }
}

impl Index<NodeId> for Item {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl Index<DeclarationId> for Item {
    type Output = Declaration;

    #[inline]
    fn index(&self, id: DeclarationId) -> &Declaration {
        &self.declarations[id.0 as usize]
    }
}

impl Index<List> for Item {
    type Output = [NodeId];

    #[inline]
    fn index(&self, list: List) -> &[NodeId] {
        &self.lists[list.start as usize..][..list.len as usize]
    }
}

impl Index<Text> for Item {
    type Output = str;

    #[inline]
    fn index(&self, text: Text) -> &str {
        &self.text[text.start as usize..text.end as usize]
    }
}
