//! Searches the finished graph, for the function's diagnostics and its summary.

use super::graph::{Id, Input, Kind, UNIFORM};
use super::{Dependencies, Requirement, Summary, Walker};
use crate::{Code, Decl, Diagnostic, Site, report};

impl Walker<'_, '_> {
    pub(super) fn conclude(
        mut self,
        is_entry_point: bool,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Summary {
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
        summary.outputs =
            outputs.map(|(param, &(node, _))| (param.0, dependencies(node))).collect();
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
