use super::Parser;
use super::declarations::Context;
use crate::hlsl::Kind;
use crate::hlsl::ast::{List, Node, NodeId};

impl Parser<'_> {
    /// The statements in braces, in the scope that is open.
    pub(super) fn statements(&mut self) -> Option<List> {
        self.expect(Kind::LBrace, "`{`")?;
        self.list(|p| {
            p.until_brace(|p| {
                p.in_arguments = false;
                let statement = p.statement()?;
                p.pending.extend(statement.get());
                Some(())
            })
        })
    }

    /// The body of a branch or a loop, which is a scope with or without braces.
    fn body(&mut self) -> Option<NodeId> {
        self.scoped(|p| {
            let token = p.at;
            if p.kind() != Kind::LBrace {
                return p.statement();
            }
            // With its braces it is one level, as a reader counts them.
            let block = p.scoped(Self::statements)?;
            Some(p.node(Node::Block(block), token))
        })
    }

    fn statement(&mut self) -> Option<NodeId> {
        self.nested(|p| {
            let attributes = p.attributes()?;
            let token = p.at;
            let node = match p.text() {
                ";" => return p.expect_semicolon().map(|()| NodeId::NONE),
                "{" => Node::Block(p.scoped(Self::statements)?),
                "if" => p.scoped(|p| p.if_statement(attributes))?,
                "for" => p.for_loop(attributes)?,
                "while" => p.scoped(|p| {
                    p.bump();
                    let (condition, body) = (p.condition()?, p.body()?);
                    Some(Node::Loop {
                        attributes,
                        start: NodeId::NONE,
                        condition,
                        step: NodeId::NONE,
                        body,
                    })
                })?,
                "do" => p.do_loop(attributes)?,
                "switch" => p.scoped(Self::switch)?,
                "case" | "default" => p.label()?,
                "break" | "continue" | "discard" | "return" => p.jump()?,
                _ if p.is_at_declaration() => return p.local_declaration(attributes),
                _ => {
                    let expression = p.expression()?;
                    return p.expect_semicolon().map(|()| expression);
                }
            };
            Some(p.node(node, token))
        })
    }

    fn jump(&mut self) -> Option<Node> {
        let word = self.text();
        self.bump();
        let node = match word {
            "break" => Node::Break,
            "continue" => Node::Continue,
            "discard" => Node::Discard,
            _ => Node::Return(self.optional_expression(Kind::Semicolon)?),
        };
        self.expect_semicolon().map(|()| node)
    }

    fn optional_expression(&mut self, end: Kind) -> Option<NodeId> {
        if self.kind() == end { Some(NodeId::NONE) } else { self.expression() }
    }

    fn local_declaration(&mut self, attributes: List) -> Option<NodeId> {
        let (token, mut decls) = (self.at, Vec::new());
        self.declaration(attributes, Context::Local, &mut decls)?;
        let nodes: Vec<_> =
            decls.into_iter().map(|decl| self.node(Node::Decl(decl), token)).collect();
        if let [only] = nodes[..] {
            return Some(only);
        }
        let list = self.list(|p| {
            p.pending.extend(nodes);
            Some(())
        })?;
        Some(self.node(Node::Block(list), token))
    }

    /// An expression, or a variable that is declared to be tested.
    fn test(&mut self) -> Option<NodeId> {
        if !self.is_at_tested_declaration() {
            return self.expression();
        }
        let (token, decl) = (self.at, self.parameter()?);
        Some(self.node(Node::Decl(decl), token))
    }

    fn condition(&mut self) -> Option<NodeId> {
        self.expect(Kind::LParen, "`(`")?;
        let condition = self.test()?;
        self.expect(Kind::RParen, "`)`").map(|()| condition)
    }

    fn if_statement(&mut self, mut attributes: List) -> Option<Node> {
        let mut otherwise = NodeId::NONE;
        let arms = self.list(|p| {
            loop {
                let (token, condition, body) = (p.bump(), p.condition()?, p.body()?);
                let arm = p.node(Node::Arm { attributes, condition, body }, token);
                p.pending.push(arm);
                if !p.eat_word("else") {
                    return Some(());
                }
                let start = p.at;
                attributes = p.attributes()?;
                if p.text() != "if" {
                    p.at = start;
                    otherwise = p.body()?;
                    return Some(());
                }
            }
        })?;
        Some(Node::If { arms, otherwise })
    }

    fn for_loop(&mut self, attributes: List) -> Option<Node> {
        let rule = |p: &mut Self| {
            p.bump();
            p.expect(Kind::LParen, "`(`")?;
            // One level deeper even if it leaks, so that it may be declared again.
            p.scope += 1;
            let start = p.statement();
            p.scope -= 1;
            let start = start?;
            p.scoped(|p| {
                let condition = if p.kind() == Kind::Semicolon { NodeId::NONE } else { p.test()? };
                p.expect_semicolon()?;
                let step = p.optional_expression(Kind::RParen)?;
                p.expect(Kind::RParen, "`)`")?;
                Some(Node::Loop { attributes, start, condition, step, body: p.scoped(Self::body)? })
            })
        };
        if !self.chunk.leaks_loop_variables {
            return self.scoped(|p| p.scoped(rule));
        }
        let mark = self.shadowed.len();
        let node = rule(self);
        for &(name, _) in &self.shadowed[mark..] {
            self.bindings[name.0 as usize].iter_mut().for_each(|it| it.scope = u32::MAX);
        }
        node
    }

    fn do_loop(&mut self, attributes: List) -> Option<Node> {
        self.bump();
        let body = self.body()?;
        if !self.eat_word("while") {
            return self.expected("`while`");
        }
        self.expect(Kind::LParen, "`(`")?;
        let condition = self.expression()?;
        self.expect(Kind::RParen, "`)`")?;
        self.expect_semicolon().map(|()| Node::DoWhile { attributes, body, condition })
    }

    fn switch(&mut self) -> Option<Node> {
        self.bump();
        let (selector, outer) = (self.condition()?, self.case);
        self.case = self.at;
        let body = self.scoped(Self::statements);
        self.case = outer;
        Some(Node::Switch { selector, body: body? })
    }

    fn label(&mut self) -> Option<Node> {
        let has_value = self.text() == "case";
        self.case = self.bump();
        let value = if has_value { self.conditional()? } else { NodeId::NONE };
        self.expect(Kind::Colon, "`:`").map(|()| Node::Case(value))
    }
}
