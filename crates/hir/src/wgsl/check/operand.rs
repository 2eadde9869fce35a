//! The result of checking an expression, and the conversions and operations on it.

use relight_syntax::wgsl::ast::NodeId;
use smallvec::SmallVec;

use super::{Checker, WrittenType};
use crate::eval::{self, check_operands, evaluate};
use crate::wgsl::conversion::{concrete, converts};
use crate::wgsl::display::pointer_name;
use crate::{Code, Expr, ExprId, ExprKind, Memory, Op, Run, Space, Type, Value};

#[derive(Clone, Copy)]
pub(super) struct Operand<'db> {
    /// For a reference or a pointer, the type of what it refers to.
    pub ty: Type<'db>,
    pub class: Class,
    pub phase: Phase,
    /// For a constant an index into the checker's values, and otherwise an `ExprId`.
    pub index: u32,
    pub node: NodeId,
}

pub(super) type Operands<'db> = SmallVec<Operand<'db>, 4>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Value,
    Reference(Memory),
    Pointer(Memory),
}

/// When a value becomes known.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    Const,
    Override,
    Runtime,
}

impl<'db> Operand<'db> {
    #[inline]
    pub fn is_error(&self) -> bool {
        matches!(self.ty, Type::Error)
    }

    /// Its type as a plain value. A pointer has none.
    #[inline]
    pub fn value_type(&self) -> Type<'db> {
        if self.class == Class::Value { self.ty } else { Type::Void }
    }

    pub fn pointer(&self) -> Option<Memory> {
        if let Class::Pointer(memory) = self.class { Some(memory) } else { None }
    }

    /// The expression, which a constant does not have.
    pub fn expr(&self) -> Option<ExprId> {
        (self.phase != Phase::Const).then_some(ExprId(self.index))
    }
}

impl<'db> Checker<'db> {
    #[inline]
    pub(super) fn constant(&mut self, ty: Type<'db>, value: Value, node: NodeId) -> Operand<'db> {
        self.values.push(value);
        Operand {
            ty,
            class: Class::Value,
            phase: Phase::Const,
            index: self.values.len() as u32 - 1,
            node,
        }
    }

    #[inline]
    pub(super) fn known(&self, operand: &Operand) -> Option<&Value> {
        (operand.phase == Phase::Const).then(|| &self.values[operand.index as usize])
    }

    /// The value of a constant integer scalar.
    pub(super) fn known_int(&self, operand: &Operand) -> Option<i128> {
        let Type::Scalar(scalar) = operand.ty else { return None };
        Some(self.known(operand).filter(|_| scalar.is_integer())?.first().int(scalar))
    }

    /// Appends an expression to the body.
    #[inline]
    pub(super) fn push(
        &mut self,
        kind: ExprKind,
        ty: Type<'db>,
        class: Class,
        phase: Phase,
        node: NodeId,
    ) -> Operand<'db> {
        let place = match class {
            Class::Reference(memory) | Class::Pointer(memory) => Some(memory),
            Class::Value => ty.is_handle().then_some(Memory::HANDLE),
        };
        let id = self.out.body.exprs.push(Expr { kind, ty, place, origin: node.0 });
        Operand { ty, class, phase, index: id.0, node }
    }

    #[inline]
    pub(super) fn push_runtime(
        &mut self,
        kind: ExprKind,
        ty: Type<'db>,
        node: NodeId,
    ) -> Operand<'db> {
        self.push(kind, ty, Class::Value, Phase::Runtime, node)
    }

    pub(super) fn next_id(&self) -> u32 {
        self.out.body.exprs.nodes.len() as u32
    }

    /// The expression for an operand. A constant gets one now.
    #[inline]
    pub(super) fn id(&mut self, operand: Operand<'db>) -> ExprId {
        operand.expr().unwrap_or_else(|| {
            let constants = &mut self.out.body.exprs.constants;
            constants.push(self.values[operand.index as usize].clone());
            let kind = ExprKind::Constant(constants.len() as u32 - 1);
            ExprId(self.push_runtime(kind, operand.ty, operand.node).index)
        })
    }

    #[inline]
    pub(super) fn arguments(&mut self, operands: &[Operand<'db>]) -> Run {
        let start = self.out.body.exprs.operands.len() as u32;
        for &operand in operands {
            let id = self.id(operand);
            self.out.body.exprs.operands.push(id);
        }
        Run { start, end: start + operands.len() as u32 }
    }

    /// Notes that the next expression may write to `place`.
    pub(super) fn record_write(&mut self, place: Operand) {
        if let (Class::Reference(memory) | Class::Pointer(memory), Some(id)) =
            (place.class, place.expr())
            && memory.space == Space::Function
            && !self.in_formula
        {
            let write = (ExprId(self.next_id()), self.out.body.exprs.root(id));
            self.out.body.writes.push(write);
        }
    }

    /// Evaluates an operation now if it can, and otherwise adds it to the body.
    pub(super) fn apply(
        &mut self,
        op: Op,
        args: &[Operand<'db>],
        ty: Type<'db>,
        node: NodeId,
    ) -> Operand<'db> {
        let (mut earliest, mut latest) = (Phase::Runtime, Phase::Const);
        for arg in args {
            if arg.is_error() {
                return self.poison(node);
            }
            (earliest, latest) = (earliest.min(arg.phase), latest.max(arg.phase));
        }
        let phase = if op.is_constant() { latest } else { Phase::Runtime };
        if phase == Phase::Const {
            let value = |arg: &Operand<'db>| (arg.ty, &self.values[arg.index as usize]);
            let result =
                evaluate(self.db, op, &args.iter().map(value).collect::<SmallVec<_, 4>>(), ty);
            return self.evaluated(result, ty, node);
        }
        if (earliest == Phase::Const || matches!(op, Op::View(_))) && !self.unevaluated {
            let operand = |index: usize| args.get(index).map(|arg| (arg.ty, self.known(arg)));
            if let Err(message) = check_operands(self.db, op, operand, ty) {
                self.error(Code::Evaluation, node, message);
            }
        }
        let args = self.arguments(args);
        self.push(ExprKind::Op { op, args }, ty, Class::Value, phase, node)
    }

    #[inline]
    pub(super) fn evaluated(
        &mut self,
        result: eval::Result<Value>,
        ty: Type<'db>,
        node: NodeId,
    ) -> Operand<'db> {
        match result {
            Ok(value) => self.constant(ty, value, node),
            Err(_) if self.unevaluated => self.constant(ty, Value::zero(ty), node),
            Err(message) => self.fail(Code::Evaluation, node, message),
        }
    }

    /// Converts to a type of the same shape.
    #[inline]
    pub(super) fn convert(&mut self, operand: Operand<'db>, ty: Type<'db>) -> Operand<'db> {
        if operand.ty == ty {
            operand
        } else {
            self.apply(Op::Convert, &[operand], ty, operand.node)
        }
    }

    #[inline]
    pub(super) fn concretize(&mut self, operand: Operand<'db>) -> Operand<'db> {
        if operand.phase == Phase::Const {
            self.convert(operand, concrete(self.db, operand.ty))
        } else {
            operand
        }
    }

    /// Applies the automatic conversion to `ty`, and reports if there is none.
    #[inline]
    pub(super) fn coerce(&mut self, operand: Operand<'db>, ty: Type<'db>) -> Operand<'db> {
        if operand.value_type() == ty {
            operand
        } else if converts(self.db, operand.value_type(), ty) {
            self.convert(operand, ty)
        } else {
            self.mismatch(operand, WrittenType { ty, pointer: None })
        }
    }

    pub(super) fn coerce_to_written(
        &mut self,
        operand: Operand<'db>,
        to: WrittenType<'db>,
    ) -> Operand<'db> {
        match to.pointer {
            None => self.coerce(operand, to.ty),
            Some(_) if operand.pointer() == to.pointer && operand.ty == to.ty => operand,
            Some(_) => self.mismatch(operand, to),
        }
    }

    #[cold]
    fn mismatch(&mut self, operand: Operand<'db>, to: WrittenType<'db>) -> Operand<'db> {
        if !operand.is_error() && to.ty != Type::Error {
            let (expected, found) = (self.written_name(to), self.describe(&operand));
            let can_cast = to.pointer.is_none()
                && to.ty.scalar().is_some_and(|it| operand.value_type().with_scalar(it) == to.ty);
            let message = format!("expected `{expected}`, found `{found}`");
            let diagnostic = self.error(Code::TypeMismatch, operand.node, message);
            if can_cast {
                diagnostic.help(format!("convert it with `{expected}(...)`"));
            }
        }
        self.poison(operand.node)
    }

    /// The type of an operand, for a message.
    pub(super) fn describe(&self, operand: &Operand<'db>) -> String {
        self.written_name(WrittenType { ty: operand.ty, pointer: operand.pointer() })
    }

    pub(super) fn describe_all(&self, operands: &[Operand<'db>]) -> String {
        operands.iter().map(|operand| self.describe(operand)).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn written_name(&self, written: WrittenType<'db>) -> String {
        written
            .pointer
            .map_or_else(|| self.name(written.ty), |it| pointer_name(self.db, written.ty, it))
    }
}
