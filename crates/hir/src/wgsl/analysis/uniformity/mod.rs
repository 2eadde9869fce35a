//! The specification's uniformity analysis.
//!
//! There, every expression depends on the control flow around it. Here that edge is added only
//! where a value is stored, tested, returned or required to be uniform, for a far smaller graph.

mod control_flow;
mod expressions;
mod graph;
mod verdict;

use smol_str::SmolStr;

use self::graph::{Graph, Id, Input, Kind, Reason, UNIFORM};
use crate::wgsl::Item;
use crate::wgsl::check::CheckedBody;
use crate::{Body, Builtin, Db, Diagnostic, EntryPoint, Exits, ExprId};
use crate::{Function, Severity, Space, Stage, Type};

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
    /// For each variable, the join and what the last edge brought to it.
    values: Option<Vec<(Id, Id)>>,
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
}
