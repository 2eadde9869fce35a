//! How statements make control flow, and the variables that they assign, depend on values.

use super::graph::{Graph, Id, Kind, UNIFORM};
use super::{Merge, Walker};
use crate::{Arm, Block, Exits, ExprId, Run, Stmt};

impl Merge {
    pub(super) fn add_edge(&mut self, graph: &mut Graph, contents: &[Id]) {
        let values =
            self.values.get_or_insert_with(|| vec![(UNIFORM, UNIFORM); self.variables.len()]);
        for ((joined, last), variable) in values.iter_mut().zip(&self.variables) {
            // A node for each edge and variable would be quadratic, and most bring nothing new.
            if *last != contents[variable.index()] {
                *last = contents[variable.index()];
                *joined = graph.join(*joined, *last);
            }
        }
    }

    fn restore(&self, contents: &mut [Id]) {
        for (variable, &(value, _)) in self.variables.iter().zip(self.values.iter().flatten()) {
            contents[variable.index()] = value;
        }
    }
}

impl Walker<'_, '_> {
    /// Control flow once it has passed a test of `condition`.
    pub(super) fn branch(&mut self, condition: ExprId) -> Id {
        match self.nodes[condition.index()] {
            UNIFORM => self.control,
            node => self.graph.add(
                Kind::Condition(self.body.exprs[condition].origin),
                node,
                self.control,
            ),
        }
    }

    fn merge(&self, region: Run) -> Merge {
        Merge { variables: self.body.assigned(region), values: None }
    }

    /// The present values of the variables that `merge` covers.
    fn snapshot(&mut self, merge: &Merge) -> Merge {
        let mut copy = Merge { variables: merge.variables.clone(), values: None };
        copy.add_edge(&mut self.graph, &self.contents);
        copy
    }

    pub(super) fn block(&mut self, block: &Block) {
        for stmt in &block.stmts {
            let before = self.control;
            match stmt {
                Stmt::Evaluate(run) => self.evaluate(*run),
                Stmt::If { arms, otherwise, region } => self.if_statement(arms, otherwise, *region),
                Stmt::Switch { selector, cases, region } => {
                    let (inside, mut after) = (self.branch(*selector), UNIFORM);
                    let merge = self.merge(*region);
                    let entry = self.snapshot(&merge);
                    self.breaks.push(merge);
                    for case in cases {
                        entry.restore(&mut self.contents);
                        self.control = inside;
                        self.block(&case.block);
                        after = self.graph.join(after, self.control);
                        if case.block.exits.has(Exits::NEXT) {
                            self.take_break();
                        }
                    }
                    self.breaks.pop().inspect(|merge| merge.restore(&mut self.contents));
                    self.control = after;
                }
                Stmt::Loop { body, continuing, region, .. } => {
                    self.loop_statement(body, continuing, *region)
                }
                Stmt::BreakIf { condition, .. } => {
                    self.control = self.branch(*condition);
                    self.take_break();
                }
                Stmt::Break => self.take_break(),
                Stmt::Continue => self.take_continue(),
                Stmt::Return(value) => {
                    let value = value.map_or(UNIFORM, |value| {
                        self.graph.join(self.nodes[value.index()], before)
                    });
                    self.result = self.graph.join(self.result, value);
                    self.outputs.add_edge(&mut self.graph, &self.contents);
                }
                Stmt::Discard => {}
            }
            // Invocations meet again after a statement that they can only leave by its end.
            if stmt.exits() == Exits::NEXT {
                self.control = before;
            }
        }
    }

    fn take_break(&mut self) {
        self.breaks
            .last_mut()
            .into_iter()
            .for_each(|merge| merge.add_edge(&mut self.graph, &self.contents));
    }

    fn take_continue(&mut self) {
        self.continues
            .last_mut()
            .into_iter()
            .for_each(|merge| merge.add_edge(&mut self.graph, &self.contents));
    }

    fn if_statement(&mut self, arms: &[Arm], otherwise: &Block, region: Run) {
        let mut merge = self.merge(region);
        // An `else if` is a statement of its own, which invocations leave together if it cannot jump.
        let blocks = arms.iter().map(|arm| &arm.block).chain([otherwise]);
        let last_jump = blocks
            .enumerate()
            .filter(|(_, it)| it.exits != Exits::NEXT)
            .map(|(index, _)| index)
            .last();
        let mut after = UNIFORM;
        let mut branch = |this: &mut Self, index: usize, block: &Block| {
            this.block(block);
            if Some(index) <= last_jump {
                after = this.graph.join(after, this.control);
            }
            if block.exits.has(Exits::NEXT) {
                merge.add_edge(&mut this.graph, &this.contents);
            }
        };
        let variables = self.merge(region);
        for (index, arm) in arms.iter().enumerate() {
            self.evaluate(arm.prelude);
            self.control = self.branch(arm.condition);
            let (inside, entry) = (self.control, self.snapshot(&variables));
            branch(self, index, &arm.block);
            entry.restore(&mut self.contents);
            self.control = inside;
        }
        branch(self, arms.len(), otherwise);
        merge.restore(&mut self.contents);
        self.control = after;
    }

    fn loop_statement(&mut self, body: &Block, continuing: &Block, region: Run) {
        let merge = self.merge(region);
        for variable in &merge.variables {
            self.contents[variable.index()] = self.graph.open_loop(self.contents[variable.index()]);
        }
        let tops = self.snapshot(&merge);
        let top = self.graph.open_loop(self.control);
        self.control = top;
        let visible = self.body.assigned_before_continuing(body, region);
        self.continues.push(Merge { variables: visible, values: None });
        self.breaks.push(merge);

        self.block(body);
        if body.exits.has(Exits::NEXT) {
            self.take_continue();
        }
        if let Some(merge) = self.continues.pop().filter(|merge| merge.values.is_some()) {
            merge.restore(&mut self.contents);
            self.block(continuing);
            self.graph.close_loop(top, self.control);
            for (variable, &(node, _)) in tops.variables.iter().zip(tops.values.iter().flatten()) {
                self.graph.close_loop(node, self.contents[variable.index()]);
            }
            self.control = top;
        }
        self.breaks.pop().inspect(|merge| merge.restore(&mut self.contents));
    }
}
