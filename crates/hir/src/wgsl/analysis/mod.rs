//! The rules that reach across calls. They run on summaries, so that each function is seen once.

mod aliasing;
mod stages;
mod uniformity;

use self::uniformity::Scope;
use super::Item;
use super::check::{check_body, declaration};
use crate::{Db, Decl, Diagnostic, Effects};

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Analysis {
    pub effects: Effects,
    restrictions: stages::Restrictions,
    uniformity: uniformity::Summary,
    /// Present where it differs, which is when subgroup operations are used.
    subgroup_uniformity: Option<uniformity::Summary>,
    pub is_entry_point: bool,
    /// All of the function's, from its declaration and body too.
    pub diagnostics: Vec<Diagnostic>,
}

/// Absorbs most edits to a body: the result changes only with what its callers can observe.
#[salsa::tracked]
pub(super) fn analyze(db: &dyn Db, item: Item) -> Analysis {
    let (declaration, checked) = (declaration(db, item), check_body(db, item));
    let mut diagnostics = [&declaration.diagnostics[..], &checked.diagnostics[..]].concat();
    let Some(function) = declaration.meaning.function() else {
        return Analysis { diagnostics, ..Analysis::default() };
    };
    let effects = Effects::of(db, &checked.body, checked.discard.is_some());
    let restrictions = stages::Restrictions::of(db, checked);
    aliasing::check(db, item, &checked.body, &mut diagnostics);
    if let Some(entry) = &function.entry {
        stages::check_entry_point(db, item, entry.stage, &effects, restrictions, &mut diagnostics);
    }
    // With parts of the body missing, a verdict would be a guess.
    let is_whole = !checked.incomplete
        && declaration.diagnostics.iter().all(|it| it.severity != crate::Severity::Error);
    let mut run = |scope| uniformity::analyze(db, item, function, checked, scope, &mut diagnostics);
    let uniformity = if is_whole { run(Scope::Workgroup) } else { uniformity::Summary::default() };
    let subgroup_uniformity =
        (is_whole && restrictions.uses_subgroups).then(|| run(Scope::Subgroup));
    let is_entry_point = function.entry.is_some();
    Analysis { effects, restrictions, uniformity, subgroup_uniformity, is_entry_point, diagnostics }
}

fn callee(db: &dyn Db, decl: Decl) -> &Analysis {
    let Decl::Wgsl(item) = decl else { unreachable!("WGSL calls only WGSL") };
    analyze(db, item)
}
