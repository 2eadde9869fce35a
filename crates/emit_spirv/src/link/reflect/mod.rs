//! Describes a module. It is linked again for this, so that a compile keeps no records for it.
//!
//! Names and types come from the typed form, and numbers from the module's own decorations.

mod block_layout;
mod device;
mod device_table;
mod types;

use relight_hir::layout::Rules;
use relight_hir::{self as hir, Db, Decl, ImageClass, Op, Setting, Space};
use relight_lower::ir::InstKind;
use relight_lower::lower_length;
use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, Op as S};
use rustc_hash::FxHashMap;

use self::types::Types;
use super::modules::Slot;
use super::usage::Used;
use super::{Linker, instructions, link};
use crate::fragment::OWN_ID;
use crate::reflection::*;
use crate::{SourceLanguage, enumerants};

/// The module must link.
#[salsa::tracked(no_eq)]
pub(super) fn reflect_module(db: &dyn Db, slot: Slot, language: SourceLanguage) -> Reflection {
    let linker = link(db, slot.request(db));
    Reflector::new(&linker, language).module()
}

struct Reflector<'a, 'db> {
    db: &'db dyn Db,
    linker: &'a Linker<'db>,
    types: Types<'db>,
    /// The first operand of each decoration of an id, or 0 if it has none.
    decorations: FxHashMap<(u32, u32), u32>,
    /// The execution modes of each function's id.
    modes: FxHashMap<u32, Vec<Mode>>,
    /// Where each resource is in its list.
    indices: FxHashMap<Decl, usize>,
}

impl<'a, 'db> Reflector<'a, 'db> {
    fn new(linker: &'a Linker<'db>, language: SourceLanguage) -> Self {
        let (db, state) = (linker.db, &linker.state);
        let decorations = instructions(&state.annotations.words)
            .filter(|&(opcode, _)| opcode == S::Decorate)
            .map(|(_, words)| ((words[0], words[1]), words.get(2).copied().unwrap_or(0)))
            .collect();
        let constants: FxHashMap<_, _> =
            state.scalars.iter().map(|(&(_, bits), &id)| (id, bits as u32)).collect();
        let mut modes = FxHashMap::<_, Vec<_>>::default();
        for (opcode, words) in instructions(&state.modes.words) {
            let is_size =
                |it: &_| matches!(it, ExecutionMode::LocalSize | ExecutionMode::LocalSizeId);
            if let Some(mode) = ExecutionMode::from_u32(words[1]).filter(|it| !is_size(it)) {
                let number =
                    |word| if opcode == S::ExecutionMode { word } else { constants[&word] };
                let operands = words[2..].iter().copied().map(number).collect();
                modes
                    .entry(words[0])
                    .or_default()
                    .push(Mode { name: format!("{mode:?}"), operands });
            }
        }
        let types = Types::new(db, language);
        Self { db, linker, types, decorations, modes, indices: FxHashMap::default() }
    }

    fn decoration(&self, id: u32, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&(id, decoration as u32)).copied()
    }

    fn module(mut self) -> Reflection {
        let mut declared: Vec<_> =
            self.linker.state.declared.iter().map(|(&(decl, _), &id)| (decl, id)).collect();
        declared.sort_unstable_by_key(|&(_, id)| {
            let keys = [Decoration::DescriptorSet, Decoration::Binding, Decoration::SpecId];
            (keys.map(|it| self.decoration(id, it)), id)
        });
        let (variables, constants): (Vec<_>, Vec<_>) =
            declared.into_iter().partition(|(decl, _)| decl.as_global(self.db).is_some());
        let bound = self.list(&variables, &[Space::Uniform, Space::Storage, Space::Handle]);
        let bindings = bound.into_iter().map(|(decl, id)| self.binding(decl, id)).collect();
        let [push_constants, shader_records] =
            [Space::PushConstant, Space::ShaderRecord].map(|space| {
                let blocks = self.list(&variables, &[space]);
                blocks.into_iter().map(|(decl, _)| self.block(decl)).collect()
            });
        let entries = self.linker.globals_used().into_iter().enumerate();
        let mut reflection = Reflection {
            version: VERSION,
            target: self.linker.request.target,
            entry_points: entries
                .filter_map(|(index, used)| self.entry_point(index, &used))
                .collect(),
            bindings,
            push_constants,
            shader_records,
            specialization_constants: constants
                .iter()
                .map(|&(it, id)| self.constant(it, id))
                .collect(),
            structs: self.types.structs,
            requirements: Requirements::default(),
        };
        reflection.requirements = device::requirements(self.linker, &reflection, &self.indices);
        reflection
    }

    /// Picks out the variables in some spaces, and numbers them.
    fn list(&mut self, variables: &[(Decl, u32)], spaces: &[Space]) -> Vec<(Decl, u32)> {
        let mut list = variables.to_vec();
        list.retain(|(decl, _)| spaces.contains(&decl.global(self.db).memory.space));
        self.indices.extend(list.iter().map(|&(decl, _)| decl).zip(0..));
        list
    }

    fn binding(&mut self, decl: Decl, id: u32) -> Binding {
        let global = decl.global(self.db);
        let contents = global.contents(self.db);
        let image = if let hir::Type::Image(image) = contents { Some(image) } else { None };
        Binding {
            name: global.name.to_string(),
            set: self.decoration(id, Decoration::DescriptorSet).unwrap_or(0),
            binding: self.decoration(id, Decoration::Binding).unwrap_or(0),
            descriptor: enumerants::descriptor(contents, global.memory.space),
            count: self.linker.descriptor_count(global),
            access: image.map_or(global.memory.access, |it| it.access().unwrap_or(Access::Read)),
            contents: global.memory.space.has_layout().then(|| self.types.contents(global)),
            image: image.map(describe_image),
            comparison: contents == hir::Type::Sampler { comparison: true },
            input_attachment: global.input_attachment,
            counter: global.counter.and_then(|it| self.indices.get(&it).copied()),
        }
    }

    fn block(&mut self, decl: Decl) -> Block {
        let global = decl.global(self.db);
        Block { name: global.name.to_string(), contents: self.types.contents(global) }
    }

    fn constant(&self, decl: Decl, id: u32) -> SpecializationConstant {
        let hir::Override { name, scalar, default, .. } = decl.as_override(self.db);
        let number = |lane: hir::Lane| match *scalar {
            Scalar::Bool => Number::Bool(lane.is_true()),
            scalar if scalar.is_float() => Number::Float(lane.float()),
            scalar => Number::Integer(lane.int(scalar)),
        };
        SpecializationConstant {
            name: name.to_string(),
            id: self.decoration(id, Decoration::SpecId).unwrap_or(0),
            scalar: *scalar,
            default: if let Some(Setting::Known(it)) = default {
                Some(number(it.first()))
            } else {
                None
            },
            required: default.is_none(),
        }
    }

    fn entry_point(&mut self, index: usize, used: &[Used]) -> Option<EntryPoint> {
        let (db, placed) = (self.db, self.linker.state.functions[index]);
        let function = placed.instance.decl(db).function(db);
        let entry = function.entry.as_ref()?;
        let globals = used.iter().filter_map(|&(decl, id)| Some((decl?.global(db), id)));
        let own = placed.fragment.varyings.iter();
        let variables = own
            .map(|it| (&it.name, it.space, it.ty, placed.base + it.id))
            .chain(globals.map(|(it, id)| (&it.name, it.memory.space, it.ty, id)));
        let [inputs, outputs] = [Space::Input, Space::Output].map(|space| {
            let side = variables.clone().filter(|it| it.1 == space);
            let mut side: Vec<_> =
                side.map(|(name, _, ty, id)| self.varying(name, ty, id)).collect();
            side.sort_by_key(|it| (it.location, it.component, it.blend_source));
            side
        });
        let indices = |spaces: &[Space]| {
            let decls = used.iter().filter_map(|&(decl, _)| decl);
            let inside = decls.filter(|it| spaces.contains(&it.global(db).memory.space));
            let mut indices: Vec<_> = inside.map(|it| self.indices[&it]).collect();
            indices.sort_unstable();
            indices
        };
        Some(EntryPoint {
            name: function.name.to_string(),
            stage: entry.stage,
            workgroup_size: entry
                .workgroup_size
                .as_ref()
                .map(|it| it.each_ref().map(|it| self.size(it))),
            subgroup_size: entry.subgroup_size.as_ref().map(|it| self.size(it)),
            inputs,
            outputs,
            bindings: indices(&[Space::Uniform, Space::Storage, Space::Handle]),
            push_constants: indices(&[Space::PushConstant]).pop(),
            shader_records: indices(&[Space::ShaderRecord]),
            modes: self.modes.remove(&(placed.base + OWN_ID)).unwrap_or_default(),
        })
    }

    fn size(&self, setting: &Setting<'db>) -> Size {
        let f = match setting {
            Setting::Known(value) => return Size::Fixed(value.first().0 as u32),
            Setting::Formula(it) => lower_length(self.db, *it, &self.linker.request.fixed),
        };
        let mut result = f.blocks[0].terminator.operand().unwrap_or_default();
        if f[result].kind == InstKind::Op(Op::Bitcast) {
            result = f.args(result)[0];
        }
        match (f.constant(result), f[result].kind) {
            (Some(value), _) => Size::Fixed(value.first().0 as u32),
            (_, InstKind::Override(decl)) => self
                .decoration(self.linker.state.declared[&(decl, None)], Decoration::SpecId)
                .map_or(Size::Computed, Size::Constant),
            _ => Size::Computed,
        }
    }

    fn varying(&mut self, name: &str, ty: hir::Type<'db>, id: u32) -> Varying {
        use Decoration as D;
        let ty = self.types.describe(ty, Rules::STD430);
        let number = |decoration| self.decoration(id, decoration);
        let has = |decoration| number(decoration).is_some();
        Varying {
            name: name.to_owned(),
            builtin: number(D::BuiltIn).and_then(BuiltIn::from_u32).map(|it| format!("{it:?}")),
            location: number(D::Location),
            component: number(D::Component).unwrap_or(0),
            blend_source: number(D::Index),
            ty,
            interpolation: match () {
                _ if has(D::Flat) => Interpolation::Flat,
                _ if has(D::NoPerspective) => Interpolation::Linear,
                _ => Interpolation::Perspective,
            },
            sampling: match () {
                _ if has(D::Sample) => Sampling::Sample,
                _ if has(D::Centroid) => Sampling::Centroid,
                _ => Sampling::Center,
            },
            rate: match () {
                _ if has(D::Patch) => Rate::Patch,
                _ if has(D::PerPrimitiveEXT) => Rate::Primitive,
                _ if has(D::PerVertexKHR) => Rate::Vertex,
                _ => Rate::Normal,
            },
            stream: number(D::Stream).unwrap_or(0),
        }
    }
}

fn describe_image(image: hir::Image) -> Image {
    Image {
        dimension: match image.dimension {
            hir::Dimension::D1 => Dimension::D1,
            hir::Dimension::D2 => Dimension::D2,
            hir::Dimension::D3 => Dimension::D3,
            hir::Dimension::Cube => Dimension::Cube,
            hir::Dimension::Buffer => Dimension::Buffer,
            hir::Dimension::Subpass => Dimension::Subpass,
        },
        arrayed: image.arrayed,
        multisampled: image.multisampled,
        depth: image.class == ImageClass::Depth,
        scalar: image.scalar(),
        format: if let ImageClass::Storage(it, _) = image.class { Some(it.name()) } else { None },
    }
}
