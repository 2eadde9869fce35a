//! One top-level declaration as flat lists. Positions are indices of its own tokens.

use std::ops::Index;

use super::{Chunk, Kind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeId(pub u32);

impl NodeId {
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn get(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}

/// Those inside a function's body are numbered apart, so that editing it renumbers no other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DeclId(pub(super) u32);

impl DeclId {
    pub(super) const INNER: u32 = 1 << 31;

    pub fn is_in_body(self) -> bool {
        self.0 & Self::INNER != 0
    }
}

/// One of the distinct names in an item. The default is the empty name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Name(pub u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct List {
    pub(super) start: u32,
    pub(super) end: u32,
}

impl List {
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Modifiers: u32 {
        const CONST = 1 << 0;
        const STATIC = 1 << 1;
        const UNIFORM = 1 << 2;
        const GROUPSHARED = 1 << 3;
        const IN = 1 << 4;
        const OUT = 1 << 5;
        const PRECISE = 1 << 6;
        const ROW_MAJOR = 1 << 7;
        const COLUMN_MAJOR = 1 << 8;
        const LINEAR = 1 << 9;
        const CENTROID = 1 << 10;
        const FLAT = 1 << 11;
        const NO_PERSPECTIVE = 1 << 12;
        const SAMPLE = 1 << 13;
        const POINT = 1 << 14;
        const LINE = 1 << 15;
        const TRIANGLE = 1 << 16;
        const LINE_ADJACENCY = 1 << 17;
        const TRIANGLE_ADJACENCY = 1 << 18;
        const VERTICES = 1 << 19;
        const PRIMITIVES = 1 << 20;
        const INDICES = 1 << 21;
        const PAYLOAD = 1 << 22;
        const COHERENT = 1 << 23;
        const NORMALIZED = 1 << 24;
        const UNSIGNED = 1 << 25;
        const EXPORT = 1 << 26;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node {
    /// Left out, or not understood.
    None,
    Number,
    Char,
    /// This many strings in a row.
    Strings(u32),
    Bool(bool),
    This,
    /// `local` is the declaration in this item that it names, unless that is a member.
    Name {
        name: Name,
        local: Option<DeclId>,
        args: Option<List>,
    },
    /// `scope::name`, or with no scope, `::name`.
    Scoped {
        scope: NodeId,
        name: Name,
        args: Option<List>,
    },
    /// A type that is written with more than its name.
    Type {
        base: NodeId,
        modifiers: Modifiers,
        dimensions: List,
    },
    /// A declaration, as a statement or as a type that is defined where it is used.
    Decl(DeclId),
    Prefix {
        op: Kind,
        operand: NodeId,
    },
    Postfix {
        op: Kind,
        operand: NodeId,
    },
    /// Also the comma.
    Binary {
        op: Kind,
        left: NodeId,
        right: NodeId,
    },
    /// `op` is the binary operator of a compound assignment.
    Assign {
        op: Option<Kind>,
        target: NodeId,
        value: NodeId,
    },
    Conditional {
        condition: NodeId,
        yes: NodeId,
        no: NodeId,
    },
    Call {
        callee: NodeId,
        args: List,
    },
    /// `member` is a name, which may have a scope.
    Member {
        base: NodeId,
        member: NodeId,
    },
    Index {
        base: NodeId,
        index: NodeId,
    },
    Cast {
        ty: NodeId,
        operand: NodeId,
    },
    SizeOf(NodeId),
    /// `__decltype`
    TypeOf(NodeId),
    Braces(List),

    /// Statements, or the declarations of one statement. Names are already resolved to scopes.
    Block(List),
    /// Each arm is followed by the next `else if`.
    If {
        arms: List,
        otherwise: NodeId,
    },
    Arm {
        attributes: List,
        condition: NodeId,
        body: NodeId,
    },
    Loop {
        attributes: List,
        start: NodeId,
        condition: NodeId,
        step: NodeId,
        body: NodeId,
    },
    DoWhile {
        attributes: List,
        body: NodeId,
        condition: NodeId,
    },
    Switch {
        selector: NodeId,
        body: List,
    },
    /// A label. With no value, it is `default`.
    Case(NodeId),
    Break,
    Continue,
    Discard,
    Return(NodeId),

    Attribute {
        is_vulkan: bool,
        name: Name,
        args: List,
    },
    Semantic(Name),
    /// `register(slot[offset], space)`
    Register {
        slot: Name,
        offset: NodeId,
        space: Name,
    },
    /// `packoffset(slot.lane)`
    PackOffset {
        slot: Name,
        lane: Name,
    },
    BitWidth(NodeId),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DeclKind {
    #[default]
    Variable,
    Function,
    Struct,
    Enum,
    Enumerator,
    Alias,
    ConstantBuffer,
    TextureBuffer,
    TypeParameter,
    ValueParameter,
    UsingNamespace,
    UsingName,
    Assertion,
}

impl DeclKind {
    pub fn is_type(self) -> bool {
        matches!(self, Self::Struct | Self::Enum | Self::Alias | Self::TypeParameter)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Decl {
    pub kind: DeclKind,
    pub name: Name,
    pub token: u32,
    pub parent: Option<DeclId>,
    /// The `S` of a member that is defined outside its struct, as `S::name`.
    pub scope: NodeId,
    /// Those before it, and what follows it after each `:`.
    pub attributes: List,
    pub modifiers: Modifiers,
    /// Also a function's result, an enum's underlying type, and what `using` names.
    pub ty: NodeId,
    pub dimensions: List,
    /// An initializer, a default, or a function's body.
    pub value: NodeId,
    /// Parameters, members or enumerators.
    pub children: Vec<DeclId>,
    /// A template's parameters.
    pub parameters: Option<Vec<DeclId>>,
    /// What a specialization is for.
    pub arguments: Option<List>,
    pub bases: List,
    /// A struct with braces, as against one that is only announced. Also an `enum class`.
    pub is_complete: bool,
    /// A method with `const` after its parameters.
    pub is_const_method: bool,
    /// It is the whole left side of an assignment somewhere.
    pub is_assigned: bool,
    /// It is declared after one label of a `switch`, and used after another.
    pub outlives_case: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Item {
    pub chunk: Chunk,
    pub(super) nodes: Vec<(Node, u32)>,
    pub(super) lists: Vec<NodeId>,
    /// Ranges of tokens. Only an operator's name has more than one.
    pub(super) names: Vec<(u32, u32)>,
    pub(super) outer: Vec<Decl>,
    pub(super) inner: Vec<Decl>,
    /// What it declares at its top level.
    pub roots: Vec<DeclId>,
    /// Each `using namespace`, at whatever level, with the token at which its block ends.
    pub directives: Vec<(DeclId, u32)>,
    /// The tokens of the first function's parameters, which tell it from its overloads.
    pub(super) signature: (u32, u32),
    /// It has a template or a prototype, to which later declarations matter.
    pub looks_ahead: bool,
    /// It says `globallycoherent`.
    pub has_coherent: bool,
    /// Each with its token.
    pub errors: Vec<(u32, String)>,
    /// Their tokens.
    pub unknown_attributes: Vec<u32>,
}

impl Item {
    /// The token that stands for a node: its operator, its name or its first.
    #[inline]
    pub fn token(&self, node: NodeId) -> u32 {
        self.nodes[node.0 as usize].1
    }

    #[inline]
    pub fn text(&self, node: NodeId) -> &str {
        self.chunk.token(self.token(node))
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.names.iter().map(|&(first, end)| self.chunk.tokens(first, end))
    }

    pub fn signature(&self) -> &str {
        self.chunk.tokens(self.signature.0, self.signature.1)
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.nodes.iter().map(|&(node, _)| node)
    }

    pub fn decls(&self) -> impl Iterator<Item = &Decl> {
        self.outer.iter().chain(&self.inner)
    }

    pub fn decl_ids(&self) -> impl Iterator<Item = DeclId> + use<> {
        let inner = (0..self.inner.len() as u32).map(|it| it | DeclId::INNER);
        (0..self.outer.len() as u32).chain(inner).map(DeclId)
    }

    pub fn local_names(&self) -> impl Iterator<Item = &str> {
        self.decls().map(|decl| &self[decl.name])
    }
}

impl Index<NodeId> for Item {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize].0
    }
}

impl Index<List> for Item {
    type Output = [NodeId];

    #[inline]
    fn index(&self, list: List) -> &[NodeId] {
        &self.lists[list.start as usize..list.end as usize]
    }
}

impl Index<Name> for Item {
    type Output = str;

    #[inline]
    fn index(&self, name: Name) -> &str {
        let (first, end) = self.names[name.0 as usize];
        self.chunk.tokens(first, end)
    }
}

impl Index<DeclId> for Item {
    type Output = Decl;

    #[inline]
    fn index(&self, id: DeclId) -> &Decl {
        let list = if id.is_in_body() { &self.inner } else { &self.outer };
        &list[(id.0 & !DeclId::INNER) as usize]
    }
}
