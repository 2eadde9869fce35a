//! Checks a whole file: every item, and the rules between items.

use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::analyze;
use super::check::declaration;
use super::directives::directives;
use super::document::ItemKind;
use super::imports::exports;
use super::linking::{Reach, reach};
use super::names::{Definition, order, resolve, scope};
use super::{File, Item};
use crate::{Code, Db, Decl, Diagnostic, Meaning, Module, report};

/// Absorbs every edit to a function that leaves its summary and its diagnostics alone.
#[salsa::tracked]
pub fn check_file(db: &dyn Db, file: File) -> Module {
    let reach = file.place(db).is_some().then(|| reach(db, file));
    let order = reach.map_or_else(|| order(db, file), |it| &it.order);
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

    for entry in file.outline(db) {
        match interface.get(&entry.item) {
            Some(ItemKind::Function) => module.entry_points.push(Decl::Wgsl(entry.item)),
            Some(_) => module.overrides.push(Decl::Wgsl(entry.item)),
            None => {}
        }
    }
    check_outline(db, file, &mut module.diagnostics);
    if let Some(reach) = reach {
        add_imported(db, file, reach, &interface, &mut module);
    }
    module.diagnostics.extend(order.cycles.iter().map(|&(first, last)| cycle(db, first, last)));
    check_override_ids(db, &mut module);
    module
}

/// Reports names that are declared twice, and mistakes in conditions.
fn check_outline(db: &dyn Db, file: File, diagnostics: &mut Vec<Diagnostic>) {
    let (scope, outline) = (scope(db, file), file.outline(db));
    let has_duplicates = scope.len() < outline.iter().filter(|it| !it.name.is_empty()).count();
    for entry in outline {
        if has_duplicates
            && let Some(&first) = scope.get(&entry.name).filter(|&&it| it != entry.item)
        {
            let message = format!("`{}` is declared twice", entry.name);
            report(diagnostics, Code::Redeclaration, entry.item.name_site(db), message)
                .related(first.name_site(db), "first declared here");
        }
        if entry.has_problems {
            for (node, message) in &entry.item.ast(db).problems {
                report(diagnostics, Code::Condition, entry.item.site(*node), message);
            }
        }
    }
}

/// `interface` has the entry points and overrides that were reached, in any module.
fn add_imported(
    db: &dyn Db,
    root: File,
    reach: &Reach,
    interface: &FxHashMap<Item, ItemKind>,
    module: &mut Module,
) {
    module.diagnostics.extend_from_slice(&reach.diagnostics);
    for imported in &reach.modules {
        let directives = directives(db, imported.file);
        module.diagnostics.extend_from_slice(&directives.diagnostics);
        module.buffer_unit = module.buffer_unit.min(directives.buffer_unit());
        check_outline(db, imported.file, &mut module.diagnostics);
    }
    let mut added = FxHashSet::default();
    let mut is_new = |item: Item| item.file(db) != root && added.insert(item);
    for &(item, ref name, site) in &exports(db, root).items {
        let Some(&kind) = interface.get(&item) else { continue };
        if item.name(db) != name {
            let message = "an entry point or an override cannot be re-exported under another name";
            report(&mut module.diagnostics, Code::Unsupported, site, message);
        }
        let is_function = kind == ItemKind::Function;
        let list = if is_function { &mut module.entry_points } else { &mut module.overrides };
        list.extend(is_new(item).then_some(Decl::Wgsl(item)));
    }
    for &(item, kind) in &reach.order.items {
        if kind != ItemKind::Function && interface.contains_key(&item) && is_new(item) {
            module.overrides.push(Decl::Wgsl(item));
        }
    }
}

fn cycle(db: &dyn Db, first: Item, last: Item) -> Diagnostic {
    let name = |item: Item| item.name(db);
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
