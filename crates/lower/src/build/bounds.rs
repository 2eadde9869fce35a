//! What can be proved of indices and of loops' counters, so that they need no clamp and no guard.

use relight_hir::{Block, ExprId, ExprKind, Op, Run, Scalar, Stmt, Type};

use super::Lowerer;
use crate::ir::{InstKind, ValueId};

/// How many operations are looked through, and how many loops' counters are remembered.
const MAX_STEPS: usize = 4;
const MAX_CEILINGS: usize = 16;

/// A counter that is no higher, and a step that is no longer, cannot overflow together.
const SAFE_COUNT: i128 = (1 << 30) - 1;

/// A condition, and the value of it that leaves the loop.
type ExitTest = (ExprId, bool);

/// A loop goes on only while `counter` is below, or above, `bound`.
pub(super) struct Comparison {
    counter: ValueId,
    bound: ValueId,
    scalar: Scalar,
    is_below: bool,
    is_strict: bool,
}

pub(super) fn exit_test(stmt: &Stmt) -> Option<ExitTest> {
    let breaks = |block: &Block| block.stmts == [Stmt::Break];
    match stmt {
        Stmt::BreakIf { condition, when } => Some((*condition, *when)),
        Stmt::If { arms, .. } if breaks(&arms.first()?.block) => Some((arms[0].condition, true)),
        Stmt::If { arms, otherwise, .. } if arms.len() == 1 && breaks(otherwise) => {
            Some((arms[0].condition, false))
        }
        _ => None,
    }
}

impl Lowerer<'_, '_> {
    /// Adds those that hold in each iteration which gets past the test.
    pub(super) fn add_comparisons(
        &self,
        (mut condition, leaves_when): ExitTest,
        all: &mut Vec<Comparison>,
    ) {
        let exprs = self.frame.exprs;
        // Past `while a && b`, both hold. With a known `a`, `b` may not have been lowered.
        while let ExprKind::Join { guard, value } = exprs[condition].kind
            && let ExprKind::Guard { condition: first, when, .. } = exprs[guard].kind
            && when != leaves_when
            && self.b.known(self.value(first)).is_none()
        {
            all.extend(self.comparison(self.value(value), leaves_when));
            condition = first;
        }
        all.extend(self.comparison(self.value(condition), leaves_when));
    }

    fn comparison(&self, mut condition: ValueId, mut leaves_when: bool) -> Option<Comparison> {
        let f = &self.b.f;
        while f[condition].kind == InstKind::Op(Op::Not) {
            (condition, leaves_when) = (f.args(condition)[0], !leaves_when);
        }
        let (InstKind::Op(op), &[counter, bound]) = (f[condition].kind, f.args(condition)) else {
            return None;
        };
        let Type::Scalar(scalar @ (Scalar::I32 | Scalar::U32)) = f[counter].ty else { return None };
        let (is_below, is_strict) = match (op, leaves_when) {
            (Op::Less, false) | (Op::GreaterEqual, true) => (true, true),
            (Op::LessEqual, false) | (Op::Greater, true) => (true, false),
            (Op::Greater, false) | (Op::LessEqual, true) => (false, true),
            (Op::GreaterEqual, false) | (Op::Less, true) => (false, false),
            _ => return None,
        };
        Some(Comparison { counter, bound, scalar, is_below, is_strict })
    }

    /// Whether its counter steps towards a bound that it cannot step over. The phis are closed.
    pub(super) fn must_fail(&self, test: &Comparison, phis: &[ValueId]) -> bool {
        let (f, counter) = (&self.b.f, test.counter);
        let Some(&phi) = phis.iter().find(|&&phi| phi == counter || f.args(phi)[1] == counter)
        else {
            return false;
        };
        let next = f.args(phi)[1];
        let step = match (f[next].kind, f.args(next)) {
            (InstKind::Op(Op::Add), &[from, step]) if from == phi => self.b.known(step),
            (InstKind::Op(Op::Subtract), &[from, step]) if from == phi => {
                self.b.known(step).map(|it| -it)
            }
            _ => None,
        };
        let Some(step) = step.filter(|&step| step != 0 && (step > 0) == test.is_below) else {
            return false;
        };
        let (low, high) = test.scalar.range();
        test.is_strict && step.abs() == 1
            || self.b.known(test.bound).is_some_and(|bound| (low..=high).contains(&(bound + step)))
    }

    /// One of a loop's `variables` that is not negative now, and only has a little added at the end.
    pub(super) fn rising_variable(
        &self,
        variables: &[ExprId],
        continuing: &Block,
        region: Run,
    ) -> Option<ExprId> {
        let exprs = self.frame.exprs;
        let [Stmt::Evaluate(run)] = continuing.stmts[..] else { return None };
        let mut stores = run.ids().filter(|&it| matches!(exprs[it].kind, ExprKind::Store { .. }));
        if let (true, Some(only), None) = (self.policy.memory_safety, stores.next(), stores.next())
            && let ExprKind::Store { place, value } = exprs[only].kind
            && let ExprKind::Op { op: Op::Add, args } = exprs[value].kind
            && let [from, step] = *exprs.args(args)
            && let ExprKind::Constant(step) = exprs[step].kind
            && variables.contains(&place)
            && exprs[place].ty == Type::Scalar(Scalar::I32)
            && exprs[from].kind == ExprKind::Load(place)
            && (0..=SAFE_COUNT).contains(&exprs.constant(step).first().int(Scalar::I32))
            && !self.body.assigned(Run { end: run.start, ..region }).contains(&place)
        {
            return self.upper_bound(self.variables[place.index()]).map(|_| place);
        }
        None
    }

    /// `rising` is the loop's phi for its [rising variable](Self::rising_variable).
    pub(super) fn note_ceiling(&mut self, test: &Comparison, rising: Option<ValueId>) {
        if test.is_below
            && (test.scalar == Scalar::U32 || rising == Some(test.counter))
            && let Some(bound @ 1..=SAFE_COUNT) = self.upper_bound(test.bound)
        {
            self.ceilings.push((test.counter, bound - i128::from(test.is_strict)));
        }
    }

    /// The highest value of an integer that is surely not negative.
    pub(super) fn upper_bound(&self, value: ValueId) -> Option<i128> {
        self.bound_within(value, MAX_STEPS)
    }

    fn bound_within(&self, value: ValueId, steps: usize) -> Option<i128> {
        let known = |value| self.b.known(value).filter(|&it| it >= 0);
        let Type::Scalar(scalar @ (Scalar::I32 | Scalar::U32)) = self.b.ty(value) else {
            return known(value);
        };
        let ceiling = self.ceilings.iter().rev().take(MAX_CEILINGS).find(|it| it.0 == value);
        if let Some(bound) = known(value).or(ceiling.map(|it| it.1)) {
            return Some(bound);
        }
        let InstKind::Op(op) = self.b.f[value].kind else { return None };
        let bound = |value| self.bound_within(value, steps.checked_sub(1)?);
        let highest = match (op, self.b.f.args(value), scalar == Scalar::U32) {
            (Op::And, &[a, b], _) | (Op::Min, &[a, b], true) => bound(b).or_else(|| bound(a))?,
            (Op::Remainder, &[_, b], true) => known(b).filter(|&it| it > 0)? - 1,
            (Op::Add, &[a, b], _) => bound(a)? + bound(b)?,
            (Op::Multiply, &[a, b], _) => bound(a)? * bound(b)?,
            (Op::Divide, &[a, b], _) => bound(a)?.checked_div(known(b)?)?,
            (Op::Bitcast, &[a], _) => bound(a)?,
            _ => return None,
        };
        Some(highest).filter(|&it| it <= scalar.range().1)
    }
}
