//! The specification's uniformity analysis.
//!
//! There, every expression depends on the control flow around it. Here that edge is added only
//! where a value is stored, tested, returned or required to be uniform, for a far smaller graph.

use smol_str::SmolStr;

use super::callee;
use super::graph::{Graph, Id, Input, Kind, Reason, UNIFORM};
use crate::wgsl::Item;
use crate::wgsl::check::CheckedBody;
use crate::{
    Access, Arm, Block, Body, Builtin, Code, Db, Decl, Diagnostic, EntryPoint, Exits, ExprId,
    ExprKind,
};
use crate::{
    Function, ImageAction, Op, Run, Scan, Severity, Site, Space, Stage, Stmt, SubgroupOp, Type,
    report,
};
use relight_syntax::wgsl::ast::{Node, NodeId};

/// The invocations that are compared with each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// A workgroup, or a whole draw.
    Workgroup,
    Subgroup,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Summary {
    /// What must be uniform at each call.
    requires: Vec<(Input, Need)>,
    result: Dependencies,
    /// What each pointer parameter into function memory holds afterwards.
    outputs: Vec<(u32, Dependencies)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Need {
    severity: Severity,
    /// The built-in function that it comes from.
    builtin: SmolStr,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Dependencies {
    non_uniform: bool,
    inputs: Vec<Input>,
}

struct Requirement {
    node: Id,
    call: ExprId,
    /// Whether it is about an argument, and not about control flow.
    on_argument: bool,
    need: Need,
}

/// The values of a statement's variables, joined over the edges that lead to one point.
struct Merge {
    variables: Vec<ExprId>,
    values: Option<Vec<Id>>,
}

struct Walker<'a, 'db> {
    db: &'db dyn Db,
    item: Item,
    body: &'a Body<'db>,
    collective: &'a [(ExprId, Severity)],
    scope: Scope,
    graph: Graph,
    /// For a value, its node. For a place, the node of its address.
    nodes: Vec<Id>,
    /// For a variable or pointer parameter, the node of what it holds now.
    contents: Vec<Id>,
    control: Id,
    breaks: Vec<Merge>,
    continues: Vec<Merge>,
    result: Id,
    outputs: Merge,
    requirements: Vec<Requirement>,
}

pub(super) fn analyze<'db>(
    db: &'db dyn Db,
    item: Item,
    function: &Function<'db>,
    checked: &CheckedBody<'db>,
    scope: Scope,
    diagnostics: &mut Vec<Diagnostic>,
) -> Summary {
    let count = checked.body.exprs.nodes().len();
    let mut graph = Graph::new(count / 2);
    let pointers = (0..)
        .zip(&function.params)
        .filter(|(_, it)| it.place.is_some_and(|it| it.space == Space::Function));
    let mut walker = Walker {
        db,
        item,
        body: &checked.body,
        collective: &checked.collective,
        scope,
        control: graph.leaf(Kind::Input(Input::ControlFlow)),
        graph,
        nodes: vec![UNIFORM; count],
        contents: vec![UNIFORM; count],
        breaks: Vec::new(),
        continues: Vec::new(),
        result: UNIFORM,
        outputs: Merge {
            variables: pointers.map(|(index, _)| ExprId(index)).collect(),
            values: None,
        },
        requirements: Vec::new(),
    };
    walker.params(function);
    walker.block(&checked.body.block);
    if checked.body.block.exits.has(Exits::NEXT) {
        walker.outputs.add_edge(&mut walker.graph, &walker.contents);
    }
    walker.conclude(function.entry.is_some(), diagnostics)
}

impl Merge {
    fn add_edge(&mut self, graph: &mut Graph, contents: &[Id]) {
        let values = self.values.get_or_insert_with(|| vec![UNIFORM; self.variables.len()]);
        for (value, variable) in values.iter_mut().zip(&self.variables) {
            *value = graph.join(*value, contents[variable.index()]);
        }
    }

    fn restore(&self, contents: &mut [Id]) {
        for (variable, &value) in self.variables.iter().zip(self.values.iter().flatten()) {
            contents[variable.index()] = value;
        }
    }
}

impl<'db> Walker<'_, 'db> {
    fn params(&mut self, function: &Function<'db>) {
        let mut inputs = function.entry.as_ref().map(|entry| (entry, entry.inputs.iter()));
        for (index, param) in (0..).zip(&function.params) {
            let id = ExprId(index);
            self.nodes[id.index()] = if let Some((entry, inputs)) = &mut inputs {
                let count =
                    if let Type::Struct(it) = param.ty { it.members(self.db).len() } else { 1 };
                let varies = inputs
                    .take(count)
                    .filter(|it| !self.is_uniform_input(entry, it.io.builtin))
                    .count()
                    > 0;
                if varies {
                    self.source(id, &Reason("this input differs between invocations"))
                } else {
                    UNIFORM
                }
            } else {
                self.graph.leaf(Kind::Input(Input::Param(index)))
            };
            if param.place.is_some() {
                self.contents[id.index()] = self.graph.leaf(Kind::Input(Input::Contents(index)));
            }
        }
    }

    fn is_uniform_input(&self, entry: &EntryPoint, builtin: Option<Builtin>) -> bool {
        match builtin {
            Some(
                Builtin::WorkgroupId
                | Builtin::WorkgroupIndex
                | Builtin::NumWorkgroups
                | Builtin::NumSubgroups,
            ) => true,
            Some(Builtin::SubgroupSize) => {
                entry.stage == Stage::Compute || self.scope == Scope::Subgroup
            }
            Some(Builtin::SubgroupId) => self.scope == Scope::Subgroup,
            _ => false,
        }
    }

    fn source(&mut self, id: ExprId, reason: &'static Reason) -> Id {
        self.graph.leaf(Kind::Source(self.body.exprs[id].origin, reason))
    }

    /// Control flow once it has passed a test of `condition`.
    fn branch(&mut self, condition: ExprId) -> Id {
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

    fn block(&mut self, block: &Block) {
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
                Stmt::Loop { body, continuing, region } => {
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
            for (variable, &node) in tops.variables.iter().zip(tops.values.iter().flatten()) {
                self.graph.close_loop(node, self.contents[variable.index()]);
            }
            self.control = top;
        }
        self.breaks.pop().inspect(|merge| merge.restore(&mut self.contents));
    }

    fn evaluate(&mut self, run: Run) {
        let exprs = &self.body.exprs;
        for id in run.ids() {
            let node = |id: ExprId| self.nodes[id.index()];
            self.nodes[id.index()] = match exprs[id].kind {
                ExprKind::Constant(_)
                | ExprKind::Override(_)
                | ExprKind::Global(_)
                | ExprKind::Param(_) => continue,
                ExprKind::Let(base)
                | ExprKind::Part { base, .. }
                | ExprKind::Swizzle { base, .. } => node(base),
                ExprKind::Index { base, index } => self.graph.join(node(base), node(index)),
                ExprKind::Var { initializer, .. } => {
                    self.store(id, initializer.map_or(UNIFORM, node), id);
                    UNIFORM
                }
                ExprKind::Load(place) => self.load(place, id),
                ExprKind::Store { place, value } => {
                    self.store(place, node(value), id);
                    UNIFORM
                }
                // A guard's own node remembers the control flow that its join goes back to.
                ExprKind::Guard { condition, .. } => {
                    let inside = self.branch(condition);
                    std::mem::replace(&mut self.control, inside)
                }
                ExprKind::Join { guard, value } => {
                    let (value, outside) = (node(value), node(guard));
                    let inside = std::mem::replace(&mut self.control, outside);
                    self.graph.join(value, inside)
                }
                ExprKind::Op { op, args } => self.operation(op, exprs.args(args), id),
                ExprKind::Call { callee, args } => self.call(callee, exprs.args(args), id),
            };
        }
    }

    #[inline]
    fn load(&mut self, place: ExprId, at: ExprId) -> Id {
        let exprs = &self.body.exprs;
        match exprs[place].place {
            Some(memory) if memory.space != Space::Function && memory.access != Access::Read => {
                self.source(
                    at,
                    &Reason("each invocation may read a different value from this memory"),
                )
            }
            _ => {
                self.graph.join(self.nodes[place.index()], self.contents[exprs.root(place).index()])
            }
        }
    }

    #[inline]
    fn store(&mut self, mut place: ExprId, mut value: Id, at: ExprId) {
        let exprs = &self.body.exprs;
        if exprs[place].place.is_none_or(|memory| memory.space != Space::Function) {
            return;
        }
        while let ExprKind::Let(inner) = exprs[place].kind {
            place = inner;
        }
        let root = exprs.root(place);
        if root != place {
            let kept = self.graph.join(self.contents[root.index()], self.nodes[place.index()]);
            value = self.graph.join(value, kept);
        }
        self.contents[root.index()] =
            self.graph.add(Kind::Assignment(exprs[at].origin), value, self.control);
    }

    #[inline]
    fn operation(&mut self, op: Op, args: &[ExprId], id: ExprId) -> Id {
        if !op.is_constant()
            && let Some(reason) = self.special_operation(op, args, id)
        {
            return self.source(id, reason);
        }
        args.iter().fold(UNIFORM, |all, arg| self.graph.join(all, self.nodes[arg.index()]))
    }

    /// Adds the requirements of an operation, and says if its result varies whatever its operands.
    fn special_operation(
        &mut self,
        op: Op,
        args: &[ExprId],
        id: ExprId,
    ) -> Option<&'static Reason> {
        use SubgroupOp as G;
        let scope = if matches!(op, Op::Subgroup(_)) { Scope::Subgroup } else { Scope::Workgroup };
        let severity = match op {
            Op::Barrier(_) | Op::UniformLoad => Some(Severity::Error),
            _ => self
                .collective
                .binary_search_by_key(&id, |it| it.0)
                .ok()
                .map(|index| self.collective[index].1),
        };
        if let Some(severity) = severity.filter(|_| scope == self.scope) {
            let need = Need { severity, builtin: self.callee_name(id).into() };
            match op {
                Op::UniformLoad => self.require(self.nodes[args[0].index()], id, true, &need),
                Op::Subgroup(G::ShuffleUp | G::ShuffleDown | G::ShuffleXor) => {
                    self.require(self.nodes[args[1].index()], id, true, &need);
                }
                _ => {}
            }
            self.require(self.control, id, false, &need);
        }
        let varies = match op {
            Op::Subgroup(
                G::Add(Scan::Reduce)
                | G::Multiply(Scan::Reduce)
                | G::Min
                | G::Max
                | G::And
                | G::Or
                | G::Xor,
            )
            | Op::Subgroup(G::All | G::Any | G::Ballot | G::Broadcast | G::BroadcastFirst) => {
                self.scope != Scope::Subgroup
            }
            Op::Image(it) if it.action == ImageAction::Load => {
                matches!(self.body.exprs[args[0]].ty, Type::Image(image) if image.access() == Some(Access::ReadWrite))
            }
            _ => op.uses_derivatives() || matches!(op, Op::Atomic(_) | Op::Subgroup(_)),
        };
        varies.then_some(&Reason("this result may differ between invocations"))
    }

    fn callee_name(&self, call: ExprId) -> &'db str {
        let ast = self.item.ast(self.db);
        match ast[NodeId(self.body.exprs[call].origin)] {
            Node::Call { callee, .. } => ast.word(callee),
            _ => "",
        }
    }

    fn require(&mut self, node: Id, call: ExprId, on_argument: bool, need: &Need) {
        let node = self.graph.join(node, self.control);
        self.requirements.push(Requirement { node, call, on_argument, need: need.clone() });
    }

    fn call(&mut self, decl: Decl, args: &[ExprId], id: ExprId) -> Id {
        let analysis = callee(self.db, decl);
        let narrow =
            analysis.subgroup_uniformity.as_ref().filter(|_| self.scope == Scope::Subgroup);
        let summary = narrow.unwrap_or(&analysis.uniformity);
        if narrow.is_some() || self.scope == Scope::Workgroup {
            for (input, need) in &summary.requires {
                let node = self.input(*input, args, id);
                self.require(node, id, *input != Input::ControlFlow, need);
            }
        }
        let result = self.dependencies(&summary.result, args, id);
        let outputs: Vec<_> =
            summary.outputs.iter().map(|(_, it)| self.dependencies(it, args, id)).collect();
        for (&(index, _), value) in summary.outputs.iter().zip(outputs) {
            self.store(args[index as usize], value, id);
        }
        result
    }

    fn input(&mut self, input: Input, args: &[ExprId], call: ExprId) -> Id {
        match input {
            Input::ControlFlow => UNIFORM,
            Input::Param(index) => self.nodes[args[index as usize].index()],
            Input::Contents(index) => self.load(args[index as usize], call),
        }
    }

    fn dependencies(&mut self, dependencies: &Dependencies, args: &[ExprId], call: ExprId) -> Id {
        if dependencies.non_uniform {
            return self.source(
                call,
                &Reason("this call gives a value that may differ between invocations"),
            );
        }
        dependencies.inputs.iter().fold(UNIFORM, |all, &input| {
            let node = self.input(input, args, call);
            self.graph.join(all, node)
        })
    }

    fn conclude(mut self, is_entry_point: bool, diagnostics: &mut Vec<Diagnostic>) -> Summary {
        let mut summary = Summary::default();
        let mut requirements = std::mem::take(&mut self.requirements);
        // The strictest go first, and for each call its control flow before its arguments.
        requirements
            .sort_by_key(|it| (std::cmp::Reverse(it.need.severity), it.call, it.on_argument));
        if !requirements.is_empty() {
            self.graph.new_round();
        }
        for requirement in requirements {
            let (source, inputs) = self.graph.search(requirement.node);
            summary
                .requires
                .extend(inputs.into_iter().map(|input| (input, requirement.need.clone())));
            if let Some(source) = source {
                self.report(&requirement, source, diagnostics);
            }
        }
        if is_entry_point {
            return Summary::default();
        }
        summary.requires.sort_by_key(|&(input, _)| input);
        let mut dependencies = |node| {
            self.graph.new_round();
            let (source, mut inputs) = self.graph.search(node);
            inputs.retain(|&input| source.is_none() && input != Input::ControlFlow);
            inputs.sort_unstable();
            Dependencies { non_uniform: source.is_some(), inputs }
        };
        if self.result != UNIFORM {
            summary.result = dependencies(self.result);
        }
        let outputs = self.outputs.variables.iter().zip(self.outputs.values.iter().flatten());
        summary.outputs = outputs.map(|(param, &node)| (param.0, dependencies(node))).collect();
        summary
    }

    fn report(&self, requirement: &Requirement, source: Id, diagnostics: &mut Vec<Diagnostic>) {
        /// A longer chain is cut in the middle.
        const MAX_STEPS: usize = 6;
        let site = |node| Site { decl: Decl::Wgsl(self.item), node };
        let (name, builtin) = (self.callee_name(requirement.call), &requirement.need.builtin);
        let mut message = match requirement.on_argument {
            true => format!("an argument of `{name}` must be uniform"),
            false => format!("`{name}` must be called in uniform control flow"),
        };
        if name != builtin {
            message += &format!(", as it leads to `{builtin}`");
        }
        let step = |id| match self.graph.kind(id) {
            Kind::Source(node, reason) => Some((site(node), reason.0)),
            Kind::Assignment(node) => Some((site(node), "it flows into a variable here")),
            Kind::Condition(node) => Some((site(node), "control flow depends on it here")),
            Kind::Join | Kind::Input(_) => None,
        };
        let mut steps: Vec<_> = self.graph.path(source).filter_map(step).collect();
        if steps.len() > MAX_STEPS {
            steps.drain(MAX_STEPS / 2..steps.len() - MAX_STEPS / 2);
        }
        let diagnostic = report(
            diagnostics,
            Code::Uniformity,
            site(self.body.exprs[requirement.call].origin),
            message,
        );
        diagnostic.severity = requirement.need.severity;
        for (number, (site, text)) in (1..).zip(steps) {
            diagnostic.related(site, format!("{number}: {text}"));
        }
    }
}
