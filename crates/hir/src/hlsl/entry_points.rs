//! Chooses the functions that are entry points, and their stages.

use relight_syntax::hlsl::ast::DeclKind;
use rustc_hash::FxHashSet;

use super::check::definition;
use super::entity::Key;
use super::names::{Candidate, scope};
use super::symbol::{Signature, Symbol};
use super::{Entity, Unit};
use crate::{Code, Db, Diagnostic, Stage};

#[derive(PartialEq, Eq, salsa::SalsaValue)]
pub(super) struct EntryPoints<'db> {
    pub wrappers: Vec<Entity<'db>>,
    /// Why there are none.
    pub error: Option<Diagnostic>,
}

/// The wrappers of the functions that the options choose.
#[salsa::tracked]
pub(super) fn entry_points<'db>(db: &'db dyn Db, unit: Unit) -> EntryPoints<'db> {
    match choose(db, unit) {
        Ok(wrappers) => EntryPoints { wrappers, error: None },
        Err(error) => EntryPoints { wrappers: Vec::new(), error: Some(error) },
    }
}

fn choose<'db>(db: &'db dyn Db, unit: Unit) -> Result<Vec<Entity<'db>>, Diagnostic> {
    let (config, scope) = (unit.config(db), scope(db, unit));
    let function = |candidate: &Candidate<'db>| -> Option<(Entity<'db>, &'db Signature<'db>)> {
        let entity = candidate.entity.filter(|_| {
            candidate.kind == DeclKind::Function && !candidate.is_template && !candidate.is_hidden
        })?;
        let entity = if candidate.is_definition { entity } else { definition(db, entity)? };
        if let Symbol::Function(signature) = entity.symbol(db) {
            Some((entity, signature))
        } else {
            None
        }
    };
    let all =
        || scope.entities().filter(|(_, it)| it.is_definition).filter_map(|(_, it)| function(it));
    let wrap = |entity, stage| Entity::new(db, Key::Wrapper(entity, stage, unit));
    let name = config.entry.as_deref().unwrap_or("main");
    let (namespace, bare) = name.split_at(name.rfind("::").map_or(0, |at| at + 2));
    let mut named: Vec<_> = scope
        .named(bare)
        .filter(|(_, it)| it.namespace == namespace)
        .filter_map(|(_, it)| function(it))
        .collect();
    named.dedup_by_key(|it| it.0);
    if config.is_library || config.entry.is_none() && named.is_empty() {
        let marked = all().filter_map(|(entity, it)| Some((entity, it.stage?)));
        let (mut entries, mut seen) = (Vec::new(), FxHashSet::default());
        for (entity, stage) in marked.filter(|it| config.stage.is_none_or(|stage| stage == it.1)) {
            let name = entity.name(db);
            if !seen.insert((name, stage)) {
                let message = format!("two {} entry points are named `{name}`", stage.name());
                return Err(Diagnostic::error(Code::EntryPoint, entity.name_site(db), message));
            }
            entries.push(wrap(entity, stage));
        }
        if !entries.is_empty() {
            return Ok(entries);
        }
    }
    let (entity, signature) = match named[..] {
        [only] if !config.is_library => only,
        [_, (second, _), ..] if !config.is_library => {
            return Err(Diagnostic::error(
                Code::EntryPoint,
                second.name_site(db),
                format!("the entry point `{name}` is overloaded"),
            ));
        }
        _ => {
            let message = if config.is_library {
                "no function has a `[shader]` attribute".to_owned()
            } else {
                format!("there is no entry point `{name}`")
            };
            let mut error = Diagnostic::error(Code::EntryPoint, None, message);
            let is_likely = |(entity, it): &(Entity<'db>, &Signature<'db>)| {
                it.stage.is_some()
                    || it.io.semantic.is_some()
                    || it.params.iter().any(|it| it.io.semantic.is_some())
                    || is_compute(db, *entity)
                    || it
                        .result
                        .record(db)
                        .is_some_and(|it| it.fields.iter().any(|it| it.io.semantic.is_some()))
            };
            let mut candidates: Vec<_> = all().filter(is_likely).collect();
            if candidates.is_empty() {
                candidates = all().collect();
            }
            let names: Vec<_> =
                candidates.iter().take(20).map(|it| format!("`{}`", it.0.name(db))).collect();
            if !names.is_empty() {
                error.help(format!("the file has {}", names.join(", ")));
            }
            return Err(error);
        }
    };
    let stage = config.stage.or(signature.stage).or(is_compute(db, entity).then_some(Stage::Compute)).ok_or_else(|| {
        let mut error = Diagnostic::error(Code::EntryPoint, entity.name_site(db), format!("the stage of `{name}` is not known"));
        error.help("pass `--stage`, name the file as in `x.frag.hlsl`, or add an attribute such as `[shader(\"pixel\")]`");
        error
    })?;
    Ok(vec![wrap(entity, stage)])
}

/// Whether the only attribute that gives away a stage is `numthreads`, and it has no payload to send.
fn is_compute<'db>(db: &'db dyn Db, function: Entity<'db>) -> bool {
    let mentions = |word| {
        function
            .syntax(db)
            .is_some_and(|(ast, _)| ast.names().any(|it| it.eq_ignore_ascii_case(word)))
    };
    mentions("numthreads") && !mentions("outputtopology") && !mentions("DispatchMesh")
}
