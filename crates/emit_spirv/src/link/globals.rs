//! Global variables.

use relight_hir::layout::Rules;
use relight_hir::{Access, Code, Decl, Global, Length, Scalar, Setting, Space, Stage, Type, Value};
use rspirv::dr::Operand;
use rspirv::spirv::{BuiltIn, Capability, Decoration, Op as S, StorageClass};

use super::types::{BlockAccess, Form};
use super::{Linker, stable_hash};

/// SPIR-V's limit.
const MAX_VARIABLES: u32 = 65_535;

/// Whether a buffer's contents are the one member of its block, as they are no struct themselves.
pub(crate) fn is_wrapped(space: Space, ty: Type) -> bool {
    space.has_layout() && !matches!(ty, Type::Struct(_))
}

impl<'db> Linker<'db> {
    pub(super) fn variable(
        &mut self,
        id: u32,
        space: Space,
        pointee: u32,
        initializer: Option<u32>,
    ) {
        self.state.variable_count += 1;
        if self.state.variable_count == MAX_VARIABLES + 1 {
            self.error(
                Code::Limit,
                None,
                format!("the module needs more than SPIR-V's {MAX_VARIABLES} global variables"),
            );
        }
        let (pointer, class) = (self.pointer_to(space, pointee), self.storage_class(space));
        self.state.declarations.with_more(
            S::Variable,
            &[pointer, id, class as u32],
            initializer.as_slice(),
        );
    }

    /// `stored` is the type that the code uses, which is raw words for some buffers.
    pub(super) fn global(&mut self, decl: Decl, stage: Option<Stage>, stored: Type<'db>) -> u32 {
        if let Some(&id) = self.state.declared.get(&(decl, stage)) {
            return id;
        }
        let global = decl.global(self.db);
        let space = global.memory.space;
        let contents = if global.descriptor_levels > 0 { global.contents(self.db) } else { stored };
        if space.has_layout() && global.rules.layout(self.db, contents).size == u32::MAX {
            let message = format!("`{}` is larger than the limit of 4 GiB", global.name);
            self.error(Code::Limit, decl.site(self.db), message);
        } else if global.rules.straddles(self.db, contents) & 1 == 1 {
            let message = format!(
                "a vector in `{}` would cross a boundary of 16 bytes, which Vulkan forbids",
                global.name
            );
            self.error(Code::Layout, decl.site(self.db), message)
                .help("pad its struct, or choose a layout with `--layout gl`, `dx` or `scalar`");
        } else if global.rules.uses_matrix_padding(self.db, contents) {
            let message = format!(
                "a field in `{}` would lie in the padding after a `row_major` matrix, which Vulkan counts as part of the matrix",
                global.name
            );
            self.error(Code::Layout, decl.site(self.db), message)
                .help("give the matrix four columns, or move the field");
        }
        let mut pointee = self.descriptor_type(global, contents);
        if global.descriptor_levels > 0 {
            pointee = self.descriptor_array(global, pointee);
        }
        let initializer = match &global.initial {
            Some(Setting::Known(value)) if space == Space::Private => {
                Some(self.constant(stored, value))
            }
            _ => None,
        };
        let id = self.fresh();
        self.variable(id, space, pointee, initializer);
        self.name(id, &global.name);
        self.decorate_resource(id, global);
        if global.binding.is_none()
            && matches!(space, Space::Uniform | Space::Storage | Space::Handle)
        {
            self.state.unbound.push((decl, id));
        }
        self.require_all(&global.requires, decl);
        let builtins = global
            .decorations
            .iter()
            .filter(|it| it.number == Decoration::BuiltIn as u32)
            .filter_map(|it| BuiltIn::from_u32(*it.operands.first()?));
        builtins.for_each(|it| self.require_one_of(&Operand::BuiltIn(it).required_capabilities()));
        self.state.declared.insert((decl, stage), id);
        id
    }

    /// Nested arrays are flattened, as Vulkan has none. `None` if the host chooses.
    pub(super) fn descriptor_count(&self, global: &Global<'db>) -> Option<u32> {
        let levels = std::iter::successors(Some(global.ty), |ty| Some(ty.part(self.db, 0)))
            .take(global.descriptor_levels.into());
        levels
            .map(|ty| ty.part_count(self.db))
            .try_fold(1u32, |all, count| Some(all.saturating_mul(count?)))
    }

    fn descriptor_array(&mut self, global: &Global<'db>, element: u32) -> u32 {
        let count = self.descriptor_count(global);
        if count.is_none() {
            self.require(Capability::RuntimeDescriptorArray, None);
        }
        let length = count.and_then(|count| self.length(Length::Fixed(count), 1));
        self.array_type(element, length, None)
    }

    pub(super) fn descriptor_type(&mut self, global: &Global<'db>, mut stored: Type<'db>) -> u32 {
        let space = global.memory.space;
        if !space.has_layout() {
            return self.type_id(stored, Form::Plain);
        }
        if let (Space::Uniform, Type::Bytes(Length::Fixed(size))) = (space, stored) {
            stored = Type::array(
                self.db,
                Type::Vector(Scalar::U32, 4),
                Length::Fixed(size.div_ceil(16)),
            );
        }
        if stored.traits(self.db).has_16_bits {
            let capability = match space {
                Space::Storage | Space::ShaderRecord => Capability::StorageBuffer16BitAccess,
                Space::Uniform => Capability::UniformAndStorageBuffer16BitAccess,
                _ => Capability::StoragePushConstant16,
            };
            self.require(capability, None);
        }
        let is_old_style =
            space == Space::Storage && self.storage_class(space) == StorageClass::Uniform;
        let decoration = if is_old_style { Decoration::BufferBlock } else { Decoration::Block };
        let access = BlockAccess { access: global.memory.access, coherent: global.coherent };
        self.type_id(stored, Form::Block(decoration, global.rules, access))
    }

    fn decorate_resource(&mut self, id: u32, global: &Global<'db>) {
        global.binding.inspect(|&binding| self.bind(id, global, binding));
        let annotations = &mut self.state.annotations;
        global
            .input_attachment
            .inspect(|&index| annotations.decorate(id, Decoration::InputAttachmentIndex, &[index]));
        for decoration in &global.decorations {
            annotations.with_more(S::Decorate, &[id, decoration.number], &decoration.operands);
        }
        let access = match global.contents(self.db) {
            Type::Image(image) => image.access(),
            _ => (global.memory.space == Space::Storage).then_some(global.memory.access),
        };
        match access {
            Some(Access::Read) => annotations.decorate(id, Decoration::NonWritable, &[]),
            Some(Access::Write) => annotations.decorate(id, Decoration::NonReadable, &[]),
            Some(Access::ReadWrite) if global.coherent => {
                annotations.decorate(id, Decoration::Coherent, &[])
            }
            _ => {}
        }
        if is_resource(global) {
            let layout = self.layout_hash(global.ty, global.rules);
            self.add_to_interface((&global.name, global.memory, layout));
        }
    }

    /// A hash of everything about a type that the host must match.
    pub(super) fn layout_hash(&mut self, ty: Type<'db>, rules: Rules) -> u64 {
        let db = self.db;
        match ty {
            Type::Array(array) => stable_hash((
                self.layout_hash(array.element(db), rules),
                array.length(db).fixed(),
                rules.stride(db, ty),
            )),
            Type::Struct(it) => {
                self.state.layout_hashes.get(&(ty, rules)).copied().unwrap_or_else(|| {
                    let members: Vec<_> = it
                        .members(db)
                        .iter()
                        .map(|it| (&it.name, self.layout_hash(it.ty, rules.of_member(it))))
                        .collect();
                    let layout = rules.members(db, it);
                    let hash = stable_hash((members, &layout.offsets, layout.whole.size));
                    self.state.layout_hashes.insert((ty, rules), hash);
                    hash
                })
            }
            Type::Native(it) => stable_hash((it.description(db).opcode, it.description(db).size)),
            Type::Matrix { .. } => stable_hash((ty, rules.transposed, rules.stride(db, ty))),
            _ => stable_hash(ty),
        }
    }

    pub(super) fn discard_flag(&mut self) -> u32 {
        self.state.discard_flag.unwrap_or_else(|| {
            let (ty, clear) = (
                self.type_id(Type::BOOL, Form::Plain),
                self.constant(Type::BOOL, &Value::scalar(false)),
            );
            let id = self.fresh();
            self.variable(id, Space::Private, ty, Some(clear));
            self.name(id, "discarded");
            *self.state.discard_flag.insert(id)
        })
    }
}

pub(super) fn is_resource(global: &Global) -> bool {
    global.memory.space.has_layout() || global.memory.space == Space::Handle
}
