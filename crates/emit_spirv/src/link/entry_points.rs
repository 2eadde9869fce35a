//! Entry points: their interface variables and execution modes.

use relight_hir::layout::Rules;
use relight_hir::{
    Builtin, Code, Decl, EntryPoint, Interpolation, IoAttributes, Mode, ModeKind, Sampling, Scalar,
    Space, Stage, Type,
};
use rspirv::spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op as S};
use rustc_hash::FxHashSet;

use super::constants::Count;
use super::globals::is_resource;
use super::types::Form;
use super::{Linker, Placed};
use crate::Target;
use crate::enumerants::{self, Requirement};
use crate::fragment::{OWN_ID, Varying};

/// The spaces in which Vulkan allows an entry point one variable.
const SINGLE: [(Space, &str); 3] = [
    (Space::PushConstant, "block of push constants"),
    (Space::TaskPayload, "payload for mesh shaders"),
    (Space::HitAttribute, "type of hit attributes"),
];

impl<'db> Linker<'db> {
    /// The entry points are the first functions.
    pub(super) fn entry_points(&mut self) {
        let mut sizes = Vec::new();
        for (index, (&decl, used)) in
            self.request.entries.iter().zip(self.globals_used()).enumerate()
        {
            let (function, placed) = (decl.function(self.db), self.state.functions[index]);
            let Some(entry) = &function.entry else { continue };
            let id = placed.base + OWN_ID;
            let mut interface = self.varyings(decl, entry.stage, placed);
            let (mut counts, mut builtins) = ([0; SINGLE.len()], FxHashSet::default());
            for (global, id) in used {
                let global = global.map(|it| it.global(self.db));
                let space = global.map_or(Space::Private, |it| it.memory.space);
                if self.request.target >= Target::Vulkan1_1Spirv1_4
                    || matches!(space, Space::Input | Space::Output)
                {
                    interface.push(id);
                }
                let Some(global) = global else { continue };
                if is_resource(global) {
                    self.add_to_interface((&function.name, &global.name));
                }
                if space == Space::ShaderRecord && !entry.stage.traces_rays() {
                    let message = format!(
                        "`{}` is a shader record, which only ray tracing stages have",
                        global.name
                    );
                    self.error(Code::WrongStage, decl.site(self.db), message);
                }
                if space == Space::TaskPayload && !matches!(entry.stage, Stage::Task | Stage::Mesh)
                {
                    let message = format!(
                        "`{}` is an amplification shader's payload, so this stage cannot share it",
                        global.name
                    );
                    self.error(Code::WrongStage, decl.site(self.db), message);
                }
                SINGLE.iter().position(|it| it.0 == space).inspect(|&it| counts[it] += 1);
                // Reporting a hit changes it.
                let is_ray_end = global.decorations.iter().any(|it| {
                    it.number == Decoration::BuiltIn as u32
                        && it.operands[..] == [BuiltIn::RayTmaxKHR as u32]
                });
                if is_ray_end
                    && entry.stage == Stage::Intersection
                    && self.state.decorated.insert(id)
                {
                    self.state.annotations.decorate(id, Decoration::Volatile, &[]);
                }
                let Some(io) = global.io else { continue };
                self.decorate_varying(id, decl, entry.stage, io, space, global.ty);
                if let Some(builtin) = io.builtin.filter(|&it| !builtins.insert((it, space))) {
                    let message = format!(
                        "this entry point has the built-in `{}` twice, declared in different ways",
                        builtin.name()
                    );
                    self.error(Code::Interface, decl.site(self.db), message);
                }
            }
            for ((_, what), _) in SINGLE.iter().zip(counts).filter(|it| it.1 > 1) {
                let message = format!("an entry point can use only one {what}");
                self.error(Code::Interface, decl.site(self.db), message);
            }
            let (model, capability) = enumerants::model(entry.stage);
            self.require(capability, Some(decl));
            self.require_all(&entry.requires, decl);
            self.state.entry_points.with_string(
                S::EntryPoint,
                &[model as u32, id],
                &function.name,
                &interface,
            );
            self.modes(id, entry);

            let size =
                entry.workgroup_size.as_ref().map(|size| size.each_ref().map(|it| self.count(it)));
            sizes.extend(size.map(|size| (decl, id, size)));
            let subgroup_size = entry.subgroup_size.as_ref().map(|it| self.count(it).known());
            self.add_to_interface((
                &function.name,
                entry.stage,
                size.map(|it| it.map(Count::known)),
                subgroup_size,
            ));
        }
        self.workgroup_sizes(&sizes);
    }

    /// Counts that are constants make a module invalid if they are too large.
    pub(super) fn check_mesh_outputs(&mut self, counts: [u32; 2], user: Decl) {
        let kinds =
            [(ModeKind::OutputVertices, "vertices"), (ModeKind::OutputPrimitives, "primitives")];
        for (count, (kind, noun)) in counts.into_iter().zip(kinds) {
            let entries = self.request.entries.iter().flat_map(|it| &it.function(self.db).entry);
            let declared = entries.flat_map(|it| &it.modes).filter_map(|mode| match *mode {
                Mode::Named(named, most) if named == kind => most,
                _ => None,
            });
            if let Some(most) = declared.max().filter(|&most| count > most) {
                let message =
                    format!("this function outputs {count} {noun}, and there is room for {most}");
                self.error(Code::Interface, user.site(self.db), message);
            }
        }
    }

    fn varyings(&mut self, decl: Decl, stage: Stage, placed: Placed<'db>) -> Vec<u32> {
        let mut names = FxHashSet::default();
        let declare = |varying: &'db Varying<'db>| {
            let (id, pointee) = (placed.base + varying.id, self.type_id(varying.ty, Form::Plain));
            self.variable(id, varying.space, pointee, None);
            // Some drivers reject an interface in which two variables have one name.
            if names.insert(&varying.name) {
                self.name(id, &varying.name);
            } else {
                self.name(id, &format!("{}.{}", varying.name, varying.id));
            }
            self.decorate_varying(id, decl, stage, varying.io, varying.space, varying.ty);
            id
        };
        placed.fragment.varyings.iter().map(declare).collect()
    }

    fn decorate_varying(
        &mut self,
        id: u32,
        entry: Decl,
        stage: Stage,
        io: IoAttributes,
        space: Space,
        ty: Type<'db>,
    ) {
        let layout = self.layout_hash(ty, Rules::STD430);
        self.add_to_interface((&entry.function(self.db).name, io, space, layout));
        if !self.state.decorated.insert(id) {
            return;
        }
        let builtin = io.builtin.map(|it| enumerants::builtin(it, stage));
        let per_sample = io.sampling == Some(Sampling::Sample);
        let others = [
            (per_sample, Capability::SampleRateShading),
            (io.per_vertex, Capability::FragmentBarycentricKHR),
            (io.stream.is_some(), Capability::GeometryStreams),
            (io.per_primitive, Capability::MeshShadingEXT),
            (ty.traits(self.db).has_16_bits, Capability::StorageInputOutput16),
        ];
        let others = others.into_iter().filter(|it| it.0).map(|it| it.1);
        for capability in builtin.and_then(|it| it.1).into_iter().chain(others) {
            self.require(capability, Some(entry));
        }
        let mut element = ty;
        while let Type::Array(array) = element {
            element = array.element(self.db);
        }
        let must_be_flat = (stage, space) == (Stage::Fragment, Space::Input)
            && !io.per_vertex
            && io.builtin != Some(Builtin::SampleMask)
            && element.scalar().is_some_and(|it| it.is_integer() || it == Scalar::F64);
        // These can change while an invocation runs.
        let is_volatile = match io.builtin {
            Some(Builtin::HelperInvocation) => self.request.target >= Target::Vulkan1_3,
            Some(Builtin::SubgroupInvocationId | Builtin::SubgroupSize) => stage.traces_rays(),
            _ => false,
        };
        let annotations = &mut self.state.annotations;
        let numbered = [
            (Decoration::BuiltIn, builtin.map(|it| it.0 as u32)),
            (Decoration::Location, io.location),
            (Decoration::Index, io.blend_source.map(u32::from)),
            (Decoration::Stream, io.stream.map(u32::from)),
        ];
        for (decoration, number) in numbered {
            number.inspect(|&number| annotations.decorate(id, decoration, &[number]));
        }
        let flags = [
            (Decoration::Flat, must_be_flat || io.interpolation == Some(Interpolation::Flat)),
            (Decoration::NoPerspective, io.interpolation == Some(Interpolation::Linear)),
            (Decoration::Centroid, io.sampling == Some(Sampling::Centroid)),
            (Decoration::Sample, per_sample),
            (Decoration::Invariant, io.invariant && space == Space::Output),
            (Decoration::Patch, io.patch),
            (Decoration::PerPrimitiveEXT, io.per_primitive),
            (Decoration::PerVertexKHR, io.per_vertex),
            (Decoration::Volatile, is_volatile),
        ];
        flags
            .into_iter()
            .filter(|it| it.1)
            .for_each(|(decoration, _)| annotations.decorate(id, decoration, &[]));
    }

    fn modes(&mut self, id: u32, entry: &EntryPoint) {
        if entry.stage == Stage::Fragment {
            self.state.modes.push(S::ExecutionMode, &[id, ExecutionMode::OriginUpperLeft as u32]);
        }
        let implied = entry.outputs.iter().flat_map(|it| it.io.output_modes());
        for mode in implied.chain(entry.modes.iter().cloned()) {
            match &mode {
                Mode::Named(kind, number) => {
                    let (mode, requirement) = enumerants::mode(*kind);
                    match requirement {
                        Requirement::None => {}
                        Requirement::Capability(capability) => self.require(capability, None),
                        Requirement::Extension(name) => self.extension(name),
                    }
                    self.state.modes.with_more(
                        S::ExecutionMode,
                        &[id, mode as u32],
                        number.as_slice(),
                    );
                }
                Mode::Native { mode, operands, are_ids: false } => {
                    self.state.modes.with_more(S::ExecutionMode, &[id, *mode], operands)
                }
                Mode::Native { mode, operands, are_ids: true } => {
                    let ids: Vec<_> =
                        operands.iter().map(|&it| self.count_id(Count::Known(it))).collect();
                    self.state.modes.with_more(S::ExecutionModeId, &[id, *mode], &ids);
                }
            }
            if let Mode::Native { mode, .. } = mode {
                match ExecutionMode::from_u32(mode) {
                    Some(mode) => self.require_one_of(
                        &rspirv::dr::Operand::ExecutionMode(mode).required_capabilities(),
                    ),
                    None => {
                        _ = self.error(
                            Code::Unsupported,
                            None,
                            format!("the execution mode {mode} is not known"),
                        )
                    }
                }
            }
            self.add_to_interface(mode.to_string());
        }
    }

    fn workgroup_sizes(&mut self, entries: &[(Decl, u32, [Count; 3])]) {
        let is_shared = entries.iter().all(|it| it.2 == entries[0].2);
        for &(decl, id, size) in entries {
            if let [Some(x), Some(y), Some(z)] = size.map(Count::known) {
                if x.checked_mul(y).and_then(|it| it.checked_mul(z)).is_none() {
                    let message = "a workgroup cannot have 2^32 invocations or more".to_owned();
                    self.error(Code::Limit, decl.site(self.db), message);
                }
                self.state
                    .modes
                    .push(S::ExecutionMode, &[id, ExecutionMode::LocalSize as u32, x, y, z]);
                continue;
            }
            let ids = size.map(|count| self.count_id(count));
            if is_shared {
                // This built-in sets the size of every compute entry point in the module.
                let ty = self.type_id(Type::Vector(Scalar::U32, 3), Form::Plain);
                let composite = self.intern(S::SpecConstantComposite, Some(ty), &ids);
                return self.state.annotations.decorate(
                    composite,
                    Decoration::BuiltIn,
                    &[BuiltIn::WorkgroupSize as u32],
                );
            } else if self.request.target >= Target::Vulkan1_3 {
                self.state.modes.with_more(
                    S::ExecutionModeId,
                    &[id, ExecutionMode::LocalSizeId as u32],
                    &ids,
                );
            } else {
                let (site, name) = (decl.site(self.db), &decl.function(self.db).name);
                let message = "before Vulkan 1.3, a workgroup size set by an override must be shared by all of a module's compute entry points";
                self.error(Code::Target, site, message.to_owned())
                    .help(format!("compile it alone with `-e {name}`, fix its size with `--override`, or pass `--target-env vulkan1.3`"));
            }
        }
    }
}
