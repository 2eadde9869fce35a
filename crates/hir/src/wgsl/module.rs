//! Checks a whole file: every item, and the rules between items.

use rustc_hash::FxHashMap;

use super::analysis::analyze;
use super::check::declaration;
use super::directives::directives;
use super::document::ItemKind;
use super::names::{Definition, order, resolve, scope};
use super::{File, Item};
use crate::{Code, Db, Decl, Diagnostic, Meaning, Module, report};

/// Absorbs every edit to a function that leaves its summary and its diagnostics alone.
#[salsa::tracked]
pub fn check_file(db: &dyn Db, file: File) -> Module {
    let order = order(db, file);
    let directives = directives(db, file);
    let mut module = Module {
        diagnostics: directives.diagnostics.clone(),
        buffer_unit: directives.buffer_unit(),
        ..Module::default()
    };
    let mut interface = FxHashMap::default();
    for &(item, kind) in &order.items {
        if kind == ItemKind::Function {
            let analysis = analyze(db, item);
            module.diagnostics.extend_from_slice(&analysis.diagnostics);
            interface.extend(analysis.is_entry_point.then_some((item, kind)));
        } else {
            let declaration = declaration(db, item);
            module.diagnostics.extend_from_slice(&declaration.diagnostics);
            interface.extend(
                matches!(declaration.meaning, Meaning::Override(_)).then_some((item, kind)),
            );
        }
    }

    let (scope, outline) = (scope(db, file), file.outline(db));
    let has_duplicates = scope.len() < outline.iter().filter(|it| !it.name.is_empty()).count();
    for entry in outline {
        match interface.get(&entry.item) {
            Some(ItemKind::Function) => module.entry_points.push(Decl::Wgsl(entry.item)),
            Some(_) => module.overrides.push(Decl::Wgsl(entry.item)),
            None => {}
        }
        if has_duplicates
            && let Some(&first) = scope.get(&entry.name).filter(|&&it| it != entry.item)
        {
            let message = format!("`{}` is declared twice", entry.name);
            report(&mut module.diagnostics, Code::Redeclaration, entry.item.name_site(db), message)
                .related(first.name_site(db), "first declared here");
        }
    }
    module.diagnostics.extend(order.cycles.iter().map(|&(first, last)| cycle(db, first, last)));
    check_override_ids(db, &mut module);
    module
}

fn cycle(db: &dyn Db, first: Item, last: Item) -> Diagnostic {
    let name = |item: Item| item.ast(db).name().unwrap_or_default();
    let message = format!("`{}` depends on itself, and WGSL has no recursion", name(first));
    let mut diagnostic = Diagnostic::error(Code::Recursion, first.name_site(db), message);
    let mut uses = last.ast(db).free_names().zip(resolve(db, last));
    if let Some(((_, node), _)) = uses.find(|(_, it)| **it == Definition::Item(first)) {
        diagnostic.related(last.site(node), format!("`{}` closes the cycle here", name(last)));
    }
    diagnostic
}

fn check_override_ids(db: &dyn Db, module: &mut Module) {
    let mut owners = FxHashMap::default();
    for &decl in &module.overrides {
        if let Some(id) = decl.as_override(db).id
            && let Some(other) = owners.insert(id, decl)
        {
            let message = format!("two overrides have `@id({id})`");
            report(&mut module.diagnostics, Code::Attribute, decl.site(db), message)
                .related(other.site(db), "this is the other");
        }
    }
}
