//! Names, literals and loads, and the contexts that need a value early.

use relight_syntax::wgsl::ast::{List, Node, NodeId};
use relight_syntax::wgsl::{Literal, Suffix};

use super::operand::{Class, Operand, Operands, Phase};
use super::{Checker, Meaning};
use crate::eval::convert_lane;
use crate::wgsl::directives::Extension;
use crate::wgsl::names::Definition;
use crate::{Code, Decl, ExprKind, Formula, Lane, Scalar, Setting, Space, Type, Value};

impl<'db> Checker<'db> {
    /// Checks an expression, which may be a reference.
    pub(super) fn expression(&mut self, node: NodeId) -> Operand<'db> {
        match self.ast[node] {
            Node::Literal(literal) => self.literal(literal, node),
            Node::Local(id) => {
                let local = Operand { node, ..self.locals[id.0 as usize] };
                self.check_not_skipped(id, node);
                if self.in_formula && local.phase != Phase::Const {
                    return self.not_known_early(local, Phase::Override);
                }
                local
            }
            Node::Free(index) => match self.globals.get(index as usize) {
                Some(&Some(global)) if !self.in_formula => Operand { node, ..global },
                _ => self.module_value(node).unwrap_or_else(|| self.not_a_value(node)),
            },
            Node::Call { callee, args } => {
                let result = self.call(node, callee, args).0;
                if result.ty != Type::Void {
                    return result;
                }
                self.fail(
                    Code::TypeMismatch,
                    node,
                    format!("`{}` returns no value", self.ast.word(callee)),
                )
            }
            Node::Unary { op, operand } => self.unary(op, operand, node),
            Node::Chain { first, steps } => {
                let mut left = self.expression(first);
                for &step in &self.ast[steps] {
                    left = self.step(left, step);
                }
                left
            }
            Node::Template { name, .. } if !matches!(self.ast[name], Node::Local(_)) => {
                if self.module_value(name).is_none() {
                    return self.not_a_value(name);
                }
                self.fail(Code::WrongKind, node, "a value takes no template arguments")
            }
            Node::Template { .. } => {
                self.fail(Code::WrongKind, node, "a value takes no template arguments")
            }
            _ => self.poison(node),
        }
    }

    #[inline]
    pub(super) fn step(&mut self, left: Operand<'db>, step: NodeId) -> Operand<'db> {
        match self.ast[step] {
            Node::Operator { op, operand } => self.operator_step(op, left, operand, step),
            Node::Index(index) => self.index(left, index, step),
            _ => self.field(left, step),
        }
    }

    /// Checks an expression, and loads it if it is a reference.
    #[inline]
    pub(super) fn value(&mut self, node: NodeId) -> Operand<'db> {
        let operand = self.expression(node);
        self.load(operand)
    }

    pub(super) fn values(&mut self, nodes: List) -> Operands<'db> {
        let mut operands = Operands::new();
        for &node in &self.ast[nodes] {
            operands.push(self.value(node));
        }
        operands
    }

    #[inline]
    pub(super) fn load(&mut self, operand: Operand<'db>) -> Operand<'db> {
        let Class::Reference(_) = operand.class else { return operand };
        if !operand.ty.traits(self.db).is_constructible() {
            return self.not_copyable(operand);
        }
        let place = self.id(operand);
        self.push_runtime(ExprKind::Load(place), operand.ty, operand.node)
    }

    #[cold]
    pub(super) fn not_copyable(&mut self, operand: Operand<'db>) -> Operand<'db> {
        let message = format!("`{}` cannot be read or written as a whole", self.name(operand.ty));
        let diagnostic = self.error(Code::TypeMismatch, operand.node, message);
        diagnostic.help(match operand.ty {
            Type::Atomic(_) => {
                "use `atomicLoad` and `atomicStore`, which take its address with `&`"
            }
            _ => "use a part of it, or pass its address with `&`",
        });
        self.poison(operand.node)
    }

    #[cold]
    fn not_a_value(&mut self, node: NodeId) -> Operand<'db> {
        self.wrong_kind(node, "a value");
        self.poison(node)
    }

    /// The constant, override or variable that a free name refers to.
    pub(super) fn module_value(&mut self, node: NodeId) -> Option<Operand<'db>> {
        let Definition::Item(item) = self.definition(node)? else { return None };
        let decl = Decl::Wgsl(item);
        Some(match item.meaning(self.db) {
            Meaning::Const(ty, value) => self.constant(*ty, value.clone(), node),
            Meaning::Override(it) => self.push(
                ExprKind::Override(decl),
                Type::Scalar(it.scalar),
                Class::Value,
                Phase::Override,
                node,
            ),
            Meaning::Global(global) => {
                let is_handle = global.memory.space == Space::Handle;
                let class = if is_handle { Class::Value } else { Class::Reference(global.memory) };
                self.push(ExprKind::Global(decl), global.ty, class, Phase::Runtime, node)
            }
            Meaning::Invalid | Meaning::Type(_) | Meaning::Function(_) => return None,
        })
    }

    fn literal(&mut self, literal: Literal, node: NodeId) -> Operand<'db> {
        let (lane, from, suffix) = match literal {
            Literal::Bool(value) => (value.into(), Scalar::Bool, Suffix::None),
            Literal::Int(value, suffix) => (Lane(value as u64), Scalar::AbstractInt, suffix),
            Literal::Float(bits, suffix) | Literal::HexFloat(bits, suffix) => {
                (Lane(bits), Scalar::AbstractFloat, suffix)
            }
            Literal::TooLarge => {
                return self.fail(Code::Evaluation, node, "this integer is too large");
            }
        };
        let scalar = match suffix {
            Suffix::None => from,
            Suffix::I => Scalar::I32,
            Suffix::U => Scalar::U32,
            Suffix::F => Scalar::F32,
            Suffix::H => {
                self.require(Extension::F16, node);
                Scalar::F16
            }
        };
        match convert_lane(lane, from, scalar) {
            Ok(value) if matches!(literal, Literal::HexFloat(..)) && value != lane => self.fail(
                Code::Evaluation,
                node,
                format!("`{}` cannot hold this value exactly", scalar.name()),
            ),
            Ok(value) => self.constant(Type::Scalar(scalar), Value::scalar(value), node),
            Err(message) => self.fail(Code::Evaluation, node, message),
        }
    }

    /// Checks a constant expression.
    pub(super) fn constant_expression(&mut self, node: NodeId) -> Operand<'db> {
        let operand = self.value(node);
        self.require_constant(operand)
    }

    pub(super) fn require_constant(&mut self, operand: Operand<'db>) -> Operand<'db> {
        if operand.phase == Phase::Const {
            operand
        } else {
            self.not_known_early(operand, Phase::Const)
        }
    }

    #[cold]
    fn not_known_early(&mut self, operand: Operand<'db>, phase: Phase) -> Operand<'db> {
        if !operand.is_error() {
            let needed =
                if phase == Phase::Const { "a constant" } else { "a constant or override" };
            let known = if operand.phase == Phase::Override {
                "the pipeline is created"
            } else {
                "the shader runs"
            };
            let message =
                format!("this must be {needed} expression, but is not known until {known}");
            self.error(Code::NotConstant, operand.node, message);
        }
        self.poison(operand.node)
    }

    /// Checks an override expression, which `convert` gives its final type.
    pub(super) fn setting(
        &mut self,
        node: NodeId,
        convert: impl FnOnce(&mut Self, Operand<'db>) -> Operand<'db>,
    ) -> (Type<'db>, Setting<'db>) {
        let body = std::mem::take(&mut self.out.body.exprs);
        let outer = (self.in_formula, self.unevaluated);
        (self.in_formula, self.unevaluated) = (true, false);
        let mut operand = self.value(node);
        if operand.phase == Phase::Runtime {
            operand = self.not_known_early(operand, Phase::Override);
        }
        let operand = convert(self, operand);
        (self.in_formula, self.unevaluated) = outer;
        let mut exprs = std::mem::replace(&mut self.out.body.exprs, body);
        if let Some(value) = self.known(&operand) {
            return (operand.ty, Setting::Known(value.clone()));
        }
        // Every mention of one override is the same formula, so that arrays sized by it are one type.
        let mut site = self.item.site(node);
        if let [only] = &mut exprs.nodes[..]
            && let ExprKind::Override(decl) = only.kind
        {
            site = decl.site(self.db);
            only.origin = site.node;
        }
        (operand.ty, Setting::Formula(Formula::new(self.db, exprs, site)))
    }

    /// An `i32` or a `u32`. An abstract integer stays abstract.
    pub(super) fn require_integer(&mut self, operand: Operand<'db>) -> Operand<'db> {
        match operand.value_type() {
            Type::Scalar(scalar) if scalar.is_integer() => operand,
            _ if operand.is_error() => self.poison(operand.node),
            _ => {
                let message =
                    format!("expected `i32` or `u32`, found `{}`", self.describe(&operand));
                self.fail(Code::TypeMismatch, operand.node, message)
            }
        }
    }
}
