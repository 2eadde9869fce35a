//! A function's signature, and the frame of its body.

use relight_syntax::wgsl::ast::{self, List, Node, NodeId, Root};
use rustc_hash::FxHashMap;

use super::attributes::{Attr, Attributes};
use super::interface::{Direction, IO_ATTRIBUTES};
use super::operand::Operand;
use super::operand::{Class, Phase};
use super::{Checker, Meaning};
use crate::wgsl::names::Definition;
use crate::{
    Code, EntryPoint, Exits, ExprKind, Function, Lane, Memory, Param, Policy, Run, Scalar,
};
use crate::{Setting, Space, Stage, Type, Value};

const FUNCTION_ATTRIBUTES: &[Attr] = &[
    Attr::Vertex,
    Attr::Fragment,
    Attr::Compute,
    Attr::WorkgroupSize,
    Attr::SubgroupSize,
    Attr::MustUse,
    Attr::Diagnostic,
];

/// SPIR-V's limit.
const MAX_PARAMS: usize = 255;

impl<'db> Checker<'db> {
    pub(super) fn signature(
        &mut self,
        declaration: &ast::Declaration,
        list: List,
        result_attributes: List,
    ) -> Meaning<'db> {
        let attributes = self.attributes(declaration.attributes, FUNCTION_ATTRIBUTES, "a function");
        let mut entry = self.entry_point(&attributes, declaration.name);
        // A misspelt stage would otherwise make every parameter's attributes an error too.
        let allowed = if entry.is_some() || self.out.incomplete { IO_ATTRIBUTES } else { &[] };
        let mut params = Vec::with_capacity(list.len());
        for declared in self.declarations(list) {
            let param = self.param(declared);
            let attributes = self.attributes(
                declared.attributes,
                allowed,
                "a parameter of an ordinary function",
            );
            if let Some(entry) = &mut entry {
                self.add_varyings(entry, Direction::Input, &param, &attributes, declared.name);
            }
            params.push(param);
        }
        if params.len() > MAX_PARAMS {
            self.error(
                Code::Limit,
                declaration.name,
                format!("a function has at most {MAX_PARAMS} parameters"),
            );
        }

        let mut result = declaration.ty.map_or(Type::Void, |node| self.plain_type(node));
        if let Some(node) = declaration.ty {
            if !result.traits(self.db).is_constructible() {
                result = self.invalid_type(
                    node,
                    format!("a function cannot return `{}`", self.name(result)),
                );
            }
            let attributes =
                self.attributes(result_attributes, allowed, "the result of an ordinary function");
            if let Some(entry) = &mut entry {
                let param = Param { name: "result".into(), ty: result, place: None };
                self.add_varyings(entry, Direction::Output, &param, &attributes, node);
            }
        }
        if let Some(entry) = &entry {
            self.check_position(entry, declaration.name);
        }
        let must_use = attributes.get(Attr::MustUse);
        if let Some(given) = must_use.filter(|_| result == Type::Void) {
            self.error(
                Code::Attribute,
                given.node,
                "`@must_use` needs a function that returns a value",
            );
        }
        let name = self.ast.word(declaration.name).into();
        Meaning::Function(Function {
            instruction: None,
            name,
            params,
            result,
            must_use: must_use.is_some(),
            entry: entry.map(Box::new),
        })
    }

    fn param(&mut self, declaration: &ast::Declaration) -> Param<'db> {
        self.check_redeclaration(declaration);
        let node = declaration.ty.unwrap_or_default();
        let written = self.written_type(node);
        let mut ty = written.ty;
        let place = written.pointer.or(ty.is_handle().then_some(Memory::HANDLE));
        if place.is_none() && !ty.traits(self.db).is_constructible() {
            ty = self
                .invalid_type(node, format!("`{}` can only be passed by pointer", self.name(ty)));
        }
        Param { name: self.ast.word(declaration.name).into(), ty, place }
    }

    fn entry_point(&mut self, attributes: &Attributes, name: NodeId) -> Option<EntryPoint<'db>> {
        let all = [
            (Attr::Vertex, Stage::Vertex),
            (Attr::Fragment, Stage::Fragment),
            (Attr::Compute, Stage::Compute),
        ];
        let mut stages =
            all.into_iter().filter_map(|(attr, stage)| Some((attributes.get(attr)?.node, stage)));
        let stage = stages.next().map(|(_, stage)| stage);
        if let Some((node, _)) = stages.next() {
            self.error(
                Code::Attribute,
                node,
                "a function can be the entry point of only one stage",
            );
        }
        let sizes = [Attr::WorkgroupSize, Attr::SubgroupSize].map(|attr| attributes.get(attr));
        for given in sizes.iter().flatten().filter(|_| stage != Some(Stage::Compute)) {
            self.error(
                Code::Attribute,
                given.node,
                format!("`@{}` needs `@compute`", given.attr.name()),
            );
        }
        let [workgroup, subgroup] = sizes;
        if stage == Some(Stage::Compute) && workgroup.is_none() && !self.out.incomplete {
            self.error(Code::Attribute, name, "a compute entry point needs `@workgroup_size`");
        }
        Some(EntryPoint {
            workgroup_size: workgroup.map(|given| self.workgroup_size(given.args)),
            subgroup_size: subgroup
                .and_then(|given| self.subgroup_size(*self.ast[given.args].first()?)),
            ..EntryPoint::new(stage?)
        })
    }

    fn workgroup_size(&mut self, args: List) -> [Setting<'db>; 3] {
        let mut sizes = std::array::from_fn(|_| Setting::Known(Value::scalar(Lane(1))));
        let mut sized_type = None;
        for (size, &node) in sizes.iter_mut().zip(&self.ast[args]) {
            let Some((ty, setting)) = self.positive_setting(node, "a workgroup size") else {
                continue;
            };
            if ty != Type::Scalar(Scalar::AbstractInt) && *sized_type.get_or_insert(ty) != ty {
                self.error(
                    Code::TypeMismatch,
                    node,
                    "the workgroup sizes must be all `i32` or all `u32`",
                );
            }
            *size = setting;
        }
        sizes
    }

    fn subgroup_size(&mut self, node: NodeId) -> Option<Setting<'db>> {
        let (_, setting) = self.positive_setting(node, "a subgroup size")?;
        if let Setting::Known(value) = &setting
            && let Some(message) =
                crate::overrides::subgroup_size_problem(value.first().0 as u32, None)
        {
            self.error(Code::Attribute, node, message);
        }
        Some(setting)
    }

    /// What each free name stands for, if it is a value.
    fn module_values(&mut self) -> Vec<Option<Operand<'db>>> {
        let uses = self.ast.free_names().map(|(_, first_use)| first_use);
        if self.item.file(self.db).place(self.db).is_none() {
            return uses.map(|node| self.module_value(node)).collect();
        }
        // Imports can give a variable several names, and the analyses know it by one expression.
        let (names, mut known) = (self.names, FxHashMap::default());
        let value = |(node, name): (_, &Definition)| {
            *known.entry(name.item()?).or_insert_with(|| self.module_value(node))
        };
        uses.zip(names).map(value).collect()
    }

    pub(super) fn function_body(&mut self, function: &Function<'db>) {
        let ast = self.ast;
        let Root::Function { declaration, params, body, .. } = ast.root else { return };
        // The declaration has reported the mistakes in these attributes. Only their filters matter.
        self.attributes(ast[declaration].attributes, FUNCTION_ATTRIBUTES, "");
        self.diagnostics.clear();
        self.out.incomplete = ast.broken;
        self.out.body.policy = Policy {
            total_arithmetic: true,
            memory_safety: true,
            discard_continues: true,
            precise: false,
        };
        self.out.body.exprs.nodes.reserve(ast.node_count() * 3 / 4);
        self.out.body.exprs.operands.reserve(ast.node_count() / 2);
        self.out.body.exprs.constants.reserve(ast.node_count() / 12);
        self.values.reserve(ast.node_count() / 4 + 4);

        let placeholder = self.constant(Type::Error, Value::Zero, NodeId::MISSING);
        self.locals = vec![placeholder; ast.declarations().len()];
        for ((index, param), &node) in (0..).zip(&function.params).zip(&ast[params]) {
            let Node::Declaration(id) = ast[node] else { continue };
            let class = param
                .place
                .filter(|it| it.space != Space::Handle)
                .map_or(Class::Value, Class::Pointer);
            self.locals[id.0 as usize] =
                self.push(ExprKind::Param(index), param.ty, class, Phase::Runtime, ast[id].name);
            self.out.incomplete |= param.ty == Type::Error;
        }
        self.globals = self.module_values();
        self.out.body.prologue = Run { start: 0, end: self.next_id() };

        self.flow.result = Some(function.result);
        self.out.body.block = self.block(body);
        let needs_value = !matches!(function.result, Type::Void | Type::Error);
        if needs_value && self.out.body.block.exits.has(Exits::NEXT) && !ast.broken {
            let message =
                format!("`{}` can reach its end without returning a value", function.name);
            self.error(Code::ControlFlow, ast[declaration].name, message);
        }
    }
}
