//! Blocks of uniform variables: `cbuffer`, `tbuffer` and `$Globals`.

use relight_syntax::hlsl::ast::{self, DeclKind, List, Modifiers};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Checker, INVALID, Outcome};
use crate::hlsl::objects::ObjectKind;
use crate::hlsl::symbol::{Field, Record, Slot, Symbol};
use crate::hlsl::ty::Ty;
use crate::hlsl::{Entity, RegisterClass, entity::Key, names};
use crate::layout::Rules;
use crate::{Code, Global, Meaning, Memory, Space, Type, report};

/// Whether a global variable gets its value from the host.
pub(super) fn is_external(decl: &ast::Decl) -> bool {
    decl.kind == DeclKind::Variable
        && !decl.modifiers.intersects(Modifiers::STATIC | Modifiers::GROUPSHARED)
        && decl.scope.get().is_none()
}

impl<'db> Checker<'db> {
    pub(super) fn buffer_block(&mut self, decl: &'db ast::Decl) -> Outcome<'db> {
        let (ast, mut fields, mut indices) = (self.ast, Vec::new(), FxHashMap::default());
        for &id in decl.children.iter().filter(|&&it| is_external(&ast[it])) {
            let ty = self.declared_type(&ast[id]);
            if !ty.ty.holds_resource(self.db)
                && ty.ty != Ty::String
                && let Some(field) = self.new_field(&ast[id], ty, true)
            {
                indices.insert(self.entity_of(id), fields.len() as u32);
                fields.push(field);
            }
        }
        self.token = decl.token;
        let (kind, class) = if decl.kind == DeclKind::TextureBuffer {
            (ObjectKind::TextureBuffer, RegisterClass::T)
        } else {
            (ObjectKind::ConstantBuffer, RegisterClass::B)
        };
        let (slot, memory) = (
            self.slot(decl.attributes, class),
            self.block_memory(decl.attributes).unwrap_or(kind.memory()),
        );
        self.block(&ast[decl.name], fields, indices, slot, memory)
    }

    /// The memory of a block that is bound in another way than by a descriptor.
    pub(super) fn block_memory(&mut self, list: List) -> Option<Memory> {
        let spaces = [
            ("vk::push_constant", Space::PushConstant),
            ("vk::shader_record_ext", Space::ShaderRecord),
            ("vk::shader_record_nv", Space::ShaderRecord),
        ];
        let (name, space) = spaces.into_iter().find(|it| self.attribute(list, it.0).is_some())?;
        self.forbid(list, &["vk::binding"], &format!("the same variable as `{name}`"));
        Some(Memory { space, ..Memory::HANDLE })
    }

    pub(super) fn globals(&mut self) -> Outcome<'db> {
        let (db, mut fields, mut indices) = (self.db, Vec::new(), FxHashMap::default());
        for (entity, candidate) in names::scope(db, self.unit)
            .entities()
            .filter(|(_, it)| it.kind == DeclKind::Variable && !it.is_template)
        {
            if !candidate.is_hidden
                && entity.parent(db).is_none()
                && entity.syntax(db).is_some_and(|it| is_external(it.1))
                && let Symbol::Uniform(field, ..) = entity.symbol(db)
            {
                indices.insert(entity, fields.len() as u32);
                fields.push(Field {
                    name: smol_str::format_smolstr!("{}{}", candidate.namespace, field.name),
                    ..field.clone()
                });
            }
        }
        let slot = self.slot(List::default(), RegisterClass::B);
        self.block("$Globals", fields, indices, slot, ObjectKind::ConstantBuffer.memory())
    }

    fn block(
        &mut self,
        name: &str,
        mut fields: Vec<Field<'db>>,
        indices: FxHashMap<Entity<'db>, u32>,
        slot: Slot,
        memory: Memory,
    ) -> Outcome<'db> {
        let rules = match memory.space {
            Space::Uniform => self.config.rules(true),
            Space::Storage => self.config.rules_of(ObjectKind::TextureBuffer),
            _ => self.config.rules(false),
        };
        if let Key::Globals(_) = self.entity.key(self.db) {
            self.place_after_registers(&mut fields, rules);
        }
        let Some(record) = self.finish_record(name, fields) else { return INVALID };
        self.check_offsets(&record, rules);
        let global = Global { rules, ..Global::new(name.into(), record.lowered, memory) };
        (Symbol::Block(record, indices, slot), Meaning::Global(global))
    }

    /// The variables without a register come after all those with one.
    fn place_after_registers(&self, fields: &mut [Field<'db>], rules: Rules) {
        let layout = |field: &Field<'db>| {
            rules.of_member(&field.as_member(self.db)).layout(self.db, field.ty.lowered(self.db))
        };
        let Some(mut end) =
            fields.iter().filter_map(|it| Some(it.offset?.saturating_add(layout(it).size))).max()
        else {
            return;
        };
        for field in fields.iter_mut().filter(|it| it.offset.is_none()) {
            let offset = rules.of_member(&field.as_member(self.db)).place(
                field.ty.lowered(self.db),
                layout(field),
                end,
            );
            (field.offset, end) = (Some(offset), offset.saturating_add(layout(field).size));
        }
    }

    /// Reports the offsets that the source gives and that overlap, or that Vulkan would refuse.
    pub(super) fn check_offsets(&mut self, record: &Record<'db>, rules: Rules) {
        let (db, mut pending, mut seen) = (self.db, vec![record], FxHashSet::default());
        while let Some(record) = pending.pop() {
            self.check_own_offsets(record, rules);
            let inner = record.fields.iter().filter_map(|it| it.ty.innermost(db).record(db));
            pending.extend(inner.filter(|it| seen.insert(it.lowered)));
        }
    }

    fn check_own_offsets(&mut self, record: &Record<'db>, rules: Rules) {
        let (Type::Struct(lowered), true) =
            (record.lowered, record.fields.iter().any(|it| it.offset.is_some()))
        else {
            return;
        };
        let offsets = &rules.members(self.db, lowered).offsets;
        let mut fields: Vec<_> =
            record.fields.iter().filter(|it| it.bits.is_none_or(|it| it.0 == 0)).collect();
        fields.sort_by_key(|it| offsets[it.member as usize]);
        let mut previous: Option<(&Field, u32)> = None;
        for field in fields {
            let (ty, offset) = (field.ty.lowered(self.db), offsets[field.member as usize]);
            let own = rules.of_member(&field.as_member(self.db));
            let layout = own.layout(self.db, ty);
            if let Some((other, _)) = previous.filter(|it| it.1 > offset) {
                let error = report(
                    &mut self.diagnostics,
                    Code::Layout,
                    field.io.site,
                    format!("`{}` at byte {offset} overlaps `{}`", field.name, other.name),
                );
                if other.ty.num().is_none_or(|it| it.shape.is_grid()) && rules != Rules::REGISTERS {
                    error.help("Direct3D lets a field use the padding of the one before it, and so does `-fvk-use-dx-layout` (`--layout dx`)");
                }
            } else if own.place(ty, layout, offset) != offset {
                report(
                    &mut self.diagnostics,
                    Code::Layout,
                    field.io.site,
                    format!("`{}` cannot start at byte {offset} in this layout", field.name),
                );
            }
            previous = Some((field, offset.saturating_add(layout.size)));
        }
    }
}
