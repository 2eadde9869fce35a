//! Imports and paths for an editor, which also follows those that nothing uses.

use std::path::PathBuf;

use relight_syntax::wgsl::ast::NodeId;
use rustc_hash::FxHashSet;

use super::{Module, Trail, border, links};
use crate::Db;
use crate::wgsl::names::{Definition, scope};
use crate::wgsl::packages::{Imported, Place, load};
use crate::wgsl::{File, Item};

/// Every module that `root` names, and every one that those name.
#[salsa::tracked(returns(deref))]
pub fn mentioned(db: &dyn Db, root: File) -> Vec<Imported> {
    let (mut all, mut seen) = (Vec::<Imported>::new(), FxHashSet::from_iter([root]));
    let mut visited = 0;
    let mut next = Some(root);
    while let Some(file) = next {
        if let Some(module) = Module::of(db, file) {
            let mut trail = Trail::default();
            for import in module.border.named.iter().chain(&module.border.wildcards) {
                if import.name == "*" || module.import(db, import, &mut trail).is_err() {
                    trail.modules.extend(module_at(db, file, &import.segments(db), true));
                }
            }
            let used = file.outline(db).iter().flat_map(|it| &links(db, it.item).trail.modules);
            all.extend(trail.modules.iter().chain(used).filter(|it| seen.insert(it.file)));
        }
        next = all.get(visited).map(|it| it.file);
        visited += 1;
    }
    all
}

/// What a name or a path means in the module that `item` is in.
pub(in crate::wgsl) fn define(db: &dyn Db, item: Item, name: &str) -> Definition {
    let file = item.file(db);
    match (Module::of(db, file), scope(db, file).get(name)) {
        (_, Some(&own)) => Definition::Item(own),
        (Some(module), _) => {
            module.define(db, file, name, item.site(NodeId::MISSING), &mut Trail::default())
        }
        (None, None) => Definition::predeclared(name),
    }
}

/// The declaration that a path names, where `item` is written.
pub(in crate::wgsl) fn item_at(
    db: &dyn Db,
    item: Item,
    path: &[&str],
    in_import: bool,
) -> Option<Item> {
    let module = Module::of(db, item.file(db))?;
    let path = module.expand(db, path.to_vec(), in_import);
    module.find(db, path, item.site(NodeId::MISSING), false, &mut Trail::default()).ok()
}

fn place_at(db: &dyn Db, file: File, path: &[&str], in_import: bool) -> Option<Place> {
    let module =
        Module::of(db, file).filter(|it| !it.place.setup.config(db).packages.is_empty())?;
    module.place.follow(db, &module.expand(db, path.to_vec(), in_import)).ok()
}

pub(in crate::wgsl) fn module_at(
    db: &dyn Db,
    file: File,
    path: &[&str],
    in_import: bool,
) -> Option<Imported> {
    let place = place_at(db, file, path, in_import)?;
    load(db, place.setup, place)
}

/// The folder of the modules that are inside the one at `path`.
pub(in crate::wgsl) fn folder_at(db: &dyn Db, file: File, path: &[&str]) -> Option<PathBuf> {
    let place = place_at(db, file, path, true)?;
    let mut folder = place.setup.config(db).packages[place.package].root.clone();
    folder.extend(place.path.iter().flatten().map(|it| it.as_str()));
    Some(folder)
}

/// The names that a module declares or imports, whether or not they are visible.
pub(in crate::wgsl) fn names_in(db: &dyn Db, file: File) -> impl Iterator<Item = &str> {
    let own = file.outline(db).iter().map(|it| it.name.as_str()).filter(|it| !it.is_empty());
    own.chain(border(db, file).named.iter().map(|it| it.name.as_str()))
}

/// The modules that a module's wildcards name.
pub(in crate::wgsl) fn wildcards(db: &dyn Db, file: File) -> impl Iterator<Item = File> {
    let paths = border(db, file).wildcards.iter().map(move |it| it.segments(db));
    paths.filter_map(move |path| Some(module_at(db, file, &path, true)?.file))
}

/// The words that a path can start with.
pub(in crate::wgsl) fn roots(db: &dyn Db, file: File) -> impl Iterator<Item = &str> {
    let place = file.place(db).as_ref();
    let package = place.and_then(|it| it.setup.config(db).packages.get(it.package));
    let dependencies = package.into_iter().flat_map(|it| &it.dependencies);
    ["package", "super"].into_iter().chain(dependencies.map(|it| it.0.as_str()))
}
