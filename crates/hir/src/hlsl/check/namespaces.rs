//! Which namespaces a name is looked up in, by the rules of C++.

use relight_syntax::hlsl::ast::{DeclKind, Name};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Checker;
use super::intrinsics::Intrinsic;
use super::lookup::{Found, Functions, Query, Want};
use super::operand::Operand;
use super::scopes::members;
use super::templates::type_arguments;
use crate::hlsl::entity::Argument;
use crate::hlsl::names::{Candidate, enclosing};
use crate::hlsl::prelude;
use crate::hlsl::resolved::Resolved;
use crate::hlsl::ty::Ty;

/// The namespaces that `using namespace` leads to, directly or through others.
#[derive(Default)]
struct Used<'db> {
    seen: FxHashSet<&'db str>,
    unsearched: Vec<&'db str>,
}

impl<'db> Used<'db> {
    fn add(&mut self, resolved: &'db Resolved<'db>, targets: impl Iterator<Item = &'db str>) {
        let mut next = self.unsearched.len();
        self.unsearched.extend(targets.filter(|it| self.seen.insert(it)));
        while let Some(&namespace) = self.unsearched.get(next) {
            self.unsearched.extend(resolved.used_by(namespace).filter(|it| self.seen.insert(it)));
            next += 1;
        }
    }
}

impl<'db> Checker<'db> {
    /// A plain name. What a directive brings in counts as declared in the nearest namespace that is
    /// around both the directive and its target.
    pub(super) fn in_enclosing_namespaces(&mut self, query: Query<'db>) -> Option<Found<'db>> {
        let (resolved, own, mut used) = (self.resolved, self.namespace.clone(), Used::default());
        used.add(resolved, resolved.used_at(self.token));
        enclosing(&own).find_map(|outer| {
            used.add(resolved, resolved.used_by(outer));
            let joining = used.unsearched.extract_if(.., |it| it.starts_with(outer));
            let joining: Vec<_> = joining.filter(|&it| it != outer).collect();
            self.among(joining.into_iter().chain([outer]), outer, query)
        })
    }

    /// A name after `::`. What the namespace declares hides all that it uses.
    pub(super) fn in_namespace(
        &mut self,
        namespace: &str,
        query: Query<'db>,
    ) -> Option<Found<'db>> {
        self.among([namespace].into_iter(), namespace, query).or_else(|| {
            let mut used = Used::default();
            used.add(self.resolved, self.resolved.used_by(namespace));
            // Of two that are no functions the last wins, which should be the nearest.
            self.among(used.unsearched.into_iter().rev(), namespace, query)
        })
    }

    /// Searches several namespaces as if they were `level`.
    fn among<'a>(
        &mut self,
        namespaces: impl Iterator<Item = &'a str>,
        level: &str,
        query: Query<'db>,
    ) -> Option<Found<'db>> {
        let resolved = self.resolved;
        let candidates = namespaces.flat_map(|it| resolved.inside(it, query.name));
        let mut found = self.choose(candidates, query, None)?;
        if let Found::Functions(functions) = &mut found
            && level.is_empty()
        {
            functions.intrinsic = Intrinsic::from_name(query.text);
            functions.candidates.extend(
                prelude::find(self.db, self.unit, query.text)
                    .filter(|_| functions.intrinsic.is_none())
                    .cloned(),
            );
        }
        Some(found)
    }

    /// A callee that only its arguments can lead to.
    pub(super) fn in_any_namespace(&mut self, query: Query<'db>) -> Option<Found<'db>> {
        let is_callee = |it: &Candidate| {
            query.want == Want::Callee && it.kind == DeclKind::Function && !it.is_hidden
        };
        let candidates: SmallVec<_, _> = self.resolved.anywhere(query.name, is_callee).collect();
        (!candidates.is_empty()).then(|| {
            Found::Functions(Functions {
                name: query.text,
                candidates,
                args: query.args,
                are_hidden: true,
                ..Functions::default()
            })
        })
    }

    /// A call by a plain name also looks in the namespaces of its arguments' types.
    pub(super) fn add_by_arguments(
        &mut self,
        functions: &mut Functions<'db>,
        name: Name,
        args: &[Operand<'db>],
    ) {
        let is_method =
            |it: &Candidate<'db>| it.entity.is_some_and(|it| it.parent(self.db).is_some());
        let resolved = self.resolved;
        if args.iter().all(|it| matches!(it.ty, Ty::Num(_)))
            || !resolved.may_declare(name)
            || functions.candidates.iter().any(is_method)
        {
            return;
        }
        let inside = self.namespaces_of(args).into_iter().flat_map(|it| resolved.inside(it, name));
        let callees =
            inside.filter(|it| matches!(it.kind, DeclKind::Function | DeclKind::UsingName));
        let query = Query { name, text: functions.name, args: functions.args, want: Want::Callee };
        let Some(Found::Functions(Functions { candidates: more, .. })) =
            self.choose(callees, query, None)
        else {
            return;
        };
        if functions.are_hidden {
            functions.candidates.clear();
        }
        let known: FxHashSet<_> = functions.candidates.iter().map(|it| it.entity).collect();
        functions.candidates.extend(more.into_iter().filter(|it| !known.contains(&it.entity)));
    }

    /// Those of the types, of their bases, and of their template arguments.
    fn namespaces_of(&self, args: &[Operand<'db>]) -> Vec<&'db str> {
        let (db, mut namespaces, mut seen) = (self.db, Vec::new(), FxHashSet::default());
        let mut pending: Vec<_> = args.iter().map(|it| it.ty).collect();
        while let Some(ty) = pending.pop() {
            if matches!(ty, Ty::Num(_)) || !seen.insert(ty) {
                continue;
            }
            if let Ty::Struct(entity) | Ty::Enum(entity, _) = ty {
                namespaces.extend(entity.written(db).map(|it| it.item.namespace(db).as_str()));
                pending.extend(members(db, entity).bases.iter().map(|&it| Ty::Struct(it)));
            }
            pending.extend(type_arguments(db, ty).into_iter().filter_map(Argument::ty));
        }
        namespaces.sort_unstable();
        namespaces.dedup();
        namespaces
    }
}
