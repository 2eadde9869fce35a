//! Checks a whole unit: every declaration, the instances that they use, and the entry points.

use std::ops::ControlFlow;

use relight_syntax::hlsl::ast::DeclKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::check::{
    MAX_INSTANCE_DEPTH, MAX_INSTANCES, Use, check_body, declaration, definition, members,
    too_many_instances,
};
use super::entity::Key;
use super::entry_points::entry_points;
use super::names::{Candidate, MAX_DIRECTIVES, scope};
use super::reach::{initialized, reach};
use super::symbol::Symbol;
use super::unit::outline;
use super::{Entity, Unit, claims};
use crate::{Code, Db, Decl, Diagnostic, Meaning, Module, Severity, Site, report};

fn has_errors(module: &Module) -> bool {
    module.diagnostics.iter().any(|it| it.severity == Severity::Error)
}

/// Absorbs every edit to a function that leaves its diagnostics alone.
#[salsa::tracked]
pub fn check_unit(db: &dyn Db, unit: Unit) -> Module {
    let mut module = Module {
        diagnostics: outline(db, unit).diagnostics.clone(),
        buffer_unit: 4,
        ..Module::default()
    };
    if has_errors(&module) {
        return module;
    }
    if let Some(directive) = scope(db, unit).excess_directive {
        let message = format!(
            "there are more than the limit of {MAX_DIRECTIVES} different `using namespace` directives"
        );
        report(&mut module.diagnostics, Code::Limit, directive.name_site(db), message);
        return module;
    }
    let mut walk = Walk::through(db, unit, module);
    // These go first, as they cause many others.
    let others = walk.module.diagnostics.len();
    walk.redefinitions();
    walk.module.diagnostics.rotate_left(others);
    if !has_errors(&walk.module) {
        let globals = declaration(db, Entity::new(db, Key::Globals(unit)));
        walk.module.diagnostics.extend_from_slice(&globals.diagnostics);
    }
    if !walk.is_sound() {
        return walk.module;
    }

    let entries = entry_points(db, unit);
    entries.wrappers.iter().for_each(|&entry| walk.entry_point(entry));
    let mut module = walk.module;
    module.no_entry_point = entries.error.clone();
    let mut seen = FxHashSet::default();
    module.diagnostics.retain(|it| seen.insert((it.site, it.message.clone())));
    module.claims = claims::claims(db, unit).to_vec();
    module
}

/// The instances of templates that the unit uses, and their members, even if it has syntax errors.
#[salsa::tracked(returns(deref))]
pub(super) fn instances<'db>(db: &'db dyn Db, unit: Unit) -> Vec<Entity<'db>> {
    let seen = Walk::through(db, unit, Module::default()).seen;
    seen.into_iter().filter(|it| it.is_instance(db)).collect()
}

/// What the unit declares at its top level, in order, and then the methods.
pub fn declarations(db: &dyn Db, unit: Unit) -> Vec<Decl> {
    let is_plain = |candidate: &Candidate| {
        !candidate.is_template
            && (candidate.is_definition
                || !matches!(candidate.kind, DeclKind::Function | DeclKind::Struct))
    };
    let mut all = Vec::new();
    for (entity, candidate) in
        scope(db, unit).entities().filter(|(_, it)| is_plain(it) && !it.is_hidden)
    {
        all.push(entity.decl());
        if candidate.kind == DeclKind::Struct {
            let methods = members(db, entity)
                .declared
                .iter()
                .filter(|(_, it)| it.kind == DeclKind::Function && !it.is_template);
            all.extend(methods.filter_map(|(_, it)| definition(db, it.entity?)).map(Entity::decl));
        }
    }
    all
}

struct Walk<'db> {
    db: &'db dyn Db,
    unit: Unit,
    module: Module,
    seen: FxHashSet<Entity<'db>>,
    /// Each with its depth among instances, and the user's code that led to it.
    pending: Vec<(Entity<'db>, u32, Option<Site>)>,
    /// The first function from whose body parts are missing.
    incomplete: Option<Entity<'db>>,
}

impl<'db> Walk<'db> {
    fn through(db: &'db dyn Db, unit: Unit, module: Module) -> Self {
        let (seen, pending) = (FxHashSet::default(), Vec::new());
        let mut walk = Self { db, unit, module, seen, pending, incomplete: None };
        for (entity, candidate) in scope(db, unit).entities() {
            walk.declared(entity, candidate, 0, None);
            if walk.drain().is_break() {
                break;
            }
        }
        walk
    }

    fn declared(
        &mut self,
        entity: Entity<'db>,
        candidate: &Candidate<'db>,
        depth: u32,
        cause: Option<Site>,
    ) {
        // The others are checked when they are used, or through what they define.
        if !candidate.is_template && !candidate.is_hidden {
            self.add(entity, depth, cause);
        }
    }

    fn add(&mut self, entity: Entity<'db>, depth: u32, cause: Option<Site>) {
        if self.seen.insert(entity) {
            self.pending.push((entity, depth, cause));
        }
    }

    /// Breaks at a limit, which going on would only reach again.
    fn drain(&mut self) -> ControlFlow<()> {
        let db = self.db;
        while let Some((entity, depth, cause)) = self.pending.pop() {
            if depth > MAX_INSTANCE_DEPTH
                || depth > 0
                    && self.seen.len() > MAX_INSTANCES + scope(db, self.unit).declared.len()
            {
                report(&mut self.module.diagnostics, Code::Limit, cause, too_many_instances());
                return ControlFlow::Break(());
            }
            let declared = declaration(db, entity);
            self.take(entity, &declared.diagnostics, &declared.uses, depth, cause);
            if declared
                .diagnostics
                .iter()
                .any(|it| it.code == Code::Limit && it.message == too_many_instances())
            {
                return ControlFlow::Break(());
            }
            match &declared.symbol {
                Symbol::Function(signature) if signature.has_body => {
                    let checked = check_body(db, entity);
                    self.take(entity, &checked.diagnostics, &checked.uses, depth, cause);
                    if checked.is_incomplete {
                        self.incomplete.get_or_insert(entity);
                    }
                }
                Symbol::Function(signature) => {
                    let Some(defined) = definition(db, entity) else { continue };
                    if matches!(defined.symbol(db), Symbol::Function(it) if it.result != signature.result)
                    {
                        let message =
                            format!("`{}` was declared with another result", entity.name(db));
                        report(
                            &mut self.module.diagnostics,
                            Code::Redeclaration,
                            defined.name_site(db),
                            message,
                        )
                        .related(entity.name_site(db), "declared here");
                    }
                    self.add(defined, depth, cause);
                }
                Symbol::Variable(variable) if variable.has_initializer => {
                    self.add(Entity::new(db, Key::Initializer(entity)), depth, cause)
                }
                // As in C++, an instance's methods are checked only if they are called.
                Symbol::Record(_) if depth == 0 => {
                    let named = members(db, entity).declared.iter().rev();
                    named.for_each(|(_, it)| {
                        _ = it.entity.inspect(|&member| self.declared(member, it, depth, cause))
                    });
                }
                Symbol::Specialization(_) => self.module.overrides.push(entity.decl()),
                _ => {}
            }
        }
        ControlFlow::Continue(())
    }

    fn take(
        &mut self,
        entity: Entity<'db>,
        diagnostics: &[Diagnostic],
        uses: &[(Use<'db>, u32)],
        depth: u32,
        cause: Option<Site>,
    ) {
        let is_predeclared = entity.is_predeclared(self.db);
        for mut diagnostic in diagnostics.iter().cloned() {
            match cause {
                _ if is_predeclared && diagnostic.severity != Severity::Error => continue,
                Some(_) if is_predeclared => diagnostic.site = cause,
                Some(cause) if depth > 0 => {
                    _ = diagnostic.related(cause, "in the instance that is used here")
                }
                _ => {}
            }
            self.module.diagnostics.push(diagnostic);
        }
        for (used, token) in uses {
            if let Use::Call(other) | Use::Declaration(other) | Use::Static(other) = *used
                && !self.seen.contains(&other)
            {
                self.add(
                    other,
                    if other.is_instance(self.db) { depth + 1 } else { 0 },
                    if is_predeclared { cause } else { Some(entity.site(*token)) },
                );
            }
        }
    }

    /// Whether all that has been walked can be lowered.
    fn is_sound(&mut self) -> bool {
        // The cause should have been reported. If it was not, the gap must still never reach a module.
        if let Some(function) = self.incomplete.filter(|_| !has_errors(&self.module)) {
            let (name, site) = (function.name(self.db), function.name_site(self.db));
            let message = format!("`{name}` uses something that is not validly declared");
            report(&mut self.module.diagnostics, Code::InvalidDeclaration, site, message);
        }
        !has_errors(&self.module)
    }

    fn entry_point(&mut self, wrapper: Entity<'db>) {
        let db = self.db;
        let &Key::Wrapper(function, stage, _) = wrapper.key(db) else { return };
        initialized(db, self.unit);
        self.module.diagnostics.extend_from_slice(&reach(db, function, Some(stage)).diagnostics);
        // Its attributes may use instances of templates that nothing else does.
        let declared = declaration(db, wrapper);
        self.take(wrapper, &declared.diagnostics, &declared.uses, 0, None);
        _ = self.drain();
        if !self.is_sound() || !matches!(wrapper.meaning(db), Meaning::Function(_)) {
            return;
        }
        self.module.diagnostics.extend_from_slice(&check_body(db, wrapper).diagnostics);
        self.module.diagnostics.extend_from_slice(&reach(db, wrapper, Some(stage)).diagnostics);
        self.module.entry_points.push(wrapper.decl());
    }

    fn redefinitions(&mut self) {
        let (db, scope) = (self.db, scope(self.db, self.unit));
        for group in scope.homonyms() {
            let mut firsts = FxHashMap::default();
            for candidate in group.filter(|it| !it.is_hidden) {
                let Some(entity) = candidate.entity else { continue };
                // A template has no symbol until it has arguments.
                let symbol = (!candidate.is_template).then(|| entity.symbol(db));
                let params = match (candidate.kind, symbol) {
                    (DeclKind::Function, Some(Symbol::Function(it))) if it.has_body => Some(
                        it.params.iter().map(|it| (it.ty, it.passing as u8)).collect::<Vec<_>>(),
                    ),
                    (DeclKind::Variable | DeclKind::Enumerator, _) => None,
                    (DeclKind::Struct, Some(Symbol::Record(_))) | (DeclKind::Alias, None) => None,
                    (DeclKind::Struct, None) if candidate.is_definition => None,
                    _ => continue,
                };
                if let Some(first) =
                    firsts.insert((&candidate.namespace, candidate.kind.is_type(), params), entity)
                {
                    report(
                        &mut self.module.diagnostics,
                        Code::Redeclaration,
                        entity.name_site(db),
                        format!("`{}` is defined twice", entity.name(db)),
                    )
                    .related(first.name_site(db), "first defined here");
                }
            }
        }
    }
}
