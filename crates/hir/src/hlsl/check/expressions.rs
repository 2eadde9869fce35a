//! The walk over an expression, and literals.

use relight_syntax::hlsl::ast::{List, Node, NodeId};
use relight_syntax::hlsl::{Number, parse_char, parse_number, parse_string};
use smallvec::SmallVec;

use super::Checker;
use super::lookup::{Found, Want};
use super::operand::{Operand, Source, Special};
use crate::hlsl::Version;
use crate::hlsl::ty::{Element, Ty};
use crate::layout::Rules;
use crate::{Code, Lane, Value, eval};

pub(super) type Operands<'db> = SmallVec<Operand<'db>, 4>;

impl<'db> Checker<'db> {
    /// An expression's value, as it is now.
    #[inline]
    pub(super) fn value(&mut self, node: NodeId) -> Operand<'db> {
        let operand = self.expression(node);
        self.load(operand)
    }

    pub(super) fn values(&mut self, list: List) -> Operands<'db> {
        let (ast, token) = (self.ast, self.token);
        let values = ast[list].iter().map(|&node| self.value(node)).collect();
        self.token = token;
        values
    }

    /// It is still a place if it names one.
    pub(super) fn expression(&mut self, node: NodeId) -> Operand<'db> {
        let token = self.ast.token(node);
        self.token = token;
        let operand = match self.ast[node] {
            Node::Name { .. } | Node::Scoped { .. } => {
                let found = self.lookup(node, Want::Any);
                self.found_value(found)
            }
            Node::Number => self.number_literal(),
            Node::Bool(value) => self.constant(Ty::BOOL, Value::scalar(value)),
            Node::Member { base, member } => self.member(base, member),
            Node::Index { base, index } => self.index(base, index),
            Node::Call { callee, args } => self.call(callee, args),
            Node::Binary { .. } => self.binary_chain(node),
            Node::Prefix { op, operand } => self.prefix(op, operand),
            Node::Postfix { op, operand } => self.step_by_one(op, operand, true),
            Node::Assign { op, target, value } => self.assignment(op, target, value),
            Node::Conditional { condition, yes, no } => self.conditional(condition, yes, no),
            _ => self.rare_expression(node),
        };
        self.token = token;
        Operand { token, ..operand }
    }

    /// Kept apart, so that the usual path needs less stack.
    #[inline(never)]
    fn rare_expression(&mut self, node: NodeId) -> Operand<'db> {
        let token = self.token;
        match self.ast[node] {
            Node::Cast { ty, operand } => self.cast_expression(ty, operand),
            Node::Braces(elements) => {
                let elements = self.values(elements);
                if elements.iter().any(|it| it.ty == Ty::Error) {
                    return self.poison();
                }
                self.special(Ty::Untyped, Special::List(elements.into_vec()), false)
            }
            Node::Char => match parse_char(self.ast.text(node)) {
                Ok(code) => self.number(Ty::UINT, code.into()),
                Err(message) => self.fail(Code::Syntax, message),
            },
            Node::Strings(count) => {
                let text: String = (token..token + count)
                    .map(|it| parse_string(self.ast.chunk.token(it)))
                    .collect();
                // It ends at a zero, in C and in SPIR-V.
                let text = text.split('\0').next().unwrap_or_default();
                self.special(Ty::String, Special::Text(text.into()), false)
            }
            Node::This => self.this.unwrap_or_else(|| {
                self.fail(Code::WrongKind, "there is no `this` outside a method")
            }),
            Node::SizeOf(operand) => self.size_of(operand),
            Node::Decl(decl) => self.local_variable(decl),
            _ => self.fail(Code::WrongKind, "expected a value"),
        }
    }

    pub(super) fn found_value(&mut self, found: Found<'db>) -> Operand<'db> {
        let what = match found {
            Found::Value(value) => return value,
            Found::Nothing => return self.poison(),
            Found::Type(_) => "a type",
            Found::Functions(_) => "a function",
            Found::Namespace(_) => "a namespace",
        };
        self.fail(
            Code::WrongKind,
            format!("expected a value, but `{}` is {what}", self.ast.chunk.token(self.token)),
        )
    }

    pub(super) fn text(&self, operand: Operand<'db>) -> Option<smol_str::SmolStr> {
        if let Some(Special::Text(text)) = self.as_special(operand) {
            Some(text.clone())
        } else {
            None
        }
    }

    fn number_literal(&mut self) -> Operand<'db> {
        let is_typed = self.config.version >= Version::V202x;
        let (element, lane) = match parse_number(self.ast.chunk.token(self.token)) {
            Ok(Number::Int { value, is_unsigned, is_long, is_long_long, is_decimal }) => {
                let is_wide = is_long_long || is_long && is_typed || value > u32::MAX.into();
                let element = match (is_unsigned, is_wide) {
                    _ if value > i64::MAX as u64 => Element::U64,
                    (true, true) => Element::U64,
                    (true, false) => Element::U32,
                    _ if !is_typed && !is_long && !is_long_long => Element::IntLiteral,
                    (false, false) if value <= i32::MAX as u64 => Element::I32,
                    (false, false) if !is_decimal => Element::U32,
                    (false, _) => Element::I64,
                };
                (element, Lane(value))
            }
            Ok(Number::Float { value, suffix }) => {
                let element = match suffix {
                    Some('h') if self.config.has_16_bit_types => Element::F16,
                    Some('h') => Element::Half,
                    Some('l') => Element::F64,
                    None if !is_typed => Element::FloatLiteral,
                    _ => Element::F32,
                };
                (element, Lane::from_float(eval::round(value, element.scalar())))
            }
            Err(message) => return self.fail(Code::Syntax, message),
        };
        self.constant(Ty::scalar(element), Value::scalar(lane))
    }

    fn cast_expression(&mut self, ty: NodeId, operand: NodeId) -> Operand<'db> {
        let (token, ty) = (self.token, self.ty(ty).ty);
        let operand = self.expression(operand);
        self.token = token;
        if ty != Ty::Void && !self.check_complete(ty) {
            return self.poison();
        }
        // A cast that only leaves things out still names the place.
        match (operand.ty.num(), ty) {
            _ if !operand.is_writable || !matches!(operand.source, Source::Place(_)) => {
                self.cast(operand, ty)
            }
            (None, _) if let Some(base) = self.as_base(operand, ty) => base,
            (Some(from), Ty::Num(to))
                if from.element == to.element
                    && !to.shape.is_grid()
                    && to.shape.count() <= from.shape.count()
                    && from.shape.converts_to(to.shape) =>
            {
                self.reshape(operand, to.shape)
            }
            _ => self.cast(operand, ty),
        }
    }

    /// The type of an expression, which is not evaluated.
    pub(super) fn type_of(&mut self, operand: NodeId) -> Ty<'db> {
        let mark = self.mark();
        let value = self.expression(operand);
        let ty = self.concrete(value).ty;
        self.rewind(mark);
        ty
    }

    fn size_of(&mut self, operand: NodeId) -> Operand<'db> {
        let (token, mark) = (self.token, self.mark());
        let ty = self.as_type(operand).map(|it| it.ty).unwrap_or_else(|| self.type_of(operand));
        self.rewind(mark);
        self.token = token;
        if !self.check_complete(ty) {
            return self.poison();
        }
        if ty.holds_resource(self.db)
            || ty.is_unbounded(self.db)
            || matches!(ty, Ty::String | Ty::Untyped)
        {
            return self.fail(Code::InvalidType, format!("`{}` has no size", self.name(ty)));
        }
        self.uint(Rules::SCALAR.layout(self.db, ty.lowered(self.db)).size)
    }
}
