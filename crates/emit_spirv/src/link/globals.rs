//! Global variables.

use relight_hir::layout::Rules;
use relight_hir::{Access, Decl, Global, Length, Scalar, Setting, Space, Type, Value};
use rspirv::spirv::{Capability, Decoration, Op as S, StorageClass};

use super::types::Form;
use super::{Linker, stable_hash};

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
        let (pointer, class) = (self.pointer_to(space, pointee), self.storage_class(space));
        self.state.declarations.with_more(
            S::Variable,
            &[pointer, id, class as u32],
            initializer.as_slice(),
        );
    }

    /// `stored` is the type that the code uses, which is raw words for some buffers.
    pub(super) fn global(&mut self, decl: Decl, stored: Type<'db>) -> u32 {
        if let Some(&id) = self.state.declared.get(&decl) {
            return id;
        }
        let global = decl.global(self.db);
        let space = global.memory.space;
        let pointee = if space.has_layout() {
            self.block(space, stored)
        } else {
            self.type_id(stored, Form::Plain)
        };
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
        self.state.declared.insert(decl, id);
        id
    }

    fn block(&mut self, space: Space, mut stored: Type<'db>) -> u32 {
        if let (Space::Uniform, Type::Bytes(Length::Fixed(size))) = (space, stored) {
            stored = Type::array(
                self.db,
                Type::Vector(Scalar::U32, 4),
                Length::Fixed(size.div_ceil(16)),
            );
        }
        if stored.traits(self.db).has_half {
            let capability = match space {
                Space::Storage => Capability::StorageBuffer16BitAccess,
                Space::Uniform => Capability::UniformAndStorageBuffer16BitAccess,
                _ => Capability::StoragePushConstant16,
            };
            self.require(capability, None);
        }
        let is_old_style =
            space == Space::Storage && self.storage_class(space) == StorageClass::Uniform;
        self.type_id(
            stored,
            Form::Block(if is_old_style { Decoration::BufferBlock } else { Decoration::Block }),
        )
    }

    fn decorate_resource(&mut self, id: u32, global: &Global<'db>) {
        let annotations = &mut self.state.annotations;
        if let Some(binding) = global.binding {
            annotations.decorate(id, Decoration::DescriptorSet, &[binding.set]);
            annotations.decorate(id, Decoration::Binding, &[binding.binding]);
        }
        let access = match global.ty {
            Type::Image(image) => image.access(),
            _ => (global.memory.space == Space::Storage).then_some(global.memory.access),
        };
        match access {
            Some(Access::Read) => annotations.decorate(id, Decoration::NonWritable, &[]),
            Some(Access::Write) => annotations.decorate(id, Decoration::NonReadable, &[]),
            // Without it, a barrier need not make one invocation's writes visible to another.
            Some(Access::ReadWrite) => annotations.decorate(id, Decoration::Coherent, &[]),
            None => {}
        }
        if is_resource(global) {
            let layout = self.layout_hash(global.ty);
            self.add_to_interface((&global.name, global.binding, global.memory, layout));
        }
    }

    /// A hash of everything about a type that the host must match.
    pub(super) fn layout_hash(&mut self, ty: Type<'db>) -> u64 {
        let db = self.db;
        match ty {
            Type::Array(array) => {
                stable_hash((self.layout_hash(array.element(db)), array.length(db).fixed()))
            }
            Type::Struct(it) => self.state.layout_hashes.get(&ty).copied().unwrap_or_else(|| {
                let members: Vec<_> =
                    it.members(db).iter().map(|it| (&it.name, self.layout_hash(it.ty))).collect();
                let layout = Rules::Std430.members(db, it);
                let hash = stable_hash((members, &layout.offsets, layout.whole.size));
                self.state.layout_hashes.insert(ty, hash);
                hash
            }),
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
