//! A texture's offset must be a constant, so a loop that computes one from its counter is unrolled.

use relight_hir::{Block, Code, Exits, ExprKind, Hint, ImageAction, ImageOperand, Op, Run, Stmt};

use super::Lowerer;
use super::control::Edge;
use crate::instance::footprint;

const MAX_ITERATIONS: u32 = 1024;

impl Lowerer<'_, '_> {
    /// Any other loop is left to the driver, with its hint.
    pub(super) fn must_unroll(&self, body: &Block, region: Run, hint: Hint) -> bool {
        let exprs = self.frame.exprs;
        let wants_constant = |id| match exprs[id].kind {
            ExprKind::Op { op: Op::Image(op), args } if op.action == ImageAction::Sample => {
                op.operands().zip(exprs.args(args)).any(|(role, &arg)| {
                    role == ImageOperand::Offset
                        && !matches!(exprs[arg].kind, ExprKind::Constant(_))
                })
            }
            ExprKind::Call { callee, .. } => footprint(self.db, callee).wants_constants,
            _ => false,
        };
        hint == Hint::Remove && !body.exits.has(Exits::CONTINUE) && region.ids().any(wants_constant)
    }

    pub(super) fn unroll(&mut self, body: &Block, continuing: &Block, region: Run) {
        self.open_breakable(self.body.assigned(region));
        let stmts = || body.stmts.iter().chain(&continuing.stmts);
        let average = ((region.end - region.start) as usize).div_ceil(stmts().count().max(1));
        // The test that ends a loop comes after its last iteration.
        for stmt in (0..=MAX_ITERATIONS).flat_map(|_| stmts()) {
            self.b.steps += average;
            match *stmt {
                _ if self.b.current.is_none() || self.b.is_full() => break,
                Stmt::BreakIf { condition, when } => {
                    let condition = self.value(condition);
                    if self.b.known(condition).is_none_or(|known| (known != 0) == when) {
                        self.conditional(condition, when, None, |this| {
                            this.break_with(Edge::default());
                            condition
                        });
                    }
                }
                _ => self.block(std::slice::from_ref(stmt)),
            }
        }
        if self.b.current.is_some() {
            self.b.fail(Code::Limit, "has a loop that must be unrolled, and is not seen to end within the limit of 1,024 iterations");
            self.break_with(Edge::default());
        }
        let exit = self.control.breaks.pop().expect("this loop's own target");
        self.leave_breakable(exit);
    }
}
