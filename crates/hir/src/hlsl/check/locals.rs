//! Variables in functions, and the initializers of all variables.

use relight_syntax::hlsl::Kind;
use relight_syntax::hlsl::ast::{self, DeclId, Modifiers};
use smol_str::{SmolStr, format_smolstr};

use super::Checker;
use super::operand::{Operand, Source, Special};
use crate::hlsl::ty::Ty;
use crate::{Code, ExprKind, Global, Memory, Setting, Space, Type, Value};

impl<'db> Checker<'db> {
    /// A `static` variable. Without a value it starts as zero, if its type has one.
    pub(super) fn private_global(
        &self,
        name: SmolStr,
        ty: Type<'db>,
        value: Option<Value>,
    ) -> Global<'db> {
        let initial =
            (!ty.traits(self.db).opaque).then(|| Setting::Known(value.unwrap_or(Value::zero(ty))));
        let memory = Memory { space: Space::Private, ..Memory::FUNCTION };
        Global { initial, ..Global::new(name, ty, memory) }
    }

    /// A variable's initial value. Its type has a length even if `ty` leaves that out.
    pub(super) fn initializer(&mut self, decl: &ast::Decl, mut ty: Ty<'db>) -> Operand<'db> {
        if let ast::Node::Binary { op: Kind::Comma, .. } = self.ast[decl.value] {
            self.warn(
                Code::UnusedResult,
                self.ast.token(decl.value),
                "only the last of these values is used",
            )
            .help("a vector is written as in `float2(1, 2)`");
        }
        let value = self.value(decl.value);
        self.token = decl.token;
        if ty == Ty::Untyped && value.ty != Ty::Untyped {
            return self.concrete(value);
        }
        if let Ty::Array(array) = ty
            && array.length(self.db).is_none()
        {
            let (element, given) = (array.element(self.db), self.count_leaves(&[value]));
            ty = match self.as_special(value) {
                Some(Special::List(_)) => Ty::array(
                    self.db,
                    element,
                    Some(given.div_ceil(element.leaves(self.db).max(1)).max(1)),
                ),
                _ if matches!(value.ty, Ty::Array(it) if it.element(self.db) == element) => {
                    value.ty
                }
                _ => ty,
            };
        }
        self.convert(value, ty)
    }

    pub(super) fn check_sized(&mut self, ty: Ty<'db>) -> bool {
        let problem = if ty == Ty::Untyped {
            "the type of this cannot be deduced"
        } else {
            "this array needs a length"
        };
        let is_open = ty == Ty::Untyped || ty.is_unbounded(self.db);
        if is_open {
            self.error(Code::InvalidType, problem);
        }
        !is_open && self.check_complete(ty)
    }

    pub(super) fn declare_early(&mut self, id: DeclId) {
        let (decl, errors) = (&self.ast[id], self.diagnostics.len());
        let ty = self.declared_type(decl).ty;
        if !decl.modifiers.contains(Modifiers::STATIC) && self.check_sized(ty) {
            let variable = self.declare(&self.ast[decl.name], ty, None);
            self.locals.insert(id, variable);
        }
        self.diagnostics.truncate(errors);
    }

    pub(super) fn local_variable(&mut self, id: DeclId) -> Operand<'db> {
        let decl = &self.ast[id];
        let declared = self.declared_type(decl);
        self.body.policy.precise |= declared.modifiers.contains(Modifiers::PRECISE);
        let variable = match self.locals.get(&id).copied() {
            _ if !self.check_complete(declared.ty) => self.poison(),
            _ if declared.modifiers.contains(Modifiers::GROUPSHARED) => {
                self.fail(Code::InvalidDeclaration, "a `groupshared` variable must be global")
            }
            _ if declared.modifiers.contains(Modifiers::STATIC) => {
                self.static_local(decl, declared.ty)
            }
            Some(early) => {
                decl.value
                    .get()
                    .map(|_| self.initializer(decl, declared.ty))
                    .inspect(|&value| self.store(early, value));
                early
            }
            None => {
                let (mark, errors, was_incomplete) =
                    (self.mark(), self.diagnostics.len(), self.is_incomplete);
                let initial = decl.value.get().map(|_| self.initializer(decl, declared.ty));
                if self.missed_itself(decl, errors) {
                    self.rewind(mark);
                    self.diagnostics.truncate(errors);
                    self.is_incomplete = was_incomplete;
                    return self.self_referring(id, declared.ty);
                }
                self.bind(
                    decl,
                    initial.map_or(declared.ty, |it| it.ty),
                    initial,
                    declared.modifiers.contains(Modifiers::CONST),
                )
            }
        };
        let variable = Operand {
            is_writable: variable.is_writable && !declared.modifiers.contains(Modifiers::CONST),
            ..variable
        };
        self.locals.insert(id, variable);
        variable
    }

    /// Whether the diagnostics from `first` on say that the name of `decl` is unknown.
    fn missed_itself(&self, decl: &ast::Decl, first: usize) -> bool {
        let name = &self.ast[decl.name];
        let unknown = self.diagnostics[first..].iter().filter(|it| it.code == Code::UnknownName);
        unknown.filter_map(|it| it.site).any(|it| self.ast.chunk.token(it.node) == name)
    }

    /// A local's name means the local in its own initializer, unless it hides another.
    fn self_referring(&mut self, id: DeclId, ty: Ty<'db>) -> Operand<'db> {
        let name = &self.ast[self.ast[id].name];
        let variable =
            if self.check_sized(ty) { self.declare(name, ty, None) } else { self.poison() };
        self.locals.insert(id, variable);
        self.unfinished.insert(name, variable);
        let variable = self.local_variable(id);
        self.unfinished.remove(name);
        variable
    }

    /// What the name of a local or a parameter stands for.
    pub(super) fn bind(
        &mut self,
        decl: &ast::Decl,
        ty: Ty<'db>,
        initial: Option<Operand<'db>>,
        is_const: bool,
    ) -> Operand<'db> {
        match initial {
            Some(value) if ty == Ty::Error || ty == Ty::String => value,
            // A name for a resource needs no reference, unless it may come to mean another.
            Some(value @ Operand { source: Source::Resource(_), .. })
                if !decl.is_assigned
                    && (is_const || !self.copies_resources)
                    && (ty.object(self.db).is_some()
                        || is_const
                        || super::functions::is_passed_whole(self.db, ty)) =>
            {
                value
            }
            _ if ty.holds_ray_query(self.db) => match initial {
                Some(made)
                    if matches!(self.ast[decl.value], ast::Node::Call { .. })
                        && matches!(made.source, Source::Place(_)) =>
                {
                    made
                }
                Some(other) if self.known(other).is_none() => {
                    self.unsupported("copying a `RayQuery`")
                }
                _ if !self.check_sized(ty) => self.poison(),
                _ => self.new_ray_query(&self.ast[decl.name], ty),
            },
            Some(value) if is_const && self.known(value).is_some() => value,
            _ if !self.check_sized(ty) => self.poison(),
            Some(value) if is_const => {
                let value = self.id(value);
                self.push_value(ExprKind::Let(value), ty)
            }
            _ => self.declare(&self.ast[decl.name], ty, initial),
        }
    }

    /// A global of the compiler's own.
    pub(super) fn made_global(
        &mut self,
        owner: crate::hlsl::Entity<'db>,
        global: Global<'db>,
        ty: Ty<'db>,
    ) -> Operand<'db> {
        let memory = global.memory;
        self.push_place(
            ExprKind::Global(owner.variable(self.db, global).decl()),
            ty,
            memory,
            memory.space != Space::Input,
        )
    }

    /// It is set the first time that its declaration is reached.
    fn static_local(&mut self, decl: &'db ast::Decl, declared: Ty<'db>) -> Operand<'db> {
        // A trial tells its type, and whether its value is a constant.
        let (mark, errors) = (self.mark(), self.diagnostics.len());
        let trial = decl.value.get().map(|_| self.initializer(decl, declared));
        let (ty, known) = (
            trial.map_or(declared, |it| it.ty),
            trial.and_then(|it| self.known_without_effects(it, mark)),
        );
        self.rewind(mark);
        if !self.check_sized(ty) {
            return self.poison();
        }
        if let Some(constant) =
            trial.filter(|_| known.is_some() && decl.modifiers.contains(Modifiers::CONST))
        {
            return constant;
        }
        // Its position among the function's declarations tells it from others of its name.
        let name = format_smolstr!("{}.{}", &self.ast[decl.name], self.locals.len());
        let mut global = self.private_global(name.clone(), ty.lowered(self.db), known.clone());
        self.apply_native_attributes(decl, &mut global);
        let variable = self.made_global(self.entity, global, ty);
        if trial.is_some() && known.is_none() {
            self.diagnostics.truncate(errors);
            let flag = self.private_global(format_smolstr!("{name}.is_set"), Type::BOOL, None);
            let flag = self.made_global(self.entity, flag, Ty::BOOL);
            let is_set = self.id(flag);
            self.guarded(is_set, false, |this| {
                let (value, set) = (this.initializer(decl, declared), this.number(Ty::BOOL, 1));
                this.store(variable, value);
                this.store(flag, set);
                this.nothing()
            });
        }
        variable
    }
}
