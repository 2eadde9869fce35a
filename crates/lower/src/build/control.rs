//! Statements, and the phis where control flow joins.

use relight_hir::{Arm, Block, Case, Code, Exits, ExprId, Run, Stmt, Type};
use smallvec::SmallVec;

use super::Lowerer;
use super::promotion::Storage;
use crate::instance::Discard;
use crate::ir::{BlockId, InstKind, Merge, Terminator, ValueId};

/// SPIR-V's limit.
const MAX_DEPTH: u32 = 1023;
const MAX_CASES: usize = 16_383;

#[derive(Default)]
pub(super) struct Control {
    /// Where a `break` goes, innermost last. If returns are merged, they end up in the first.
    pub breaks: Vec<Target>,
    pub continues: Vec<Target>,
    guards: Vec<Target>,
    /// Inside a loop's continuing block, how many `breaks` there are around it.
    pub continuing_base: Option<usize>,
    pub merges_returns: bool,
    depth: u32,
}

/// A block that has not been begun, and the edges into it so far, in the order of its predecessors.
pub(super) struct Target {
    pub block: BlockId,
    pub variables: Vec<ExprId>,
    /// The values of `variables` on each edge in turn.
    values: Vec<ValueId>,
    pub edges: SmallVec<Edge, 2>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    /// What the construct gives, or what is being returned.
    pub result: Option<ValueId>,
    pub is_return: bool,
}

impl<'db> Lowerer<'_, 'db> {
    /// Opens a construct that runs once, and that a `break` leaves.
    pub(super) fn open_breakable(&mut self, assigned: Vec<ExprId>) {
        let (exit, default, selector) = (self.target(assigned), self.b.new_block(), self.b.u32(0));
        self.b.terminate(
            Merge::Selection(exit.block),
            Terminator::Switch { selector, default, cases: Vec::new() },
        );
        self.b.begin(default);
        self.control.breaks.push(exit);
    }

    pub(super) fn block(&mut self, stmts: &[Stmt]) {
        for stmt in stmts {
            if self.b.current.is_none() {
                return;
            }
            match stmt {
                Stmt::Evaluate(run) => self.evaluate(*run),
                Stmt::If { arms, otherwise, region } => {
                    _ = self.if_statement(arms, otherwise, *region, None)
                }
                Stmt::Switch { selector, cases, region } => {
                    self.switch(self.value(*selector), cases, *region)
                }
                Stmt::Loop { body, continuing, region, hint } => {
                    if self.must_unroll(body, *region, *hint) {
                        self.unroll(body, continuing, *region);
                    } else {
                        self.loop_statement(body, continuing, *region, *hint);
                    }
                    if !stmt.exits().has(Exits::NEXT) {
                        self.return_anything();
                    }
                }
                Stmt::BreakIf { condition, when } => {
                    let next = self.b.new_block();
                    self.break_or_go_to(self.value(*condition), *when, next);
                    self.b.begin(next);
                }
                Stmt::Break => self.break_with(Edge::default()),
                Stmt::Continue => self.continue_loop(),
                Stmt::Return(value) => self.return_value(value.map(|it| self.value(it))),
                Stmt::Discard if self.context.discard == Discard::Demote => {
                    _ = self.b.push(InstKind::Demote, Type::Void, &[])
                }
                Stmt::Discard if self.context.discard == Discard::Kill => {
                    self.b.terminate(Merge::None, Terminator::Kill)
                }
                Stmt::Discard => {
                    let (flag, set) = (
                        self.b.push(InstKind::DiscardFlag, Type::BOOL, &[]),
                        self.b.number(Type::BOOL, 1),
                    );
                    self.b.push(InstKind::Store, Type::Void, &[flag, set]);
                }
            }
        }
    }

    pub(super) fn enter_level(&mut self) {
        self.control.depth += 1;
        if self.control.depth > MAX_DEPTH {
            self.b.fail(Code::Limit, "goes past the limit of 1,023 levels of control flow, where each `else if` is a level");
        }
    }

    pub(super) fn leave_level(&mut self) {
        self.control.depth -= 1;
    }

    /// A target at which `assigned` get phis, if they are SSA values.
    pub(super) fn target(&mut self, mut assigned: Vec<ExprId>) -> Target {
        let frame = &self.frame;
        assigned.retain(|it| {
            frame.storage[it.index()] == Storage::Value && it.0 >= self.body.prologue.end
        });
        self.enter_level();
        Target {
            block: self.b.new_block(),
            variables: assigned,
            values: Vec::new(),
            edges: SmallVec::new(),
        }
    }

    /// Records an edge from the current block. The caller makes the branch.
    fn add_edge(variables: &[ValueId], target: &mut Target, edge: Edge) {
        target.values.extend(target.variables.iter().map(|it| variables[it.index()]));
        target.edges.push(edge);
    }

    fn jump(&mut self, target: &mut Target, edge: Edge) {
        if self.b.current.is_some() {
            Self::add_edge(&self.variables, target, edge);
            self.b.terminate(Merge::None, Terminator::Jump(target.block));
        }
    }

    pub(super) fn break_with(&mut self, edge: Edge) {
        let mut target = self.control.breaks.pop().expect("a construct to break from");
        self.jump(&mut target, edge);
        self.control.breaks.push(target);
    }

    pub(super) fn continue_loop(&mut self) {
        let mut target = self.control.continues.pop().expect("a loop to continue");
        self.jump(&mut target, Edge::default());
        self.control.continues.push(target);
    }

    pub(super) fn break_or_go_to(&mut self, condition: ValueId, when: bool, next: BlockId) {
        let exit = self.control.breaks.last_mut().expect("a loop to break from");
        Self::add_edge(&self.variables, exit, Edge::default());
        let (yes, no) = if when { (exit.block, next) } else { (next, exit.block) };
        self.b.terminate(Merge::None, Terminator::Branch { condition, yes, no });
    }

    fn snapshot(&self, target: &Target) -> SmallVec<ValueId, 8> {
        target.variables.iter().map(|it| self.variables[it.index()]).collect()
    }

    fn restore(&mut self, target: &Target, values: &[ValueId]) {
        for (variable, &value) in target.variables.iter().zip(values) {
            self.variables[variable.index()] = value;
        }
    }

    fn merge_values(&mut self, block: BlockId, values: &[ValueId], ty: Type<'db>) -> ValueId {
        if values.iter().all(|&value| value == values[0]) {
            values[0]
        } else {
            self.b.phi(block, values, ty)
        }
    }

    /// Begins a target's block, with its phis. Returns whether any edge leads there.
    pub(super) fn arrive(&mut self, target: &Target) -> bool {
        self.leave_level();
        self.b.begin(target.block);
        let count = target.variables.len();
        for (index, &variable) in
            target.variables.iter().enumerate().filter(|_| !target.edges.is_empty())
        {
            let values: SmallVec<_, 4> =
                target.values[index..].iter().step_by(count).copied().collect();
            self.variables[variable.index()] =
                self.merge_values(target.block, &values, self.frame.exprs[variable].ty);
        }
        !target.edges.is_empty()
    }

    /// Begins the block that ends a construct, and returns what the edges into it give.
    fn leave(&mut self, target: &Target) -> Option<ValueId> {
        if !self.arrive(target) {
            self.dead_end(target);
            return None;
        }
        let ty = self.b.ty(target.edges.iter().find_map(|edge| edge.result)?);
        let results: SmallVec<_, 4> =
            target.edges.iter().map(|it| it.result.unwrap_or_else(|| self.b.zero(ty))).collect();
        Some(self.merge_values(target.block, &results, ty))
    }

    /// Every path through a continuing block must seem to reach its end, even one that nothing takes.
    fn dead_end(&mut self, target: &Target) {
        let Some(base) = self.control.continuing_base else {
            return self.b.terminate(Merge::None, Terminator::Unreachable);
        };
        for variable in &target.variables {
            self.variables[variable.index()] = self.b.zero(self.frame.exprs[*variable].ty);
        }
        if self.control.breaks.len() > base {
            self.break_with(Edge::default());
        }
    }

    /// Ends a loop or a switch, and passes on the returns that came out of it as breaks.
    pub(super) fn leave_breakable(&mut self, target: Target) {
        let result = self.leave(&target);
        if !target.edges.iter().any(|edge| edge.is_return) {
            return;
        }
        let flags: SmallVec<_, 4> =
            target.edges.iter().map(|it| self.b.number(Type::BOOL, it.is_return.into())).collect();
        let is_return = self.merge_values(target.block, &flags, Type::BOOL);
        self.conditional(is_return, true, None, |this| {
            this.return_value(result);
            is_return
        });
    }

    /// Opens a construct whose inside runs if `condition` equals `when`.
    pub(super) fn open_branch(
        &mut self,
        condition: ValueId,
        when: bool,
        skipped: Option<ValueId>,
        assigned: Vec<ExprId>,
    ) -> Target {
        let (mut target, inside) = (self.target(assigned), self.b.new_block());
        Self::add_edge(&self.variables, &mut target, Edge { result: skipped, is_return: false });
        let (yes, no) = if when { (inside, target.block) } else { (target.block, inside) };
        self.b.terminate(Merge::Selection(target.block), Terminator::Branch { condition, yes, no });
        self.b.begin(inside);
        target
    }

    pub(super) fn close_branch(&mut self, mut target: Target, result: Option<ValueId>) -> ValueId {
        self.jump(&mut target, Edge { result, is_return: false });
        self.leave(&target).unwrap_or_default()
    }

    /// Runs `inside`, which assigns to no variable, if `condition` equals `when`. If there is a
    /// value for when it is `skipped`, returns that or its own.
    pub(super) fn conditional(
        &mut self,
        condition: ValueId,
        when: bool,
        skipped: Option<ValueId>,
        inside: impl FnOnce(&mut Self) -> ValueId,
    ) -> ValueId {
        if self.b.known(condition) == Some(when.into()) {
            return inside(self);
        }
        let target = self.open_branch(condition, when, skipped, Vec::new());
        let result = inside(self);
        self.close_branch(target, skipped.and(Some(result)))
    }

    pub(super) fn open_guard(
        &mut self,
        condition: ValueId,
        when: bool,
        skipped: Option<ValueId>,
        region: Run,
    ) {
        let target = self.open_branch(condition, when, skipped, self.body.assigned(region));
        self.control.guards.push(target);
    }

    pub(super) fn close_guard(&mut self, result: Option<ValueId>) -> ValueId {
        let target = self.control.guards.pop().expect("an open guard");
        self.close_branch(target, result)
    }

    /// In a function's [tail](Self::tail), `rest` is what follows, and this gives the function's result.
    pub(super) fn if_statement(
        &mut self,
        arms: &[Arm],
        otherwise: &Block,
        region: Run,
        rest: Option<&[Stmt]>,
    ) -> Option<ValueId> {
        let branch = |this: &mut Self, block: &Block| match rest {
            Some(_) => this.tail(&block.stmts),
            None => {
                this.block(&block.stmts);
                None
            }
        };
        let assigned = self.body.assigned(region);
        let mut open = Vec::new();
        let mut last = None;
        for (index, arm) in arms.iter().enumerate() {
            self.evaluate(arm.prelude);
            let condition = self.value(arm.condition);
            self.b.hint(self.b.known(condition).map_or(arm.hint, |_| relight_hir::Hint::None));
            match self.b.known(condition) {
                Some(0) => continue,
                Some(_) => {}
                None if index + 1 == arms.len()
                    && otherwise.stmts.is_empty()
                    && rest.is_none_or(<[_]>::is_empty) =>
                {
                    open.push(self.open_branch(condition, true, None, assigned.clone()));
                }
                None => {
                    let (mut target, yes, no) =
                        (self.target(assigned.clone()), self.b.new_block(), self.b.new_block());
                    let before = self.snapshot(&target);
                    self.b.terminate(
                        Merge::Selection(target.block),
                        Terminator::Branch { condition, yes, no },
                    );
                    self.b.begin(yes);
                    let result = branch(self, &arm.block);
                    self.jump(&mut target, Edge { result, is_return: false });
                    self.restore(&target, &before);
                    self.b.begin(no);
                    open.push(target);
                    if self.b.f.failure.is_none() {
                        continue;
                    }
                }
            }
            last = Some(&arm.block);
            break;
        }
        let mut result = branch(self, last.unwrap_or(otherwise));
        if let (None, Some(rest @ [_, ..])) = (last, rest) {
            result = self.tail(rest);
        }
        for mut target in open.into_iter().rev() {
            self.jump(&mut target, Edge { result, is_return: false });
            result = self.leave(&target);
        }
        result
    }

    fn switch(&mut self, selector: ValueId, cases: &[Case], region: Run) {
        if cases.iter().map(|it| it.values.len()).sum::<usize>() > MAX_CASES {
            return self
                .b
                .fail(Code::Limit, "goes past the limit of 16,383 case values in a `switch`");
        }
        let mut exit = self.target(self.body.assigned(region));
        let known = self.b.known(selector).map(|it| it as i64);
        let position = |is_it: &dyn Fn(&Case) -> bool| cases.iter().position(is_it);
        let chosen = known.and_then(|it| {
            position(&|case| case.values.contains(&it)).or(position(&|case| case.is_default))
        });
        let cases =
            chosen.filter(|&it| !cases[it].falls_through).map_or(cases, |it| &cases[it..=it]);
        // Each case is a target too, for the one before it may fall into it.
        let mut starts = Vec::with_capacity(cases.len());
        for _ in cases {
            let mut start = self.target(exit.variables.clone());
            self.leave_level();
            Self::add_edge(&self.variables, &mut start, Edge::default());
            starts.push(start);
        }
        let default = starts[cases.iter().position(|case| case.is_default).unwrap_or(0)].block;
        let targets = cases.iter().zip(&starts).filter(|(_, start)| start.block != default);
        let targets = targets
            .flat_map(|(case, start)| case.values.iter().map(|&value| (value, start.block)))
            .collect();
        self.b.terminate(
            Merge::Selection(exit.block),
            Terminator::Switch { selector, default, cases: targets },
        );
        for (index, case) in cases.iter().enumerate() {
            self.control.breaks.push(exit);
            self.enter_level();
            self.arrive(&starts[index]);
            self.block(&case.block.stmts);
            match starts.get_mut(index + 1).filter(|_| case.falls_through) {
                Some(next) => self.jump(next, Edge::default()),
                None => self.break_with(Edge::default()),
            }
            exit = self.control.breaks.pop().expect("this switch's own target");
        }
        self.leave_breakable(exit);
    }

    /// Runs `inside`, which assigns to no variable, with the position of `selector` in `values`.
    pub(super) fn choose(
        &mut self,
        selector: ValueId,
        values: &[i64],
        ty: Type<'db>,
        mut inside: impl FnMut(&mut Self, usize) -> ValueId,
    ) -> ValueId {
        if values.len() > MAX_CASES {
            self.b.fail(Code::Limit, "goes past the limit of 16,383 resources to choose among");
        }
        let blocks: Vec<_> = values.iter().map(|_| self.b.new_block()).collect();
        let Some(&default) = blocks.first() else {
            return if ty == Type::Void { selector } else { self.b.zero(ty) };
        };
        let mut exit = self.target(Vec::new());
        let cases = values.iter().copied().zip(blocks.iter().copied()).skip(1).collect();
        self.b.terminate(
            Merge::Selection(exit.block),
            Terminator::Switch { selector, default, cases },
        );
        for (index, block) in blocks.into_iter().enumerate() {
            self.b.begin(block);
            let value = inside(self, index);
            let result = (ty != Type::Void).then_some(value);
            self.jump(&mut exit, Edge { result, is_return: false });
        }
        self.leave(&exit).unwrap_or_default()
    }
}
