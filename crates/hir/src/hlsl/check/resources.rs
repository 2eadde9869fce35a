//! Global resources, structs of them, and descriptor heaps.

use relight_syntax::hlsl::ast::{self, Modifiers};
use smol_str::{SmolStr, format_smolstr};

use super::blocks::is_external;
use super::operand::{Operand, Special};
use super::{Checker, INVALID, Outcome};
use crate::hlsl::entity::Key;
use crate::hlsl::objects::{self, Object, ObjectKind, Usage};
use crate::hlsl::symbol::{Qualified, Symbol, Variable};
use crate::hlsl::ty::Ty;
use crate::hlsl::unit::outline;
use crate::hlsl::{Entity, Heap, RegisterClass, Unit};
use crate::{Code, Db, Dimension, Global, Meaning, TexelFormat, Type};

/// The format that GLSL's name for it stands for, which is how `vk::image_format` spells them.
fn parse_format(text: &str) -> Option<TexelFormat> {
    let suffixes =
        [("snorm", "snorm"), ("ui", "uint"), ("i", "sint"), ("f", "float"), ("", "unorm")];
    match text {
        "r11g11b10f" => Some(TexelFormat::Rg11b10Ufloat),
        _ => suffixes.iter().find_map(|(short, long)| {
            TexelFormat::from_name(&format!("{}{long}", text.strip_suffix(short)?))
        }),
    }
}

/// What the variable or the field that declares a resource says about it.
#[derive(Clone, Copy)]
struct Qualifiers {
    is_coherent: bool,
    is_row_major: bool,
}

fn class_of(kind: ObjectKind) -> RegisterClass {
    match kind {
        ObjectKind::Sampler { .. } => RegisterClass::S,
        ObjectKind::ConstantBuffer => RegisterClass::B,
        _ if kind.usage() == Usage::Read => RegisterClass::T,
        _ => RegisterClass::U,
    }
}

/// Whether an item has a coherent reference to a resource, which may lead into the heap.
pub(in crate::hlsl) fn has_coherent_reference(ast: &ast::Item) -> bool {
    ast.has_coherent && !ast.roots.iter().all(|&it| is_external(&ast[it]))
}

/// Coherence belongs to a variable, and the heap's are chosen before a reference is seen.
#[salsa::tracked(returns(copy))]
fn is_heap_coherent(db: &dyn Db, unit: Unit) -> bool {
    outline(db, unit).items.iter().any(|item| has_coherent_reference(item.ast(db)))
}

impl<'db> Checker<'db> {
    pub(super) fn resource_variable(
        &mut self,
        decl: &'db ast::Decl,
        declared: Qualified<'db>,
    ) -> Outcome<'db> {
        let (db, list, name) = (self.db, decl.attributes, &self.ast[decl.name]);
        if decl.value.get().is_some() {
            self.warn(
                Code::InvalidDeclaration,
                decl.token,
                format!("`{name}` is bound by the host, and its initializer is ignored"),
            )
            .help("declare it `static` if it is another name for a resource");
        }
        let qualifiers = Qualifiers {
            is_coherent: declared.modifiers.contains(Modifiers::COHERENT),
            is_row_major: self.is_row_major(declared.modifiers),
        };
        let is_flattened = self.config.flattens_resource_arrays
            && matches!(declared.ty, Ty::Array(it) if it.length(db).is_some());
        let (Ty::Object(object), false) = (declared.ty.innermost(db), is_flattened) else {
            let mut parts = Vec::new();
            self.split_bundle(decl, name.into(), declared.ty, qualifiers, &mut parts);
            let slot = self.slot(
                list,
                declared.ty.innermost(db).object(db).map_or(RegisterClass::T, class_of),
            );
            return if self.is_incomplete {
                INVALID
            } else {
                (Symbol::Bundle(declared.ty, parts, slot), Meaning::Invalid)
            };
        };
        let kind = object.kind(db);
        if object.element(db) != Ty::Void && !self.check_sized(object.element(db)) {
            return INVALID;
        }
        if !kind.has_counter() {
            self.forbid(list, &["vk::counter_binding"], "what has no counter");
        }
        let format = self.image_format(list, object);
        let mut global = self.resource_global(self.entity, name.into(), declared.ty, format);
        self.apply_qualifiers(&mut global, object, qualifiers);
        global.input_attachment = self.numbered(list, "vk::input_attachment_index");
        if !matches!(kind, ObjectKind::Texture(it) if it.dimension == Dimension::Subpass) {
            self.forbid(list, &["vk::input_attachment_index"], "what is no `SubpassInput`");
        }
        self.apply_native_attributes(decl, &mut global);
        let slot = Some(self.slot(list, class_of(kind)));
        (
            Symbol::Variable(Variable {
                ty: declared.ty,
                is_writable: false,
                has_initializer: false,
                slot,
            }),
            Meaning::Global(global),
        )
    }

    fn apply_qualifiers(
        &mut self,
        global: &mut Global<'db>,
        object: Object<'db>,
        qualifiers: Qualifiers,
    ) {
        global.coherent |= qualifiers.is_coherent;
        global.rules.transposed = !qualifiers.is_row_major;
        if let Some(record) = object.element(self.db).innermost(self.db).record(self.db) {
            self.check_offsets(record, global.rules.transpose(false));
        }
    }

    fn natural_format(&self, object: Object<'db>) -> Option<TexelFormat> {
        object.natural_format(self.db).filter(|_| !self.config.unknown_image_formats)
    }

    fn image_format(&mut self, list: ast::List, object: Object<'db>) -> Option<TexelFormat> {
        let Some(attribute) = self.attribute(list, "vk::image_format") else {
            return self.natural_format(object);
        };
        let text = self.attribute_text(attribute, 0).filter(|it| it != "unknown")?;
        let format = parse_format(&text);
        if format.is_none_or(|it| {
            it.scalar() != object.sampled(self.db) && object.kind(self.db).usage() != Usage::Read
        }) {
            self.error_at(
                Code::Attribute,
                attribute.token,
                format!(
                    "`{}` is no format for a `{}`",
                    text.escape_debug(),
                    self.name(Ty::Object(object))
                ),
            );
        }
        format
    }

    /// `owner` is what its counter belongs to.
    fn resource_global(
        &self,
        owner: Entity<'db>,
        name: SmolStr,
        ty: Ty<'db>,
        format: Option<TexelFormat>,
    ) -> Global<'db> {
        let db = self.db;
        let kind = ty.innermost(db).object(db).unwrap_or(ObjectKind::AccelerationStructure);
        let levels: Vec<_> = std::iter::successors(Some(ty), |it| {
            if let Ty::Array(it) = it { Some(it.element(db)) } else { None }
        })
        .collect();
        let descriptor_levels = levels.len() as u8 - 1;
        let counter = kind.has_counter().then(|| {
            let like = |inner, level: &Ty<'db>| {
                if let Ty::Array(it) = level { Ty::array(db, inner, it.length(db)) } else { inner }
            };
            let ty: Type = levels.iter().rev().fold(Ty::INT, like).lowered(db);
            let claimant = matches!(owner.key(db), Key::Heap(..))
                .then(|| Entity::new(db, Key::Heap(self.unit.family(db), Heap::Counters)).decl());
            owner
                .variable(
                    db,
                    Global {
                        descriptor_levels,
                        claimant,
                        ..Global::new(format_smolstr!("counter.var.{name}"), ty, kind.memory())
                    },
                )
                .decl()
        });
        let rules = self.config.rules_of(kind).transpose(!self.config.row_major);
        Global {
            rules,
            descriptor_levels,
            counter,
            coherent: kind.usage() == Usage::Ordered,
            ..Global::new(name, objects::contents(db, ty, format), kind.memory())
        }
    }

    fn split_bundle(
        &mut self,
        decl: &ast::Decl,
        name: SmolStr,
        ty: Ty<'db>,
        qualifiers: Qualifiers,
        parts: &mut Vec<Entity<'db>>,
    ) {
        let db = self.db;
        match ty {
            _ if self.is_incomplete || !self.check_sized(ty) || !self.check_size(ty) => {}
            Ty::Object(object) if ty.is_resource(db) => {
                let format = self.image_format(decl.attributes, object);
                let mut global = self.resource_global(self.entity, name, ty, format);
                self.apply_qualifiers(&mut global, object, qualifiers);
                parts.push(self.entity.variable(db, global));
            }
            Ty::Array(array) => (0..array.length(db).unwrap_or(0)).for_each(|index| {
                self.split_bundle(
                    decl,
                    format_smolstr!("{name}[{index}]"),
                    array.element(db),
                    qualifiers,
                    parts,
                )
            }),
            _ if let Some(record) = ty.record(db) => record.fields.iter().for_each(|it| {
                let is_coherent =
                    qualifiers.is_coherent || it.io.modifiers.contains(Modifiers::COHERENT);
                let own = Qualifiers { is_coherent, is_row_major: it.is_row_major };
                self.split_bundle(decl, format_smolstr!("{name}.{}", it.name), it.ty, own, parts)
            }),
            _ => _ = self.unsupported("a global struct that holds both resources and data"),
        }
    }

    /// It is built only if it is used whole, as it may hold thousands of resources.
    pub(super) fn bundle(&mut self, ty: Ty<'db>, resources: &'db [Entity<'db>]) -> Operand<'db> {
        match (ty, resources) {
            (Ty::Object(_), &[only]) => self.global(only, ty, false),
            _ => self.special(ty, Special::Bundle(resources), false),
        }
    }

    pub(super) fn bundle_part(
        &mut self,
        whole: Ty<'db>,
        resources: &'db [Entity<'db>],
        index: u32,
        ty: Ty<'db>,
    ) -> Operand<'db> {
        let (db, count) = (self.db, ty.leaves(self.db));
        let start = match whole.record(db) {
            Some(record) => record.fields[..index as usize].iter().map(|it| it.ty.leaves(db)).sum(),
            None => index * count,
        };
        self.bundle(ty, &resources[start as usize..][..count as usize])
    }

    /// Each type that is taken from a heap is an unbounded array, and all share one binding.
    pub(super) fn heap_element(
        &mut self,
        holds_samplers: bool,
        index: Operand<'db>,
        ty: Ty<'db>,
    ) -> Operand<'db> {
        let db = self.db;
        let (heap, name) = if holds_samplers {
            (Heap::Samplers, "SamplerDescriptorHeap")
        } else {
            (Heap::Resources, "ResourceDescriptorHeap")
        };
        let object = match ty {
            Ty::Object(object)
                if ty.is_resource(db)
                    && matches!(object.kind(db), ObjectKind::Sampler { .. }) == holds_samplers =>
            {
                object
            }
            _ => {
                return self.fail(
                    Code::TypeMismatch,
                    format!("`{name}` cannot hold a `{}`", self.name(ty)),
                );
            }
        };
        let (owner, array) =
            (Entity::new(db, Key::Heap(self.unit.family(db), heap)), Ty::array(db, ty, None));
        let mut global =
            self.resource_global(owner, name.into(), array, self.natural_format(object));
        global.claimant = Some(owner.decl());
        global.coherent |=
            object.kind(db).usage() != Usage::Read && is_heap_coherent(db, self.unit);
        let whole = self.global(owner.variable(db, global), array, false);
        self.element(whole, index, ty)
    }
}
