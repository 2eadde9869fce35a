//! Turns the tree of one item into an [`Item`]: its arenas, scopes and declarations.

use rustc_hash::FxHashMap;

use super::cursor::Element;
use super::wesl::Branches;
use super::{Declaration, DeclarationId, Feature, Item, List, Node, NodeId, Root, Text};
use crate::Span;
use crate::wgsl::{Chunk, Dialect, SyntaxKind as K};

/// The item of a longer text takes the builder's buffers, in place of a copy that fits.
const MAX_COPIED: usize = 2048;

/// Reuse one for many items, as it keeps its buffers.
#[derive(Default)]
pub struct Builder<'a> {
    pub(super) item: Item,
    pub(super) features: &'a [Feature],
    /// Those of the items before this one.
    pub(super) branches: Branches,
    /// Whether the item has nothing of WESL, so that conditions need not be looked for.
    pub(super) is_plain: bool,
    /// The elements of the lists that are being built.
    pending: Vec<NodeId>,
    /// What each visible name means: a `Node::Local` or a `Node::Free`.
    names: FxHashMap<&'a str, Node>,
    /// The meanings to restore when the open scopes end.
    shadowed: Vec<(&'a str, Option<Node>)>,
    /// The first declaration of the innermost scope.
    scope_start: u32,
    pub(super) spans: Option<Vec<Span>>,
    /// Set for a [`Sketch`](super::Sketch), to gather what conditions leave out.
    pub(super) removed: Option<Vec<Span>>,
    /// How many error nodes and missing tokens have been passed.
    pub(super) errors: u32,
}

impl<'a> Builder<'a> {
    pub fn build(&mut self, chunk: &'a Chunk) -> Item {
        self.names.clear();
        // Clearing costs the capacity, which one huge item must not leave to all the rest.
        self.names.shrink_to(1024);
        self.names.reserve(32 + usize::from(chunk.node.text_len()).min(1 << 18) / 96);
        self.shadowed.clear();
        (self.scope_start, self.errors) = (0, 0);
        let item = &mut self.item;
        item.nodes.clear();
        item.lists.clear();
        item.declarations.clear();
        item.free.clear();
        item.text.clear();
        item.problems.clear();
        // Growing would copy, and touch twice the memory.
        let length = usize::from(chunk.node.text_len());
        item.nodes.reserve(length / 4);
        item.lists.reserve(length / 12);
        item.text.reserve(length / 8);
        self.is_plain = chunk.dialect == Dialect::Plain;

        let root = Element::root(&chunk.node);
        let first = root.children().next().unwrap_or(root);
        self.push(Node::Missing, first.start, root.end());
        self.item.broken_header = false;
        let mut branches = self.branches;
        self.item.root =
            if self.keeps(root, &mut branches) { self.root(root) } else { Root::Removed };
        self.branches = branches;
        self.item.visibility = self.visibility(root);
        self.item.broken = chunk.is_broken || !self.item.problems.is_empty();
        if length > MAX_COPIED { std::mem::take(&mut self.item) } else { self.item.clone() }
    }

    /// Where each node of the chunk's item was written, counted from the start of the chunk.
    pub fn spans(mut self, chunk: &'a Chunk) -> Vec<Span> {
        self.spans = Some(Vec::new());
        self.build(chunk);
        self.spans.unwrap_or_default()
    }

    fn root(&mut self, element: Element<'a>) -> Root {
        let root = match element.kind {
            K::Import => self.import(element),
            K::Wildcardable => Root::Wildcardable,
            K::Enable => Root::Enable(self.words(element.children())),
            K::Requires => Root::Requires(self.words(element.children())),
            K::DiagnosticDirective => Root::Diagnostic(self.words(element.children())),
            K::ConstAssert => Root::ConstAssert(self.only_expression(element)),
            K::Declaration => Root::Declaration(self.declaration(element).0),
            K::Struct | K::Function => return self.container(element),
            _ => Root::Empty,
        };
        self.item.broken_header = self.errors > 0;
        root
    }

    /// A struct or a function.
    fn container(&mut self, element: Element<'a>) -> Root {
        let is_function = element.kind == K::Function;
        let mut declaration = empty_declaration(if is_function { K::FnKw } else { K::StructKw });
        declaration.attributes = self.attributes(element);
        let mut result_attributes = List::default();
        let mut body = None;
        let mut inner = Vec::new();
        let (mut branches, mut has_removed) = (Branches::Closed, false);
        let mark = self.mark();
        for child in element.children() {
            match child.kind {
                K::Ident | K::Reserved => declaration.name = self.word(child),
                K::Declaration if !self.keeps(child, &mut branches) => has_removed = true,
                K::Declaration => {
                    let (id, name) = self.declaration(child);
                    inner.push((id, name));
                    let node = self.node(Node::Declaration(id), child);
                    self.add(node);
                }
                K::ReturnType => {
                    result_attributes = self.attributes(child);
                    declaration.ty = Some(self.only_expression(child));
                }
                K::Block => body = Some(child),
                _ => self.note(child),
            }
        }
        let members = self.list(mark);
        self.item.broken_header = self.errors > 0;
        let declaration = self.add_declaration(declaration);
        // Only now, as a parameter's name is not in scope in the types of the header.
        for (id, name) in inner {
            self.declare(id, name);
        }
        if !is_function {
            if has_removed && members.is_empty() {
                let name = element.children().find(|it| it.kind == K::Ident).unwrap_or(element);
                self.problem(name, "conditions leave this struct with no members".into());
            }
            return Root::Struct { declaration, members };
        }
        let body = body.map_or(NodeId::MISSING, |body| self.block_in_scope(body));
        Root::Function { declaration, params: members, result_attributes, body }
    }

    /// Builds a declaration without bringing its name into scope.
    pub(super) fn declaration(&mut self, element: Element<'a>) -> (DeclarationId, &'a str) {
        let errors = self.errors;
        let mut declaration = empty_declaration(K::Ident);
        let mut name = "";
        let mut children = element.children();
        let mark = self.mark();
        while let Some(child) = children.next() {
            match child.kind {
                K::Attribute => self.add_attribute(child),
                K::VarKw | K::LetKw | K::ConstKw | K::OverrideKw | K::AliasKw => {
                    declaration.keyword = child.kind;
                }
                K::TemplateOpen => {
                    let inside = children.by_ref().take_while(|it| it.kind != K::TemplateClose);
                    declaration.template = self.expressions(inside);
                }
                K::Ident | K::Reserved => {
                    (name, declaration.name) = (child.text(), self.word(child));
                }
                K::Eq if declaration.keyword != K::AliasKw => {
                    declaration.initializer = Some(self.next_expression(&mut children));
                }
                K::Colon | K::Eq => declaration.ty = Some(self.next_expression(&mut children)),
                _ => self.note(child),
            }
        }
        declaration.attributes = self.list(mark);
        if self.errors > errors {
            declaration.template = List::default();
            (declaration.ty, declaration.initializer) =
                (Some(NodeId::MISSING), Some(NodeId::MISSING));
        }
        (self.add_declaration(declaration), name)
    }

    fn add_declaration(&mut self, declaration: Declaration) -> DeclarationId {
        self.item.declarations.push(declaration);
        DeclarationId(self.item.declarations.len() as u32 - 1)
    }

    pub(super) fn declare(&mut self, id: DeclarationId, name: &'a str) {
        let previous = self.names.insert(name, Node::Local(id));
        if let Some(Node::Local(earlier)) = previous
            && earlier.0 >= self.scope_start
            && !name.is_empty()
        {
            self.item.declarations[id.0 as usize].redeclares = Some(self.item[earlier].name);
        }
        self.shadowed.push((name, previous));
    }

    pub(super) fn scoped<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope_start, self.item.declarations.len() as u32);
        let mark = self.shadowed.len();
        let result = build(self);
        for (name, previous) in self.shadowed.drain(mark..).rev() {
            match previous {
                Some(previous) => self.names.insert(name, previous),
                None => self.names.remove(name),
            };
        }
        self.scope_start = outer;
        result
    }

    #[inline]
    pub(super) fn name_use(&mut self, token: Element<'a>) -> NodeId {
        let item = &mut self.item;
        let node = *self.names.entry(token.text()).or_insert_with(|| {
            let text = item.add_text(token.text());
            item.free.push((text, NodeId(item.nodes.len() as u32)));
            Node::Free(item.free.len() as u32 - 1)
        });
        self.node(node, token)
    }

    pub(super) fn word(&mut self, element: Element<'a>) -> NodeId {
        let mut text = self.text(element.text());
        for part in element.children() {
            self.note(part);
            text.end = self.text(part.text()).end;
        }
        self.node(Node::Word(text), element)
    }

    pub(super) fn words(&mut self, elements: impl Iterator<Item = Element<'a>>) -> List {
        let mark = self.mark();
        for element in elements {
            if matches!(element.kind, K::Ident | K::Reserved | K::Access) {
                let word = self.word(element);
                self.add(word);
            }
            self.note(element);
        }
        self.list(mark)
    }

    pub(super) fn attributes(&mut self, element: Element<'a>) -> List {
        let mark = self.mark();
        let children = element.children().skip_while(|child| child.kind == K::Arrow);
        for attribute in children.take_while(|child| child.kind == K::Attribute) {
            self.add_attribute(attribute);
        }
        self.list(mark)
    }

    fn add_attribute(&mut self, element: Element<'a>) {
        let errors = self.errors;
        let mut children = element.children().skip(1);
        let Some(token) = children.next() else { return };
        self.note(token);
        let name = self.word(token);
        let has_parentheses = children.next().is_some();
        let args = match token.text() {
            "builtin" | "interpolate" | "diagnostic" => self.words(children),
            _ => self.expressions(children),
        };
        if self.errors == errors {
            let node = self.node(Node::Attribute { name, args, has_parentheses }, element);
            self.add(node);
        }
    }

    /// Counts `element` if it marks a syntax error.
    #[inline]
    pub(super) fn note(&mut self, element: Element) {
        if matches!(element.kind, K::Missing | K::Error) {
            self.count_error();
        }
    }

    /// A sketch keeps the sound parts of what has an error.
    #[cold]
    pub(super) fn count_error(&mut self) {
        self.errors += u32::from(self.removed.is_none());
    }

    pub(super) fn text(&mut self, text: &str) -> Text {
        self.item.add_text(text)
    }

    #[inline]
    pub(super) fn node(&mut self, node: Node, element: Element) -> NodeId {
        self.push(node, element.start, element.end())
    }

    #[inline]
    pub(super) fn push(&mut self, node: Node, start: u32, end: u32) -> NodeId {
        if let Some(spans) = &mut self.spans {
            spans.push(start as usize..end as usize);
        }
        self.item.nodes.push(node);
        NodeId(self.item.nodes.len() as u32 - 1)
    }

    pub(super) fn mark(&self) -> usize {
        self.pending.len()
    }

    /// Adds an element to the innermost list that is being built.
    pub(super) fn add(&mut self, node: NodeId) {
        self.pending.push(node);
    }

    /// Ends the list of everything added since `mark`.
    #[inline]
    pub(super) fn list(&mut self, mark: usize) -> List {
        let (start, len) = (self.item.lists.len(), self.pending.len() - mark);
        self.item.lists.extend(self.pending.drain(mark..));
        List { start: start as u32, len: len as u32 }
    }
}

impl Item {
    fn add_text(&mut self, text: &str) -> Text {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        Text { start, end: self.text.len() as u32 }
    }
}

fn empty_declaration(keyword: K) -> Declaration {
    Declaration {
        keyword,
        name: NodeId::MISSING,
        attributes: List::default(),
        template: List::default(),
        ty: None,
        initializer: None,
        redeclares: None,
    }
}
