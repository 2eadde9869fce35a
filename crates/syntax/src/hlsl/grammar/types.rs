//! Names and types, and the looking ahead that tells them from expressions.

use super::{Parser, is_reserved};
use crate::hlsl::Kind;
use crate::hlsl::ast::{List, Modifiers as M, Node, NodeId};

/// How far to look for the end of a list of template arguments.
const MAX_LOOKAHEAD: u32 = 1024;

impl Parser<'_> {
    fn modifier_at(&self, at: u32) -> Option<M> {
        // Most are ordinary names unless a type and a declarator follow.
        let contextual = |modifier| {
            let next = [1, 2].map(|ahead| self.kind_at(at + ahead));
            matches!(next, [Kind::Ident, Kind::Ident | Kind::Less | Kind::ColonColon])
                .then_some(modifier)
        };
        let before_type = |modifier| (self.kind_at(at + 1) == Kind::Ident).then_some(modifier);
        match self.chunk.token(at) {
            "const" => Some(M::CONST),
            "static" => Some(M::STATIC),
            "in" => Some(M::IN),
            "out" => Some(M::OUT),
            "inout" => Some(M::IN | M::OUT),
            "uniform" | "extern" => before_type(M::UNIFORM),
            "groupshared" => before_type(M::GROUPSHARED),
            "precise" => before_type(M::PRECISE),
            "row_major" => before_type(M::ROW_MAJOR),
            "column_major" => before_type(M::COLUMN_MAJOR),
            "unorm" | "snorm" => before_type(M::NORMALIZED),
            "globallycoherent" => before_type(M::COHERENT),
            "nointerpolation" => before_type(M::FLAT),
            "noperspective" => before_type(M::NO_PERSPECTIVE),
            "export" => before_type(M::EXPORT),
            "inline" | "volatile" | "typename" | "reordercoherent" => before_type(M::empty()),
            "unsigned" => (self.chunk.token(at + 1).starts_with("int")
                || self.chunk.token(at + 1).starts_with("min"))
            .then_some(M::UNSIGNED),
            "shared" | "center" => contextual(M::empty()),
            "linear" => contextual(M::LINEAR),
            "centroid" => contextual(M::CENTROID),
            "sample" => contextual(M::SAMPLE),
            "point" => contextual(M::POINT),
            "line" => contextual(M::LINE),
            "triangle" => contextual(M::TRIANGLE),
            "lineadj" => contextual(M::LINE_ADJACENCY),
            "triangleadj" => contextual(M::TRIANGLE_ADJACENCY),
            "vertices" => contextual(M::VERTICES),
            "primitives" => contextual(M::PRIMITIVES),
            "indices" => contextual(M::INDICES),
            "payload" => contextual(M::PAYLOAD),
            _ => None,
        }
    }

    pub(super) fn modifiers(&mut self) -> M {
        let mut all = M::empty();
        while let Some(modifier) = self.modifier_at(self.at) {
            all |= modifier;
            self.bump();
        }
        self.item.has_coherent |= all.contains(M::COHERENT);
        all
    }

    /// The token after the template arguments that the `<` at `at` opens, if it can open any.
    fn after_arguments(&self, start: u32) -> Option<u32> {
        let (mut depth, mut at) = (0, start);
        while at < start + MAX_LOOKAHEAD {
            match self.kind_at(at) {
                Kind::Less => depth += 1,
                Kind::Greater => depth -= 1,
                Kind::Shr => depth -= 2,
                Kind::LParen | Kind::LBracket => {
                    let mut open = 0;
                    at = (at..start + MAX_LOOKAHEAD).find(|&it| {
                        open +=
                            i32::from(matches!(self.kind_at(it), Kind::LParen | Kind::LBracket));
                        open -=
                            i32::from(matches!(self.kind_at(it), Kind::RParen | Kind::RBracket));
                        open == 0
                    })?;
                }
                Kind::RParen
                | Kind::RBracket
                | Kind::LBrace
                | Kind::RBrace
                | Kind::Semicolon
                | Kind::Eq
                | Kind::End => return None,
                _ => {}
            }
            at += 1;
            if depth <= 0 {
                return Some(at);
            }
        }
        None
    }

    fn is_type_of(&self, at: u32) -> bool {
        self.kind_at(at + 1) == Kind::LParen && self.chunk.token(at) == "__decltype"
    }

    /// The token after a name with scopes and template arguments, and the last name in it.
    fn after_path(&self, mut at: u32) -> Option<(u32, u32)> {
        at += u32::from(self.kind_at(at) == Kind::ColonColon);
        loop {
            let last = (self.kind_at(at) == Kind::Ident).then_some(at)?;
            at += 1;
            if self.is_type_of(last) {
                at = self.after_brackets(at);
            } else if self.kind_at(at) == Kind::Less {
                at = self.after_arguments(at)?;
            }
            if self.kind_at(at) != Kind::ColonColon {
                return Some((at, last));
            }
            at += 1 + u32::from(self.chunk.token(at + 1) == "template");
        }
    }

    pub(super) fn is_at_declaration(&self) -> bool {
        if self.kind() == Kind::Ident
            && !self.is_type_of(self.at)
            && !matches!(
                self.kind_at(self.at + 1),
                Kind::Ident | Kind::Less | Kind::ColonColon | Kind::LBrace
            )
        {
            return matches!(self.text(), "_Static_assert" | "static_assert");
        }
        self.modifier_at(self.at).is_some()
            || matches!(self.text(), "struct" | "class" | "enum" | "typedef" | "using")
            || self.after_path(self.at).is_some_and(|(end, _)| self.kind_at(end) == Kind::Ident)
    }

    /// In a condition `a < b || c > d` is likely, so a declaration must also be seen to have a value.
    pub(super) fn is_at_tested_declaration(&self) -> bool {
        self.modifier_at(self.at).is_some()
            || self.after_path(self.at).is_some_and(|(end, _)| {
                [end, end + 1].map(|it| self.kind_at(it)) == [Kind::Ident, Kind::Eq]
            })
    }

    /// Whether the name at a token is known to be a type, or known to be none.
    fn names_type(&self, token: u32) -> Option<bool> {
        if self.is_type_of(token) {
            return Some(true);
        }
        let is_scoped = self.kind_at(token.wrapping_sub(1)) == Kind::ColonColon;
        let local =
            self.names.get(self.chunk.token(token)).and_then(|name| self.bindings[name.0 as usize]);
        match local.filter(|_| !is_scoped) {
            Some(binding) => Some(self.item[binding.decl].kind.is_type()),
            None => (self.chunk.kinds[token as usize] == Kind::TypeName).then_some(true),
        }
    }

    /// Whether the `(` here starts a cast.
    pub(super) fn is_at_cast(&self) -> bool {
        let start = self.at + 1;
        if self.kind_at(start + 1) == Kind::Ident
            && (self.modifier_at(start).is_some() || self.chunk.token(start) == "struct")
        {
            return true;
        }
        let Some((mut end, last)) = self.after_path(start) else { return false };
        while self.kind_at(end) == Kind::LBracket {
            end = self.after_brackets(end);
        }
        self.kind_at(end) == Kind::RParen
            && match self.kind_at(end + 1) {
                Kind::Ident
                | Kind::Number
                | Kind::Char
                | Kind::Bang
                | Kind::Tilde
                | Kind::LBrace
                | Kind::ColonColon => true,
                Kind::LParen => self.names_type(last).unwrap_or(end > last + 1),
                Kind::Minus | Kind::Plus | Kind::PlusPlus | Kind::MinusMinus => {
                    self.names_type(last) == Some(true)
                }
                _ => false,
            }
    }

    /// Whether the `<` here, after a name in an expression, starts template arguments.
    fn is_at_arguments(&self) -> bool {
        let name = self.at - 1;
        let is_template = self.names_type(name).unwrap_or_else(|| {
            self.chunk.kinds[name as usize] == Kind::TemplateName
                || self.kind_at(name.wrapping_sub(1)) == Kind::Dot
                    && matches!(self.chunk.token(name), "Load" | "Store")
                || name >= 2
                    && matches!(
                        self.chunk.tokens(name - 2, name),
                        "vk::" | ".template" | "::template"
                    )
        });
        let ends_well = |end| {
            matches!(
                self.kind_at(end),
                Kind::LParen
                    | Kind::ColonColon
                    | Kind::RParen
                    | Kind::Comma
                    | Kind::Greater
                    | Kind::Shr
                    | Kind::LBracket
                    | Kind::Semicolon
                    | Kind::Question
                    | Kind::AmpAmp
                    | Kind::PipePipe
            )
        };
        is_template
            && self.after_arguments(self.at).is_some_and(|end| self.in_arguments || ends_well(end))
    }

    /// `in_type` says that every `<` starts template arguments.
    pub(super) fn path(&mut self, in_type: bool) -> Option<NodeId> {
        let mut scope = self.eat(Kind::ColonColon).then_some(NodeId::NONE);
        let depth = self.depth;
        loop {
            self.at +=
                u32::from(self.text() == "template" && self.kind_at(self.at + 1) == Kind::Ident);
            let token = self.at;
            let node = if self.is_type_of(token) {
                self.type_of()?
            } else {
                self.path_step(scope, in_type)?
            };
            let node = self.node(node, token);
            if !self.eat(Kind::ColonColon) {
                self.depth = depth;
                return Some(node);
            }
            self.deepen()?;
            scope = Some(node);
        }
    }

    fn path_step(&mut self, scope: Option<NodeId>, in_type: bool) -> Option<Node> {
        let name = if self.text() == "operator" { self.operator_name()? } else { self.name()? };
        let has_arguments = self.kind() == Kind::Less && (in_type || self.is_at_arguments());
        let args = if has_arguments { Some(self.template_arguments()?) } else { None };
        Some(match scope {
            Some(scope) => Node::Scoped { scope, name, args },
            None => Node::Name { name, local: self.use_name(name), args },
        })
    }

    #[cold]
    fn type_of(&mut self) -> Option<Node> {
        self.at += 2;
        let operand = self.nested(Self::expression)?;
        self.expect(Kind::RParen, "`)`").map(|()| Node::TypeOf(operand))
    }

    pub(super) fn operator_name(&mut self) -> Option<crate::hlsl::ast::Name> {
        let first = self.bump();
        match self.kind() {
            Kind::LParen | Kind::LBracket => self.at += 2,
            kind if kind.binary_precedence().is_some()
                || matches!(kind, Kind::Bang | Kind::Tilde) =>
            {
                self.at += 1
            }
            _ => return self.fail(first, "this operator cannot be overloaded".to_owned()),
        }
        Some(self.intern(first, self.at))
    }

    pub(super) fn template_arguments(&mut self) -> Option<List> {
        self.bump();
        let outer = std::mem::replace(&mut self.in_arguments, true);
        let list = self.list(|p| {
            while !matches!(p.kind(), Kind::Greater | Kind::Shr) {
                let argument = p.nested(Self::type_or_expression)?;
                p.pending.push(argument);
                if !p.eat(Kind::Comma) {
                    break;
                }
            }
            p.close_angle()
        });
        self.in_arguments = outer;
        list
    }

    pub(super) fn close_angle(&mut self) -> Option<()> {
        if self.kind() != Kind::Shr {
            return self.expect(Kind::Greater, "`>`");
        }
        self.is_split = true;
        Some(())
    }

    /// A bare name may turn out to be either, and so may an index, which is then an array's size.
    pub(super) fn type_or_expression(&mut self) -> Option<NodeId> {
        if self.modifier_at(self.at).is_some() || self.text() == "struct" {
            self.abstract_type()
        } else {
            self.conditional()
        }
    }

    /// A type without a declarator, as in a cast.
    pub(super) fn abstract_type(&mut self) -> Option<NodeId> {
        let (token, modifiers) = (self.at, self.modifiers());
        self.eat_word("struct");
        let base = self.path(true)?;
        let (modifiers, dimensions) = (modifiers | self.modifiers(), self.dimensions()?);
        let is_plain = modifiers.is_empty() && dimensions.is_empty();
        Some(if is_plain {
            base
        } else {
            self.node(Node::Type { base, modifiers, dimensions }, token)
        })
    }

    /// The sizes of an array. One that is left out is `NONE`.
    #[inline]
    pub(super) fn dimensions(&mut self) -> Option<List> {
        if self.kind() != Kind::LBracket {
            return Some(List::default());
        }
        let depth = self.depth;
        let list = self.list(|p| {
            while p.kind() == Kind::LBracket && p.kind_at(p.at + 1) != Kind::LBracket {
                p.bump();
                p.deepen()?;
                let size = if p.kind() == Kind::RBracket { NodeId::NONE } else { p.expression()? };
                p.pending.push(size);
                p.expect(Kind::RBracket, "`]`")?;
            }
            Some(())
        });
        self.depth = depth;
        list
    }

    pub(super) fn is_at_name(&self) -> bool {
        self.kind() == Kind::ColonColon || self.kind() == Kind::Ident && !is_reserved(self.text())
    }
}
