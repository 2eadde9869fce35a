use super::Parser;
use crate::hlsl::Kind;
use crate::hlsl::ast::{Node, NodeId};

fn compound_operator(kind: Kind) -> Option<Kind> {
    Some(match kind {
        Kind::PlusEq => Kind::Plus,
        Kind::MinusEq => Kind::Minus,
        Kind::StarEq => Kind::Star,
        Kind::SlashEq => Kind::Slash,
        Kind::PercentEq => Kind::Percent,
        Kind::AmpEq => Kind::Amp,
        Kind::PipeEq => Kind::Pipe,
        Kind::CaretEq => Kind::Caret,
        Kind::ShlEq => Kind::Shl,
        Kind::ShrEq => Kind::Shr,
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Option<NodeId> {
        let outer = std::mem::replace(&mut self.in_arguments, false);
        let mut left = self.assignment()?;
        while self.kind() == Kind::Comma {
            let (token, right) = (self.bump(), self.assignment()?);
            left = self.node(Node::Binary { op: Kind::Comma, left, right }, token);
        }
        self.in_arguments = outer;
        Some(left)
    }

    pub(super) fn assignment(&mut self) -> Option<NodeId> {
        self.nested(|p| {
            if p.kind() == Kind::LBrace {
                let (token, elements) =
                    (p.bump(), p.separated(Kind::RBrace, "`}`", Self::assignment)?);
                return Some(p.node(Node::Braces(elements), token));
            }
            let target = p.conditional()?;
            let op = compound_operator(p.kind());
            if op.is_none() && p.kind() != Kind::Eq {
                return Some(target);
            }
            if let Node::Name { local: Some(decl), .. } = p.item[target] {
                p.decl(decl).is_assigned = true;
            }
            let (token, value) = (p.bump(), p.assignment()?);
            Some(p.node(Node::Assign { op, target, value }, token))
        })
    }

    pub(super) fn conditional(&mut self) -> Option<NodeId> {
        let condition = self.binary(1)?;
        if self.kind() != Kind::Question {
            return Some(condition);
        }
        let (token, yes) = (self.bump(), self.expression()?);
        self.expect(Kind::Colon, "`:`")?;
        let no = self.assignment()?;
        Some(self.node(Node::Conditional { condition, yes, no }, token))
    }

    fn binary(&mut self, lowest: u8) -> Option<NodeId> {
        let mut left = self.unary()?;
        loop {
            let op = self.kind();
            let closes = self.in_arguments && matches!(op, Kind::Greater | Kind::Shr);
            let Some(precedence) = op.binary_precedence().filter(|&it| it >= lowest && !closes)
            else {
                return Some(left);
            };
            let (token, right) = (self.bump(), self.nested(|p| p.binary(precedence + 1))?);
            left = self.node(Node::Binary { op, left, right }, token);
        }
    }

    fn unary(&mut self) -> Option<NodeId> {
        match self.kind() {
            op @ (Kind::Plus
            | Kind::Minus
            | Kind::Bang
            | Kind::Tilde
            | Kind::PlusPlus
            | Kind::MinusMinus) => {
                let (token, operand) = (self.bump(), self.nested(Self::unary)?);
                Some(self.node(Node::Prefix { op, operand }, token))
            }
            Kind::LParen if self.is_at_cast() => {
                let (token, ty) = (self.bump(), self.nested(Self::abstract_type)?);
                self.expect(Kind::RParen, "`)`")?;
                let operand = if self.kind() == Kind::LBrace {
                    self.assignment()?
                } else {
                    self.nested(Self::unary)?
                };
                Some(self.node(Node::Cast { ty, operand }, token))
            }
            _ => {
                let depth = self.depth;
                let result = self.postfix();
                self.depth = depth;
                result
            }
        }
    }

    fn postfix(&mut self) -> Option<NodeId> {
        let mut base = self.primary()?;
        loop {
            let (mut token, op) = (self.at, self.kind());
            if !matches!(
                op,
                Kind::LParen | Kind::LBracket | Kind::Dot | Kind::PlusPlus | Kind::MinusMinus
            ) {
                return Some(base);
            }
            self.bump();
            let node = match op {
                Kind::LParen => {
                    token = self.item.token(base);
                    Node::Call {
                        callee: base,
                        args: self.separated(Kind::RParen, "`)`", Self::assignment)?,
                    }
                }
                Kind::LBracket => {
                    let index = self.expression()?;
                    self.expect(Kind::RBracket, "`]`")?;
                    Node::Index { base, index }
                }
                Kind::Dot => {
                    token = self.at;
                    Node::Member { base, member: self.path(false)? }
                }
                _ => Node::Postfix { op, operand: base },
            };
            self.deepen()?;
            base = self.node(node, token);
        }
    }

    fn primary(&mut self) -> Option<NodeId> {
        let token = self.at;
        let node = match (self.kind(), self.text()) {
            (Kind::Number, _) => Node::Number,
            (Kind::Char, _) => Node::Char,
            (Kind::String, _) => {
                while self.kind_at(self.at + 1) == Kind::String {
                    self.bump();
                }
                Node::Strings(self.at + 1 - token)
            }
            (Kind::LParen, _) => {
                self.bump();
                let inner = self.expression()?;
                return self.expect(Kind::RParen, "`)`").map(|()| inner);
            }
            (_, "true") => Node::Bool(true),
            (_, "false") => Node::Bool(false),
            (_, "this") => Node::This,
            (_, "sizeof") => return self.size_of(),
            (_, "unsigned") => return self.abstract_type(),
            _ if self.is_at_name() => return self.path(false),
            _ => return self.expected("an expression"),
        };
        self.bump();
        Some(self.node(node, token))
    }

    fn size_of(&mut self) -> Option<NodeId> {
        let token = self.bump();
        let operand = if self.eat(Kind::LParen) {
            let operand = self.nested(Self::type_or_expression)?;
            self.expect(Kind::RParen, "`)`").map(|()| operand)?
        } else {
            self.nested(Self::unary)?
        };
        Some(self.node(Node::SizeOf(operand), token))
    }
}
