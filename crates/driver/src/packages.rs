//! Finds the package that a WESL file is in, and those that it depends on, by `wesl.toml`.

use std::ops::Range;
use std::path::Path;

use relight_hir::wgsl::{Config, Dialect, Package, Place};
use relight_hir::{Code, Db, Host, Source, without_dots};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::confinement::Confined;
use crate::disk::absolute;
use crate::files::key;
use crate::{Diagnostic, Error, Location, Options, Severity, diagnostic};

const MANIFEST: &str = "wesl.toml";

/// A message, and the range of the manifest that it is about.
type Problem = (Range<usize>, String);

/// Its paths are relative to its folder.
#[derive(Debug, PartialEq, Eq)]
struct Manifest {
    root: String,
    dependencies: Vec<Dependency>,
}

#[derive(Debug, PartialEq, Eq)]
struct Dependency {
    name: String,
    /// None if it is left to a package manager.
    path: Option<String>,
    span: Range<usize>,
}

/// Keys that do not bear on finding modules are left to the tools that use them.
#[salsa::tracked]
fn manifest(db: &dyn Db, source: Source) -> Result<Manifest, Problem> {
    let text = source.text(db).as_ref().map_or("", |it| it);
    let table = DeTable::parse(text)
        .map_err(|error| (error.span().unwrap_or_default(), error.message().to_owned()))?
        .into_inner();
    let root = table.get("package").map(|it| path_in(it, "root")).transpose()?.flatten();
    let mut dependencies = Vec::new();
    // Where it is not a table it is `"auto"`, which leaves them all to a package manager.
    if let Some(listed) = table.get("dependencies").and_then(|it| it.get_ref().as_table()) {
        for (name, value) in listed {
            let (name, path) = (name.get_ref().to_string(), path_in(value, "path")?);
            dependencies.push(Dependency { name, path, span: value.span() });
        }
    }
    Ok(Manifest { root: root.unwrap_or_else(|| "shaders".into()), dependencies })
}

fn path_in(table: &Spanned<DeValue>, key: &str) -> Result<Option<String>, Problem> {
    let entries = table.get_ref().as_table();
    let entries = entries
        .ok_or_else(|| (table.span(), format!("expected a table, which may have a `{key}`")))?;
    let Some(value) = entries.get(key) else { return Ok(None) };
    match value.get_ref().as_str() {
        Some(path) if !Path::new(path).has_root() => Ok(Some(path.replace('\\', "/"))),
        _ => Err((value.span(), format!("`{key}` must be a path, relative to this file"))),
    }
}

/// Works out the place of the file that is being compiled.
pub(crate) struct Locating<'a> {
    pub db: &'a dyn Db,
    pub host: Confined,
    pub path: &'a Path,
}

impl Locating<'_> {
    /// Also returns the manifests that were read. Only a file that names other modules needs any.
    pub fn place(self, dialect: Dialect, options: &Options) -> Result<(Place, Vec<Source>), Error> {
        let feature = |(name, value): &(String, String)| {
            let value = match value.as_str() {
                "" | "1" | "true" => Some(true),
                "0" | "false" => Some(false),
                _ => None,
            };
            (name.clone(), value)
        };
        let mut config = Config {
            features: options.hlsl.defines.iter().map(feature).collect(),
            ..Config::default()
        };
        let (mut manifests, mut path) = (Vec::new(), None);
        if dialect == Dialect::Modular {
            manifests.extend(self.nearest_manifest());
            config.packages = self.packages(&mut manifests)?;
            if config.packages.is_empty() {
                let root = without_dots(self.path.parent().unwrap_or(self.path));
                config.packages.push(Package { root, dependencies: Vec::new() });
            }
            let root = &mut config.packages[0].root;
            let is_overruled = options.has_default_root && !manifests.is_empty();
            let given_root = options.hlsl.include_dirs.first().filter(|_| !is_overruled);
            if let Some(given) = given_root {
                *root = without_dots(given);
            }
            if let Ok(inside) = absolute(self.path).strip_prefix(absolute(root)) {
                // Its neighbours are spelled as it is, as that is how the host knows them.
                let given = key(self.path);
                if given_root.is_none() && given.ends_with(inside) {
                    *root = given.ancestors().nth(inside.iter().count()).unwrap_or(root).to_owned();
                }
                // A module that imports this file must find it, not a second copy of it.
                let found = root.join(inside);
                config.alias = (found != given).then(|| (found, given.to_owned()));
                let module = inside.with_extension("");
                let segments = module.iter().filter(|_| module != Path::new("package"));
                path = Some(segments.map(|it| it.to_string_lossy().into()).collect());
            }
        }
        let setup = self.host.files.clone().setup(self.db, config, self.host);
        Ok((Place { setup, package: 0, path }, manifests))
    }

    fn manifest_in(&self, folder: &Path) -> Option<Source> {
        let source = self.host.source(self.db, &without_dots(&folder.join(MANIFEST)));
        source.text(self.db).is_some().then_some(source)
    }

    fn nearest_manifest(&self) -> Option<Source> {
        let path = without_dots(self.path);
        let depth = if self.host.files.reads_disk { absolute(&path) } else { path.clone() };
        let mut folder = path;
        depth.ancestors().skip(1).find_map(|_| {
            folder.push("..");
            self.manifest_in(&folder)
        })
    }

    /// One for each manifest, to which those of all their dependencies are added.
    fn packages(&self, manifests: &mut Vec<Source>) -> Result<Vec<Package>, Error> {
        let (db, mut packages) = (self.db, Vec::new());
        // A cycle of dependencies can come back to a folder by another spelling.
        let mut known: Vec<_> = manifests.iter().map(|it| absolute(it.path(db))).collect();
        while let Some(&source) = manifests.get(packages.len()) {
            let manifest =
                manifest(db, source).as_ref().map_err(|it| self.error(source, it.clone()))?;
            let folder = source.path(db).parent().unwrap_or(Path::new(""));
            let mut dependencies = Vec::new();
            for Dependency { name, path, span } in &manifest.dependencies {
                let mut index = None;
                if let Some(path) = path {
                    let found = self.manifest_in(&folder.join(path)).ok_or_else(|| {
                        self.error(
                            source,
                            (span.clone(), format!("there is no {MANIFEST} in `{path}`")),
                        )
                    })?;
                    let identity = absolute(found.path(db));
                    index = known.iter().position(|it| *it == identity).or_else(|| {
                        known.push(identity);
                        manifests.push(found);
                        Some(known.len() - 1)
                    });
                }
                dependencies.push((name.clone(), index));
            }
            packages
                .push(Package { root: without_dots(&folder.join(&manifest.root)), dependencies });
        }
        Ok(packages)
    }

    fn error(&self, manifest: Source, (range, message): Problem) -> Error {
        let text = manifest.text(self.db).clone().unwrap_or_default();
        let source = diagnostic::Source::new(manifest.path(self.db), text);
        Error::shader(vec![Diagnostic {
            severity: Severity::Error,
            code: Code::Import.name(),
            message,
            path: self.path.to_owned(),
            location: Some(Location { source, range }),
            related: Vec::new(),
            help: None,
        }])
    }
}
