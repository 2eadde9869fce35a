//! Variables outside functions.

use relight_syntax::hlsl::ast::{self, DeclKind, Modifiers, Node};

use super::blocks::is_external;
use super::operand::{Operand, Source, Special};
use super::{Checker, INVALID, Outcome, Use, definition};
use crate::hlsl::entity::Key;
use crate::hlsl::objects::ObjectKind;
use crate::hlsl::symbol::{Qualified, Symbol, Variable};
use crate::hlsl::ty::{Shape, Ty};
use crate::hlsl::unit::outline;
use crate::hlsl::{Entity, Unit};
use crate::{Code, Db, ExprKind, Global, Meaning, Memory, Override, Setting, Space, Stage, Value};

/// The names of the variables that the unit gives to `DispatchMesh` as payloads.
#[salsa::tracked(returns(deref))]
fn payload_names(db: &dyn Db, unit: Unit) -> Vec<String> {
    let in_item = |ast: &ast::Item| -> Vec<String> {
        let payload = |node| match node {
            Node::Call { callee, args } if ast.text(callee) == "DispatchMesh" => ast[args]
                .last()
                .filter(|&&it| matches!(ast[it], Node::Name { local: None, .. }))
                .map(|&it| ast.text(it).to_owned()),
            _ => None,
        };
        ast.nodes().filter_map(payload).collect()
    };
    outline(db, unit).items.iter().flat_map(|item| in_item(item.ast(db))).collect()
}

impl<'db> Checker<'db> {
    pub(super) fn variable(&mut self, decl: &'db ast::Decl) -> Outcome<'db> {
        let db = self.db;
        let owner = decl.parent.map(|it| self.ast[it].kind);
        if let Some(block) = self.entity.parent(db).filter(|_| {
            matches!(owner, Some(DeclKind::ConstantBuffer | DeclKind::TextureBuffer))
                && is_external(decl)
        }) {
            match block.symbol(db) {
                Symbol::Block(record, indices, _)
                    if let Some(&index) = indices.get(&self.entity) =>
                {
                    let default = self.ignored_value(decl, record.fields[index as usize].ty);
                    return (
                        Symbol::Uniform(
                            record.fields[index as usize].clone(),
                            block,
                            default.and_then(|it| it.1),
                        ),
                        Meaning::Invalid,
                    );
                }
                _ if !super::declaration(db, block).diagnostics.is_empty() => return INVALID,
                _ => {}
            }
        }
        if decl.modifiers.intersects(Modifiers::IN | Modifiers::OUT) {
            self.error(Code::InvalidDeclaration, "only a parameter can be `in` or `out`");
        }
        let declared = self.declared_type(decl);
        if declared.ty == Ty::String {
            let text = decl.value.get().map(|it| self.value(it)).and_then(|it| self.text(it));
            return (Symbol::Text(text.unwrap_or_default()), Meaning::Invalid);
        }
        if !self.check_complete(declared.ty) {
            return INVALID;
        }
        if let Some(id) = self.numbered(decl.attributes, "vk::constant_id") {
            return self.specialization_constant(decl, declared.ty, id);
        }
        if !is_external(decl)
            || matches!(owner, Some(DeclKind::Struct | DeclKind::Function))
            || decl.parameters.is_some()
            || self.attribute(decl.attributes, "vk::ext_storage_class").is_some()
        {
            return self.internal_variable(decl, declared);
        }
        if let Some(memory) = self.block_memory(decl.attributes) {
            return self.unbound_block(decl, declared.ty, memory);
        }
        if declared.ty.holds_resource(db) {
            return self.resource_variable(decl, declared);
        }
        self.forbid(
            decl.attributes,
            &["vk::binding", "vk::ext_builtin_input", "vk::ext_builtin_output"],
            "a variable in `$Globals`",
        );
        let default = self.ignored_value(decl, declared.ty);
        let ty = Qualified { ty: default.as_ref().map_or(declared.ty, |it| it.0), ..declared };
        let Some(field) = self.new_field(decl, ty, true) else { return INVALID };
        (
            Symbol::Uniform(
                field,
                Entity::new(db, Key::Globals(self.unit)),
                default.and_then(|it| it.1),
            ),
            Meaning::Invalid,
        )
    }

    /// The type and value of a uniform's initializer, which Vulkan has no place for.
    fn ignored_value(&mut self, decl: &ast::Decl, ty: Ty<'db>) -> Option<(Ty<'db>, Option<Value>)> {
        decl.value.get()?;
        let value = self.initializer(decl, ty);
        self.warn(
            Code::InvalidDeclaration,
            decl.token,
            format!(
                "`{}` gets its value from a buffer, and its initializer is ignored",
                &self.ast[decl.name]
            ),
        )
        .help("declare it `static const` if it is meant to be a constant");
        Some((
            value.ty,
            self.known(value).cloned().filter(|_| decl.modifiers.contains(Modifiers::CONST)),
        ))
    }

    fn specialization_constant(&mut self, decl: &ast::Decl, ty: Ty<'db>, id: u32) -> Outcome<'db> {
        let default = decl
            .value
            .get()
            .map(|_| self.initializer(decl, ty))
            .and_then(|it| self.known(it).cloned());
        let scalar = ty
            .num()
            .filter(|it| it.shape == Shape::Scalar && it.element.scalar() != crate::Scalar::F64)
            .map(|it| it.element.scalar());
        let (Some(default), Some(scalar), true) = (default, scalar, is_external(decl)) else {
            self.error(Code::Override, "a specialization constant is a `bool`, an integer or a `float` that is not `static` and has a constant value");
            return INVALID;
        };
        let name = self.ast[decl.name].into();
        (
            Symbol::Specialization(ty),
            Meaning::Override(Override {
                name,
                scalar,
                id: Some(id),
                default: Some(Setting::Known(default)),
            }),
        )
    }

    /// Push constants, or a shader record.
    fn unbound_block(&mut self, decl: &ast::Decl, mut ty: Ty<'db>, memory: Memory) -> Outcome<'db> {
        if let Ty::Object(object) = ty
            && object.kind(self.db) == ObjectKind::ConstantBuffer
        {
            ty = object.element(self.db);
        }
        let Some(record) = ty.record(self.db).filter(|it| !it.holds_resource) else {
            self.error(Code::InvalidType, "this must be a struct of plain data");
            return INVALID;
        };
        let rules = self.config.rules(false);
        self.check_offsets(record, rules);
        let global =
            Global { rules, ..Global::new(self.ast[decl.name].into(), record.lowered, memory) };
        (
            Symbol::Variable(Variable {
                ty,
                is_writable: false,
                has_initializer: false,
                slot: None,
            }),
            Meaning::Global(global),
        )
    }

    /// A `static` or `groupshared` variable, or a constant.
    fn internal_variable(
        &mut self,
        decl: &'db ast::Decl,
        declared: Qualified<'db>,
    ) -> Outcome<'db> {
        let (db, name, is_const) =
            (self.db, &self.ast[decl.name], declared.modifiers.contains(Modifiers::CONST));
        self.forbid(decl.attributes, &["vk::input_attachment_index"], "a `static` variable");
        let is_member = decl.parent.is_some_and(|it| self.ast[it].kind == DeclKind::Struct);
        let defined = if is_member {
            definition(db, self.entity)
        } else {
            decl.value.get().map(|_| self.entity)
        };
        let (mut ty, mut known) = (declared.ty, None);
        if let Some((entity, (_, defining))) =
            defined.and_then(|it| it.syntax(db).map(|syntax| (it, syntax)))
        {
            // The initializer is checked again as a function if it is no constant.
            let mut trial = Checker::new(db, entity);
            let (mark, value) = (trial.mark(), trial.initializer(defining, ty));
            (ty, known) = (value.ty, trial.known_without_effects(value, mark));
            if known.is_some() || ty == Ty::Error {
                self.diagnostics.append(&mut trial.diagnostics);
                self.uses.append(&mut trial.uses);
            }
        } else if is_const && is_member {
            self.error(
                Code::InvalidDeclaration,
                format!("the constant `{name}` is never given a value"),
            );
        }
        if !self.check_sized(ty) {
            return INVALID;
        }
        let lowered = ty.lowered(db);
        if let Some(value) = known.clone().filter(|_| is_const) {
            return (Symbol::Constant(ty, value.clone()), Meaning::Const(lowered, value));
        }
        if decl.parent.is_some_and(|it| self.ast[it].kind == DeclKind::Function) {
            self.error(Code::WrongKind, format!("`{name}` belongs to the function, and cannot be used in a type that is declared there"));
            return INVALID;
        }
        let mut has_initializer = defined.is_some() && known.is_none();
        let mut global = self.private_global(name.into(), lowered, known);
        if declared.modifiers.contains(Modifiers::GROUPSHARED) {
            let is_payload = self.config.stage.is_none_or(|it| it == Stage::Task)
                && payload_names(db, self.unit).iter().any(|it| it == name);
            (global.memory.space, global.initial, has_initializer) =
                (if is_payload { Space::TaskPayload } else { Space::Workgroup }, None, false);
            defined.inspect(|_| {
                _ = self.warn(
                    Code::InvalidDeclaration,
                    decl.token,
                    "the initializer of a `groupshared` variable is ignored",
                )
            });
        }
        self.apply_native_attributes(decl, &mut global);
        (
            Symbol::Variable(Variable { ty, is_writable: !is_const, has_initializer, slot: None }),
            Meaning::Global(global),
        )
    }

    pub(super) fn initializer_body(&mut self, variable: Entity<'db>) {
        let (Symbol::Variable(declared), Some(home)) = (variable.symbol(self.db), self.home) else {
            return;
        };
        let value = self.initializer(&self.ast[home.decl], declared.ty);
        let target = self.global(variable, declared.ty, true);
        self.store(target, value);
    }

    /// The place of a global, or the resource that it is.
    pub(super) fn global(
        &mut self,
        entity: Entity<'db>,
        ty: Ty<'db>,
        is_writable: bool,
    ) -> Operand<'db> {
        let Meaning::Global(global) = entity.meaning(self.db) else { return self.poison() };
        let id = self.push(ExprKind::Global(entity.decl()), global.ty, Some(global.memory));
        let is_resource = ty.is_resource(self.db)
            && matches!(global.memory.space, Space::Handle | Space::Uniform | Space::Storage);
        Operand {
            is_writable,
            ..self.operand(ty, if is_resource { Source::Resource(id) } else { Source::Place(id) })
        }
    }

    pub(super) fn named_value(
        &mut self,
        entity: Entity<'db>,
        symbol: &'db Symbol<'db>,
    ) -> Operand<'db> {
        match symbol {
            Symbol::Constant(ty, value) => self.constant(*ty, value.clone()),
            Symbol::Text(text) => self.special(Ty::String, Special::Text(text.clone()), false),
            Symbol::Specialization(ty) => self.push_value(ExprKind::Override(entity.decl()), *ty),
            Symbol::Variable(variable) => {
                if matches!(entity.meaning(self.db), Meaning::Global(it) if matches!(it.memory.space, Space::Workgroup | Space::TaskPayload))
                {
                    self.needs_workgroup();
                }
                if variable.has_initializer {
                    self.note_use(Use::Static(entity));
                }
                self.global(entity, variable.ty, variable.is_writable)
            }
            Symbol::Bundle(ty, parts, _) => self.bundle(*ty, parts),
            Symbol::Uniform(field, _, Some(value)) if self.wants_constant => {
                self.constant(field.ty, value.clone())
            }
            Symbol::Uniform(..) if self.wants_constant => self.fail(
                Code::NotConstant,
                format!("`{}` is not a constant", self.ast.chunk.token(self.token)),
            ),
            Symbol::Uniform(_, block, _) => {
                let Symbol::Block(record, indices, _) = block.symbol(self.db) else {
                    return self.poison();
                };
                let Some(&index) = indices.get(&entity) else { return self.poison() };
                let whole = self.global(*block, Ty::Struct(*block), false);
                self.field(whole, &record.fields[index as usize])
            }
            _ => self.poison(),
        }
    }
}
