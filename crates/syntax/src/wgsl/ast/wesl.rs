//! Builds WESL's imports and paths, and leaves out what its conditions remove.

use super::cursor::Element;
use super::expressions::is_expression;
use super::{Builder, Node, NodeId, Root, Visibility};
use crate::wgsl::{Chunk, Dialect, SyntaxKind as K};

/// A name that conditions can test, and its value if that is a boolean.
pub type Feature = (String, Option<bool>);

/// Where a run of siblings stands with its `@if`, `@elif` and `@else`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Branches {
    #[default]
    Closed,
    NoneTaken,
    Taken,
}

impl Chunk {
    /// Whether it has `@elif` or `@else`, and so depends on the chunk before it.
    pub fn continues_condition(&self) -> bool {
        self.dialect != Dialect::Plain
            && Element::root(&self.node).condition().is_some_and(|it| keyword(it) != K::IfKw)
    }
}

/// `Ident` stands for `elif`.
fn keyword(condition: Element) -> K {
    condition.children().nth(1).map_or(K::IfKw, |it| it.kind)
}

impl<'a> Builder<'a> {
    /// A builder for `chunks[first]` and those after it, in order.
    pub fn new(chunks: &'a [Chunk], first: usize, features: &'a [Feature]) -> Self {
        let mut builder = Self::default();
        builder.features = features;
        if chunks.get(first).is_some_and(Chunk::continues_condition) {
            let start = chunks[..first].iter().rposition(|it| !it.continues_condition());
            for chunk in &chunks[start.unwrap_or(0)..first] {
                builder.branches = builder.branch(Element::root(&chunk.node), builder.branches).1;
            }
        }
        builder
    }

    /// Whether `element` stays, given the siblings before it.
    #[inline]
    pub(super) fn keeps(&mut self, element: Element<'a>, branches: &mut Branches) -> bool {
        let is_kept;
        (is_kept, *branches) =
            if self.is_plain { (true, Branches::Closed) } else { self.branch(element, *branches) };
        if !is_kept && let Some(removed) = &mut self.removed {
            let start = element.condition().map_or(element.start, |it| it.end());
            removed.push(start as usize..element.end() as usize);
        }
        is_kept
    }

    #[cold]
    fn branch(&mut self, element: Element<'a>, mut before: Branches) -> (bool, Branches) {
        let Some(condition) = element.condition() else { return (true, Branches::Closed) };
        let keyword = keyword(condition);
        if keyword == K::IfKw {
            before = Branches::NoneTaken;
        } else if before == Branches::Closed {
            self.problem(condition, "this must come right after an `@if` or an `@elif`".into());
        }
        if keyword == K::ElseKw {
            return (before != Branches::Taken, Branches::Closed);
        }
        let test = condition.children().skip(2).find(|it| is_expression(it.kind));
        match (test.is_some_and(|it| self.holds(it)), before) {
            (_, Branches::Taken) => (false, Branches::Taken),
            (true, _) => (true, Branches::Taken),
            (false, _) => (false, Branches::NoneTaken),
        }
    }

    /// Looks at every operand, so that a mistake does not hide behind another feature's value.
    fn holds(&mut self, element: Element<'a>) -> bool {
        let has = |kind| element.children().any(|it| it.kind == kind);
        let operands = element.children().filter(|it| is_expression(it.kind));
        match element.kind {
            K::TrueKw | K::FalseKw => element.kind == K::TrueKw,
            K::Ident => self.feature(element),
            K::Unary if has(K::Bang) => !operands.fold(true, |all, it| all & self.holds(it)),
            K::Binary if has(K::PipePipe) => operands.fold(false, |any, it| any | self.holds(it)),
            kind if kind == K::Paren || kind == K::Binary && has(K::AmpAmp) => {
                operands.fold(true, |all, it| all & self.holds(it))
            }
            _ => {
                let message = "a condition has only features, `true`, `false`, `!`, `&&` and `||`";
                self.problem(element, message.into());
                false
            }
        }
    }

    fn feature(&mut self, token: Element<'a>) -> bool {
        let name = token.text();
        let problem = match self.features.iter().rfind(|it| it.0 == name) {
            Some(&(_, Some(value))) => return value,
            Some(_) => "must be `true`, `false`, `1` or `0`".to_owned(),
            None => format!("has no value; pass `-D {name}` or `-D {name}=false`"),
        };
        self.problem(token, format!("the feature `{name}` {problem}"));
        false
    }

    pub(super) fn problem(&mut self, element: Element, message: String) {
        let node = self.node(Node::Missing, element);
        self.item.problems.push((node, message));
    }

    pub(super) fn visibility(&self, item: Element) -> Visibility {
        if self.is_plain {
            return Visibility::Package;
        }
        let word = item.children().find(|it| it.kind == K::Visibility);
        match word.and_then(|it| it.children().next()).map(Element::text) {
            Some("public") => Visibility::Public,
            Some(_) => Visibility::Private,
            None => Visibility::Package,
        }
    }

    /// A path is a free name whose text has `::` in it.
    #[cold]
    pub(super) fn path(&mut self, element: Element<'a>) -> Node {
        let mut text = self.text("");
        for part in element.children() {
            self.note(part);
            text.end = self.text(part.text()).end;
        }
        if element.children().any(|it| it.kind == K::Missing) {
            return Node::Missing;
        }
        self.item.free.push((text, NodeId(self.item.nodes.len() as u32)));
        Node::Free(self.item.free.len() as u32 - 1)
    }

    #[cold]
    pub(super) fn import(&mut self, element: Element<'a>) -> Root {
        let mark = self.mark();
        for tree in element.children().filter(|it| it.kind == K::ImportTree) {
            self.import_tree(tree, NodeId::MISSING);
        }
        Root::Import(self.list(mark))
    }

    fn import_tree(&mut self, tree: Element<'a>, mut path: NodeId) {
        let (mut name, mut is_renamed) = (None, false);
        for child in tree.children() {
            match child.kind {
                K::Reserved if child.text() == "as" => is_renamed = true,
                K::Ident | K::Reserved if is_renamed => name = Some(self.word(child)),
                K::Ident | K::Reserved => {
                    let segment = Node::Segment { parent: path, text: self.text(child.text()) };
                    path = self.push(segment, tree.start, child.end());
                    name = Some(path);
                }
                K::Star => name = Some(self.word(child)),
                K::ImportTree => self.import_tree(child, path),
                K::ColonColon | K::Missing | K::Error => name = None,
                _ => {}
            }
        }
        if let Some(name) = name {
            let import = self.node(Node::Import { path, name }, tree);
            self.add(import);
        }
    }
}
