//! Loops, and the counter that ends those which are not known to end by themselves.
//!
//! A driver may assume that a loop ends, and on that ground delete bounds checks.

use relight_hir::{Block, ExprId, Hint, Op, Run, Stmt, Type};

use super::Lowerer;
use super::bounds::exit_test;
use crate::ir::{BlockId, Merge, Terminator, ValueId};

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
        let rising = self.rising_variable(&variables, continuing, region);
        let header = self.begin_header();
        let start_phi = |it: &ExprId| {
            let initial = self.variables[it.index()];
            self.variables[it.index()] =
                self.b.phi(header, &[initial, initial], self.b.ty(initial));
            self.variables[it.index()]
        };
        let phis: Vec<_> = variables.iter().map(start_phi).collect();
        let (rising, outer_ceilings) =
            (rising.map(|it| self.variables[it.index()]), self.ceilings.len());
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
            if let Some(test) = exit_test(stmt).filter(|_| always_runs && self.policy.memory_safety)
            {
                let start = tests.len();
                self.add_comparisons(test, &mut tests);
                tests[start..].iter().for_each(|it| self.note_ceiling(it, rising));
            }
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
            if let Some(test) = last.and_then(exit_test) {
                last_test = Some((self.value(test.0), test.1));
                self.add_comparisons(test, &mut tests);
            }
            if self.policy.memory_safety && !tests.iter().any(|it| self.must_fail(it, &phis)) {
                let spent = self.count_down(header);
                let (condition, when) = last_test.unwrap_or((spent, true));
                let leaves = if when { condition } else { self.b.unary(Op::Not, condition) };
                last_test = Some((
                    if leaves == spent { spent } else { self.b.binary(Op::Or, leaves, spent) },
                    true,
                ));
            }
        }
        self.ceilings.truncate(outer_ceilings);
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
        self.enter_level();
        body(self, index);
        self.leave_level();
        self.b.terminate(Merge::None, Terminator::Jump(continuing));
        self.b.begin(continuing);
        let next = self.b.binary(Op::Add, index, stride);
        self.b.close_phi(index, next);
        self.b.terminate(Merge::None, Terminator::Jump(header));
        self.b.begin(exit);
    }
}
