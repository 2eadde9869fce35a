//! What runs a function as a stage: the wrapper that reads its inputs and writes its outputs.

mod exchange;
mod helpers;
mod interpolation;
mod leaves;
mod locations;
mod modes;
mod ports;
mod semantics;

use relight_syntax::hlsl::ast::{List, Modifiers};

pub(super) use self::leaves::Slot;
pub(super) use self::ports::Interface;
use self::ports::{Phase, Port, interface};
use super::calls::Args;
use super::lookup::Functions;
use super::operand::Operand;
use super::{Checker, INVALID, Outcome};
use crate::hlsl::entity::Key;
use crate::hlsl::reach::{Reach, initialized, reach};
use crate::hlsl::symbol::{Passing, Symbol};
use crate::hlsl::ty::Ty;
use crate::hlsl::{Denormals, Entity};
use crate::{
    Barrier, Builtin, Code, EntryPoint, Lane, Meaning, Mode, ModeKind, Op, Setting, Stage, Value,
};

impl<'db> Checker<'db> {
    pub(super) fn unit_entity(&self) -> Entity<'db> {
        Entity::new(self.db, Key::Unit(self.unit.family(self.db)))
    }

    fn reaches(
        &self,
        interface: &'db Interface<'db>,
        stage: Stage,
    ) -> impl Iterator<Item = &'db Reach<'db>> + use<'db> {
        let db = self.db;
        interface.phases.iter().map(move |phase| reach(db, phase.function, Some(stage)))
    }

    pub(super) fn wrapper(&mut self, function: Entity<'db>, stage: Stage) -> Outcome<'db> {
        let (interface, Some((_, decl))) =
            (interface(self.db, self.entity), function.syntax(self.db))
        else {
            return INVALID;
        };
        self.diagnostics.extend_from_slice(&interface.diagnostics);
        let mut entry = EntryPoint {
            modes: interface.modes.clone(),
            requires: self.requirements(decl.attributes),
            ..EntryPoint::new(stage)
        };
        let size =
            stage.has_workgroups().then(|| self.workgroup_size(decl.attributes, stage)).flatten();
        entry.workgroup_size =
            size.map(|it| it.map(|size| Setting::Known(Value::scalar(Lane(size.into())))));
        entry.subgroup_size = self
            .numbered(decl.attributes, "WaveSize")
            .map(|it| Setting::Known(Value::scalar(Lane(it.into()))));
        let mut modes = self.general_modes(decl.attributes, stage);
        for reach in self.reaches(interface, stage) {
            self.check_shared_helpers(reach, stage);
            modes.extend(reach.modes.iter().cloned());
            modes.extend(
                size.filter(|_| reach.uses_derivatives).and_then(|it| self.derivative_mode(it)),
            );
            if reach.uses_ordered_views && stage == Stage::Fragment {
                let reads =
                    |builtin| interface.leaves.iter().any(|it| it.io.builtin == Some(builtin));
                let kinds = [
                    (Builtin::SampleIndex, ModeKind::SampleInterlock),
                    (Builtin::ShadingRate, ModeKind::ShadingRateInterlock),
                ];
                modes.push(Mode::Named(
                    kinds
                        .into_iter()
                        .find(|it| reads(it.0))
                        .map_or(ModeKind::PixelInterlock, |it| it.1),
                    None,
                ));
            }
        }
        for mode in modes {
            if !entry.modes.contains(&mode) {
                entry.modes.push(mode);
            }
        }
        let name = self
            .config
            .entry_name
            .as_deref()
            .filter(|_| !self.config.is_library)
            .unwrap_or(&self.ast[decl.name]);
        let (symbol, mut meaning) = self.made_function(name.into(), &[], Ty::Void);
        if let Meaning::Function(function) = &mut meaning {
            function.entry = Some(Box::new(entry));
        }
        (symbol, meaning)
    }

    fn workgroup_size(&mut self, list: List, stage: Stage) -> Option<[u32; 3]> {
        let Some(attribute) = self.attribute(list, "numthreads") else {
            self.error(
                Code::Interface,
                format!("a {} shader needs the attribute `numthreads`", stage.name()),
            );
            return None;
        };
        let [x, y, z] = [0, 1, 2].map(|index| {
            if index == 0 || index < attribute.args.len() {
                self.attribute_number(attribute, index)
            } else {
                Some(1)
            }
        });
        if [x?, y?, z?].contains(&0) || attribute.args.len() > 3 {
            self.error_at(
                Code::Attribute,
                attribute.token,
                "`numthreads` takes three numbers, each at least 1",
            );
        }
        Some([x?, y?, z?])
    }

    /// The modes that options and attributes can give to any stage.
    fn general_modes(&mut self, list: List, stage: Stage) -> Vec<Mode> {
        let includes_helpers =
            stage == Stage::Fragment && self.attribute(list, "WaveOpsIncludeHelperLanes").is_some();
        let named = [
            (
                // Tracing a ray regroups the lanes, so Vulkan forbids it there.
                includes_helpers || self.config.maximal_reconvergence && !stage.traces_rays(),
                ModeKind::MaximalReconvergence,
                None,
            ),
            (includes_helpers, ModeKind::FullQuads, None),
            (self.config.denormals == Denormals::Preserve, ModeKind::PreserveDenormals, Some(32)),
            (self.config.denormals == Denormals::Flush, ModeKind::FlushDenormals, Some(32)),
            (self.config.strict_floats, ModeKind::PreserveSpecialFloats, Some(32)),
        ];
        let native: Vec<_> = self.attributes(list, "vk::spvexecutionmode").collect();
        let native = native
            .into_iter()
            .filter_map(|it| self.attribute_number(it, 0))
            .map(|mode| Mode::Native { mode, operands: Vec::new(), are_ids: false });
        named
            .into_iter()
            .filter(|it| it.0)
            .map(|it| Mode::Named(it.1, it.2))
            .chain(native)
            .collect()
    }

    /// How a workgroup's invocations are grouped in fours.
    fn derivative_mode(&mut self, [x, y, z]: [u32; 3]) -> Option<Mode> {
        let kind = match () {
            () if x % 2 == 0 && y % 2 == 0 => ModeKind::DerivativeQuads,
            () if x % 4 == 0 && (y, z) == (1, 1) => ModeKind::DerivativeLinear,
            () => {
                self.error(Code::WrongStage, "derivatives need a workgroup that is even in X and Y, or a row of a multiple of four").help("`SampleLevel` needs none");
                return None;
            }
        };
        Some(Mode::Named(kind, None))
    }

    pub(super) fn wrapper_body(&mut self, stage: Stage) {
        let (db, interface) = (self.db, interface(self.db, self.entity));
        self.interface = Some(interface);
        self.initialize_statics(stage);
        // Every access to an ordered view is inside one critical section, as there can be only one.
        let is_ordered = stage == Stage::Fragment
            && self.reaches(interface, stage).any(|it| it.uses_ordered_views);
        is_ordered.then(|| self.call_prelude("__BeginInterlock", &[]));
        let is_precise = |phase: &Phase<'db>| matches!(phase.function.symbol(db), Symbol::Function(it) if it.result.record(db).is_some_and(|it| it.fields.iter().any(|it| it.io.modifiers.contains(Modifiers::PRECISE))));
        self.body.policy.precise = interface.phases.iter().any(is_precise);
        match &interface.phases[..] {
            [points, constants] => {
                let point = self.builtin_input(Builtin::InvocationId);
                self.run_phase(points, Some(point));
                self.op(Op::Barrier(Barrier::OUTPUT), &[], Ty::Void);
                let first = self.uint(0);
                let is_first = self.op(Op::Equal, &[point, first], Ty::BOOL);
                self.when(is_first, |this| this.run_phase(constants, None));
            }
            phases => phases.iter().for_each(|phase| self.run_phase(phase, None)),
        }
        is_ordered.then(|| self.call_prelude("__EndInterlock", &[]));
    }

    fn initialize_statics(&mut self, stage: Stage) {
        let (db, in_order) = (self.db, initialized(self.db, self.unit));
        let initializer = |variable| Entity::new(db, Key::Initializer(variable));
        let with_effects =
            in_order.iter().filter(|it| it.1).map(|it| reach(db, initializer(it.0), None));
        let reaches: Vec<_> = self
            .interface
            .into_iter()
            .flat_map(|it| self.reaches(it, stage))
            .chain(with_effects)
            .collect();
        let is_used = |variable| reaches.iter().any(|it| it.statics.contains(variable));
        let mut variables: Vec<_> =
            in_order.iter().filter(|it| it.1 || is_used(&it.0)).map(|it| it.0).collect();
        // The variables of templates have no place in that order, so each follows what it uses.
        for &variable in reaches.iter().flat_map(|it| &it.static_order).rev() {
            if in_order.iter().all(|it| it.0 != variable) && !variables.contains(&variable) {
                let needs = &reach(db, initializer(variable), None).statics;
                variables.insert(
                    variables.iter().rposition(|it| needs.contains(it)).map_or(0, |it| it + 1),
                    variable,
                );
            }
        }
        variables
            .into_iter()
            .for_each(|variable| _ = self.push_call(initializer(variable), &[], Ty::Void));
    }

    /// `point` is which element of the outputs it writes.
    fn run_phase(&mut self, phase: &'db Phase<'db>, point: Option<Operand<'db>>) {
        let Symbol::Function(signature) = phase.function.symbol(self.db) else { return };
        let argument = |(port, param): (&'db Port<'db>, &crate::hlsl::symbol::Parameter<'db>)| {
            let value = match (port, param.ty) {
                (Port::Variable(variable), ty) => return self.global(*variable, ty, true),
                (Port::Stream(_, number, _), ty) => return Operand { ty, ..self.uint(*number) },
                (Port::MeshOutput(_), _) => return self.nothing(),
                (Port::Plain(input, _), ty) => self.read_slot(input, None, ty),
                (Port::Vertices(slot), ty) => self.read_vertices(slot, ty),
            };
            if param.passing == Passing::Value {
                value
            } else {
                self.temporary(param.ty, Some(value))
            }
        };
        let args: Vec<_> = phase.ports.iter().zip(&signature.params).map(argument).collect();
        let result =
            self.invoke(phase.function, signature, &Functions::default(), &Args::of(&args));
        self.write_slot(&phase.result, point, result);
        for (port, arg) in phase.ports.iter().zip(args) {
            if let Port::Plain(_, output @ (Slot::Leaf(_) | Slot::Parts(_))) = port {
                let value = self.load(arg);
                self.write_slot(output, point, value);
            }
        }
    }
}
