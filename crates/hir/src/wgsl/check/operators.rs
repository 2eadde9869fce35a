//! Unary and binary operators.

use relight_syntax::wgsl::SyntaxKind as K;
use relight_syntax::wgsl::ast::NodeId;

use super::Checker;
use super::operand::{Class, Operand, Phase};
use crate::wgsl::conversion::{common_scalar, concrete, scalar_converts};
use crate::{Code, ExprId, ExprKind, Op, Scalar, Type};

impl<'db> Checker<'db> {
    pub(super) fn unary(&mut self, token: K, operand: NodeId, node: NodeId) -> Operand<'db> {
        if token == K::Amp {
            return self.address_of(operand, node);
        }
        let operand = self.value(operand);
        let scalar = operand.value_type().as_numeric().map(|(scalar, _)| scalar);
        let op = match (token, scalar, operand.class) {
            (K::Star, _, Class::Pointer(memory)) => {
                return Operand { class: Class::Reference(memory), node, ..operand };
            }
            (K::Minus, Some(scalar), _) if scalar.is_float() || scalar.is_signed_integer() => {
                Op::Negate
            }
            (K::Bang, Some(Scalar::Bool), _) => Op::Not,
            (K::Tilde, Some(scalar), _) if scalar.is_integer() => Op::Not,
            _ if operand.is_error() => return self.poison(node),
            _ => {
                let message = format!(
                    "`{}` cannot be applied to `{}`",
                    token.spelling(),
                    self.describe(&operand)
                );
                return self.fail(Code::NoOverload, node, message);
            }
        };
        self.apply(op, &[operand], operand.ty, node)
    }

    fn address_of(&mut self, operand: NodeId, node: NodeId) -> Operand<'db> {
        let operand = self.expression(operand);
        let (Class::Reference(memory), Some(id)) = (operand.class, operand.expr()) else {
            if operand.is_error() {
                return self.poison(node);
            }
            let what = if operand.ty.is_handle() { "a texture or sampler" } else { "a value" };
            return self.fail(
                Code::InvalidPointer,
                node,
                format!("`&` needs a variable, but this is {what}"),
            );
        };
        let exprs = &self.out.body.exprs;
        if let ExprKind::Part { base, .. }
        | ExprKind::Index { base, .. }
        | ExprKind::Swizzle { base, .. } = exprs[id].kind
            && let Type::Vector(..) = exprs[base].ty
        {
            return self.fail(Code::InvalidPointer, node, "part of a vector has no address");
        }
        Operand { class: Class::Pointer(memory), node, ..operand }
    }

    /// Applies one operator of a chain.
    #[inline]
    pub(super) fn operator_step(
        &mut self,
        token: K,
        left: Operand<'db>,
        right: NodeId,
        node: NodeId,
    ) -> Operand<'db> {
        let left = self.load(left);
        if matches!(token, K::AmpAmp | K::PipePipe) {
            return self.short_circuit(token == K::AmpAmp, left, right, node);
        }
        let right = self.value(right);
        self.binary(token, left, right, node)
    }

    /// The right operand is evaluated only if the left one equals `when`.
    fn short_circuit(
        &mut self,
        when: bool,
        left: Operand<'db>,
        right: NodeId,
        node: NodeId,
    ) -> Operand<'db> {
        let left = self.coerce(left, Type::BOOL);
        let skips = self.known(&left).is_some_and(|value| value.first().is_true() != when);
        let (nodes, constants) = (self.next_id() as usize, self.out.body.exprs.constants.len());
        let condition = self.id(left);
        let guard = self.push_runtime(
            ExprKind::Guard { condition, when, join: condition },
            Type::Void,
            node,
        );
        let guard = self.id(guard);

        let outer = self.unevaluated;
        self.unevaluated |= skips;
        let right = self.value(right);
        let right = self.coerce(right, Type::BOOL);
        self.unevaluated = outer;

        let phase = left.phase.max(right.phase);
        let is_error = left.is_error() || right.is_error();
        if phase == Phase::Const && !is_error {
            self.out.body.exprs.nodes.truncate(nodes);
            self.out.body.exprs.constants.truncate(constants);
            return Operand { node, ..if skips { left } else { right } };
        }
        let value = self.id(right);
        let join = ExprId(self.next_id());
        self.out.body.exprs.nodes[guard.index()].kind = ExprKind::Guard { condition, when, join };
        let joined =
            self.push(ExprKind::Join { guard, value }, Type::BOOL, Class::Value, phase, node);
        if is_error { self.poison(node) } else { joined }
    }

    pub(super) fn binary(
        &mut self,
        token: K,
        left: Operand<'db>,
        right: Operand<'db>,
        node: NodeId,
    ) -> Operand<'db> {
        if let Some(result) = self.try_binary(token, left, right, node) {
            return result;
        }
        if !left.is_error() && !right.is_error() {
            let (a, b) = (self.describe(&left), self.describe(&right));
            let message = format!("`{}` cannot be applied to `{a}` and `{b}`", token.spelling());
            let scalars = left.value_type().scalar().zip(right.value_type().scalar());
            let diagnostic = self.error(Code::NoOverload, node, message);
            if matches!(token, K::Shl | K::Shr) {
                diagnostic.help("a shift takes integers, and a `u32` count for each of them");
            } else if scalars.is_some_and(|(a, b)| common_scalar(a, b).is_none()) {
                diagnostic.help("WGSL does not mix scalar types; convert one side");
            }
        }
        self.poison(node)
    }

    fn try_binary(
        &mut self,
        token: K,
        left: Operand<'db>,
        right: Operand<'db>,
        node: NodeId,
    ) -> Option<Operand<'db>> {
        let (a, b) = (left.value_type(), right.value_type());
        let op = match token {
            K::Plus => Op::Add,
            K::Minus => Op::Subtract,
            K::Star => Op::Multiply,
            K::Slash => Op::Divide,
            K::Percent => Op::Remainder,
            K::Amp => Op::And,
            K::Pipe => Op::Or,
            K::Caret => Op::Xor,
            K::EqEq => Op::Equal,
            K::BangEq => Op::NotEqual,
            K::Less => Op::Less,
            K::LessEq => Op::LessEqual,
            K::Greater => Op::Greater,
            K::GreaterEq => Op::GreaterEqual,
            K::Shl => return self.shift(Op::ShiftLeft, left, right, node),
            _ => return self.shift(Op::ShiftRight, left, right, node),
        };
        let scalar = common_scalar(a.scalar()?, b.scalar()?)?;
        let (a, b) = (a.with_scalar(scalar), b.with_scalar(scalar));
        let (op, result) = binary_signature(op, scalar, a, b)?;
        let mut args = [self.convert(left, a), self.convert(right, b)];
        match op {
            Op::Scale if matches!(a, Type::Scalar(_)) => args.swap(0, 1),
            Op::Scale | Op::MatrixProduct => {}
            _ if a != b => args = args.map(|arg| self.splat(arg, result)),
            _ => {}
        }
        Some(self.apply(op, &args, result, node))
    }

    fn shift(
        &mut self,
        op: Op,
        left: Operand<'db>,
        right: Operand<'db>,
        node: NodeId,
    ) -> Option<Operand<'db>> {
        let (scalar, lanes) = left.value_type().as_numeric()?;
        let (count, count_lanes) = right.value_type().as_numeric()?;
        if !scalar.is_integer() || !scalar_converts(count, Scalar::U32) || lanes != count_lanes {
            return None;
        }
        let ty = if right.phase == Phase::Const { left.ty } else { concrete(self.db, left.ty) };
        let args = [self.convert(left, ty), self.convert(right, ty.with_scalar(Scalar::U32))];
        Some(self.apply(op, &args, ty, node))
    }

    /// Repeats a scalar to make the vector `ty`, and leaves anything else alone.
    pub(super) fn splat(&mut self, operand: Operand<'db>, ty: Type<'db>) -> Operand<'db> {
        let (Type::Scalar(scalar), Type::Vector(_, lanes)) = (operand.ty, ty) else {
            return operand;
        };
        self.apply(
            Op::Construct,
            &[operand; 4][..lanes.into()],
            Type::Vector(scalar, lanes),
            operand.node,
        )
    }
}

/// The operation and result type, for operands that both have `scalar` as their scalar type.
fn binary_signature<'db>(
    op: Op,
    scalar: Scalar,
    a: Type<'db>,
    b: Type<'db>,
) -> Option<(Op, Type<'db>)> {
    use Type::{Matrix, Scalar as One, Vector};
    let is_arithmetic =
        matches!(op, Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Remainder);
    let scalar_is_allowed = match op {
        Op::Equal | Op::NotEqual => true,
        Op::And | Op::Or => !scalar.is_float(),
        Op::Xor => scalar.is_integer(),
        _ => scalar != Scalar::Bool,
    };
    if !scalar_is_allowed {
        return None;
    }
    let product = |fits: bool, ty| fits.then_some((Op::MatrixProduct, ty));
    match (op, a, b) {
        (_, One(_) | Vector(..), _) if a == b => {
            Some((op, if op.is_comparison() { a.with_scalar(Scalar::Bool) } else { a }))
        }
        (Op::Multiply, One(_), other) | (Op::Multiply, other, One(_)) if scalar.is_float() => {
            Some((Op::Scale, other))
        }
        (_, One(_), vector @ Vector(..)) | (_, vector @ Vector(..), One(_)) if is_arithmetic => {
            Some((op, vector))
        }
        (Op::Add | Op::Subtract, Matrix { .. }, _) if a == b => Some((op, a)),
        (Op::Multiply, Matrix { columns, rows, .. }, Vector(_, lanes)) => {
            product(columns == lanes, Vector(scalar, rows))
        }
        (Op::Multiply, Vector(_, lanes), Matrix { columns, rows, .. }) => {
            product(rows == lanes, Vector(scalar, columns))
        }
        (
            Op::Multiply,
            Matrix { columns: inner, rows, .. },
            Matrix { columns, rows: other, .. },
        ) => product(inner == other, Matrix { scalar, columns, rows }),
        _ => None,
    }
}
