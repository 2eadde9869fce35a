//! What each value depends on, and what built-in functions and calls require.

use relight_syntax::wgsl::ast::{Node, NodeId};

use super::graph::{Id, Input, Kind, Reason, UNIFORM};
use super::{Dependencies, Need, Requirement, Scope, Walker};
use crate::wgsl::analysis::callee;
use crate::{
    Access, Decl, ExprId, ExprKind, ImageAction, Op, Run, Scan, Severity, Space, SubgroupOp, Type,
};

impl<'db> Walker<'_, 'db> {
    pub(super) fn evaluate(&mut self, run: Run) {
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
                ExprKind::Join { guard, value } | ExprKind::Guarded { guard, value } => {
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
        // A swizzle of every lane is a full assignment too.
        while let ExprKind::Let(inner) | ExprKind::Swizzle { base: inner, .. } = exprs[place].kind
            && exprs[inner].ty == exprs[place].ty
        {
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

    pub(super) fn callee_name(&self, call: ExprId) -> &'db str {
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
}
