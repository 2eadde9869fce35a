//! Loops, and the counter that ends those which are not known to end by themselves.
//!
//! A driver may assume that a loop ends, and on that ground delete bounds checks.

use relight_hir::{Block, ExprId, Hint, Op, Run, Scalar, Stmt, Type};

use super::Lowerer;
use crate::ir::{BlockId, InstKind, Merge, Terminator, ValueId};

/// A condition that every iteration tests, and the value of it that leaves the loop.
type ExitTest = (ValueId, bool);

impl Lowerer<'_, '_> {
    pub(super) fn loop_statement(
        &mut self,
        body: &Block,
        continuing: &Block,
        region: Run,
        hint: Hint,
    ) {
        let exit = self.target(self.body.assigned(region));
        let latch = self.target(self.body.assigned_before_continuing(body, region));
        let variables = exit.variables.clone();
        let header = self.begin_header();
        let start_phi = |it: &ExprId| {
            let initial = self.variables[it.index()];
            self.variables[it.index()] =
                self.b.phi(header, &[initial, initial], self.b.ty(initial));
            self.variables[it.index()]
        };
        let phis: Vec<_> = variables.iter().map(start_phi).collect();
        let first = self.b.new_block();
        self.b.hint(hint);
        self.b.terminate(
            Merge::Loop { exit: exit.block, continuing: latch.block },
            Terminator::Jump(first),
        );
        self.b.begin(first);

        self.control.breaks.push(exit);
        self.control.continues.push(latch);
        let mut tests = Vec::new();
        for stmt in &body.stmts {
            let always_runs = self.b.current.is_some()
                && self.control.continues.last().is_some_and(|it| it.edges.is_empty());
            self.block(std::slice::from_ref(stmt));
            tests.extend(self.exit_test(stmt).filter(|_| always_runs));
        }
        self.continue_loop();

        let latch = self.control.continues.pop().expect("this loop's own target");
        let mut last_test = None;
        if self.arrive(&latch) {
            let outer = self.control.continuing_base.replace(self.control.breaks.len());
            let last = continuing.stmts.last().filter(|it| matches!(it, Stmt::BreakIf { .. }));
            self.block(&continuing.stmts[..continuing.stmts.len() - usize::from(last.is_some())]);
            self.control.continuing_base = outer;
            for (variable, &phi) in variables.iter().zip(&phis) {
                self.b.close_phi(phi, self.variables[variable.index()]);
            }
            last_test = last.and_then(|stmt| self.exit_test(stmt));
            if self.policy.memory_safety
                && !tests.iter().chain(&last_test).any(|&test| self.must_pass(test, &phis))
            {
                let spent = self.count_down(header);
                let (condition, when) = last_test.unwrap_or((spent, true));
                let leaves = if when { condition } else { self.b.unary(Op::Not, condition) };
                last_test = Some((
                    if leaves == spent { spent } else { self.b.binary(Op::Or, leaves, spent) },
                    true,
                ));
            }
        }
        match last_test {
            Some((condition, when)) => self.break_or_go_to(condition, when, header),
            None => self.b.terminate(Merge::None, Terminator::Jump(header)),
        }
        let exit = self.control.breaks.pop().expect("this loop's own target");
        self.leave_breakable(exit);
    }

    fn begin_header(&mut self) -> BlockId {
        let header = self.b.new_block();
        self.b.terminate(Merge::None, Terminator::Jump(header));
        self.b.begin(header);
        header
    }

    fn exit_test(&self, stmt: &Stmt) -> Option<ExitTest> {
        let breaks = |block: &Block| block.stmts == [Stmt::Break];
        match stmt {
            Stmt::BreakIf { condition, when } => Some((self.value(*condition), *when)),
            Stmt::If { arms, .. } if breaks(&arms.first()?.block) => {
                Some((self.value(arms[0].condition), true))
            }
            Stmt::If { arms, otherwise, .. } if arms.len() == 1 && breaks(otherwise) => {
                Some((self.value(arms[0].condition), false))
            }
            _ => None,
        }
    }

    /// Whether the test compares a counter with a bound that the counter cannot step over.
    fn must_pass(&self, (mut condition, mut leaves_when): ExitTest, phis: &[ValueId]) -> bool {
        let f = &self.b.f;
        while f[condition].kind == InstKind::Op(Op::Not) {
            (condition, leaves_when) = (f.args(condition)[0], !leaves_when);
        }
        let (InstKind::Op(op), &[counter, bound]) = (f[condition].kind, f.args(condition)) else {
            return false;
        };
        let Type::Scalar(scalar @ (Scalar::I32 | Scalar::U32)) = f[counter].ty else {
            return false;
        };
        // The loop goes on while the counter is below, or above, the bound.
        let (rises, is_strict) = match (op, leaves_when) {
            (Op::Less, false) | (Op::GreaterEqual, true) => (true, true),
            (Op::LessEqual, false) | (Op::Greater, true) => (true, false),
            (Op::Greater, false) | (Op::LessEqual, true) => (false, true),
            (Op::GreaterEqual, false) | (Op::Less, true) => (false, false),
            _ => return false,
        };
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
        let Some(step) = step.filter(|&step| step != 0 && (step > 0) == rises) else {
            return false;
        };
        let (low, high) = scalar.range();
        is_strict && step.abs() == 1
            || self.b.known(bound).is_some_and(|bound| (low..=high).contains(&(bound + step)))
    }

    /// Steps a 64-bit counter, and returns whether it has run out. Counting up hung some drivers.
    fn count_down(&mut self, header: BlockId) -> ValueId {
        let start = self.b.u32(u32::MAX);
        let [low, high] = [(); 2].map(|()| self.b.phi(header, &[start, start], Type::U32));
        let (next_low, wraps) =
            (self.b.with_number(Op::Subtract, low, 1), self.b.with_number(Op::Equal, low, 0));
        let borrow = self.compute(Op::Convert, &[wraps], Type::U32);
        let next_high = self.b.binary(Op::Subtract, high, borrow);
        self.b.close_phi(low, next_low);
        self.b.close_phi(high, next_high);
        self.b.with_number(Op::Equal, next_high, 0)
    }

    /// A loop of the compiler's own, whose `body` assigns to no variable.
    pub(super) fn counted_loop(
        &mut self,
        start: ValueId,
        end: ValueId,
        stride: ValueId,
        body: impl FnOnce(&mut Self, ValueId),
    ) {
        let header = self.begin_header();
        let [inside, continuing, exit] = [(); 3].map(|()| self.b.new_block());
        let index = self.b.phi(header, &[start, start], Type::U32);
        let condition = self.b.binary(Op::Less, index, end);
        self.b.terminate(
            Merge::Loop { exit, continuing },
            Terminator::Branch { condition, yes: inside, no: exit },
        );
        self.b.begin(inside);
        body(self, index);
        self.b.terminate(Merge::None, Terminator::Jump(continuing));
        self.b.begin(continuing);
        let next = self.b.binary(Op::Add, index, stride);
        self.b.close_phi(index, next);
        self.b.terminate(Merge::None, Terminator::Jump(header));
        self.b.begin(exit);
    }
}
