//! What a device must have to run a module. Capabilities say most of that, but not all.

use relight_hir::{self as hir, Decl, Op, Space};
use relight_lower::ir::{Function, InstKind, ValueId};
use relight_lower::lower;
use rspirv::spirv::{Op as S, Scope};
use rustc_hash::{FxHashMap, FxHashSet};

use super::block_layout::Standard;
use super::device_table::{self as table, Enable, Extension};
use crate::Target;
use crate::link::{Linker, instructions};
use crate::reflection::*;

struct Survey<'a, 'db> {
    linker: &'a Linker<'db>,
    module: &'a Reflection,
    /// Where each resource is in the module's list.
    indices: &'a FxHashMap<Decl, usize>,
    /// The bindings that the module stores as plain words, whatever their types.
    raw: FxHashSet<usize>,
    needs: Requirements,
}

pub(super) fn requirements(
    linker: &Linker,
    module: &Reflection,
    indices: &FxHashMap<Decl, usize>,
) -> Requirements {
    let mut survey = Survey {
        linker,
        module,
        indices,
        raw: FxHashSet::default(),
        needs: Requirements::default(),
    };
    survey.declarations();
    module.entry_points.iter().for_each(|entry| survey.entry_point(entry));
    for placed in &linker.state.functions {
        let f = lower(linker.db, placed.instance);
        f.values().for_each(|value| survey.instruction(f, value));
    }
    survey.layouts();
    let mut needs = survey.needs;
    let Requirements {
        features,
        extensions,
        properties,
        spirv_capabilities,
        spirv_extensions,
        unknown,
    } = &mut needs;
    for list in [features, extensions, properties, spirv_capabilities, spirv_extensions, unknown] {
        list.sort_unstable();
        list.dedup();
    }
    needs
}

impl<'db> Survey<'_, 'db> {
    fn feature(&mut self, name: &str) {
        if !self.needs.features.iter().any(|it| it == name) {
            self.needs.features.push(name.to_owned());
        }
    }

    fn extension(&mut self, (name, core): Extension) {
        if core.is_none_or(|core| self.module.target < core) {
            self.needs.extensions.push(name.to_owned());
        }
    }

    fn feature_of(&mut self, name: &str, extension: Extension) {
        self.feature(name);
        self.extension(extension);
    }

    fn declarations(&mut self) {
        let (state, target) = (&self.linker.state, self.module.target);
        for &capability in &state.capabilities {
            match table::capability(capability, target) {
                Some(Enable::Nothing) => {}
                Some(Enable::Feature(name)) => self.feature(name),
                Some(Enable::FeatureAlike) => self.feature(&format!("shader{capability:?}")),
                Some(Enable::FeatureOf(name, extension)) => self.feature_of(name, extension),
                Some(Enable::SubgroupOperation(name)) => {
                    self.needs.properties.push(format!("VK_SUBGROUP_FEATURE_{name}_BIT"))
                }
                None => self.needs.unknown.push(format!("{capability:?}")),
            }
            self.needs.spirv_capabilities.push(format!("{capability:?}"));
        }
        for name in &state.extensions {
            match table::extension(name) {
                Some(extension) => self.extension(extension),
                None => self.needs.unknown.push(name.to_string()),
            }
            table::extension_feature(name).inspect(|it| self.feature(it));
            self.needs.spirv_extensions.push(name.to_string());
        }
        if target == Target::Vulkan1_1Spirv1_4 {
            self.extension(("VK_KHR_spirv_1_4", None));
        }
        let by_id = rspirv::spirv::ExecutionMode::LocalSizeId as u32;
        if instructions(&state.modes.words).any(|(_, operands)| operands[1] == by_id) {
            self.feature("maintenance4");
        }
        if self.module.bindings.iter().any(|it| it.descriptor == Descriptor::AccelerationStructure)
        {
            self.feature_of("accelerationStructure", ("VK_KHR_acceleration_structure", None));
        }
    }

    fn entry_point(&mut self, entry: &EntryPoint) {
        let writes =
            entry.bindings.iter().any(|&it| self.module.bindings[it].access != Access::Read);
        let has = |builtin| {
            entry
                .inputs
                .iter()
                .chain(&entry.outputs)
                .any(|it| it.builtin.as_deref() == Some(builtin))
        };
        let sees_primitives =
            matches!(entry.stage, Stage::TessControl | Stage::TessEval | Stage::Geometry);
        let features = [
            (writes && entry.stage == Stage::Fragment, "fragmentStoresAndAtomics"),
            (
                writes && (sees_primitives || entry.stage == Stage::Vertex),
                "vertexPipelineStoresAndAtomics",
            ),
            (sees_primitives && has("PointSize"), "shaderTessellationAndGeometryPointSize"),
            (entry.outputs.iter().any(|it| it.blend_source == Some(1)), "dualSrcBlend"),
            (has("ShadingRateKHR"), "pipelineFragmentShadingRate"),
            (has("PrimitiveShadingRateKHR"), "primitiveFragmentShadingRate"),
            (
                entry.stage == Stage::Mesh && has("PrimitiveShadingRateKHR"),
                "primitiveFragmentShadingRateMeshShader",
            ),
            (entry.stage == Stage::Mesh && has("ViewIndex"), "multiviewMeshShader"),
            (entry.stage == Stage::Mesh, "meshShader"),
            (entry.stage == Stage::Task, "taskShader"),
        ];
        features.into_iter().filter(|it| it.0).for_each(|(_, name)| self.feature(name));
        if entry.subgroup_size.is_some() {
            self.feature_of("subgroupSizeControl", table::SIZE_CONTROL);
        }
        for Mode { name, operands } in &entry.modes {
            let controls = ["Denorm", "SignedZeroInfNanPreserve", "RoundingModeRT"];
            if let ([bits], true) = (&operands[..], controls.iter().any(|it| name.starts_with(it)))
            {
                self.needs.properties.push(format!("shader{name}Float{bits}"));
            }
        }
    }

    fn instruction(&mut self, f: &Function<'db>, value: ValueId) {
        let (db, inst, args) = (self.linker.db, f[value], f.args(value));
        match inst.kind {
            InstKind::Global(decl, Space::Uniform) if matches!(inst.ty, hir::Type::Bytes(_)) => {
                self.raw.insert(self.indices[&decl]);
            }
            InstKind::Op(Op::Atomic(_))
                if f[args[0]].ty.scalar().is_some_and(|it| it.bits() == 64) =>
            {
                match f[args[0]].kind.pointer_space() {
                    // The image's capability has asked for this.
                    Some(Space::Texel) => {}
                    Some(Space::Workgroup | Space::TaskPayload) => {
                        self.feature_of("shaderSharedInt64Atomics", table::ATOMIC_INT64)
                    }
                    _ => self.feature_of("shaderBufferInt64Atomics", table::ATOMIC_INT64),
                }
            }
            InstKind::Op(Op::Subgroup(_)) => {
                let scalar = args.first().and_then(|&it| f[it].ty.scalar());
                if scalar.is_some_and(|it| it.bits() != 32 && it != Scalar::F64) {
                    self.feature_of("shaderSubgroupExtendedTypes", table::EXTENDED_TYPES);
                }
            }
            InstKind::Native(callee) => {
                let instruction = callee.function(db).instruction.as_ref();
                if instruction
                    .is_some_and(|it| it.set.is_none() && it.opcode == S::ReadClockKHR as u32)
                {
                    let scope = args.first().and_then(|&it| f.constant(it));
                    let is_subgroup =
                        scope.is_some_and(|it| it.first().0 as u32 == Scope::Subgroup as u32);
                    self.feature(if is_subgroup {
                        "shaderSubgroupClock"
                    } else {
                        "shaderDeviceClock"
                    });
                }
            }
            _ => {}
        }
    }

    /// Asks for the least that allows each buffer's offsets and strides.
    fn layouts(&mut self) {
        let module = self.module;
        let standards = [false, true].map(|extended| {
            [false, true].map(|relaxed| Standard::new(&module.structs, extended, relaxed))
        });
        let bound =
            module.bindings.iter().enumerate().filter(|(index, _)| !self.raw.contains(index));
        let bound = bound.filter_map(|(_, it)| {
            Some((it.contents.as_ref()?, it.descriptor == Descriptor::UniformBuffer))
        });
        let blocks = module.push_constants.iter().chain(&module.shader_records);
        let buffers: Vec<_> = bound.chain(blocks.map(|it| (&it.contents, false))).collect();
        for (Contents { ty, .. }, is_uniform) in buffers {
            let allows = |extended: bool, relaxed: bool| {
                standards[usize::from(extended)][usize::from(relaxed)].allows(ty)
            };
            if !allows(false, true) {
                self.feature_of("scalarBlockLayout", table::SCALAR_LAYOUT);
                continue;
            }
            let is_extended = is_uniform && allows(true, true);
            if is_uniform && !is_extended {
                self.feature_of("uniformBufferStandardLayout", table::STANDARD_LAYOUT);
            }
            if !allows(is_extended, false) {
                self.extension(table::RELAXED_LAYOUT);
            }
        }
    }
}
