//! Functions other than the wrapper that reach an entry point's inputs and outputs.
//!
//! Each is checked once, against one entry point. Others can call it if their variables are the same.

use super::ports::{Interface, Port, interface};
use crate::hlsl::Entity;
use crate::hlsl::check::{Checker, Use};
use crate::hlsl::entity::Key;
use crate::hlsl::entry_points::entry_points;
use crate::hlsl::reach::Reach;
use crate::hlsl::symbol::Symbol;
use crate::hlsl::ty::Ty;
use crate::{Code, Db, Meaning, Op, Space, Stage, report};

/// The types of the parameters that can stand for inputs and outputs.
fn port_types<'db>(db: &'db dyn Db, function: Entity<'db>) -> impl Iterator<Item = Ty<'db>> {
    let params = if let Symbol::Function(it) = function.symbol(db) { &it.params[..] } else { &[] };
    params.iter().map(|it| it.ty).filter(|it| it.num().is_none())
}

impl<'db> Checker<'db> {
    /// The entry point that this function is, or else the first that takes a type that it does.
    pub(in crate::hlsl::check) fn stage_wrapper(&mut self, stage: Stage) -> Option<Entity<'db>> {
        let (db, own) = (self.db, self.entity);
        let of_stage = |&wrapper: &Entity<'db>| match *wrapper.key(db) {
            Key::Wrapper(function, it, _) if it == stage => Some((wrapper, function)),
            _ => None,
        };
        let takes_alike = |function| {
            port_types(db, own).any(|ty| port_types(db, function).any(|other| other == ty))
        };
        let all = entry_points(db, self.unit).wrappers.iter().filter_map(of_stage);
        let (wrapper, _) = (all.clone().find(|it| it.1 == own))
            .or_else(|| all.clone().find(|it| takes_alike(it.1)))
            .or_else(|| all.clone().next())?;
        self.note_use(Use::Interface(wrapper));
        Some(wrapper)
    }

    pub(super) fn stage_interface(&mut self, stage: Stage) -> Option<&'db Interface<'db>> {
        let wrapper = self.stage_wrapper(stage)?;
        self.adopt_interface(wrapper)
    }

    fn adopt_interface(&mut self, wrapper: Entity<'db>) -> Option<&'db Interface<'db>> {
        self.interface = Some(interface(self.db, wrapper)).filter(|it| it.diagnostics.is_empty());
        self.interface
    }

    /// Reports what this wrapper calls, and was checked against another with other variables.
    pub(super) fn check_shared_helpers(&mut self, reach: &Reach<'db>, stage: Stage) {
        let db = self.db;
        let (space, noun) = match stage {
            Stage::Fragment => (Space::Input, "inputs"),
            _ => (Space::Output, "outputs"),
        };
        let variables = |wrapper| {
            let all = interface(db, wrapper).leaves.iter();
            all.filter(move |it| it.variable.decl().global(db).memory.space == space)
        };
        for &(other, site) in &reach.interfaces {
            if let Key::Wrapper(function, its_stage, _) = *other.key(db)
                && its_stage == stage
                && !variables(other).eq(variables(self.entity))
            {
                let (first, second) = (function.name(db), self.scope.name(db));
                let message = format!(
                    "`{first}` and `{second}` have different {noun}, and so cannot share the function that does this"
                );
                report(&mut self.diagnostics, Code::Unsupported, site, message)
                    .help("compile each by itself, with `-e`");
            }
        }
    }

    /// With no type of vertex, it ends the strip.
    pub(in crate::hlsl::check) fn append_body(&mut self, owner: Entity<'db>, vertex: Ty<'db>) {
        let Meaning::Function(function) = self.entity.meaning(self.db) else { return };
        let sources = self.receive(function, std::iter::repeat(u32::MAX));
        let ports = self
            .adopt_interface(owner)
            .and_then(|it| it.phases.first())
            .map_or(&[][..], |it| &it.ports);
        let streams: Vec<_> = ports
            .iter()
            .filter_map(|it| {
                if let Port::Stream(slot, number, ty) = it {
                    Some((slot, *number, *ty))
                } else {
                    None
                }
            })
            .collect();
        for &(slot, number, _) in streams.iter().filter(|it| vertex == Ty::Void || it.2 == vertex) {
            let number = self.uint(number);
            let emit = |this: &mut Self| {
                sources
                    .get(1)
                    .inspect(|&&source| this.write_slot(slot, None, this.operand(vertex, source)));
                this.call_prelude(
                    if vertex == Ty::Void { "__EndPrimitive" } else { "__EmitVertex" },
                    &[number][..usize::from(streams.len() > 1)],
                );
            };
            if streams.len() == 1 {
                return emit(self);
            }
            let is_chosen =
                self.op(Op::Equal, &[self.operand(Ty::UINT, sources[0]), number], Ty::BOOL);
            self.when(is_chosen, emit);
        }
    }
}
