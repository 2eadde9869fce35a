//! Calls, and how their arguments are passed.

use relight_syntax::hlsl::ast::{List, Node, NodeId};
use smallvec::SmallVec;
use smol_str::format_smolstr;

use super::expressions::Operands;
use super::lookup::{Found, Functions, Want};
use super::operand::{Operand, Source, Special};
use super::scopes::{Member, definition, find_member, members};
use super::{Checker, Forbidden, Use};
use crate::hlsl::Entity;
use crate::hlsl::symbol::{Passing, Signature, Symbol};
use crate::hlsl::ty::Ty;
use crate::{Access, Code, ExprId, ExprKind, Meaning, Space};

/// A call's arguments. Which are written to is not known until the callee is.
#[derive(Clone, Default)]
pub(super) struct Args<'db> {
    /// Still places, if they name any.
    pub named: Operands<'db>,
    /// As `named`, but read already if a later argument could have changed them.
    pub read: Operands<'db>,
}

impl<'db> Args<'db> {
    pub fn of(operands: &[Operand<'db>]) -> Self {
        Self { named: operands.into(), read: operands.into() }
    }
}

/// Temporaries that were passed, each with where it is copied back to.
type Copies<'db> = SmallVec<(Operand<'db>, Operand<'db>), 2>;

impl<'db> Checker<'db> {
    fn args(&mut self, list: List) -> Args<'db> {
        let (ast, token, mut args) = (self.ast, self.token, Args::default());
        let last_change = ast[list].iter().rposition(|&node| self.may_write(node)).unwrap_or(0);
        for (index, &node) in ast[list].iter().enumerate() {
            let operand = self.expression(node);
            args.named.push(operand);
            args.read.push(if index < last_change && self.may_change(operand) {
                self.load(operand)
            } else {
                operand
            });
        }
        self.token = token;
        args
    }

    fn may_change(&self, operand: Operand<'db>) -> bool {
        match (operand.source, self.as_special(operand)) {
            (Source::Place(place), _) => {
                self.memory_of(place).access == Access::ReadWrite && !self.is_mesh_output(place)
            }
            (_, Some(Special::Texel { .. })) => operand.is_writable,
            (_, Some(&Special::Picks { base, .. } | &Special::Inside { base, .. })) => {
                self.may_change(base)
            }
            (_, special) => matches!(special, Some(Special::Bits { .. })),
        }
    }

    /// Whether an expression may have a side effect, as far as a short look tells.
    fn may_write(&self, node: NodeId) -> bool {
        let mut pending = SmallVec::<_, 8>::from([node]);
        for _ in 0..32 {
            match pending.pop().map(|it| self.ast[it]) {
                None => return false,
                Some(Node::Name { .. } | Node::Scoped { .. } | Node::Number | Node::Bool(_)) => {}
                Some(
                    Node::Member { base: only, .. }
                    | Node::Cast { operand: only, .. }
                    | Node::Prefix { op: relight_syntax::hlsl::Kind::Minus, operand: only },
                ) => pending.push(only),
                Some(
                    Node::Binary { left, right, .. } | Node::Index { base: left, index: right },
                ) => pending.extend([left, right]),
                Some(_) => return true,
            }
        }
        true
    }

    pub(super) fn call(&mut self, callee: NodeId, list: List) -> Operand<'db> {
        let found = match self.ast[callee] {
            // A local may be an object with `operator()`, or may share a function's name.
            Node::Name { local: Some(local), .. }
                if let Some(&value) = self.locals.get(&local)
                    && matches!(value.ty, Ty::Struct(_)) =>
            {
                Found::Value(value)
            }
            Node::Name { .. } | Node::Scoped { .. } => self.lookup_callee(callee),
            Node::Type { .. } | Node::TypeOf(_) => Found::Type(self.ty(callee)),
            Node::Member { base, member } => match self.object_of(base) {
                object @ Operand { ty: Ty::Struct(record), .. } => {
                    self.lookup_member(object, record, member, Want::Any)
                }
                object => {
                    let args = self.args(list);
                    return self.method(object, member, &args);
                }
            },
            _ => Found::Value(self.expression(callee)),
        };
        if let Found::Type(ty) = found {
            let args = self.values(list);
            return match args[..] {
                _ if !self.check_complete(ty.ty) => self.poison(),
                [only]
                    if only.ty != Ty::Untyped
                        && only.ty.leaves(self.db) != ty.ty.leaves(self.db)
                        && only.ty.num().is_none_or(|_| ty.ty.num().is_none()) =>
                {
                    self.cast(only, ty.ty)
                }
                _ => self.construct(ty.ty, &args),
            };
        }
        let args = self.args(list);
        match found {
            Found::Functions(mut functions) => {
                if let Node::Name { name, local: None, .. } = self.ast[callee] {
                    self.add_by_arguments(&mut functions, name, &args.named);
                }
                self.call_functions(&functions, &args)
            }
            Found::Value(object) if matches!(object.ty, Ty::Struct(_)) => {
                self.call_operator(object, "()", &args)
            }
            Found::Value(value) if value.ty != Ty::Error => {
                self.fail(Code::WrongKind, format!("a `{}` cannot be called", self.name(value.ty)))
            }
            _ => self.poison(),
        }
    }

    pub(super) fn lookup_callee(&mut self, callee: NodeId) -> Found<'db> {
        let errors = self.diagnostics.len();
        let found = self.lookup(callee, Want::Callee);
        if self.diagnostics.get(errors).is_none_or(|it| it.code != Code::UnknownName) {
            return found;
        }
        self.diagnostics.truncate(errors);
        self.lookup(callee, Want::Any)
    }

    pub(super) fn call_operator(
        &mut self,
        object: Operand<'db>,
        symbol: &str,
        args: &Args<'db>,
    ) -> Operand<'db> {
        let Ty::Struct(record) = object.ty else { return self.poison() };
        let Some((owner, Member::Declared(indices))) =
            find_member(self.db, record, &format_smolstr!("operator{symbol}"))
        else {
            return self.does_not_take(&[&[object], &args.named[..]].concat());
        };
        let declared = &members(self.db, owner).declared;
        let candidates = indices.iter().map(|&index| declared[index as usize].1.clone()).collect();
        let functions = Functions {
            name: &declared[indices[0] as usize].0,
            candidates,
            this: Some(object),
            ..Functions::default()
        };
        self.call_functions(&functions, args)
    }

    pub(super) fn call_prelude(&mut self, name: &'db str, args: &[Operand<'db>]) -> Operand<'db> {
        let functions = self.prelude_functions(name, name);
        self.call_functions(&functions, &Args::of(args))
    }

    /// `declared` may be a prototype, and is what has the defaults.
    pub(super) fn invoke(
        &mut self,
        declared: Entity<'db>,
        signature: &'db Signature<'db>,
        functions: &Functions<'db>,
        args: &Args<'db>,
    ) -> Operand<'db> {
        let db = self.db;
        // A method that has a body may still be specialized.
        let callee = if signature.has_body && declared.parent(db).is_none() {
            declared
        } else {
            definition(db, declared).unwrap_or(declared)
        };
        if callee != declared
            && let Symbol::Function(defined) = callee.symbol(db)
        {
            // The results of other prototypes are compared whether or not they are called.
            let difference = match () {
                () if declared.is_instance(db) && defined.result != signature.result => {
                    Some("is defined with another result")
                }
                () if defined.this.is_some() != signature.this.is_some() => Some(
                    "must be defined inside its struct, as only some templates of that name are `static`",
                ),
                () => None,
            };
            if let Some(difference) = difference {
                self.error(Code::Redeclaration, format!("`{}` {difference}", functions.name))
                    .related(callee.name_site(db), "defined here");
                return self.poison();
            }
        }
        let (mut ids, mut copies) = (SmallVec::<_, 6>::new(), Copies::new());
        let mut read_only = SmallVec::<_, 2>::new();
        if let Some(ty) = signature.this {
            let Some(object) = functions.this.and_then(|it| self.as_base(it, ty)) else {
                return self.fail(
                    Code::WrongKind,
                    format!("`{}` must be called on an object", functions.name),
                );
            };
            let passing = if object.is_writable { Passing::InOut } else { Passing::Borrowed };
            ids.push(match object.source {
                // A method works on its object, and never on a copy of it.
                Source::Place(place) if self.memory_of(place).space == Space::Private => place,
                _ => self.pass_place(object, object, ty, passing, &ids, &mut copies),
            });
            read_only.extend(
                (!object.is_writable && object.source == Source::Place(ids[0])).then_some(0),
            );
        }
        for (index, param) in signature.params.iter().enumerate() {
            let (named, read) = match (args.named.get(index), param.default) {
                (Some(&named), _) => (named, args.read[index]),
                (None, default) => {
                    [default.map(|it| self.default_value(it)).unwrap_or(self.nothing()); 2].into()
                }
            };
            let id = match param.passing {
                Passing::MeshOutput => continue,
                Passing::Value | Passing::Literal => {
                    let value = self.convert(read, param.ty);
                    if param.passing == Passing::Literal
                        && self.known(value).is_none()
                        && value.ty != Ty::Error
                    {
                        self.error_at(Code::NotConstant, named.token, "this must be a constant");
                    }
                    self.id(value)
                }
                Passing::Resource => {
                    let resource = self.convert(read, param.ty);
                    self.resource(resource)
                }
                Passing::Pointer => match self.pass_reference(named, param.ty, callee) {
                    Some(place) => {
                        read_only.extend((!named.is_writable).then_some(ids.len()));
                        place
                    }
                    None => return self.poison(),
                },
                _ => self.pass_place(named, read, param.ty, param.passing, &ids, &mut copies),
            };
            ids.push(id);
        }
        signature.stages.inspect(|&stages| {
            self.note_use(Use::Stages(stages, format_smolstr!("`{}`", functions.name)))
        });
        let result = if signature.result.holds_ray_query(db) {
            let query = self.new_ray_query("result", signature.result);
            ids.extend(self.pass_reference(query, query.ty, callee));
            self.push_call(callee, &ids, Ty::Void);
            query
        } else {
            self.push_call(callee, &ids, signature.result)
        };
        for index in read_only {
            self.note_use(Use::Argument(callee, index as u32, Forbidden::Write));
        }
        for (copy, target) in copies {
            if let Some(index) = ids.iter().position(|&it| copy.source == Source::Place(it)) {
                self.note_use(Use::Argument(callee, index as u32, Forbidden::Atomic));
            }
            let value = self.load(copy);
            let value = self.cast(value, target.ty);
            self.store(target, value);
        }
        result
    }

    pub(super) fn push_call(
        &mut self,
        callee: Entity<'db>,
        ids: &[ExprId],
        result: Ty<'db>,
    ) -> Operand<'db> {
        for &id in ids {
            self.body.exprs[id].place.inspect(|_| self.note_write(id));
        }
        self.note_use(Use::Call(callee));
        let args = self.operands(ids);
        let call = self.push_value(ExprKind::Call { callee: callee.decl(), args }, result);
        if result == Ty::Void { self.nothing() } else { call }
    }

    /// The language copies in and out. The place itself is passed where no one could tell, and
    /// where it is shared, so that atomic operations in the callee reach it.
    fn pass_place(
        &mut self,
        named: Operand<'db>,
        read: Operand<'db>,
        ty: Ty<'db>,
        passing: Passing,
        earlier: &[ExprId],
        copies: &mut Copies<'db>,
    ) -> ExprId {
        let writes = matches!(passing, Passing::Out | Passing::InOut);
        let [named, read] = [named, read].map(|it| self.as_base(it, ty).unwrap_or(it));
        match named.source {
            _ if !writes => {}
            Source::Resource(place)
                if self.copies_resources
                    && matches!(self.body.exprs[place].kind, ExprKind::Param(_)) =>
            {
                self.unsupported("passing a `const` or `inout` resource on to be assigned");
            }
            source => {
                self.assigns_to_resource |= matches!(source, Source::Resource(_));
                self.check_writable(named);
            }
        }
        if let Source::Place(place) = named.source
            && named.ty.lowered(self.db) == ty.lowered(self.db)
            && self.is_passable(place, writes, earlier)
        {
            return place;
        }
        // What the callee leaves unwritten of an `out` argument keeps its value, as with DXC.
        let is_read = passing != Passing::Out || named.ty == ty && self.may_change(named);
        let initial = is_read.then(|| self.convert(read, ty));
        let copy = self.temporary(ty, initial);
        copies.extend(writes.then_some((copy, named)));
        let Source::Place(place) = copy.source else { unreachable!("a variable is a place") };
        place
    }

    /// An argument that is never copied. `None` follows an error.
    fn pass_reference(
        &mut self,
        named: Operand<'db>,
        ty: Ty<'db>,
        callee: Entity<'db>,
    ) -> Option<ExprId> {
        let db = self.db;
        let named = self.as_base(named, ty).unwrap_or(named);
        let is_instruction =
            || matches!(callee.meaning(db), Meaning::Function(it) if it.instruction.is_some());
        match named.source {
            _ if named.ty == Ty::Error || ty == Ty::Error => {}
            _ if named.ty.lowered(db) != ty.lowered(db) => {
                let (given, wanted) = (self.name(named.ty), self.name(ty));
                let message = format!(
                    "this is passed by reference, and so must be `{wanted}`, not `{given}`"
                );
                self.error_at(Code::TypeMismatch, named.token, message);
            }
            Source::Place(place)
                if self.memory_of(place).space == Space::Physical && !is_instruction() =>
            {
                self.unsupported("passing what a buffer pointer leads to by reference");
            }
            Source::Place(place) | Source::Resource(place)
                if !matches!(self.body.exprs[place].kind, ExprKind::Swizzle { .. }) =>
            {
                return Some(place);
            }
            _ => {
                let message = "this must be a variable, or a part of one";
                self.error_at(Code::InvalidPointer, named.token, message);
            }
        }
        None
    }

    fn is_passable(&self, place: ExprId, writes: bool, earlier: &[ExprId]) -> bool {
        let exprs = &self.body.exprs;
        let (root, is_lane) = (
            exprs.root(place),
            match exprs[place].kind {
                ExprKind::Swizzle { .. } => true,
                ExprKind::Part { base, .. } | ExprKind::Index { base, .. } => {
                    exprs[base].ty.scalar().is_some()
                }
                _ => false,
            },
        );
        match self.memory_of(place).space {
            _ if matches!(exprs[place].kind, ExprKind::Swizzle { .. }) => false,
            Space::Physical | Space::Texel | Space::Input | Space::Output => false,
            Space::Function => {
                !is_lane
                    && earlier
                        .iter()
                        .all(|&other| exprs[other].place.is_none() || exprs.root(other) != root)
            }
            // The callee could read the variable by its name.
            Space::Private => !writes,
            _ => true,
        }
    }

    fn default_value(&mut self, default: Entity<'db>) -> Operand<'db> {
        self.note_use(Use::Declaration(default));
        match default.symbol(self.db) {
            Symbol::Constant(ty, value) => self.constant(*ty, value.clone()),
            Symbol::Function(signature) => self.push_call(default, &[], signature.result),
            _ => self.poison(),
        }
    }
}
