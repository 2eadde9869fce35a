//! The checker, asked about one name at a time for an editor.
//!
//! It walks no statements, so it also answers for the pieces of those that did not parse.

use relight_syntax::hlsl::ast::{self, DeclId, DeclKind, List, Modifiers, Node, NodeId};
use smol_str::SmolStr;

use super::calls::Args;
use super::lookup::{Found, Functions, Want};
use super::operand::Operand;
use super::scopes::{Member, find_member, namesakes};
use super::{Checker, Use, definition, members};
use crate::hlsl::Entity;
use crate::hlsl::entity::{Key, Written};
use crate::hlsl::objects::Object;
use crate::hlsl::ty::Ty;
use crate::{Db, ExprKind, Memory};

/// What the syntax around a name says of it.
#[derive(Clone, Copy, Default)]
pub(in crate::hlsl) struct Setting {
    pub is_type: bool,
    pub is_scope: bool,
    pub is_called: bool,
    /// Those of the call, if it has been closed.
    pub args: Option<List>,
    /// What comes before its dot.
    pub object: Option<NodeId>,
}

pub(in crate::hlsl) enum Target<'db> {
    /// A variable of the function, or a template's parameter.
    Local(DeclId),
    Declared(Entity<'db>),
    Functions {
        /// `None` if it is the intrinsic.
        chosen: Option<Entity<'db>>,
        all: Vec<Entity<'db>>,
    },
    Namespace(SmolStr),
    /// A predeclared type.
    Type(Ty<'db>),
    /// A swizzle, or some other value that nothing declares.
    Value(Ty<'db>),
    Method(Object<'db>),
}

pub(in crate::hlsl) struct Probe<'db>(Checker<'db>);

impl<'db> Probe<'db> {
    /// `variables` are the parameters and locals of a function, in order.
    pub fn new(db: &'db dyn Db, entity: Entity<'db>, variables: &[DeclId]) -> Self {
        let mut probe = Self(Checker::new(db, entity));
        let owner = entity.parent(db).filter(|&it| !members(db, it).name.is_empty());
        if entity.syntax(db).is_some_and(|it| it.1.kind == DeclKind::Function) {
            probe.0.this = owner.map(|it| probe.stand_in(Ty::Struct(it)));
        }
        variables.iter().for_each(|&id| probe.declare(id));
        probe
    }

    fn stand_in(&mut self, ty: Ty<'db>) -> Operand<'db> {
        if !self.0.check_complete(ty) || matches!(ty, Ty::Untyped | Ty::String) {
            // The members of a struct that has an error can still be named.
            let poison = self.0.poison();
            return if let Ty::Struct(_) = ty { Operand { ty, ..poison } } else { poison };
        }
        self.0.push_place(ExprKind::Param(0), ty, Memory::FUNCTION, true)
    }

    /// An initializer is looked at only if it can give the type or a constant value.
    fn declare(&mut self, id: DeclId) {
        let decl = &self.0.ast[id];
        let declared = self.0.declared_type(decl);
        let needs_value = declared.modifiers.contains(Modifiers::CONST)
            || declared.ty == Ty::Untyped
            || declared.ty.is_unbounded(self.0.db);
        if !(needs_value && id.is_in_body()) || self.0.local_variable(id).ty == Ty::Error {
            let operand = self.stand_in(declared.ty);
            self.0.locals.insert(id, operand);
        }
    }

    /// The type of a variable of the function, and its value if that is a constant.
    pub fn local(&self, id: DeclId) -> Option<(Ty<'db>, Option<&crate::Value>)> {
        self.0.locals.get(&id).map(|&it| (it.ty, self.0.known(it)))
    }

    pub fn declared_type(&mut self, decl: &ast::Decl) -> Ty<'db> {
        self.0.declared_type(decl).ty
    }

    /// The type whose members follow a dot after this expression.
    pub fn object(&mut self, node: NodeId) -> Ty<'db> {
        self.0.object_of(node).ty
    }

    /// The struct, the enum or the namespace that comes before a `::`.
    pub fn scope(&mut self, node: NodeId) -> Option<Target<'db>> {
        match self.0.lookup(node, Want::Scope) {
            Found::Namespace(path) => Some(Target::Namespace(path)),
            Found::Type(it) => match it.ty {
                Ty::Struct(entity) | Ty::Enum(entity, _) => Some(Target::Declared(entity)),
                _ => None,
            },
            _ => None,
        }
    }

    /// What a name refers to.
    pub fn resolve(&mut self, node: NodeId, setting: Setting) -> Option<Target<'db>> {
        let (db, ast) = (self.0.db, self.0.ast);
        let (Node::Name { name, .. } | Node::Scoped { name, .. }) = ast[node] else { return None };
        let name = &ast[name];
        let outer = match ast[node] {
            Node::Scoped { scope, .. } => match scope.get().and_then(|it| self.scope(it)) {
                Some(Target::Declared(outer)) => Some(outer),
                _ => None,
            },
            _ if let Some(object) = setting.object => match self.object(object) {
                Ty::Struct(record) => Some(record),
                Ty::Object(object) if setting.is_called => return Some(Target::Method(object)),
                _ => {
                    let ty = self.0.member(object, node).ty;
                    return (ty != Ty::Error).then_some(Target::Value(ty));
                }
            },
            Node::Name { local: Some(id), .. } if ast[id].kind == DeclKind::TypeParameter => {
                return Some(Target::Local(id));
            }
            _ => None,
        };
        if let Some(plain) = outer.and_then(|it| field_or_enumerator(db, it, name)) {
            return Some(Target::Declared(plain));
        }
        self.0.named = None;
        let found = match (setting.object, outer) {
            (Some(object), Some(record)) => {
                let object = self.0.object_of(object);
                self.0.lookup_member(object, record, node, Want::Any)
            }
            _ if setting.is_scope => self.0.lookup(node, Want::Scope),
            _ if setting.is_type => self.0.lookup(node, Want::Type),
            _ if setting.is_called => self.0.lookup_callee(node),
            _ => self.0.lookup(node, Want::Any),
        };
        self.target(found, node, name, setting)
    }

    fn target(
        &mut self,
        found: Found<'db>,
        node: NodeId,
        name: &str,
        setting: Setting,
    ) -> Option<Target<'db>> {
        let (db, ast) = (self.0.db, self.0.ast);
        // Template arguments are looked up too, and leave their own.
        let named = self.0.named.filter(|it| it.name(db) == name);
        let local = if let Node::Name { local, .. } = ast[node] { local } else { None };
        let wants_type = matches!(found, Found::Type(_));
        let is_meant =
            |id: &DeclId| setting.object.is_none() && (!wants_type || ast[*id].kind.is_type());
        Some(match found {
            Found::Functions(functions) => self.choose(&functions, setting.args),
            Found::Namespace(path) => Target::Namespace(path),
            Found::Type(it)
                if let Ty::Struct(entity) | Ty::Enum(entity, _) = it.ty
                    && entity.name(db) == name
                    && named.is_none_or(|it| kind_of(db, it) != Some(DeclKind::Alias)) =>
            {
                Target::Declared(entity)
            }
            _ if let Some(entity) = named => through_using(db, entity),
            _ if let Some(id) = local.filter(is_meant) => match ast[id].kind {
                DeclKind::Variable | DeclKind::ValueParameter => Target::Local(id),
                _ => Target::Declared(self.0.entity_of(id)),
            },
            Found::Type(it) => Target::Type(it.ty),
            _ if let Some(plain) = self.in_enclosing(name) => Target::Declared(plain),
            Found::Value(value) if value.ty != Ty::Error => Target::Value(value.ty),
            _ => return None,
        })
    }

    fn in_enclosing(&self, name: &str) -> Option<Entity<'db>> {
        self.0.enclosing_entities().find_map(|it| field_or_enumerator(self.0.db, it, name))
    }

    /// Where the call is wrong or unfinished, the number of its arguments decides.
    fn choose(&mut self, functions: &Functions<'db>, args: Option<List>) -> Target<'db> {
        let (db, ast) = (self.0.db, self.0.ast);
        let all: Vec<_> = functions.candidates.iter().filter_map(|it| it.entity).collect();
        let (count, has_intrinsic) = (args.map(|it| ast[it].len()), functions.intrinsic.is_some());
        let mut called = None;
        if let Some(args) = args.filter(|_| all.len() + usize::from(has_intrinsic) > 1) {
            let args: Vec<_> = ast[args].iter().map(|&it| self.0.expression(it)).collect();
            self.0.uses.clear();
            self.0.call_functions(functions, &Args::of(&args));
            called = self.0.uses.iter().rev().find_map(|(used, _)| match *used {
                Use::Call(it) if it.name(db) == functions.name => Some(it),
                _ => None,
            });
        }
        let fits = |it: &&Entity<'db>| it.syntax(db).map(|it| it.1.children.len()) == count;
        let likeliest = all.iter().find(fits).or(all.first()).filter(|_| !has_intrinsic);
        Target::Functions { chosen: called.or(likeliest.copied()), all }
    }
}

fn kind_of<'db>(db: &'db dyn Db, entity: Entity<'db>) -> Option<DeclKind> {
    Some(entity.syntax(db)?.1.kind)
}

fn through_using<'db>(db: &'db dyn Db, entity: Entity<'db>) -> Target<'db> {
    let using = entity.syntax(db).filter(|it| it.1.kind == DeclKind::UsingName);
    let used = using.and_then(|(_, decl)| {
        let mut checker = Checker::new(db, entity);
        checker.lookup(decl.ty, Want::Any);
        checker.named
    });
    Target::Declared(used.unwrap_or(entity))
}

/// The members for which the checker itself needs no entity.
fn field_or_enumerator<'db>(
    db: &'db dyn Db,
    outer: Entity<'db>,
    name: &str,
) -> Option<Entity<'db>> {
    let owner = match find_member(db, outer, name) {
        Some((owner, Member::Field)) => owner,
        _ => Some(outer).filter(|&it| kind_of(db, it) == Some(DeclKind::Enum))?,
    };
    let (home, (ast, decl)) = owner.written(db).zip(owner.syntax(db))?;
    let &id = decl.children.iter().find(|&&it| ast[ast[it].name] == *name)?;
    Some(owner.child(db, home.item, id))
}

impl<'db> Entity<'db> {
    /// For what is defined outside its struct, as `S::name`, the same as a member of that struct.
    pub(in crate::hlsl) fn adopted(self, db: &'db dyn Db) -> Self {
        let adopt = |(home, (_, decl)): (&Written<'db>, (_, &ast::Decl))| {
            let namespace = home.item.namespace(db).clone();
            let mut probe = Probe(Checker { namespace, ..Checker::new(db, self) });
            let Target::Declared(owner) = probe.scope(decl.scope.get()?)? else { return None };
            Some(Self::new(db, Key::Written(Written { parent: Some(owner), ..home.clone() })))
        };
        self.written(db).zip(self.syntax(db)).and_then(adopt).unwrap_or(self)
    }

    /// The one that stands for a thing's prototypes, definition and specializations.
    pub(in crate::hlsl) fn principal(self, db: &'db dyn Db) -> Self {
        let Some((_, decl)) = self.syntax(db) else { return self };
        let is_member = decl.parent.is_some() && decl.modifiers.contains(Modifiers::STATIC);
        if !matches!(decl.kind, DeclKind::Function | DeclKind::Struct) && !is_member {
            return self;
        }
        let is_specialization =
            decl.arguments.is_some() || decl.parameters.as_ref().is_some_and(Vec::is_empty);
        let is_announced = !decl.is_complete && decl.value.get().is_none();
        if is_specialization || is_announced && decl.parameters.is_some() {
            let is_alike = |other: Self| {
                decl.kind != DeclKind::Function
                    || other.syntax(db).is_some_and(|it| it.1.children.len() == decl.children.len())
            };
            let mut templates = namesakes(db, self);
            templates.retain(|(other, it)| it.is_template && !it.is_hidden && is_alike(*other));
            templates.sort_by_key(|it| !it.1.is_definition);
            return templates.first().map_or(self, |it| it.0);
        }
        if is_announced { definition(db, self).unwrap_or(self) } else { self }
    }
}
