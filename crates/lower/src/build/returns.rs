//! A function gets one return, so that invocations which leave early meet the others again.

use relight_hir::{Block, Exits, Stmt, Type};

use super::Lowerer;
use super::control::Edge;
use crate::instance::Discard;
use crate::ir::{Merge, Terminator, ValueId};

/// Each `if` that returns puts the rest of the function one level deeper.
const MAX_GUARDS: u32 = 8;

/// The statements before the first that can return, and the others.
fn split_at_return(stmts: &[Stmt]) -> (&[Stmt], &[Stmt]) {
    stmts.split_at(stmts.iter().position(|it| it.exits().has(Exits::RETURN)).unwrap_or(stmts.len()))
}

/// Whether each `return` ends a branch, once what follows an `if` that returns is taken as its `else`.
fn returns_last(stmts: &[Stmt], guards: u32) -> bool {
    let inner = |stmts| returns_last(stmts, guards - 1);
    match split_at_return(stmts).1 {
        [] | [Stmt::Return(_)] => true,
        [Stmt::If { arms, otherwise, .. }, rest @ ..] if guards > 0 => {
            let is_guard = || {
                !otherwise.exits.has(Exits::RETURN)
                    && arms.iter().all(|it| !it.block.exits.has(Exits::NEXT))
            };
            arms.iter().all(|it| inner(&it.block.stmts))
                && if rest.is_empty() { inner(&otherwise.stmts) } else { is_guard() && inner(rest) }
        }
        _ => false,
    }
}

impl<'db> Lowerer<'_, 'db> {
    pub(super) fn function_body(&mut self, block: &Block, result: Type<'db>) {
        self.result = result;
        let has_epilogue = self.entry.is_none_or(|entry| !entry.outputs.is_empty())
            || self.context.discard == Discard::Flag;
        if has_epilogue && returns_last(&block.stmts, MAX_GUARDS) {
            match self.tail(&block.stmts).filter(|_| self.b.current.is_some()) {
                Some(value) => self.return_value(Some(value)),
                None => self.return_anything(),
            }
            return;
        }
        // Drivers make a loop of this construct, so it is the last resort.
        self.control.merges_returns = has_epilogue;
        if has_epilogue {
            self.open_breakable(Vec::new());
        }
        self.block(&block.stmts);
        self.return_anything();
        if let Some(exit) = self.control.breaks.pop() {
            self.control.merges_returns = false;
            self.leave_breakable(exit);
        }
    }

    /// Lowers statements that [return last](returns_last), and gives their result in place of returning it.
    pub(super) fn tail(&mut self, stmts: &[Stmt]) -> Option<ValueId> {
        let (plain, rest) = split_at_return(stmts);
        self.block(plain);
        self.b.current?;
        match rest {
            [Stmt::Return(value)] => value.map(|it| self.value(it)),
            [Stmt::If { arms, otherwise, region }, rest @ ..] => {
                self.if_statement(arms, otherwise, *region, Some(rest))
            }
            _ => None,
        }
    }

    /// A return where the language has none, which only a loop that was cut short can reach.
    pub(super) fn return_anything(&mut self) {
        if self.b.current.is_some() {
            let value = (self.result != Type::Void).then(|| self.b.zero(self.result));
            self.return_value(value);
        }
    }

    pub(super) fn return_value(&mut self, result: Option<ValueId>) {
        if self.control.merges_returns {
            self.break_with(Edge { result, is_return: true });
        } else if let Some(entry) = self.entry {
            self.leave_stage(entry, result);
        } else {
            self.b.terminate(Merge::None, Terminator::Return(result));
        }
    }
}
