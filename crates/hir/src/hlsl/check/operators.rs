//! Operators, and the conversions that bring their operands to one type.

use relight_syntax::hlsl::Kind;
use relight_syntax::hlsl::ast::{Node, NodeId};
use smallvec::SmallVec;

use super::Checker;
use super::calls::Args;
use super::operand::{Operand, Source, Special};
use crate::hlsl::Version;
use crate::hlsl::conversion::cost;
use crate::hlsl::ty::{Element, Num, Shape, Ty};
use crate::{Code, Op};

fn operation(kind: Kind) -> Op {
    match kind {
        Kind::Plus | Kind::PlusPlus => Op::Add,
        Kind::Minus | Kind::MinusMinus => Op::Subtract,
        Kind::Star => Op::Multiply,
        Kind::Slash => Op::Divide,
        Kind::Percent => Op::Remainder,
        Kind::Amp | Kind::AmpAmp => Op::And,
        Kind::Pipe | Kind::PipePipe => Op::Or,
        Kind::Caret => Op::Xor,
        Kind::Shl => Op::ShiftLeft,
        Kind::Shr => Op::ShiftRight,
        Kind::EqEq => Op::Equal,
        Kind::BangEq => Op::NotEqual,
        Kind::Less => Op::Less,
        Kind::LessEq => Op::LessEqual,
        Kind::Greater => Op::Greater,
        _ => Op::GreaterEqual,
    }
}

impl<'db> Checker<'db> {
    /// Walks down the left operands with a loop, as a long sum is as deep as it is long.
    pub(super) fn binary_chain(&mut self, mut node: NodeId) -> Operand<'db> {
        let mut chain = SmallVec::<_, 8>::new();
        while let Node::Binary { op, left, right } = self.ast[node] {
            chain.push((op, right, self.ast.token(node)));
            node = left;
        }
        let mut left = self.expression(node);
        for (kind, right, token) in chain.into_iter().rev() {
            left = match kind {
                Kind::Comma => self.expression(right),
                Kind::AmpAmp | Kind::PipePipe if self.short_circuits(left) => {
                    self.short_circuit(kind, left, right)
                }
                _ => {
                    let left = if let Ty::Struct(_) = left.ty { left } else { self.load(left) };
                    let right = self.value(right);
                    self.token = token;
                    self.binary(kind, left, right)
                }
            };
        }
        left
    }

    fn short_circuits(&self, condition: Operand<'db>) -> bool {
        self.config.version >= Version::V2021
            && condition.ty.num().is_some_and(|it| it.shape.count() == 1)
    }

    fn short_circuit(&mut self, kind: Kind, left: Operand<'db>, right: NodeId) -> Operand<'db> {
        let (token, left, when) = (self.token, self.condition(left), kind == Kind::AmpAmp);
        let right = self.only_if(left, when, right);
        self.token = token;
        match self.known_integer(left) {
            Some(known) if (known != 0) != when && right.ty.num().is_some() => {
                self.number(right.ty.with_element(Element::Bool), known)
            }
            _ => self.binary(kind, left, right),
        }
    }

    /// The value of `node`, which is evaluated only if `condition` equals `when`.
    fn only_if(&mut self, condition: Operand<'db>, when: bool, node: NodeId) -> Operand<'db> {
        let Some(known) = self.known_integer(condition) else {
            let condition = self.id(condition);
            return self.guarded(condition, when, |this| this.expression(node));
        };
        let (mark, value) = (self.mark(), self.value(node));
        if (known != 0) == when {
            return value;
        }
        self.rewind(mark);
        if value.source == Source::Nothing { value } else { self.zero(value.ty) }
    }

    /// The type in which an operator works on all of `args`.
    pub(super) fn common(&mut self, args: &[Operand<'db>]) -> Option<Num> {
        let combine = |all: Num, arg: &Operand<'db>| {
            let num = arg.ty.num()?;
            Some(Num {
                element: all.element.combine(num.element),
                shape: all.shape.combine(num.shape)?,
            })
        };
        let common = args[0].ty.num().and_then(|first| args[1..].iter().try_fold(first, combine));
        let common = common.map(|it| self.settle(it, args));
        match common {
            Some(common) => args.iter().for_each(|&arg| self.warn_of_truncation(arg, common.shape)),
            None => _ = self.does_not_take(args),
        }
        common
    }

    /// Only literals make a literal, so an `int` times `0.5` is a `float`. A choice between literals
    /// counts as one while it is not spread over several components.
    fn settle(&self, common: Num, args: &[Operand<'db>]) -> Num {
        let stays_literal = |&arg: &Operand<'db>| {
            arg.ty.element().is_some_and(Element::is_literal)
                && (common.shape.count() == 1 || self.known(arg).is_some())
        };
        if !common.element.is_literal() || args.iter().all(stays_literal) {
            return common;
        }
        let elements = args.iter().map(|&it| self.natural_element(it));
        Num { element: elements.fold(Element::Bool, Element::combine), ..common }
    }

    #[cold]
    pub(super) fn does_not_take(&mut self, args: &[Operand<'db>]) -> Operand<'db> {
        if args.iter().any(|arg| arg.ty == Ty::Error) {
            return self.poison();
        }
        let types: Vec<_> = args.iter().map(|arg| self.name(arg.ty)).collect();
        self.fail(
            Code::NoOverload,
            format!("`{}` cannot take ({})", self.ast.chunk.token(self.token), types.join(", ")),
        )
    }

    pub(super) fn binary(
        &mut self,
        kind: Kind,
        left: Operand<'db>,
        right: Operand<'db>,
    ) -> Operand<'db> {
        if let Ty::Struct(_) = left.ty {
            let symbol = self.ast.chunk.token(self.token);
            let symbol = if kind.binary_precedence().is_some_and(|it| it == 6 || it == 7) {
                symbol
            } else {
                symbol.trim_end_matches('=')
            };
            return self.call_operator(left, symbol, &Args::of(&[right]));
        }
        let (op, Some(mut common)) = (operation(kind), self.common(&[left, right])) else {
            return self.poison();
        };
        let is_shift = matches!(op, Op::ShiftLeft | Op::ShiftRight);
        if matches!(kind, Kind::AmpAmp | Kind::PipePipe) {
            common.element = Element::Bool;
        } else if common.element.is_float()
            && (is_shift || matches!(op, Op::And | Op::Or | Op::Xor))
        {
            return self.does_not_take(&[left, right]);
        } else if is_shift {
            common.element = match (left.ty.element(), common.element) {
                (Some(Element::IntLiteral), element @ (Element::IntLiteral | Element::U32))
                    if self.known(left).is_some() =>
                {
                    element
                }
                (Some(Element::IntLiteral), _) => self.shifted_literal(left),
                (Some(Element::Bool) | None, _) => Element::I32,
                (Some(element), _) => element,
            };
        } else if common.element == Element::Bool
            && !matches!(op, Op::Equal | Op::NotEqual | Op::And | Op::Or | Op::Xor)
        {
            common.element = Element::I32;
        }
        if op == Op::Multiply
            && common.element.is_float()
            && let Some(product) = self.scale(left, right, common)
        {
            return product;
        }
        let args = [left, right].map(|it| self.convert_num(it, common));
        match op {
            _ if is_shift => self.by_rows(&args, |this, rows| this.shift(op, rows[0], rows[1])),
            _ if op.is_comparison() => self.lanewise(op, &args, Element::Bool),
            _ => self.lanewise(op, &args, common.element),
        }
    }

    /// DXC takes a literal that is shifted by a signed count for an `int`, even past 2^31.
    fn shifted_literal(&mut self, literal: Operand<'db>) -> Element {
        let element = self.natural_element(literal);
        if element != Element::U32 {
            return element;
        }
        self.warn(Code::Truncation, literal.token, "in this shift the literal is a negative `int`")
            .help("give it the suffix `u`");
        Element::I32
    }

    /// A vector or a matrix times a scalar is one instruction.
    fn scale(
        &mut self,
        left: Operand<'db>,
        right: Operand<'db>,
        common: Num,
    ) -> Option<Operand<'db>> {
        let (many, one) = if left.ty.shape().count() == 1 { (right, left) } else { (left, right) };
        (one.ty.shape().count() == 1 && common.shape.count() > 1).then(|| {
            let args = [
                self.convert_num(many, common),
                self.convert_num(one, Num { shape: Shape::Scalar, ..common }),
            ];
            self.op(Op::Scale, &args, Ty::Num(common))
        })
    }

    /// Only the low bits of the count matter. It has the type of the value.
    pub(super) fn shift(
        &mut self,
        op: Op,
        value: Operand<'db>,
        count: Operand<'db>,
    ) -> Operand<'db> {
        let value = if self.known(count).is_none() { self.concrete(value) } else { value };
        let Some(element) = value.ty.element() else { return self.poison() };
        let (count, highest) = (
            self.convert_element(count, element),
            self.number(value.ty, (element.scalar().bits() - 1).into()),
        );
        let count = self.op(Op::And, &[count, highest], value.ty);
        match self.known(value).zip(self.known(count)) {
            _ if self.known_integer(count) == Some(0) => value,
            // The evaluator refuses to shift bits out, which is no error here.
            Some((bits, counts)) if op == Op::ShiftLeft => {
                let (bits, counts) = (bits.lanes(), counts.lanes());
                let lane = |index: usize| {
                    crate::Lane::from_int(
                        (bits[index].0 << counts[index].0).into(),
                        element.scalar(),
                    )
                };
                self.constant(value.ty, crate::Value::from_fn(value.ty.shape().count(), lane))
            }
            _ => self.op(op, &[value, count], value.ty),
        }
    }

    pub(super) fn prefix(&mut self, kind: Kind, operand: NodeId) -> Operand<'db> {
        if matches!(kind, Kind::PlusPlus | Kind::MinusMinus) {
            return self.step_by_one(kind, operand, false);
        }
        let (token, operand) = (self.token, self.expression(operand));
        self.token = token;
        let (op, element) = match (kind, operand.ty.element()) {
            _ if matches!(operand.ty, Ty::Struct(_)) => {
                return self.call_operator(operand, self.ast.chunk.token(token), &Args::default());
            }
            (Kind::Bang, Some(_)) => (Op::Not, Element::Bool),
            (Kind::Tilde, Some(element)) if !element.is_float() => {
                (Op::Not, element.combine(Element::IntLiteral))
            }
            (Kind::Plus | Kind::Minus, Some(element)) => {
                (Op::Negate, element.combine(Element::IntLiteral))
            }
            _ => return self.does_not_take(&[operand]),
        };
        let element = if operand.ty.element() == Some(Element::Bool) && kind != Kind::Bang {
            Element::I32
        } else {
            element
        };
        let value = self.convert_element(operand, element);
        match self.known(value) {
            _ if kind == Kind::Plus => value,
            // Infinity does not fold, and must stay a constant all the same.
            Some(known) if value.ty.shape() == Shape::Scalar && element.is_float() => self
                .constant(
                    value.ty,
                    crate::Value::scalar(crate::Lane::from_float(-known.first().float())),
                ),
            _ => self.lanewise(op, &[value], element),
        }
    }

    pub(super) fn step_by_one(
        &mut self,
        kind: Kind,
        operand: NodeId,
        gives_old: bool,
    ) -> Operand<'db> {
        let (token, target) = (self.token, self.expression(operand));
        self.token = token;
        if target.ty.element().is_none_or(|it| it == Element::Bool) {
            return self.does_not_take(&[target]);
        }
        let (old, one) = (self.load(target), self.number(Ty::scalar(Element::IntLiteral), 1));
        let new = self.binary(kind, old, one);
        let new = self.assign(target, new);
        if gives_old { old } else { new }
    }

    pub(super) fn assignment(
        &mut self,
        op: Option<Kind>,
        target: NodeId,
        value: NodeId,
    ) -> Operand<'db> {
        let (token, mut value) = (self.token, self.value(value));
        let target = self.expression(target);
        self.token = token;
        if let Some(kind) = op {
            let old = self.load(target);
            value = self.binary(kind, old, value);
        }
        self.assign(target, value)
    }

    /// Gives the target again, as C++ does, unless reading it would cost more than the value.
    fn assign(&mut self, target: Operand<'db>, value: Operand<'db>) -> Operand<'db> {
        if !self.check_writable(target) {
            return self.poison();
        }
        let value = self.convert(value, target.ty);
        self.store(target, value);
        if matches!(target.source, Source::Place(place) if !self.memory_of(place).space.is_shared())
            || matches!(self.as_special(target), Some(Special::Bits { .. }))
        {
            target
        } else {
            value
        }
    }

    pub(super) fn conditional(
        &mut self,
        condition: NodeId,
        yes: NodeId,
        no: NodeId,
    ) -> Operand<'db> {
        let (token, mut condition) = (self.token, self.value(condition));

        let [yes, no] = if self.short_circuits(condition) {
            condition = self.condition(condition);
            [self.only_if(condition, true, yes), self.only_if(condition, false, no)]
        } else {
            [self.value(yes), self.value(no)]
        };
        self.token = token;
        self.select(condition, yes, no)
    }

    pub(super) fn select(
        &mut self,
        condition: Operand<'db>,
        yes: Operand<'db>,
        no: Operand<'db>,
    ) -> Operand<'db> {
        let Some(shape) = condition
            .ty
            .num()
            .map(|it| it.shape)
            .filter(|_| yes.ty != Ty::Error && no.ty != Ty::Error)
        else {
            return self.does_not_take(&[condition, yes, no]);
        };
        let ty = match (yes.ty, no.ty) {
            (Ty::Void, Ty::Void) => return self.nothing(),
            (Ty::Enum(..), _) if yes.ty == no.ty && shape.count() == 1 => yes.ty,
            _ if yes.ty.num().is_some() && no.ty.num().is_some() => {
                let Some(common) = self.common(&[yes, no]) else { return self.poison() };
                let Some(both) =
                    common.shape.combine(if shape.count() == 1 { Shape::Scalar } else { shape })
                else {
                    return self.does_not_take(&[condition, yes, no]);
                };
                Ty::Num(self.settle(Num { shape: both, ..common }, &[yes, no]))
            }
            _ if shape.count() > 1
                || matches!(yes.ty, Ty::String | Ty::Untyped)
                || yes.ty.num().is_some() != no.ty.num().is_some() =>
            {
                return self.does_not_take(&[condition, yes, no]);
            }
            _ if cost(self.db, no.ty, yes.ty).is_some() => yes.ty,
            _ => no.ty,
        };
        let [yes, no] = [yes, no].map(|it| {
            if it.ty.num().is_some() && ty.num().is_some() {
                self.cast(it, ty)
            } else {
                self.convert(it, ty)
            }
        });
        let condition = self.convert_num(
            condition,
            Num {
                element: Element::Bool,
                shape: if shape.count() == 1 { Shape::Scalar } else { ty.shape() },
            },
        );
        match self.known_integer(condition) {
            Some(0) => no,
            Some(_) => yes,
            None if ty
                .num()
                .is_some_and(|it| it.element.is_literal() && it.shape == Shape::Scalar) =>
            {
                self.special(ty, Special::Choice { condition, yes, no }, false)
            }
            None if shape.count() == 1 => self.op(Op::Select, &[condition, yes, no], ty),
            None => self
                .by_rows(&[condition, yes, no], |this, rows| this.op(Op::Select, rows, rows[1].ty)),
        }
    }
}
