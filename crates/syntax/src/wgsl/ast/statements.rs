use super::cursor::Element;
use super::expressions::is_expression;
use super::wesl::Branches;
use super::{Builder, List, Node, NodeId};
use crate::wgsl::SyntaxKind as K;

impl<'a> Builder<'a> {
    /// A block whose declarations join the current scope, as a function's body does.
    pub(super) fn block_in_scope(&mut self, element: Element<'a>) -> NodeId {
        let attributes = self.attributes(element);
        let mark = self.mark();
        let mut branches = Branches::Closed;
        for child in element.children() {
            if child.kind > K::SourceFile
                && child.kind != K::Attribute
                && self.keeps(child, &mut branches)
            {
                let statement = self.statement(child);
                self.add(statement);
            }
        }
        let block = Node::Block(self.list(mark));
        self.attributed(attributes, block, element)
    }

    fn attributed(&mut self, attributes: List, node: Node, element: Element) -> NodeId {
        let statement = self.node(node, element);
        if attributes.is_empty() {
            return statement;
        }
        self.node(Node::Attributed { attributes, statement }, element)
    }

    fn statement(&mut self, element: Element<'a>) -> NodeId {
        let errors = self.errors;
        let node = match element.kind {
            K::Block | K::SwitchBody => return self.scoped(|this| this.block_in_scope(element)),
            K::If | K::Switch | K::Loop | K::For | K::While | K::Case | K::Continuing => {
                let attributes = self.attributes(element);
                let node = self.compound_statement(element);
                return self.attributed(attributes, node, element);
            }
            K::Declaration => {
                let (id, name) = self.declaration(element);
                self.declare(id, name);
                return self.node(Node::Declaration(id), element);
            }
            K::Assignment => self.assignment(element),
            K::CallStatement => Node::CallStatement(self.only_expression(element)),
            K::ConstAssert => Node::ConstAssert(self.only_expression(element)),
            K::BreakIf => Node::BreakIf(self.only_expression(element)),
            K::Return => {
                let value = self.only_expression(element);
                Node::Return((value != NodeId::MISSING).then_some(value))
            }
            K::Break => Node::Break,
            K::Continue => Node::Continue,
            K::Discard => Node::Discard,
            K::Error if self.removed.is_some() => Node::Phony(self.only_expression(element)),
            _ => Node::Missing,
        };
        if self.errors > errors { NodeId::MISSING } else { self.node(node, element) }
    }

    fn assignment(&mut self, element: Element<'a>) -> Node {
        let mut children = element.children();
        let Some(first) = children.next() else { return Node::Missing };
        if first.kind == K::Underscore {
            return Node::Phony(self.only_expression(element));
        }
        let target = self.expression(first);
        let op = match children.next().map_or(K::Missing, |token| token.kind) {
            K::PlusPlus => return Node::Increment { target, op: K::Plus },
            K::Minus => return Node::Increment { target, op: K::Minus },
            K::PlusEq => K::Plus,
            K::MinusEq => K::Minus,
            K::StarEq => K::Star,
            K::SlashEq => K::Slash,
            K::PercentEq => K::Percent,
            K::AmpEq => K::Amp,
            K::PipeEq => K::Pipe,
            K::CaretEq => K::Caret,
            K::ShlEq => K::Shl,
            K::ShrEq => K::Shr,
            K::Eq => K::Eq,
            _ => return Node::Missing,
        };
        let value = self.next_expression(&mut children);
        children.for_each(|child| self.note(child));
        Node::Assign { target, op, value }
    }

    fn compound_statement(&mut self, element: Element<'a>) -> Node {
        match element.kind {
            K::If => Node::If(self.arms(element)),
            K::For | K::While => Node::For(self.scoped(|this| this.loop_parts(element))),
            K::Switch => {
                let selector = self.only_expression(element);
                Node::Switch { selector, body: self.body(element) }
            }
            K::Case => {
                let mark = self.mark();
                for child in element.children() {
                    let selector = match child.kind {
                        K::DefaultKw => self.node(Node::Default, child),
                        kind if is_expression(kind) => self.expression(child),
                        _ => continue,
                    };
                    self.add(selector);
                }
                Node::Case { selectors: self.list(mark), body: self.body(element) }
            }
            K::Loop => Node::Loop(self.body(element)),
            _ => Node::Continuing(self.body(element)),
        }
    }

    fn body(&mut self, element: Element<'a>) -> NodeId {
        let body = element.children().find(|it| matches!(it.kind, K::Block | K::SwitchBody));
        body.map_or(NodeId::MISSING, |body| self.statement(body))
    }

    fn arms(&mut self, element: Element<'a>) -> List {
        let mark = self.mark();
        let mut condition = None;
        for child in element.children() {
            match child.kind {
                K::IfKw | K::Missing | K::Error if condition.is_some() || child.kind == K::IfKw => {
                    condition = Some(NodeId::MISSING);
                }
                K::Block => {
                    if let Some(condition) = condition.take() {
                        self.add(condition);
                    }
                    let block = self.statement(child);
                    self.add(block);
                }
                kind if is_expression(kind) => condition = Some(self.expression(child)),
                _ => {}
            }
        }
        self.list(mark)
    }

    fn loop_parts(&mut self, element: Element<'a>) -> List {
        let absent = self.node(Node::Absent, element);
        let mut parts = [absent, absent, absent, NodeId::MISSING];
        let mut next_statement = 0;
        for child in element.children() {
            match child.kind {
                K::Semicolon => next_statement = 2,
                K::Block => parts[3] = self.statement(child),
                K::Declaration | K::Assignment | K::CallStatement => {
                    parts[next_statement] = self.statement(child);
                }
                K::Missing | K::Error => parts[1] = NodeId::MISSING,
                kind if is_expression(kind) => parts[1] = self.expression(child),
                _ => {}
            }
        }
        let mark = self.mark();
        parts.into_iter().for_each(|part| self.add(part));
        self.list(mark)
    }
}
