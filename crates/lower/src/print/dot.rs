//! A Graphviz graph. Control flow is the bold line through blocks and the instructions that have
//! effects. Data flow is the thin lines, from each value to its users.

use std::fmt::{Result, Write};

use relight_hir::{Db, Op, Space, Type};
use rustc_hash::FxHashMap;

use super::{Program, TypeName};
use crate::ir::{Block, BlockId, Function, InstKind, Merge, Terminator, ValueId};
use crate::{Instance, lower};

const CONTROL: &str = r##"color="#1f3b73", fontcolor="#1f3b73", penwidth=2.4, weight=8"##;

/// Draws `instances`, which must include all that they call.
pub fn dot<'db>(db: &'db dyn Db, instances: &[Instance<'db>], type_name: TypeName) -> String {
    let program = Program::new(db, instances, type_name);
    let mut graph = Graph {
        program: &program,
        out: String::new(),
        edges: String::new(),
        shared: FxHashMap::default(),
        globals: String::new(),
    };
    for (index, &instance) in program.instances.iter().enumerate() {
        _ = graph.function(index, &program.names[&instance], lower(db, instance));
    }
    let Graph { out, edges, globals, .. } = graph;
    format!(
        r##"digraph module {{
  graph [fontname="Helvetica", style="filled,rounded", color="#b8bec8", fillcolor="#f7f8fa", nodesep=0.3, ranksep=0.35];
  node [fontname="Helvetica", fontsize=11, shape=box, style="filled,rounded", color="#6b7280", margin="0.1,0.05", height=0.3];
  edge [fontname="Helvetica", fontsize=9, color="#7b8290", fontcolor="#555b66", arrowsize=0.7];
  subgraph cluster_globals {{
    label="globals";
{globals}  }}
{out}{edges}}}
"##
    )
}

struct Graph<'a, 'db> {
    program: &'a Program<'db>,
    out: String,
    /// Edges stand outside the clusters, or they would pull global nodes into them.
    edges: String,
    globals: String,
    /// The number of each node in the cluster of globals, by its label.
    shared: FxHashMap<String, usize>,
}

fn escape(text: &str) -> String {
    /// Graphviz cannot lay out a huge label, such as that of a constant table.
    const MAX_LABEL: usize = 80;
    let ellipsis = if text.chars().count() > MAX_LABEL { "..." } else { "" };
    text.chars()
        .take(MAX_LABEL)
        .collect::<String>()
        .replace(char::is_control, "?")
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        + ellipsis
}

fn colour(kind: InstKind) -> &'static str {
    match kind {
        InstKind::Constant(_) | InstKind::Override(_) => "#fff3bf",
        InstKind::Param { .. } | InstKind::Varying(_, Space::Input) => "#d3f9d8",
        InstKind::Varying(..) => "#ffd8a8",
        InstKind::Global(..) | InstKind::Variable(_) | InstKind::DiscardFlag => "#e5dbff",
        InstKind::Access(_) | InstKind::Load => "#c5f6fa",
        InstKind::Phi => "#fcc2d7",
        _ if kind.has_effect() => "#ffc9c9",
        InstKind::Op(Op::Image(_)) => "#eebefa",
        InstKind::Op(op) if op != Op::Construct => "#d0ebff",
        _ => "#e9ecef",
    }
}

fn operand_label(kind: InstKind, index: usize, count: usize) -> String {
    let names: &[&str] = match kind {
        InstKind::Op(Op::Image(op)) => {
            return op
                .operands()
                .nth(index)
                .map_or(String::new(), |it| format!("{it:?}").to_lowercase());
        }
        InstKind::Variable(_) => &["initial"],
        InstKind::Access(_) => &["base", "index"],
        InstKind::Load | InstKind::Store | InstKind::Op(Op::Atomic(_)) => &["pointer", "value"],
        InstKind::Extract(_) | InstKind::Insert(_) => &["base", "part"],
        InstKind::Op(Op::Select) => &["condition", "true", "false"],
        InstKind::Op(Op::Construct) | InstKind::Call(_) => &[],
        _ if count == 1 => &["value"],
        _ if count == 2 => &["left", "right"],
        _ => &[],
    };
    names.get(index).map_or_else(|| index.to_string(), |name| (*name).to_owned())
}

impl<'db> Graph<'_, 'db> {
    fn attributes(&self, f: &Function<'db>, value: ValueId) -> String {
        let ty = if f[value].ty == Type::Void {
            String::new()
        } else {
            format!("\\n{}", escape(&self.program.ty(f, value)))
        };
        format!(
            r#"[label="{}{ty}", fillcolor="{}"]"#,
            escape(&self.program.title(f, value)),
            colour(f[value].kind)
        )
    }

    /// The node for a value, which for a global is shared by all functions.
    fn node(&mut self, function: usize, f: &Function<'db>, value: ValueId) -> String {
        if !matches!(
            f[value].kind,
            InstKind::Global(..) | InstKind::Override(_) | InstKind::DiscardFlag
        ) {
            return format!("f{function}v{}", value.0);
        }
        let count = self.shared.len();
        let number =
            self.shared.entry(self.attributes(f, value)).or_insert_with_key(|attributes| {
                _ = writeln!(self.globals, "    g{count} {attributes};");
                count
            });
        format!("g{number}")
    }

    fn data_edge(&mut self, from: &str, to: &str, label: &str) -> Result {
        writeln!(self.edges, r#"  {from} -> {to} [label=" {label} "];"#)
    }

    fn function(&mut self, index: usize, name: &str, f: &Function<'db>) -> Result {
        writeln!(self.out, "  subgraph cluster_f{index} {{\n    label=\"fn {}\";", escape(name))?;
        for value in f.values() {
            let node = self.node(index, f, value);
            if node.starts_with('f') {
                writeln!(self.out, "    {node} {};", self.attributes(f, value))?;
            }
            let (kind, args) = (f[value].kind, f.args(value));
            for (position, &arg) in args.iter().enumerate().filter(|_| kind != InstKind::Phi) {
                let other = self.node(index, f, arg);
                // What is written comes after the store, so that data flows one way down the page.
                let (from, to) = if kind == InstKind::Store
                    && position == 0
                    && matches!(f[arg].kind, InstKind::Varying(..))
                {
                    (&node, &other)
                } else {
                    (&other, &node)
                };
                self.data_edge(from, to, &operand_label(kind, position, args.len()))?;
            }
        }
        f.order.iter().try_for_each(|&id| self.block(index, f, id))?;
        writeln!(self.out, "  }}")
    }

    fn block(&mut self, function: usize, f: &Function<'db>, id: BlockId) -> Result {
        const STYLE: &str =
            r##"style=filled, fillcolor="#1f3b73", fontcolor=white, color="#1f3b73""##;
        let block = &f[id];
        let mut last = format!("f{function}b{}", id.0);
        let role = if matches!(block.merge, Merge::Loop { .. }) { " (loop)" } else { "" };
        writeln!(self.out, r#"    {last} [label="block{}{role}", {STYLE}];"#, id.0)?;
        for &phi in &block.phis {
            let node = self.node(function, f, phi);
            writeln!(self.edges, "  {last} -> {node} [style=dotted, arrowhead=none];")?;
            for (&arg, from) in f.args(phi).iter().zip(&block.predecessors) {
                let source = self.node(function, f, arg);
                let is_back = arg.0 > phi.0 && !f[arg].kind.is_floating();
                writeln!(
                    self.edges,
                    r#"  {source} -> {node} [label=" block{} ", constraint={}];"#,
                    from.0, !is_back
                )?;
            }
        }
        let is_ordered = |&value: &ValueId| {
            let reads_variable =
                || f[f.args(value)[0]].kind.pointer_space().is_some_and(is_mutable);
            f[value].kind.has_effect() || f[value].kind == InstKind::Load && reads_variable()
        };
        for value in f.body(block).filter(is_ordered) {
            let node = self.node(function, f, value);
            writeln!(
                self.edges,
                "  {} -> {node} [{CONTROL}];",
                std::mem::replace(&mut last, node.clone())
            )?;
        }
        let (title, targets) = exits(block);
        if let Some(title) = title {
            let end = format!("f{function}e{}", id.0);
            writeln!(self.out, r#"    {end} [label="{title}", shape=hexagon, {STYLE}];"#)?;
            writeln!(self.edges, "  {last} -> {end} [{CONTROL}];")?;
            if let Some(operand) = block.terminator.operand() {
                let source = self.node(function, f, operand);
                self.data_edge(
                    &source,
                    &end,
                    if targets.is_empty() { "value" } else { "condition" },
                )?;
            }
            last = end;
        }
        for (label, target) in targets {
            let is_back = matches!(f[target].merge, Merge::Loop { .. })
                && f[target].predecessors.last() == Some(&id);
            writeln!(
                self.edges,
                r#"  {last} -> f{function}b{} [label=" {label}", constraint={}, {CONTROL}];"#,
                target.0, !is_back
            )?;
        }
        Ok(())
    }
}

fn is_mutable(space: Space) -> bool {
    matches!(space, Space::Function | Space::Private | Space::Workgroup | Space::Storage)
}

/// The title of a block's last node, if it needs one, and its labelled edges.
fn exits(block: &Block) -> (Option<&'static str>, Vec<(String, BlockId)>) {
    match &block.terminator {
        Terminator::Jump(target) => (None, vec![(String::new(), *target)]),
        Terminator::Branch { yes, no, .. } => {
            (Some("branch"), vec![("true".into(), *yes), ("false".into(), *no)])
        }
        Terminator::Switch { default, cases, .. } => {
            let cases = cases.iter().map(|(value, target)| (value.to_string(), *target));
            (Some("switch"), cases.chain([("default".into(), *default)]).collect())
        }
        Terminator::Return(_) => (Some("return"), Vec::new()),
        Terminator::Ended => (Some("end"), Vec::new()),
        Terminator::Kill => (Some("kill"), Vec::new()),
        Terminator::Unreachable => (Some("unreachable"), Vec::new()),
    }
}
