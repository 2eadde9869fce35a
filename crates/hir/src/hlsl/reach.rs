//! What a function calls, at any depth, and what that asks of the stage that runs it.

use relight_syntax::hlsl::ast::DeclKind;
use rustc_hash::{FxHashMap, FxHashSet};
use salsa::SalsaValue;

use super::check::{Forbidden, Use, check_body, definition, members};
use super::entity::Key;
use super::symbol::Symbol;
use super::{Entity, Unit, names};
use crate::{Code, Db, Decl, Diagnostic, Effects, Mode, Site, Stage, report};

/// Absorbs the edits to a body that touch nothing new. The function must not be recursive.
#[salsa::tracked]
pub(super) fn effects<'db>(db: &'db dyn Db, function: Entity<'db>) -> Effects {
    let checked = check_body(db, function);
    Effects::of(db, &checked.body, checked.discards)
}

#[derive(Debug, Default, PartialEq, Eq, SalsaValue)]
pub(super) struct Reach<'db> {
    pub diagnostics: Vec<Diagnostic>,
    /// The static variables that it uses and that code must set first.
    pub statics: FxHashSet<Entity<'db>>,
    /// The same, each before those that its own initializer is the first to use.
    pub static_order: Vec<Entity<'db>>,
    pub uses_derivatives: bool,
    pub uses_ordered_views: bool,
    pub modes: Vec<Mode>,
    /// The wrappers whose inputs or outputs it uses, each with the first place that does.
    pub interfaces: Vec<(Entity<'db>, Site)>,
}

/// A depth-first search on a stack of its own. It computes effects from the leaves up, so that
/// their query does not recurse.
#[salsa::tracked]
pub(super) fn reach<'db>(db: &'db dyn Db, root: Entity<'db>, stage: Option<Stage>) -> Reach<'db> {
    let mut reach = Reach::default();
    let mut is_open = FxHashMap::default();
    let mut roots = vec![root];
    // Each function, the uses in it that are left, and the call that led to it.
    let mut stack = Vec::<(Entity, &[_], _)>::new();
    loop {
        let Some((function, rest, blame)) = stack.last_mut() else {
            let Some(root) = roots.pop() else { return reach };
            if is_open.insert(root, true).is_none() {
                stack.push((root, &check_body(db, root).uses, root.site(0)));
            }
            continue;
        };
        let Some((used, token)) = rest.split_off_first() else {
            if reach.diagnostics.is_empty() && !check_body(db, *function).is_incomplete {
                effects(db, *function);
            }
            is_open.insert(*function, false);
            stack.pop();
            continue;
        };
        // What the prelude does is the business of the call that led there.
        let site = if function.is_predeclared(db) { *blame } else { function.site(*token) };
        match used {
            Use::Call(callee) => match is_open.get(callee) {
                Some(true) => {
                    _ = report(
                        &mut reach.diagnostics,
                        Code::Recursion,
                        site,
                        format!(
                            "`{}` calls itself, and shaders have no recursion",
                            callee.name(db)
                        ),
                    )
                }
                Some(false) => {}
                None if check_body(db, *callee).is_missing => {
                    report(
                        &mut reach.diagnostics,
                        Code::InvalidDeclaration,
                        site,
                        format!("`{}` is declared but never defined", callee.name(db)),
                    );
                    is_open.insert(*callee, false);
                }
                None => {
                    is_open.insert(*callee, true);
                    stack.push((*callee, &check_body(db, *callee).uses, site));
                }
            },
            Use::Static(variable) => {
                if reach.statics.insert(*variable) {
                    reach.static_order.push(*variable);
                    roots.push(Entity::new(db, Key::Initializer(*variable)));
                }
            }
            Use::Stages(stages, what) => {
                if let Some(stage) = stage.filter(|&stage| !stages.has(stage)) {
                    report(
                        &mut reach.diagnostics,
                        Code::WrongStage,
                        site,
                        format!("{what} cannot be used in a {} shader", stage.name()),
                    );
                }
            }
            &Use::Unsupported(message) => {
                _ = report(&mut reach.diagnostics, Code::Unsupported, site, message)
            }
            &Use::Interface(wrapper) => {
                if reach.interfaces.iter().all(|it| it.0 != wrapper) {
                    reach.interfaces.push((wrapper, site));
                }
            }
            // It follows the call, so the callee has been walked.
            &Use::Argument(callee, index, forbidden) => {
                if reach.diagnostics.is_empty() && !check_body(db, callee).is_incomplete {
                    reach.diagnostics.extend(misuse(db, callee, index, forbidden, site));
                }
            }
            Use::Derivatives => reach.uses_derivatives = true,
            Use::OrderedView => reach.uses_ordered_views = true,
            Use::Mode(mode) => reach.modes.push(mode.clone()),
            Use::Declaration(_) => {}
        }
    }
}

fn misuse<'db>(
    db: &'db dyn Db,
    callee: Entity<'db>,
    index: u32,
    forbidden: Forbidden,
    site: Site,
) -> Option<Diagnostic> {
    let usage = effects(db, callee).params.get(index as usize)?;
    let (code, what) = match forbidden {
        Forbidden::Write if usage.written => {
            (Code::InvalidAssignment, "writes to what is constant or read-only here")
        }
        Forbidden::Atomic if usage.atomic => (
            Code::Unsupported,
            "does an atomic operation on an argument that has to be copied here",
        ),
        _ => return None,
    };
    let mut error = Diagnostic::error(code, site, format!("`{}` {what}", callee.name(db)));
    if forbidden == Forbidden::Atomic {
        error.help("pass a part of a buffer or of `groupshared` memory that has the parameter's own type, or do the operation here");
    }
    Some(error)
}

/// The variables of the unit and of its plain structs that have a definition, in the order of those.
fn defined_variables<'db>(db: &'db dyn Db, unit: Unit) -> Vec<Entity<'db>> {
    let (scope, mut variables, mut pending) = (names::scope(db, unit), Vec::new(), Vec::new());
    for (position, candidate) in &scope.declared {
        pending.push(candidate);
        while let Some(it) = pending.pop() {
            let Some(entity) = it.entity.filter(|_| !it.is_hidden && !it.is_template) else {
                continue;
            };
            match it.kind {
                DeclKind::Struct => {
                    pending.extend(members(db, entity).declared.iter().rev().map(|it| &it.1))
                }
                DeclKind::Variable if it.is_definition => variables.push((*position, entity)),
                DeclKind::Variable if !std::ptr::eq(it, candidate) => {
                    let outside = definition(db, entity).and_then(|it| it.written(db));
                    variables.extend(outside.map(|it| (scope.position(it.item), entity)));
                }
                _ => {}
            }
        }
    }
    variables.sort_by_key(|it| it.0);
    variables.into_iter().map(|it| it.1).collect()
}

/// The static variables of the unit that code must set, in order, each with whether that code also
/// writes to something else, and so must run even if the variable is not used.
#[salsa::tracked(returns(deref))]
pub(super) fn initialized<'db>(db: &'db dyn Db, unit: Unit) -> Vec<(Entity<'db>, bool)> {
    let set_by_code = defined_variables(db, unit)
        .into_iter()
        .filter(|it| matches!(it.symbol(db), Symbol::Variable(it) if it.has_initializer));
    let with_effect = |variable: Entity<'db>| {
        let initializer = Entity::new(db, Key::Initializer(variable));
        let is_other =
            |&(decl, usage): &(Decl, crate::Usage)| usage.written && decl != variable.decl();
        // Not the initializer's own reach, which would walk a chain of variables once for each.
        let is_sound = |used: &(Use<'db>, u32)| match used.0 {
            Use::Call(callee) => {
                !check_body(db, callee).is_missing && reach(db, callee, None).diagnostics.is_empty()
            }
            _ => true,
        };
        (
            variable,
            check_body(db, initializer).uses.iter().all(is_sound)
                && effects(db, initializer).globals.iter().any(is_other),
        )
    };
    set_by_code.map(with_effect).collect()
}
