//! What a root module reaches in the modules that it imports.

use rustc_hash::FxHashSet;

use super::File;
use super::imports::{Trail, check_imports, exports, links};
use super::names::{Order, Search, resolve};
use super::packages::Imported;
use crate::{Db, Diagnostic};

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Reach {
    /// Without the items that lead to a cycle, which cannot be cut in the same place for every root.
    pub order: Order,
    /// Every module that was looked into, other than the root.
    pub modules: Vec<Imported>,
    /// Those of names that lead nowhere.
    pub diagnostics: Vec<Diagnostic>,
}

/// All of the root, what it re-exports, what those use, and the assertions of each module used.
#[salsa::tracked]
pub(super) fn reach(db: &dyn Db, root: File) -> Reach {
    let exports = exports(db, root);
    let mut search = Search::new(db, root);
    exports.items.iter().for_each(|it| search.visit(it.0));
    let order = search.finish();

    let (mut modules, mut diagnostics) = (Vec::new(), Vec::new());
    let (mut files, mut reported) = (FxHashSet::from_iter([root]), FxHashSet::default());
    let mut note = |trail: &Trail, modules: &mut Vec<Imported>| {
        modules.extend(trail.modules.iter().filter(|it| files.insert(it.file)));
        let is_new = |it: &&Diagnostic| reported.insert((it.site, it.message.clone()));
        diagnostics.extend(trail.diagnostics.iter().filter(is_new).cloned());
    };
    note(&exports.trail, &mut modules);
    note(check_imports(db, root), &mut modules);
    for &(item, _) in order.items.iter().filter(|it| it.0.file(db).place(db).is_some()) {
        note(&links(db, item).trail, &mut modules);
    }
    let mut next = 0;
    while let Some(&Imported { file, .. }) = modules.get(next) {
        note(check_imports(db, file), &mut modules);
        next += 1;
    }
    Reach { order: without_cycles(db, order), modules, diagnostics }
}

fn without_cycles(db: &dyn Db, mut order: Order) -> Order {
    if order.cycles.is_empty() {
        return order;
    }
    // In a cycle, some item comes before one that it uses.
    let mut sound = FxHashSet::default();
    order.items.retain(|&(item, _)| {
        let mut used = resolve(db, item).iter().filter_map(|it| it.item());
        used.all(|it| sound.contains(&it)) && sound.insert(item)
    });
    order
}

/// The modules that checking `root` looks into.
pub fn imported(db: &dyn Db, root: File) -> &[Imported] {
    if root.place(db).is_some() { &reach(db, root).modules } else { &[] }
}
