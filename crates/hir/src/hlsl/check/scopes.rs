//! What a struct declares, and where something that is only announced is defined.

use relight_syntax::hlsl::ast::{self, DeclId, DeclKind, List, Modifiers, Node, NodeId};
use rustc_hash::FxHashMap;
use salsa::SalsaValue;
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::Checker;
use super::lookup::{Found, Want};
use crate::hlsl::Entity;
use crate::hlsl::entity::{Key, Written};
use crate::hlsl::names::{Candidate, path_text, visit_declared};
use crate::hlsl::resolved::resolve;
use crate::hlsl::symbol::Symbol;
use crate::hlsl::ty::Ty;
use crate::{Db, Diagnostic};

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Member {
    Field,
    /// Indices into what the struct declares.
    Declared(SmallVec<u32, 2>),
}

#[derive(Debug, Default, PartialEq, Eq, SalsaValue)]
pub(in crate::hlsl) struct Members<'db> {
    pub name: SmolStr,
    pub bases: Vec<Entity<'db>>,
    /// Those that depend on no template's parameters. A plain name looks first only in these.
    pub plain_bases: Vec<Entity<'db>>,
    /// All but its fields.
    pub declared: Vec<(String, Candidate<'db>)>,
    by_name: FxHashMap<SmolStr, Member>,
    /// About the bases.
    pub diagnostics: Vec<Diagnostic>,
}

impl<'db> Members<'db> {
    /// What it declares by a name, unless that is a field's.
    pub(super) fn named(&self, name: &str) -> impl Iterator<Item = &Candidate<'db>> {
        let indices = match self.by_name.get(name) {
            Some(Member::Declared(indices)) => &indices[..],
            _ => &[],
        };
        indices.iter().map(|&index| &self.declared[index as usize].1)
    }
}

/// Empty for what is no struct. Absorbs edits to the bodies of methods.
#[salsa::tracked(cycle_result = |_, _, _| Members::default())]
pub(in crate::hlsl) fn members<'db>(db: &'db dyn Db, entity: Entity<'db>) -> Members<'db> {
    let Some((home, (ast, decl))) =
        entity.written(db).zip(entity.syntax(db)).filter(|it| it.1.1.kind == DeclKind::Struct)
    else {
        return Members::default();
    };
    let mut members = Members { name: ast[decl.name].into(), ..Members::default() };
    let is_field = |id: &DeclId| {
        ast[*id].kind == DeclKind::Variable && !ast[*id].modifiers.contains(Modifiers::STATIC)
    };
    let (fields, others): (Vec<_>, Vec<_>) = decl.children.iter().copied().partition(is_field);
    members.by_name.extend(fields.iter().map(|&id| (ast[ast[id].name].into(), Member::Field)));
    visit_declared(db, home.item, Some(entity), &others, &mut |name, candidate| {
        if let Member::Declared(indices) =
            members.by_name.entry(name.into()).or_insert(Member::Declared(SmallVec::new()))
        {
            indices.push(members.declared.len() as u32);
        }
        members.declared.push((name.into(), candidate));
    });
    if !decl.bases.is_empty() {
        let mut checker = Checker { ignores_own_members: true, ..Checker::new(db, entity) };
        let bases = || {
            for &node in &ast[decl.bases] {
                let base = checker.base(node);
                members.bases.extend(base);
                members.plain_bases.extend(base.filter(|_| !names_parameter(ast, node)));
            }
        };
        if super::limits::within_limits(db, bases).is_none() {
            checker.past_limits();
        }
        members.diagnostics = checker.diagnostics;
    }
    members
}

fn names_parameter(ast: &ast::Item, node: NodeId) -> bool {
    let any = |args: Option<List>| {
        args.is_some_and(|it| ast[it].iter().any(|&it| names_parameter(ast, it)))
    };
    match ast[node] {
        Node::Name { local, args, .. } => local.is_some() || any(args),
        Node::Scoped { scope, args, .. } => names_parameter(ast, scope) || any(args),
        _ => false,
    }
}

impl<'db> Checker<'db> {
    fn base(&mut self, node: NodeId) -> Option<Entity<'db>> {
        match self.ty(node).ty {
            // Asking for its members here turns a circle of bases into a cycle of queries.
            Ty::Struct(base) if base != self.entity && !members(self.db, base).name.is_empty() => {
                return Some(base);
            }
            Ty::Error => {}
            other => {
                _ = self.error(
                    crate::Code::InvalidType,
                    format!("`{}` cannot be a base here", self.name(other)),
                )
            }
        }
        None
    }
}

/// The struct that declares a member, which is `record` or one of its bases.
pub(super) fn find_member<'db>(
    db: &'db dyn Db,
    record: Entity<'db>,
    name: &str,
) -> Option<(Entity<'db>, &'db Member)> {
    let mut pending = SmallVec::<_, 4>::from([record]);
    // A struct that had this many bases would be past the limit on nesting, or on size.
    for _ in 0..1024 {
        let owner = pending.pop()?;
        let members = members(db, owner);
        if let Some(member) = members.by_name.get(name) {
            return Some((owner, member));
        }
        pending.extend(members.bases.iter().rev().copied());
    }
    None
}

/// The other declarations of the same thing's name: overloads, specializations and definitions.
pub(super) fn namesakes<'db>(
    db: &'db dyn Db,
    entity: Entity<'db>,
) -> Vec<(Entity<'db>, Candidate<'db>)> {
    let Some((home, (ast, decl))) = entity.written(db).zip(entity.syntax(db)) else {
        return Vec::new();
    };
    let (name, namespace) = (&ast[decl.name], home.item.namespace(db));
    let owner = home.parent.filter(|&it| !members(db, it).name.is_empty());
    let inside = owner.into_iter().flat_map(|it| members(db, it).named(name)).cloned();
    let outside: Vec<_> = if home.item.is_predeclared(db) {
        crate::hlsl::prelude::find(db, home.item.unit(db), &format!("{namespace}{name}"))
            .cloned()
            .collect()
    } else {
        let owner = owner.map(|it| &members(db, it).name);
        let may_be_alike = |it: &Candidate| match owner {
            Some(owner) => it.is_hidden && (it.owner.is_empty() || it.owner == *owner),
            None => namespace.starts_with(it.namespace.as_str()),
        };
        resolve(db, home.item).anywhere(decl.name, may_be_alike).collect()
    };
    let adopt = |candidate: Candidate<'db>| {
        let other = candidate.entity?;
        let (written, (ast, decl)) = other.written(db).zip(other.syntax(db))?;
        let path = format!("{}{}", candidate.namespace, path_text(ast, decl.scope));
        let Some(owner) = owner else { return (path == *namespace).then_some((other, candidate)) };
        decl.scope.get()?;
        let adopted =
            Entity::new(db, Key::Written(Written { parent: Some(owner), args: None, ..*written }));
        // A template's scope is known only once it has arguments.
        let is_generic = decl.parameters.as_ref().is_some_and(|it| !it.is_empty());
        let is_owners = if is_generic {
            path.ends_with(&owner_path(db, owner)) && path.starts_with(namespace.as_str())
        } else {
            is_member_of(db, adopted, owner)
        };
        is_owners.then_some((adopted, candidate))
    };
    let all =
        inside.filter_map(|it| Some((it.entity?, it))).chain(outside.into_iter().filter_map(adopt));
    all.filter(|(_, it)| it.kind == decl.kind).collect()
}

/// `A::B::` for a struct `B` inside a struct `A`.
fn owner_path<'db>(db: &'db dyn Db, owner: Entity<'db>) -> String {
    std::iter::successors(Some(owner), |it| it.parent(db))
        .fold(String::new(), |path, it| format!("{}::{path}", members(db, it).name))
}

/// Whether the `S` of a definition `S::name` means `owner`.
fn is_member_of<'db>(db: &'db dyn Db, defined: Entity<'db>, owner: Entity<'db>) -> bool {
    let Some((home, (_, decl))) = defined.written(db).zip(defined.syntax(db)) else { return false };
    // The scope is looked up from outside the struct, which would otherwise always find itself.
    let outside = Entity::new(db, Key::Written(Written { parent: None, ..home.clone() }));
    let mut checker = Checker {
        namespace: home.item.namespace(db).clone(),
        ignores_own_members: true,
        ..Checker::new(db, outside)
    };
    decl.scope.get().is_none_or(|scope| matches!(checker.lookup(scope, Want::Scope), Found::Type(it) if it.ty == Ty::Struct(owner)))
}

/// Whether two functions take the same arguments, with a method's object among them.
pub(super) fn same_parameters<'db>(db: &'db dyn Db, a: Entity<'db>, b: Entity<'db>) -> bool {
    let (Symbol::Function(a), Symbol::Function(b)) = (a.symbol(db), b.symbol(db)) else {
        return false;
    };
    a.is_const == b.is_const
        && a.params
            .iter()
            .map(|it| (it.ty, it.passing))
            .eq(b.params.iter().map(|it| (it.ty, it.passing)))
}

/// The declaration that has the body, the members or the value. It may be `entity` itself.
#[salsa::tracked(returns(copy), cycle_result = |_, _, _| None)]
pub(in crate::hlsl) fn definition<'db>(
    db: &'db dyn Db,
    entity: Entity<'db>,
) -> Option<Entity<'db>> {
    let (home, (_, decl)) = entity.written(db).zip(entity.syntax(db))?;
    let is_defined = decl.is_complete || decl.value.get().is_some();
    if home.args.is_none() && decl.scope.get().is_none() && entity.is_instance(db) {
        let specializes = |&other: &Entity<'db>| {
            other.syntax(db).is_some_and(|(_, it)| {
                it.scope.get().is_some()
                    && it.value.get().is_some()
                    && it.arguments.is_none()
                    && it.parameters.as_ref().is_some_and(Vec::is_empty)
            }) && (decl.kind != DeclKind::Function || same_parameters(db, entity, other))
        };
        if let Some(specialized) =
            namesakes(db, entity).into_iter().map(|it| it.0).find(specializes)
        {
            return Some(specialized);
        }
    }
    if is_defined {
        return Some(entity);
    }
    // A member that is defined outside a template repeats the template's parameters.
    let args = std::iter::successors(Some(entity), |it| it.parent(db))
        .filter_map(|it| it.written(db)?.args.clone())
        .reduce(|inner, outer| [outer, inner].concat());
    let defines = |(other, candidate): (Entity<'db>, Candidate<'db>)| {
        let (_, other_decl) = other.syntax(db).filter(|_| candidate.is_definition)?;
        let other = match (&args, &other_decl.parameters) {
            _ if other_decl.arguments.is_some() => return None,
            (Some(args), Some(parameters)) if args.len() == parameters.len() => {
                Some(other.with_args(db, args.clone()))
                    .filter(|&it| home.parent.is_none_or(|owner| is_member_of(db, it, owner)))?
            }
            (_, Some(parameters)) if !parameters.is_empty() && decl.kind != DeclKind::Struct => {
                return None;
            }
            _ if home.args.is_some() => return None,
            _ => other,
        };
        (decl.kind != DeclKind::Function || same_parameters(db, entity, other)).then_some(other)
    };
    namesakes(db, entity).into_iter().find_map(defines)
}
