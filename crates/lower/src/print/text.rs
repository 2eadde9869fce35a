use std::fmt::{Result, Write};

use relight_hir::{Db, Type};

use super::{Program, TypeName};
use crate::ir::{Block, Function, InstKind, Merge, Terminator, ValueId};
use crate::{Instance, lower};

/// Lists `instances`, which must include all that they call.
pub fn text<'db>(db: &'db dyn Db, instances: &[Instance<'db>], type_name: TypeName) -> String {
    let program = Program::new(db, instances, type_name);
    let mut out = String::new();
    for &instance in &program.instances {
        let separator = if out.is_empty() { "" } else { "\n" };
        let f = lower(db, instance);
        _ = writeln!(
            out,
            "{separator}fn {} -> {} {{",
            program.names[&instance],
            type_name(db, f.result)
        );
        _ = Listing { program: &program, f, out: &mut out }.function();
    }
    out
}

struct Listing<'a, 'db> {
    program: &'a Program<'db>,
    f: &'a Function<'db>,
    out: &'a mut String,
}

impl Listing<'_, '_> {
    /// A scalar constant is written where it is used.
    fn is_inline(&self, value: ValueId) -> bool {
        matches!((self.f[value].kind, self.f[value].ty), (InstKind::Constant(_), Type::Scalar(_)))
    }

    fn operand(&self, value: ValueId) -> String {
        if self.is_inline(value) {
            self.program.title(self.f, value)
        } else {
            format!("%{}", value.0)
        }
    }

    fn function(&mut self) -> Result {
        let f = self.f;
        for value in f.values().filter(|&value| f[value].kind.is_floating()) {
            if !self.is_inline(value) {
                self.instruction(value, None)?;
            }
        }
        for &id in &f.order {
            let block = &f[id];
            writeln!(self.out, "block{}:", id.0)?;
            block.phis.iter().try_for_each(|&phi| self.instruction(phi, Some(block)))?;
            f.body(block).try_for_each(|value| self.instruction(value, None))?;
            self.terminator(block)?;
        }
        writeln!(self.out, "}}")
    }

    fn instruction(&mut self, value: ValueId, phi_of: Option<&Block>) -> Result {
        let operand = |(index, &arg): (usize, &ValueId)| match phi_of {
            Some(block) => {
                format!(" [block{}: {}]", block.predecessors[index].0, self.operand(arg))
            }
            None => format!(" {}", self.operand(arg)),
        };
        let operands =
            self.f.args(value).iter().enumerate().map(operand).collect::<Vec<_>>().join(",");
        let title = self.program.title(self.f, value);
        match self.f[value].ty {
            Type::Void => writeln!(self.out, "  {title}{operands}"),
            _ => writeln!(
                self.out,
                "  %{}: {} = {title}{operands}",
                value.0,
                self.program.ty(self.f, value)
            ),
        }
    }

    fn terminator(&mut self, block: &Block) -> Result {
        let operand =
            block.terminator.operand().map_or(String::new(), |it| format!(" {}", self.operand(it)));
        match &block.terminator {
            Terminator::Unreachable => write!(self.out, "  unreachable"),
            Terminator::Jump(target) => write!(self.out, "  jump block{}", target.0),
            Terminator::Branch { yes, no, .. } => {
                write!(self.out, "  branch{operand}, block{}, block{}", yes.0, no.0)
            }
            Terminator::Switch { default, cases, .. } => {
                let cases: String = cases
                    .iter()
                    .map(|(value, target)| format!(", {value}: block{}", target.0))
                    .collect();
                write!(self.out, "  switch{operand}{cases}, default: block{}", default.0)
            }
            Terminator::Return(_) => write!(self.out, "  return{operand}"),
            Terminator::Ended => write!(self.out, "  end"),
            Terminator::Kill => write!(self.out, "  kill"),
        }?;
        match block.merge {
            Merge::None => writeln!(self.out),
            Merge::Selection(merge) => writeln!(self.out, " (merge block{})", merge.0),
            Merge::Loop { exit, continuing } => writeln!(
                self.out,
                " (loop: exit block{}, continuing block{})",
                exit.0, continuing.0
            ),
        }
    }
}
