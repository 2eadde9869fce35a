//! Signatures, and what a body does with its parameters.

use relight_syntax::hlsl::ast::{self, DeclId, DeclKind, Modifiers};
use smol_str::SmolStr;

use super::operand::{Operand, Source};
use super::ray_queries::ResultQuery;
use super::{Checker, INVALID, Outcome, Use, members};
use crate::hlsl::Entity;
use crate::hlsl::entity::Key;
use crate::hlsl::objects::{self, ObjectKind};
use crate::hlsl::symbol::{Parameter, Passing, Signature, Stages, Symbol};
use crate::hlsl::ty::Ty;
use crate::{
    Code, Db, Exits, ExprKind, Function, Instruction, Meaning, Memory, Param, Stage, Type,
};

const STAGES: [(&str, Stage); 14] = [
    ("vertex", Stage::Vertex),
    ("pixel", Stage::Fragment),
    ("compute", Stage::Compute),
    ("hull", Stage::TessControl),
    ("domain", Stage::TessEval),
    ("geometry", Stage::Geometry),
    ("amplification", Stage::Task),
    ("mesh", Stage::Mesh),
    ("raygeneration", Stage::RayGeneration),
    ("intersection", Stage::Intersection),
    ("anyhit", Stage::AnyHit),
    ("closesthit", Stage::ClosestHit),
    ("miss", Stage::Miss),
    ("callable", Stage::Callable),
];

/// `OpIgnoreIntersectionKHR`, `OpTerminateRayKHR`, `OpEmitMeshTasksEXT`, `OpKill` and `OpTerminateInvocation`.
const ENDING_OPCODES: [u32; 5] = [4448, 4449, 5294, 252, 4416];

/// Whether a parameter is given the resource itself, and not references to its elements.
pub(super) fn is_passed_whole<'db>(db: &'db dyn Db, ty: Ty<'db>) -> bool {
    const MAX_COPIED: u32 = 16;
    ty.is_resource(db) && (ty.object(db).is_some() || ty.leaves(db) > MAX_COPIED)
}

fn plain_function<'db>(
    name: SmolStr,
    params: impl Iterator<Item = Type<'db>>,
    result: Type<'db>,
) -> Function<'db> {
    let params = params.map(|ty| Param { name: "argument".into(), ty, place: None }).collect();
    Function { name, params, result, must_use: false, entry: None, instruction: None }
}

pub(super) fn native<'db>(instruction: &Instruction, params: &[Type<'db>]) -> Meaning<'db> {
    let instruction = Some(Box::new(instruction.clone()));
    Meaning::Function(Function {
        instruction,
        ..plain_function("instruction".into(), params.iter().copied(), Type::Void)
    })
}

impl<'db> Checker<'db> {
    pub(super) fn function(&mut self, decl: &'db ast::Decl) -> Outcome<'db> {
        let (db, ast, list) = (self.db, self.ast, decl.attributes);
        let result = self.declared_type(decl);
        if result.ty != Ty::Void {
            self.check_sized(result.ty);
        }
        let mut lowered = Vec::with_capacity(decl.children.len() + 1);
        let mut params = Vec::with_capacity(decl.children.len());
        for &id in &decl.children {
            let param = self.parameter(id);
            if param.default.is_none()
                && params.last().is_some_and(|it: &Parameter| it.default.is_some())
            {
                self.error(
                    Code::InvalidDeclaration,
                    "a parameter after one with a default needs a default too",
                );
            }
            let (ty, place) = match param.passing {
                Passing::Value | Passing::Literal | Passing::MeshOutput => {
                    (param.ty.lowered(db), None)
                }
                Passing::Resource => (
                    objects::contents(db, param.ty, None),
                    param.ty.innermost(db).object(db).map(ObjectKind::memory),
                ),
                _ => (param.ty.lowered(db), Some(Memory::FUNCTION)),
            };
            lowered.extend((param.passing != Passing::MeshOutput).then(|| Param {
                name: ast[ast[id].name].into(),
                ty,
                place,
            }));
            params.push(param);
        }
        self.token = decl.token;
        let this = self.entity.parent(db).filter(|&owner| {
            !members(db, owner).name.is_empty()
                || decl.parent.is_some_and(|it| ast[it].kind == DeclKind::Struct)
        });
        let this = this
            .filter(|&owner| !self.is_static(decl, owner, &params))
            .map(Ty::Struct)
            .filter(|&it| self.check_complete(it));
        if let Some(ty) = this.map(|it| it.lowered(db)) {
            lowered.insert(0, Param { name: "this".into(), ty, place: Some(Memory::FUNCTION) });
        }
        let mut returned = result.ty.lowered(db);
        if result.ty.holds_ray_query(db) {
            let ty = std::mem::replace(&mut returned, Type::Void);
            lowered.push(Param { name: "result".into(), ty, place: Some(Memory::FUNCTION) });
            if let Ty::Array(_) = result.ty {
                self.unsupported("returning an array of `RayQuery`");
            }
        }
        let instruction = self.instruction(list, &params);
        let stage = self.attribute(list, "shader").and_then(|it| {
            match self.attribute_text(it, 0)?.as_str() {
                "node" => (self.unsupported("work graphs"), None).1,
                _ => self.keyword(it, &STAGES),
            }
        });
        let stages = self
            .attribute(list, "stages")
            .filter(|_| self.entity.is_predeclared(db))
            .and_then(|it| self.attribute_text(it, 0));
        let stages = stages.map(|names| Stages::of(names.split(' ').filter_map(Stage::from_name)));
        let io = self.io(decl, result.modifiers);
        if self.is_incomplete {
            return INVALID;
        }
        let has_body = decl.value.get().is_some() || instruction.is_some();
        let function = Function {
            name: ast[decl.name].into(),
            params: lowered,
            result: returned,
            must_use: false,
            entry: None,
            instruction,
        };
        (
            Symbol::Function(Signature {
                params,
                result: result.ty,
                io,
                this,
                is_const: decl.is_const_method,
                has_body,
                stages,
                stage,
            }),
            Meaning::Function(function),
        )
    }

    /// A method that is defined outside its struct says `static` only inside it.
    fn is_static(&self, decl: &ast::Decl, owner: Entity<'db>, params: &[Parameter<'db>]) -> bool {
        let db = self.db;
        if decl.scope.get().is_none() {
            return decl.modifiers.contains(Modifiers::STATIC);
        }
        let has_same_types = |other: Entity<'db>| matches!(other.symbol(db), Symbol::Function(it) if it.params.iter().map(|it| it.ty).eq(params.iter().map(|it| it.ty)));
        let declarations = members(db, owner).named(&self.ast[decl.name]).filter_map(|it| {
            let (_, other) =
                it.entity?.syntax(db).filter(|it| it.1.children.len() == params.len())?;
            // A template has no types to compare, so it is the last resort.
            (it.is_template || has_same_types(it.entity?)).then_some((it.is_template, other))
        });
        declarations
            .min_by_key(|it| it.0)
            .is_some_and(|it| it.1.modifiers.contains(Modifiers::STATIC))
    }

    fn parameter(&mut self, id: DeclId) -> Parameter<'db> {
        let (db, decl) = (self.db, &self.ast[id]);
        let declared = self.declared_type(decl);
        let (ty, has) = (declared.ty, |modifiers| declared.modifiers.intersects(modifiers));
        let passing = match () {
            () if self.attribute(decl.attributes, "vk::ext_literal").is_some() => Passing::Literal,
            () if self.attribute(decl.attributes, "vk::ext_reference").is_some() => {
                Passing::Pointer
            }
            () if has(Modifiers::VERTICES | Modifiers::PRIMITIVES | Modifiers::INDICES) => {
                Passing::MeshOutput
            }
            () if ty.holds_ray_query(db) || has(Modifiers::GROUPSHARED) => Passing::Pointer,
            () if matches!(ty.object(db), Some(ObjectKind::Stream(_))) => Passing::Value,
            () if has(Modifiers::PAYLOAD) && !has(Modifiers::OUT) => Passing::Borrowed,
            () if is_passed_whole(db, ty)
                && (!has(Modifiers::OUT) || has(Modifiers::IN) && !decl.is_assigned) =>
            {
                Passing::Resource
            }
            () if has(Modifiers::OUT) && has(Modifiers::IN) => Passing::InOut,
            () if has(Modifiers::OUT) => Passing::Out,
            () => Passing::Value,
        };
        if passing != Passing::Resource {
            self.check_sized(ty);
        }
        if has(Modifiers::OUT) && has(Modifiers::CONST | Modifiers::UNIFORM) || ty == Ty::String {
            self.error(Code::InvalidDeclaration, "a parameter cannot be declared like this");
        }
        let default = decl.value.get().map(|_| Entity::new(db, Key::Default(self.entity, id)));
        // In a template it is checked only if a call needs it.
        default
            .filter(|_| !self.entity.is_instance(db))
            .inspect(|&it| self.note_use(Use::Declaration(it)));
        Parameter { ty, passing, default, io: self.io(decl, declared.modifiers) }
    }

    fn instruction(&mut self, list: ast::List, params: &[Parameter]) -> Option<Box<Instruction>> {
        let attribute = self.attribute(list, "vk::ext_instruction")?;
        let opcode = self.attribute_number(attribute, 0)?;
        let set = (attribute.args.len() > 1)
            .then(|| self.attribute_text(attribute, 1))
            .flatten()
            .filter(|it| !it.is_empty());
        let literals = params
            .iter()
            .take(64)
            .rev()
            .fold(0, |all, it| all << 1 | u64::from(it.passing == Passing::Literal));
        let ends_invocation = set.is_none() && ENDING_OPCODES.contains(&opcode);
        Some(Box::new(Instruction {
            opcode,
            set,
            text: None,
            literals,
            ends_invocation,
            requires: self.requirements(list),
        }))
    }

    /// A function of the compiler's own, whose arguments are values.
    pub(super) fn made_function(
        &mut self,
        name: SmolStr,
        params: &[Ty<'db>],
        result: Ty<'db>,
    ) -> Outcome<'db> {
        let function = plain_function(
            name,
            params.iter().map(|it| it.lowered(self.db)),
            result.lowered(self.db),
        );
        let io = self.io(&ast::Decl::default(), Modifiers::empty());
        (
            Symbol::Function(Signature {
                params: Vec::new(),
                result,
                io,
                this: None,
                is_const: false,
                has_body: true,
                stages: None,
                stage: None,
            }),
            Meaning::Function(function),
        )
    }

    pub(super) fn default_argument(&mut self, parameter: DeclId) -> Outcome<'db> {
        let decl = &self.ast[parameter];
        let ty = self.declared_type(decl).ty;
        let (mark, value) = (self.mark(), self.initializer(decl, ty));
        match self.known_without_effects(value, mark) {
            _ if self.is_incomplete => INVALID,
            Some(known) => (Symbol::Constant(ty, known), Meaning::Invalid),
            None => {
                self.diagnostics.clear();
                self.made_function(
                    smol_str::format_smolstr!("{}.default", &self.ast[decl.name]),
                    &[],
                    ty,
                )
            }
        }
    }

    pub(super) fn default_body(&mut self, parameter: DeclId) {
        let decl = &self.ast[parameter];
        let ty = self.declared_type(decl).ty;
        let value = self.initializer(decl, ty);
        self.return_value(value, ty);
    }

    /// The expressions for a function's parameters, which come first in its body.
    pub(super) fn receive(
        &mut self,
        function: &Function<'db>,
        tokens: impl Iterator<Item = u32>,
    ) -> Vec<Source> {
        let receive = |((index, param), token): ((u32, &Param<'db>), u32)| {
            self.token = token;
            let id = self.push(ExprKind::Param(index), param.ty, param.place);
            match param.place {
                Some(Memory::FUNCTION) => Source::Place(id),
                Some(_) => Source::Resource(id),
                None => Source::Value(id),
            }
        };
        let sources = (0..).zip(&function.params).zip(tokens).map(receive).collect();
        self.body.prologue = self.since(crate::ExprId(0));
        self.flushed = self.body.prologue.end;
        sources
    }

    /// Returns whether the function has one.
    pub(super) fn function_body(&mut self) -> bool {
        let declared = super::declaration(self.db, self.entity);
        let (Symbol::Function(signature), Meaning::Function(function), Some(home)) =
            (&declared.symbol, &declared.meaning, self.home)
        else {
            self.is_incomplete = true;
            return true;
        };
        let (ast, decl) = (self.ast, &self.ast[home.decl]);
        // A method is only a part of its item.
        if home.parent.is_none() {
            self.body.exprs.nodes.reserve(ast.chunk.token_count().min(4096) / 2);
        }
        let passed = decl
            .children
            .iter()
            .zip(&signature.params)
            .filter(|it| it.1.passing != Passing::MeshOutput);
        let this = signature.this.iter().map(|_| decl.token);
        let tokens = this.chain(passed.map(|it| ast[*it.0].token)).chain([decl.token]);
        let mut sources = self.receive(function, tokens).into_iter();
        let mut next = |this: &Self, ty| Operand {
            is_writable: true,
            ..this.operand(ty, sources.next().unwrap_or(Source::Nothing))
        };
        self.this = signature.this.map(|ty| next(self, ty));
        for (&id, param) in decl.children.iter().zip(&signature.params) {
            self.token = ast[id].token;
            let is_const = param.io.modifiers.contains(Modifiers::CONST);
            let operand = match param.passing {
                Passing::MeshOutput => self.mesh_output(param),
                Passing::Value | Passing::Resource | Passing::Literal => {
                    let given = Operand { is_writable: false, ..next(self, param.ty) };
                    // Writing to a copy of an `inout` resource would not reach the caller.
                    let is_inout = param.io.modifiers.contains(Modifiers::OUT);
                    let is_fixed = is_const || is_inout && param.passing == Passing::Resource;
                    self.bind(&ast[id], param.ty, Some(given), is_fixed)
                }
                Passing::Borrowed => Operand { is_writable: false, ..next(self, param.ty) },
                _ => next(self, param.ty),
            };
            self.locals.insert(id, operand);
        }
        let is_precise = |io: &crate::hlsl::symbol::Io| io.modifiers.contains(Modifiers::PRECISE);
        self.body.policy.precise = self.config.strict_floats
            || is_precise(&signature.io)
            || signature.params.iter().any(|it| is_precise(&it.io));
        self.flow.result = Some(signature.result);
        self.flow.result_query = sources.next().map(|place| ResultQuery { place, is_taken: false });
        self.statement(decl.value);
        self.flush();
        if decl.value.get().is_some()
            && signature.result != Ty::Void
            && self.block.exits.has(Exits::NEXT)
            && !self.discards
        {
            if self.flow.has_return {
                self.warn(
                    Code::ControlFlow,
                    decl.token,
                    format!("`{}` can end without returning a value", function.name),
                );
            } else {
                self.error_at(
                    Code::ControlFlow,
                    decl.token,
                    format!("`{}` must return a value", function.name),
                );
            }
        }
        signature.has_body
    }
}
