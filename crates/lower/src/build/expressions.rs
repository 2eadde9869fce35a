//! Walks a run of expressions.

use relight_hir::{AtomicOp, Barrier, ExprId, ExprKind, Op, Run, Space, Type};
use smallvec::SmallVec;

use super::Lowerer;
use super::places::{Home, Place, PlaceId, Step};
use super::promotion::Storage;
use crate::ir::{InstKind, ValueId};

/// A short right side of `&&` or `||` costs less to evaluate than to jump over.
const MAX_EAGER_EXPRESSIONS: u32 = 12;

impl<'db> Lowerer<'_, 'db> {
    #[inline]
    pub(super) fn value(&self, id: ExprId) -> ValueId {
        ValueId(self.frame.results[id.index()])
    }

    #[inline]
    pub(super) fn place(&self, id: ExprId) -> PlaceId {
        PlaceId(self.frame.results[id.index()])
    }

    pub(super) fn evaluate(&mut self, run: Run) {
        let exprs = self.frame.exprs;
        let mut id = ExprId(run.start);
        while id.0 < run.end {
            let expr = &exprs[id];
            if self.context.debug_info && !self.frame.is_formula {
                self.b.f.origins.push((ValueId(self.b.f.insts.len() as u32), expr.origin));
            }
            match expr.kind {
                ExprKind::Guard { condition, when, join } => {
                    id = self.guard(id, condition, when, join)
                }
                _ if expr.place.is_some() => {
                    self.frame.results[id.index()] = self.place_expression(id).0
                }
                _ => {
                    let value = if self.has_choices {
                        self.for_each_choice(id)
                    } else {
                        self.value_expression(id)
                    };
                    self.frame.results[id.index()] = value.0;
                    if self.frame.storage[id.index()] == Storage::Memory {
                        let copy = self.temporary(value);
                        self.frame.copies.insert(id, copy);
                    }
                }
            }
            id.0 += 1;
        }
    }

    fn place_expression(&mut self, id: ExprId) -> PlaceId {
        let exprs = self.frame.exprs;
        let expr = &exprs[id];
        match expr.kind {
            ExprKind::Global(decl) => self.global(decl),
            ExprKind::Let(place) => self.place(place),
            ExprKind::Var { name, initializer } => {
                self.declare(id, name, initializer.map(|it| self.value(it)))
            }
            ExprKind::Part { base, index } => {
                self.step(self.place(base), Step::Part(index), expr.ty)
            }
            ExprKind::Index { base, index } => self.element(self.place(base), self.value(index)),
            ExprKind::Swizzle { base, lanes } => {
                self.step(self.place(base), Step::Swizzle(lanes), expr.ty)
            }
            ExprKind::Op { op, args } => {
                let args = exprs.args(args);
                match op {
                    Op::View(rules) => {
                        let size = args.get(2).map(|&it| self.value(it));
                        self.view(self.place(args[0]), self.value(args[1]), size, expr.ty, rules)
                    }
                    Op::AtAddress(rules) => self.at_address(self.value(args[0]), expr.ty, rules),
                    Op::Texel => {
                        self.step(self.place(args[0]), Step::Texel(self.value(args[1])), expr.ty)
                    }
                    Op::Counter => self.counter(self.place(args[0])),
                    _ => self.follow(self.value(args[0]), expr),
                }
            }
            // A parameter, which has been received already.
            _ => self.place(id),
        }
    }

    #[inline]
    pub(super) fn value_expression(&mut self, id: ExprId) -> ValueId {
        let exprs = self.frame.exprs;
        let expr = &exprs[id];
        match expr.kind {
            ExprKind::Constant(index) => self.b.constant(expr.ty, exprs.constant(index).clone()),
            ExprKind::Override(decl) => self.override_value(decl),
            ExprKind::Let(value) => self.value(value),
            ExprKind::Part { base, index } => self.b.extract(self.value(base), index),
            ExprKind::Index { base, index } => self.index_value(base, self.value(index)),
            ExprKind::Swizzle { base, lanes } => {
                self.b.shuffle(self.value(base), self.value(base), lanes, expr.ty)
            }
            ExprKind::Load(place) => self.load(self.place(place)),
            ExprKind::Store { place, value } => {
                self.assign(self.place(place), self.value(value));
                ValueId::default()
            }
            ExprKind::Op { op, args } if op.is_constant() => {
                let args: SmallVec<_, 4> =
                    exprs.args(args).iter().map(|&arg| self.value(arg)).collect();
                self.compute(op, &args, expr.ty)
            }
            ExprKind::Op { op, args } => self.special_operation(op, exprs.args(args), expr.ty),
            ExprKind::Call { callee, args } => self.call(callee, exprs.args(args), expr.ty),
            ExprKind::Join { guard, value } | ExprKind::Guarded { guard, value } => {
                self.join(guard, id, self.value(value))
            }
            _ => self.value(id),
        }
    }

    fn index_value(&mut self, base: ExprId, index: ValueId) -> ValueId {
        let value = self.value(base);
        let ty = self.b.ty(value);
        if let Type::Vector(_, lanes) = ty {
            let index = self.clamp_index(index, lanes.into());
            return self.extract_lane(value, index);
        }
        let copy = self.copy_of(base).unwrap_or_else(|| self.temporary(value));
        let element = self.element(copy, index);
        self.load(element)
    }

    /// Where a value is in the copy that was made of the aggregate that it is part of.
    fn copy_of(&mut self, mut id: ExprId) -> Option<PlaceId> {
        let exprs = self.frame.exprs;
        while let ExprKind::Let(inner) = exprs[id].kind {
            id = inner;
        }
        Some(match exprs[id].kind {
            ExprKind::Part { base, index } => {
                let base = self.copy_of(base)?;
                self.step(base, Step::Part(index), exprs[id].ty)
            }
            ExprKind::Index { base, index } => {
                let base = self.copy_of(base)?;
                self.element(base, self.value(index))
            }
            _ => *self.frame.copies.get(&id)?,
        })
    }

    /// Whether the expressions between a guard and its join can run whatever the condition.
    fn is_eager(&self, guard: ExprId, join: ExprId) -> bool {
        let is_harmless = |id: ExprId| match self.frame.exprs[id].kind {
            ExprKind::Op { op, .. } => {
                op.is_constant() && !matches!(op, Op::Divide | Op::Remainder)
            }
            // Reading shared memory could race with a write that the condition rules out.
            ExprKind::Load(place) => {
                self.frame.exprs[place].place.is_some_and(|it| {
                    matches!(it.space, Space::Function | Space::Private | Space::Uniform)
                }) && self.frame.exprs[id].ty.as_numeric().is_some()
            }
            kind => matches!(
                kind,
                ExprKind::Constant(_)
                    | ExprKind::Global(_)
                    | ExprKind::Part { .. }
                    | ExprKind::Swizzle { .. }
            ),
        };
        self.frame.is_formula
            || join.0 - guard.0 <= MAX_EAGER_EXPRESSIONS
                && (guard.0 + 1..join.0).map(ExprId).all(is_harmless)
    }

    /// Returns the last expression that it has dealt with.
    fn guard(&mut self, id: ExprId, condition: ExprId, when: bool, join: ExprId) -> ExprId {
        let (condition, end) = (self.value(condition), self.frame.exprs[join]);
        let skipped = |this: &mut Self| match end.kind {
            ExprKind::Join { .. } => Some(this.b.number(Type::BOOL, (!when).into())),
            _ => (end.ty != Type::Void).then(|| this.b.zero(end.ty)),
        };
        match self.b.known(condition) {
            Some(known) if (known != 0) != when => {
                self.frame.results[join.index()] = skipped(self).unwrap_or_default().0;
                return join;
            }
            None if !self.is_eager(id, join) => {
                let skipped = skipped(self);
                self.open_guard(condition, when, skipped, Run { start: id.0, end: join.0 })
            }
            _ => {}
        }
        id
    }

    fn join(&mut self, guard: ExprId, id: ExprId, value: ValueId) -> ValueId {
        let ExprKind::Guard { condition, when, .. } = self.frame.exprs[guard].kind else {
            return value;
        };
        let condition = self.value(condition);
        let end = self.frame.exprs[id];
        match end.kind {
            _ if self.b.known(condition).is_some() => value,
            _ if !self.is_eager(guard, id) => {
                self.close_guard((end.ty != Type::Void).then_some(value))
            }
            ExprKind::Join { .. } => {
                self.b.binary(if when { Op::And } else { Op::Or }, condition, value)
            }
            _ => value,
        }
    }

    /// An operation on memory, or one that involves other invocations.
    fn special_operation(&mut self, op: Op, args: &[ExprId], ty: Type<'db>) -> ValueId {
        match op {
            Op::Image(op) => self.image_operation(op, args, ty),
            Op::Atomic(op) => self.atomic(op, args, ty),
            Op::ArrayLength => self.length(self.place(args[0])),
            Op::ArrayStride => {
                let Place { ty, rules, .. } = self.at(self.place(args[0]));
                self.b.u32(rules.stride(self.db, ty))
            }
            Op::Refer => self.refer(self.place(args[0])),
            Op::NonUniform => self.b.push(InstKind::Op(op), ty, &[self.value(args[0])]),
            Op::UniformLoad => {
                self.b.op(Op::Barrier(Barrier::WORKGROUP), &[], Type::Void);
                let value = self.load(self.place(args[0]));
                self.b.op(Op::Barrier(Barrier::WORKGROUP), &[], Type::Void);
                value
            }
            _ => {
                let mut args: SmallVec<_, 2> = args.iter().map(|&arg| self.value(arg)).collect();
                if let (Op::Subgroup(_), Some(lane)) = (op, args.get_mut(1)) {
                    // No subgroup has more than 128 invocations.
                    *lane = self.b.unsigned(*lane);
                    *lane = self.b.with_number(Op::And, *lane, 127);
                }
                self.b.op(op, &args, ty)
            }
        }
    }

    fn atomic(&mut self, op: AtomicOp, args: &[ExprId], ty: Type<'db>) -> ValueId {
        let place = self.place(args[0]);
        let Place { space, home, .. } = self.at(place);
        let mut values: SmallVec<_, 2> = args[1..].iter().map(|&arg| self.value(arg)).collect();
        if !space.is_shared() {
            return self.unshared_atomic(op, place, &values);
        }
        if home == Home::Raw && space != Space::Physical {
            return self.raw_atomic(op, place, &mut values);
        }
        let mut operands = SmallVec::<_, 3>::new();
        operands.push(if home == Home::Raw {
            self.raw_pointer(place)
        } else {
            self.pointer(place)
        });
        operands.extend(values);
        let result = if op == AtomicOp::CompareExchange { self.b.ty(operands[1]) } else { ty };
        let perform =
            |this: &mut Self| this.b.push(InstKind::Op(Op::Atomic(op)), result, &operands);
        // To a discarded invocation a swap succeeds and a lock is free, so that retrying ends.
        let skipped = match op {
            AtomicOp::CompareExchange => Some(operands[2]),
            _ => (result != Type::Void).then(|| self.b.number(result, 0)),
        };
        let old = if op == AtomicOp::Load {
            perform(self)
        } else {
            self.unless_discarded(place, skipped, perform)
        };
        if result == ty {
            return old;
        }
        let exchanged = self.b.binary(Op::Equal, old, operands[2]);
        self.b.construct(ty, &[old, exchanged])
    }

    /// No other invocation sees the place, and the target has no atomic operations on it.
    fn unshared_atomic(&mut self, op: AtomicOp, place: PlaceId, values: &[ValueId]) -> ValueId {
        let old = self.load(place);
        let new = match op {
            AtomicOp::Add => self.b.binary(Op::Add, old, values[0]),
            AtomicOp::Min => self.b.binary(Op::Min, old, values[0]),
            AtomicOp::Max => self.b.binary(Op::Max, old, values[0]),
            AtomicOp::And => self.b.binary(Op::And, old, values[0]),
            AtomicOp::Or => self.b.binary(Op::Or, old, values[0]),
            AtomicOp::Xor => self.b.binary(Op::Xor, old, values[0]),
            AtomicOp::CompareExchange => {
                let is_equal = self.b.binary(Op::Equal, old, values[1]);
                self.b.select(is_equal, values[0], old)
            }
            _ => values[0],
        };
        self.store(place, new);
        old
    }
}
