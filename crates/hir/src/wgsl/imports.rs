//! What names mean in a module that has imports or paths.

pub(super) mod editor;

use relight_syntax::wgsl::ast::{Node, NodeId, Root, Visibility};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::document::ItemKind;
use super::names::{Definition, scope};
use super::packages::{Imported, Place, load};
use super::{File, Item, predeclared};
use crate::{Code, Db, Diagnostic, Site, report};

/// One name, or one wildcard, of an `import`.
#[derive(Debug, PartialEq, Eq)]
struct Import {
    item: Item,
    node: NodeId,
    path: NodeId,
    name: SmolStr,
    is_public: bool,
}

impl Import {
    fn site(&self) -> Site {
        self.item.site(self.node)
    }

    fn segments<'db>(&self, db: &'db dyn Db) -> Vec<&'db str> {
        self.item.ast(db).segments(self.path)
    }
}

/// What a module takes from others, and lets them take.
#[derive(Debug, Default, PartialEq, Eq)]
struct Border {
    named: Vec<Import>,
    /// The first of each name.
    by_name: FxHashMap<SmolStr, usize>,
    wildcards: Vec<Import>,
    /// Those that are not the default.
    visibility: FxHashMap<Item, Visibility>,
    is_wildcardable: bool,
}

impl Border {
    fn get(&self, name: &str) -> Option<&Import> {
        self.by_name.get(name).map(|&index| &self.named[index])
    }

    fn visibility(&self, item: Item) -> Visibility {
        self.visibility.get(&item).copied().unwrap_or_default()
    }
}

#[salsa::tracked]
fn border(db: &dyn Db, file: File) -> Border {
    let mut border = Border::default();
    for entry in file.outline(db) {
        border.is_wildcardable |= entry.kind == ItemKind::Wildcardable;
        if entry.visibility != Visibility::Package {
            border.visibility.insert(entry.item, entry.visibility);
        }
        if entry.kind != ItemKind::Import {
            continue;
        }
        let (item, ast) = (entry.item, entry.item.ast(db));
        let Root::Import(list) = ast.root else { continue };
        for &node in &ast[list] {
            let Node::Import { path, name } = ast[node] else { continue };
            let is_public = entry.visibility == Visibility::Public;
            let import = Import { item, node, path, name: ast.word(name).into(), is_public };
            if import.name == "*" {
                border.wildcards.push(import);
            } else {
                border.by_name.entry(import.name.clone()).or_insert(border.named.len());
                border.named.push(import);
            }
        }
    }
    border
}

/// What following some names found on the way.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Trail {
    /// Each module that was looked into.
    pub modules: Vec<Imported>,
    pub diagnostics: Vec<Diagnostic>,
}

/// A module as the place where a path is written.
#[derive(Clone, Copy)]
struct Module<'db> {
    place: &'db Place,
    border: &'db Border,
}

type Found = Result<Item, Box<Diagnostic>>;

fn failure(code: Code, site: Site, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(code, site, message))
}

impl<'db> Module<'db> {
    fn of(db: &'db dyn Db, file: File) -> Option<Self> {
        Some(Self { place: file.place(db).as_ref()?, border: border(db, file) })
    }

    /// Replaces a first segment that is an imported name. In an import, a dependency comes first,
    /// as `import noise::noise` must not change what its neighbours mean.
    fn expand(self, db: &'db dyn Db, mut path: Vec<&'db str>, in_import: bool) -> Vec<&'db str> {
        let mut seen = FxHashSet::default();
        while let Some(&first) = path.first()
            && (!in_import && seen.is_empty() || self.place.dependency(db, first).is_none())
            && let Some(import) = self.border.get(first)
            && seen.insert(first)
        {
            path.splice(..1, import.segments(db));
        }
        path
    }

    fn open(
        self,
        db: &'db dyn Db,
        path: &[&str],
        site: Site,
        trail: &mut Trail,
    ) -> Result<(Place, File), Box<Diagnostic>> {
        let place = self.place.follow(db, path).map_err(|it| failure(Code::Import, site, it))?;
        let Some(module) = load(db, place.setup, place.clone()) else {
            let mut error =
                failure(Code::Import, site, format!("there is no module `{}`", path.join("::")));
            let [wesl, wgsl] = place.candidates(db);
            error.help(format!("looked for {} and {}", wesl.display(), wgsl.display()));
            return Err(error);
        };
        trail.modules.push(module);
        Ok((place, module.file))
    }

    /// The declaration at the end of a full path, through any number of `public import`s.
    fn find(
        mut self,
        db: &'db dyn Db,
        mut path: Vec<&'db str>,
        mut site: Site,
        mut is_export: bool,
        trail: &mut Trail,
    ) -> Found {
        let mut seen = FxHashSet::default();
        loop {
            let name = path.pop().unwrap_or_default();
            let (place, file) = self.open(db, &path, site, trail)?;
            let border = border(db, file);
            if let Some(&item) = scope(db, file).get(name) {
                let refusal = match border.visibility(item) {
                    Visibility::Public => return Ok(item),
                    _ if is_export => "is not `public`, so it cannot be re-exported",
                    _ if place == *self.place => return Ok(item),
                    Visibility::Private => "is private to its module",
                    _ if place.package != self.place.package => {
                        "is in another package, and is not `public`"
                    }
                    Visibility::Package => return Ok(item),
                };
                let mut error = failure(Code::Visibility, site, format!("`{name}` {refusal}"));
                error.related(item.name_site(db), "it is declared here");
                return Err(error);
            }
            let (Some(import), Some(next)) = (border.get(name), Self::of(db, file)) else {
                let mut error = failure(
                    Code::Import,
                    site,
                    format!("`{}` does not declare `{name}`", path.join("::")),
                );
                error.suggest(name, file.outline(db).iter().map(|it| it.name.as_str()));
                return Err(error);
            };
            if !import.is_public {
                let message =
                    format!("`{}` imports `{name}`, but does not re-export it", path.join("::"));
                let mut error = failure(Code::Visibility, site, message);
                error.related(import.site(), "this would need to be a `public import`");
                return Err(error);
            }
            if !seen.insert(import.site()) {
                return Err(failure(
                    Code::Import,
                    site,
                    format!("`{name}` is re-exported in a circle, and never declared"),
                ));
            }
            (self, site, is_export) = (next, import.site(), true);
            path = self.expand(db, import.segments(db), true);
        }
    }

    fn import(self, db: &'db dyn Db, import: &Import, trail: &mut Trail) -> Found {
        let path = self.expand(db, import.segments(db), true);
        self.find(db, path, import.site(), import.is_public, trail)
    }

    /// What a free name or a path means in `file`, which is this module.
    fn define(
        self,
        db: &'db dyn Db,
        file: File,
        name: &'db str,
        site: Site,
        trail: &mut Trail,
    ) -> Definition {
        let found = if name.contains(':') {
            let path = self.expand(db, name.split("::").collect(), false);
            Some(self.find(db, path, site, false, trail))
        } else if let Some(&own) = scope(db, file).get(name) {
            Some(Ok(own))
        } else if let Some(import) = self.border.get(name) {
            Some(self.import(db, import, trail))
        } else {
            self.wildcard(db, name, site, trail)
        };
        match found {
            Some(Ok(item)) => Definition::Item(item),
            Some(Err(error)) => {
                trail.diagnostics.push(*error);
                Definition::Unreachable
            }
            None => Definition::predeclared(name),
        }
    }

    /// The one declaration that the wildcards offer under this name, if any.
    fn wildcard(
        self,
        db: &'db dyn Db,
        name: &'db str,
        site: Site,
        trail: &mut Trail,
    ) -> Option<Found> {
        let (mut found, mut problem) = (None::<(Item, &Import)>, None);
        for wildcard in &self.border.wildcards {
            let mut path = self.expand(db, wildcard.segments(db), true);
            let (place, file) = match self.open(db, &path, wildcard.site(), trail) {
                Ok(opened) => opened,
                Err(error) => {
                    problem.get_or_insert(error);
                    continue;
                }
            };
            let border = border(db, file);
            let is_exported = border.get(name).is_some_and(|it| it.is_public);
            if !is_exported && !scope(db, file).contains_key(name) {
                continue;
            }
            path.push(name);
            let item = match self.find(db, path, site, false, trail) {
                Ok(item) => item,
                Err(error) if is_exported => return Some(Err(error)),
                // It is hidden, which matters only if nothing else has the name.
                Err(error) => {
                    problem.get_or_insert(error);
                    continue;
                }
            };
            if place.package != self.place.package && !border.is_wildcardable {
                let message =
                    "a wildcard into another package needs `@!wildcardable;` in that module";
                return Some(Err(failure(Code::Visibility, wildcard.site(), message)));
            }
            if let Some((other, first)) = found.replace((item, wildcard))
                && other != item
            {
                let mut error = failure(
                    Code::Import,
                    site,
                    format!("two wildcards offer a different `{name}`"),
                );
                error
                    .related(first.site(), "this is one")
                    .related(wildcard.site(), "this is the other")
                    .help("import the one that you mean by its name");
                return Some(Err(error));
            }
        }
        match found {
            Some((item, _)) => Some(Ok(item)),
            None => problem.filter(|_| predeclared::lookup(name).is_none()).map(Err),
        }
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Links {
    /// One for each free name.
    pub definitions: Vec<Definition>,
    pub trail: Trail,
}

/// Depends on the names in the modules that it looks into, and on nothing that they declare.
#[salsa::tracked]
pub(super) fn links(db: &dyn Db, item: Item) -> Links {
    let (file, mut trail) = (item.file(db), Trail::default());
    let Some(module) = Module::of(db, file) else { return Links::default() };
    let define = |(name, node)| module.define(db, file, name, item.site(node), &mut trail);
    let definitions = item.ast(db).free_names().map(define).collect();
    Links { definitions, trail }
}

/// The mistakes in a module's imports that count whether or not they are used.
#[salsa::tracked]
pub(super) fn check_imports(db: &dyn Db, file: File) -> Trail {
    let mut trail = Trail::default();
    let Some(module) = Module::of(db, file) else { return trail };
    for import in module.border.wildcards.iter().filter(|it| it.is_public) {
        report(
            &mut trail.diagnostics,
            Code::Visibility,
            import.site(),
            "a wildcard cannot be re-exported",
        );
    }
    for import in &module.border.named {
        let name = &import.name;
        let first = module.border.get(name).unwrap_or(import);
        if first.segments(db) != import.segments(db) {
            report(
                &mut trail.diagnostics,
                Code::Redeclaration,
                import.site(),
                format!("`{name}` is imported twice"),
            )
            .related(first.site(), "first imported here");
        }
        // A module may share its name with a declaration, so only what the import finds can clash.
        if let Some(&own) = scope(db, file).get(name)
            && module.import(db, import, &mut trail).is_ok_and(|it| it != own)
        {
            report(
                &mut trail.diagnostics,
                Code::Redeclaration,
                own.name_site(db),
                format!("`{name}` is both declared and imported"),
            )
            .related(import.site(), "imported here");
        }
    }
    trail
}

/// What a module re-exports, each with the name that it gives it and the place where it does so.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Exports {
    pub items: Vec<(Item, SmolStr, Site)>,
    pub trail: Trail,
}

#[salsa::tracked]
pub(super) fn exports(db: &dyn Db, file: File) -> Exports {
    let mut exports = Exports::default();
    let Some(module) = Module::of(db, file) else { return exports };
    for import in module.border.named.iter().filter(|it| it.is_public) {
        match module.import(db, import, &mut exports.trail) {
            Ok(item) => exports.items.push((item, import.name.clone(), import.site())),
            Err(error) => exports.trail.diagnostics.push(*error),
        }
    }
    exports
}

/// The names that a module imports, for suggestions.
pub(super) fn imported_names(db: &dyn Db, file: File) -> impl Iterator<Item = &str> {
    Module::of(db, file).into_iter().flat_map(|it| &it.border.named).map(|it| it.name.as_str())
}
