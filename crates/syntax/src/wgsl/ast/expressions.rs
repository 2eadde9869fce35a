use super::cursor::{Cursor, Element};
use super::{Builder, List, Node, NodeId};
use crate::wgsl::{Literal, SyntaxKind as K};

#[inline]
pub(super) fn is_expression(kind: K) -> bool {
    matches!(kind, K::Ident | K::Int | K::Float | K::TrueKw | K::FalseKw) || kind >= K::Template
}

impl<'a> Builder<'a> {
    /// An expression with a syntax error anywhere in it is `Missing` as a whole.
    pub(super) fn expression(&mut self, element: Element<'a>) -> NodeId {
        let errors = self.errors;
        let mut children = element.children();
        let node = match element.kind {
            K::Ident => return self.name_use(element),
            K::Path => self.path(element),
            K::Int => Node::Literal(Literal::int(element.text())),
            K::Float => Node::Literal(Literal::float(element.text())),
            K::TrueKw | K::FalseKw => Node::Literal(Literal::Bool(element.kind == K::TrueKw)),
            K::Paren => return self.only_expression(element),
            K::Template => {
                let name = self.next_expression(&mut children);
                Node::Template { name, args: self.expressions(children) }
            }
            K::Call => {
                let callee = self.next_expression(&mut children);
                Node::Call { callee, args: self.expressions(children) }
            }
            K::Unary => {
                let op = children.next().map_or(K::Missing, |token| token.kind);
                Node::Unary { op, operand: self.next_expression(&mut children) }
            }
            K::Binary | K::Access => {
                let first = self.next_expression(&mut children);
                Node::Chain { first, steps: self.steps(element, children) }
            }
            _ => {
                self.count_error();
                Node::Missing
            }
        };
        if self.errors > errors { NodeId::MISSING } else { self.node(node, element) }
    }

    fn steps(&mut self, chain: Element<'a>, mut children: Cursor<'a>) -> List {
        let mark = self.mark();
        while let Some(token) = children.next() {
            let Some(mut last) = children.next() else {
                self.note(token);
                break;
            };
            self.note(token);
            let step = match token.kind {
                K::Dot => {
                    self.note(last);
                    Node::Field(self.text(last.text()))
                }
                K::LBracket => {
                    let index = self.expression(last);
                    last = children.next().unwrap_or(last);
                    self.note(last);
                    Node::Index(index)
                }
                op => Node::Operator { op, operand: self.expression(last) },
            };
            let step = self.push(step, chain.start, last.end());
            self.add(step);
        }
        self.list(mark)
    }

    #[inline]
    pub(super) fn next_expression(&mut self, children: &mut Cursor<'a>) -> NodeId {
        children.next().map_or(NodeId::MISSING, |child| self.expression(child))
    }

    /// The one expression among the children of `element`.
    pub(super) fn only_expression(&mut self, element: Element<'a>) -> NodeId {
        let errors = self.errors;
        let mut result = NodeId::MISSING;
        for child in element.children() {
            if is_expression(child.kind) {
                result = self.expression(child);
            }
            self.note(child);
        }
        if self.errors > errors { NodeId::MISSING } else { result }
    }

    pub(super) fn expressions(&mut self, elements: impl Iterator<Item = Element<'a>>) -> List {
        let mark = self.mark();
        for element in elements {
            if is_expression(element.kind) {
                let expression = self.expression(element);
                self.add(expression);
            }
            self.note(element);
        }
        self.list(mark)
    }
}
