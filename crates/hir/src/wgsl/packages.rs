//! Where a module is, and which file a path of modules names.

use std::path::PathBuf;
use std::sync::Arc;

use relight_syntax::wgsl::ast::Feature;
use smol_str::SmolStr;

use super::File;
use crate::{Db, Host, Source};

/// All that the meaning of WESL depends on, other than text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Config {
    pub features: Vec<Feature>,
    /// The first holds the file that is being compiled.
    pub packages: Vec<Package>,
    /// That file's path through its package's root and its path as it was given, if they differ.
    pub alias: Option<(PathBuf, PathBuf)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Package {
    pub root: PathBuf,
    /// Each with its index among the packages, unless it is left to a package manager.
    pub dependencies: Vec<(String, Option<usize>)>,
}

/// Modules that are compiled with the same one share their results.
#[salsa::input]
pub struct Setup {
    pub config: Config,
    pub host: Arc<dyn Host>,
}

impl std::fmt::Debug for Setup {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Setup")
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, salsa::SalsaValue)]
pub struct Place {
    pub setup: Setup,
    pub package: usize,
    /// The module's path from the package's root. A file outside the root has none.
    pub path: Option<Vec<SmolStr>>,
}

impl Place {
    /// The module that `segments` name when they are written here.
    pub(super) fn follow(&self, db: &dyn Db, segments: &[&str]) -> Result<Self, String> {
        let supers = segments.iter().take_while(|it| **it == "super").count();
        let (package, base, rest) = match segments {
            ["package", rest @ ..] => (self.package, &[][..], rest),
            ["super", ..] => {
                let path = self
                    .path
                    .as_ref()
                    .ok_or("this file is outside the root of its package, so it has no `super`")?;
                let kept = path.len().checked_sub(supers);
                let kept = kept.ok_or("`super` goes above the root of the package")?;
                (self.package, &path[..kept], &segments[supers..])
            }
            [name, rest @ ..] => match self.dependency(db, name) {
                Some(Some(package)) => (package, &[][..], rest),
                Some(None) => {
                    return Err(format!("the dependency `{name}` needs a `path` in wesl.toml"));
                }
                None => {
                    return Err(format!(
                        "`{name}` is neither an import nor a dependency in wesl.toml"
                    ));
                }
            },
            [] => return Err("this names a module, and a declaration is needed".into()),
        };
        let path = base.iter().cloned().chain(rest.iter().map(SmolStr::new)).collect();
        Ok(Self { setup: self.setup, package, path: Some(path) })
    }

    pub(super) fn dependency(&self, db: &dyn Db, name: &str) -> Option<Option<usize>> {
        let package = self.setup.config(db).packages.get(self.package)?;
        package.dependencies.iter().find(|it| it.0 == name).map(|it| it.1)
    }

    /// The files that may hold the module, in order of preference.
    pub(super) fn candidates(&self, db: &dyn Db) -> [PathBuf; 2] {
        let config = self.setup.config(db);
        let mut path = config.packages[self.package].root.clone();
        match self.path.as_deref() {
            None | Some([]) => path.push("package"),
            Some(segments) => path.extend(segments.iter().map(SmolStr::as_str)),
        }
        ["wesl", "wgsl"].map(|extension| {
            match (path.with_added_extension(extension), &config.alias) {
                (path, Some((found, given))) if path == *found => given.clone(),
                (path, _) => path,
            }
        })
    }
}

/// A module's file, and its items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Imported {
    pub source: Source,
    pub file: File,
}

/// Runs again when a candidate is made, removed or edited, and absorbs the edits.
#[salsa::tracked(returns(copy))]
pub(super) fn load(db: &dyn Db, setup: Setup, place: Place) -> Option<Imported> {
    let host = setup.host(db);
    let mut sources = place.candidates(db).into_iter().map(|path| host.source(db, &path));
    let source = sources.find(|source| source.text(db).is_some())?;
    Some(Imported { source, file: host.module(db, source, place)? })
}
