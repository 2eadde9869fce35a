//! What a name means where it is written.

use relight_syntax::hlsl::ast::{self, DeclId, DeclKind, List, Name, Node, NodeId};
use smallvec::SmallVec;
use smol_str::{SmolStr, format_smolstr};

use super::intrinsics::Intrinsic;
use super::operand::{Operand, Special};
use super::scopes::{Member, find_member};
use super::{Checker, Use};
use crate::Code;
use crate::hlsl::entity::Argument;
use crate::hlsl::names::{Candidate, enclosing};
use crate::hlsl::symbol::{Qualified, Symbol};
use crate::hlsl::ty::Ty;
use crate::hlsl::{Entity, objects, prelude};

pub(super) enum Found<'db> {
    /// There is an error, and it has been reported.
    Nothing,
    Value(Operand<'db>),
    Type(Qualified<'db>),
    Functions(Functions<'db>),
    Namespace(SmolStr),
}

#[derive(Default)]
pub(super) struct Functions<'db> {
    pub name: &'db str,
    pub candidates: SmallVec<Candidate<'db>, 2>,
    pub intrinsic: Option<Intrinsic>,
    pub args: Option<List>,
    /// The object that they are called on.
    pub this: Option<Operand<'db>>,
    /// None is in sight, and these are all that the arguments could lead to.
    pub are_hidden: bool,
}

/// What the place of a name lets it be. Others of the same name are passed over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Want {
    Any,
    Type,
    /// Before `::`.
    Scope,
    /// Before `(`.
    Callee,
}

impl Want {
    fn allows(self, kind: DeclKind) -> bool {
        match kind {
            DeclKind::UsingName => true,
            DeclKind::UsingNamespace => self == Self::Scope,
            DeclKind::ConstantBuffer | DeclKind::TextureBuffer | DeclKind::Assertion => false,
            DeclKind::Function => matches!(self, Self::Any | Self::Callee),
            _ => kind.is_type() || self == Self::Any,
        }
    }
}

/// A name as it is written.
#[derive(Clone, Copy)]
pub(super) struct Query<'db> {
    pub name: Name,
    pub text: &'db str,
    pub args: Option<List>,
    pub want: Want,
}

impl<'db> Checker<'db> {
    pub(super) fn lookup(&mut self, node: NodeId, want: Want) -> Found<'db> {
        let ast = self.ast;
        let query = |name, args| Query { name, text: &ast[name], args, want };
        let found = match ast[node] {
            Node::Name { name, local, args } => {
                self.token = ast.token(node);
                match local.filter(|&it| want.allows(ast[it].kind)) {
                    Some(decl) => Some(self.local(decl, query(name, args))),
                    None => self.unqualified(query(name, args)),
                }
            }
            Node::Scoped { scope, name, args } => {
                let outer = scope.get().map_or(Found::Namespace(SmolStr::default()), |it| {
                    self.lookup(it, Want::Scope)
                });
                self.token = ast.token(node);
                match outer {
                    Found::Namespace(namespace) => self
                        .in_namespace(&namespace, query(name, args))
                        .or_else(|| self.predeclared(&namespace, query(name, args))),
                    Found::Type(outer) => self.in_type(outer.ty, query(name, args)),
                    _ => Some(Found::Nothing),
                }
            }
            Node::TypeOf(operand) => Some(Found::Type(self.type_of(operand).into())),
            _ => Some(Found::Nothing),
        };
        self.token = ast.token(node);
        found.unwrap_or_else(|| {
            let what = if want == Want::Type { "the type " } else { "" };
            self.error(Code::UnknownName, format!("{what}`{}` is not declared", ast.text(node)));
            Found::Nothing
        })
    }

    pub(super) fn enclosing_entities(&self) -> impl Iterator<Item = Entity<'db>> + use<'db> {
        let db = self.db;
        std::iter::successors(Some(self.scope), move |entity| entity.parent(db))
    }

    /// The entity of a declaration in this item.
    pub(super) fn entity_of(&self, decl: DeclId) -> Entity<'db> {
        let (db, Some(home)) = (self.db, self.home) else { return self.scope };
        let is_it = |it: &Entity<'db>| {
            it.written(db).is_some_and(|it| (it.item, it.decl) == (home.item, decl))
        };
        self.enclosing_entities().find(is_it).unwrap_or_else(|| match self.ast[decl].parent {
            Some(parent) => self.entity_of(parent).child(db, home.item, decl),
            None => Entity::root(db, home.item, decl),
        })
    }

    fn local(&mut self, id: DeclId, query: Query<'db>) -> Found<'db> {
        if let Some(&operand) = self.locals.get(&id) {
            return Found::Value(Operand { token: self.token, ..operand });
        }
        let decl = &self.ast[id];
        match decl.kind {
            DeclKind::TypeParameter | DeclKind::ValueParameter => {
                match self.template_argument(id) {
                    Some(Argument::Type(ty)) => Found::Type(ty.into()),
                    Some(Argument::Const(ty)) => {
                        Found::Type(Qualified { ty, modifiers: ast::Modifiers::CONST })
                    }
                    Some(Argument::Number(number)) => {
                        let ty = self.ty(decl.ty).ty;
                        Found::Value(self.number(ty, number))
                    }
                    None => {
                        self.error(
                            Code::InvalidType,
                            format!("`{}` has no argument here", query.text),
                        );
                        Found::Nothing
                    }
                }
            }
            DeclKind::UsingName => self.lookup_with(decl.ty, query),
            DeclKind::Enumerator if let Some(&value) = self.unfinished.get(query.text) => {
                Found::Value(value)
            }
            _ => self.candidate(
                &Candidate::new(self.entity_of(id), decl, &self.namespace),
                query,
                None,
            ),
        }
    }

    /// Looks up what `using` names, for a use that has its own template arguments.
    fn lookup_with(&mut self, node: NodeId, query: Query<'db>) -> Found<'db> {
        match self.lookup(node, query.want) {
            Found::Functions(functions) => {
                Found::Functions(Functions { args: query.args, ..functions })
            }
            found => found,
        }
    }

    fn unqualified(&mut self, query: Query<'db>) -> Option<Found<'db>> {
        if let Some(&value) = self.unfinished.get(query.text).filter(|_| query.want == Want::Any) {
            return Some(Found::Value(value));
        }
        if let Some(home) =
            self.home.filter(|it| it.parent.is_some() || self.ast[it.decl].kind == DeclKind::Struct)
        {
            let own = self.ast[home.decl].kind == DeclKind::Struct && !self.ignores_own_members;
            for outer in self.enclosing_entities().skip(usize::from(!own)) {
                if super::members(self.db, outer).name == query.text
                    && query.args.is_none()
                    && query.want != Want::Any
                {
                    return Some(Found::Type(Ty::Struct(outer).into()));
                }
                if !self.is_passed_over(outer, query)
                    && let Some(found) = self.in_record(outer, query, None)
                {
                    return Some(found);
                }
            }
        }
        if self.resolved.may_declare(query.name)
            && let Some(found) = self.in_enclosing_namespaces(query)
        {
            return Some(found);
        }
        let namespace = self.namespace.clone();
        let outer = if namespace.is_empty() { None } else { self.predeclared(&namespace, query) };
        outer.or_else(|| self.predeclared("", query)).or_else(|| {
            let sees_vulkan = self.resolved.used_namespaces().any(|it| it == "vk::");
            sees_vulkan
                .then(|| self.predeclared("vk::", query))
                .flatten()
                .or_else(|| self.in_any_namespace(query))
        })
    }

    /// Whether something outside a struct is meant, though the struct has a member of that name.
    fn is_passed_over(&self, record: Entity<'db>, query: Query<'db>) -> bool {
        let mut outside =
            enclosing(&self.namespace).flat_map(|it| self.resolved.inside(it, query.name));
        outside.any(|it| !it.is_later && !it.is_hidden)
            && find_member(self.db, record, query.text).is_some_and(|(owner, member)| {
                let plain_bases = &super::members(self.db, record).plain_bases;
                let has_it = |&base: &Entity<'db>| find_member(self.db, base, query.text).is_some();
                owner != record && !plain_bases.iter().any(has_it)
                // As in `Handle<Light> Light;`
                || *member == Member::Field && self.this.is_none()
            })
    }

    /// All the functions among `candidates`, or else the best of the others.
    pub(super) fn choose(
        &mut self,
        candidates: impl Iterator<Item = Candidate<'db>>,
        query: Query<'db>,
        this: Option<Operand<'db>>,
    ) -> Option<Found<'db>> {
        let mut functions =
            Functions { name: query.text, args: query.args, this, ..Functions::default() };
        let mut best: Option<Candidate> = None;
        let (mut used, mut best_through) = (Vec::new(), None);
        for candidate in candidates.filter(|it| !it.is_hidden && query.want.allows(it.kind)) {
            // Followed only once, or a chain of them would double the work at each link.
            let using = candidate.entity.filter(|_| candidate.kind == DeclKind::UsingName);
            let through = using.map(|it| (it, self.through_using(it, query, this)));
            match candidate.kind {
                DeclKind::Function => functions.candidates.push(candidate),
                DeclKind::Variable if candidate.entity == Some(self.scope) => {}
                _ if let Some((_, Found::Functions(more))) = &through => {
                    used.extend(more.candidates.iter().cloned());
                    functions.intrinsic = more.intrinsic;
                }
                _ if candidate.is_later
                    && (best.is_some() || candidate.kind != DeclKind::Struct) => {}
                // A variable hides a type of the same name, and a definition is better than none.
                _ if best.as_ref().is_some_and(|best| {
                    !best.kind.is_type() && candidate.kind.is_type()
                        || best.kind == candidate.kind
                            && best.is_definition
                            && !candidate.is_definition
                }) => {}
                _ => (best, best_through) = (Some(candidate), through),
            }
        }
        // Last, as a struct's own method hides its base's.
        functions.candidates.extend(used);
        match best {
            Some(best)
                if functions.candidates.is_empty()
                    || query.want == Want::Any && best.kind == DeclKind::Variable =>
            {
                let found = match best_through {
                    Some((using, found)) => self.settle_using(using, found),
                    None => self.candidate(&best, query, this),
                };
                self.named = best.entity;
                Some(found)
            }
            _ => (!functions.candidates.is_empty() || functions.intrinsic.is_some())
                .then_some(Found::Functions(functions)),
        }
    }

    fn candidate(
        &mut self,
        candidate: &Candidate<'db>,
        query: Query<'db>,
        this: Option<Operand<'db>>,
    ) -> Found<'db> {
        let Some(mut entity) = candidate.entity else {
            return Found::Namespace(format_smolstr!("{}{}::", candidate.namespace, query.text));
        };
        match candidate.kind {
            DeclKind::Function => {
                let candidates = std::iter::once(candidate.clone()).collect();
                return Found::Functions(Functions {
                    name: query.text,
                    candidates,
                    args: query.args,
                    this,
                    ..Functions::default()
                });
            }

            DeclKind::Struct if !candidate.is_definition => {
                entity = super::definition(self.db, entity).unwrap_or(entity)
            }
            _ => {}
        }
        if candidate.is_template {
            let Some(instance) = self.instantiate(entity, query.args) else {
                return Found::Nothing;
            };
            entity = instance;
        } else if query.args.is_some() {
            self.error(Code::InvalidType, format!("`{}` is not a template", query.text));
        }
        if candidate.is_template || entity.parent(self.db).is_some() {
            self.note_use(Use::Declaration(entity));
        }
        self.meaning_of(entity, candidate.kind)
    }

    pub(super) fn meaning_of(&mut self, entity: Entity<'db>, kind: DeclKind) -> Found<'db> {
        if kind == DeclKind::Struct {
            return Found::Type(Ty::Struct(entity).into());
        }
        match entity.symbol(self.db) {
            &Symbol::Alias(ty) => Found::Type(ty),
            &Symbol::Enum(element, _) => Found::Type(Ty::Enum(entity, element).into()),
            Symbol::Invalid => {
                self.is_incomplete = true;
                Found::Nothing
            }
            symbol => Found::Value(self.named_value(entity, symbol)),
        }
    }

    pub(super) fn predeclared(&mut self, namespace: &str, query: Query<'db>) -> Option<Found<'db>> {
        let (ty, qualified) = match namespace {
            "" => (objects::type_name(query.text), None),
            "vk::" => {
                (objects::vulkan_type_name(query.text), Some(format_smolstr!("vk::{}", query.text)))
            }
            _ if self.scope.is_predeclared(self.db) => {
                (None, Some(format_smolstr!("{namespace}{}", query.text)))
            }
            _ => return None,
        };
        let name = qualified.as_deref().unwrap_or(query.text);
        Some(match name {
            _ if let Some(ty) = ty => Found::Type(self.predeclared_type(ty, query.args)),
            "vk" if query.want == Want::Scope => Found::Namespace("vk::".into()),
            "ResourceDescriptorHeap" | "SamplerDescriptorHeap" if query.want == Want::Any => {
                let heap = Special::Heap { holds_samplers: name.starts_with('S'), index: None };
                Found::Value(self.special(Ty::Untyped, heap, false))
            }
            _ if query.want.allows(DeclKind::Function)
                && let intrinsic @ Some(_) = Intrinsic::from_name(name) =>
            {
                Found::Functions(Functions {
                    name: query.text,
                    intrinsic,
                    args: query.args,
                    ..Functions::default()
                })
            }
            _ if prelude::contains(name) => {
                let candidates: SmallVec<_, 4> = prelude::find(self.db, self.unit, name).collect();
                self.choose(candidates.into_iter().cloned(), query, None)?
            }
            _ => return None,
        })
    }

    /// The functions of the prelude that have this name.
    pub(super) fn prelude_functions(&self, name: &str, shown: &'db str) -> Functions<'db> {
        Functions {
            name: shown,
            candidates: prelude::find(self.db, self.unit, name).cloned().collect(),
            ..Functions::default()
        }
    }
}
