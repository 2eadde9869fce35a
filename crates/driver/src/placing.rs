//! Attaches positions to what the queries report.

use std::path::Path;
use std::sync::Arc;

use relight_hir::hlsl::{self, Position, Positions};
use relight_hir::{self as hir, Code, Db, Decl, Site, wgsl};
use rustc_hash::FxHashMap;

use crate::diagnostic::Source;
use crate::files::SourceFile;
use crate::unit::Unit;
use crate::{Diagnostic, Location, Severity};

pub(crate) trait Locator {
    fn locate(&mut self, site: Site) -> Option<Location>;

    /// How the text at a site came to be in the file that is being compiled.
    fn trail(&mut self, _: Site) -> Vec<(Location, String)> {
        Vec::new()
    }
}

/// A WGSL file that the unit reads.
struct Module {
    items: wgsl::File,
    file: Arc<SourceFile>,
    source: Arc<Source>,
}

struct InModules<'db> {
    db: &'db dyn Db,
    modules: FxHashMap<wgsl::File, Module>,
    spans: wgsl::Spans,
}

impl Locator for InModules<'_> {
    fn locate(&mut self, site: Site) -> Option<Location> {
        let Decl::Wgsl(item) = site.decl else { return None };
        let module = self.modules.get(&item.file(self.db))?;
        let range = self.spans.find(self.db, module.file.document(), item, site.node);
        Some(Location { source: module.source.clone(), range })
    }
}

struct Preprocessed<'db> {
    db: &'db dyn Db,
    positions: Positions<'db>,
    sources: FxHashMap<Option<hlsl::Source>, Arc<Source>>,
}

impl Preprocessed<'_> {
    fn location(&mut self, Position { file, span }: Position) -> Location {
        let source =
            self.sources.entry(file.as_ref().ok().copied()).or_insert_with(|| match file {
                Ok(file) => {
                    Source::new(file.path(self.db), file.text(self.db).clone().unwrap_or_default())
                }
                Err(macros) => Source::new(Path::new("<options>"), macros),
            });
        Location { source: source.clone(), range: span }
    }
}

impl Locator for Preprocessed<'_> {
    fn locate(&mut self, site: Site) -> Option<Location> {
        Some(self.location(self.positions.find(site)?))
    }

    fn trail(&mut self, site: Site) -> Vec<(Location, String)> {
        self.positions
            .trail(site)
            .into_iter()
            .map(|(position, note)| (self.location(position), note))
            .collect()
    }
}

impl Unit<'_> {
    fn imported_files(&self) -> impl Iterator<Item = (&wgsl::Imported, Arc<SourceFile>)> {
        self.imported()
            .iter()
            .filter_map(|it| Some((it, self.table.get(it.source.path(self.db)).ok()?)))
    }

    /// The root, and then those that it imports.
    fn modules(&self) -> Vec<Module> {
        let module = |items, path: &Path, file: Arc<SourceFile>| Module {
            items,
            source: Source::new(path, file.text.clone()),
            file,
        };
        let root = self.wgsl.map(|items| module(items, self.path, self.file.clone()));
        let imported =
            self.imported_files().map(|(it, file)| module(it.file, it.source.path(self.db), file));
        root.into_iter().chain(imported).collect()
    }

    pub fn with_locator<T>(&self, read: impl FnOnce(&mut dyn Locator) -> T) -> T {
        match self.hlsl {
            Some(unit) => read(&mut Preprocessed {
                db: self.db,
                positions: Positions::new(self.db, unit),
                sources: FxHashMap::default(),
            }),
            None => {
                let modules = self.modules().into_iter().map(|it| (it.items, it)).collect();
                read(&mut InModules { db: self.db, modules, spans: wgsl::Spans::default() })
            }
        }
    }

    /// Those from checking the file, with its syntax errors and with suggestions, in source order.
    pub fn place_checked(&self, diagnostics: &[hir::Diagnostic]) -> Vec<Diagnostic> {
        let mut diagnostics = diagnostics.to_vec();
        if let Some(unit) = self.hlsl {
            hlsl::suggest_names(self.db, unit, &mut diagnostics);
            return self.place(diagnostics);
        }
        let is_well_formed = |file: &SourceFile| file.document().syntax_errors().next().is_none();
        if diagnostics.is_empty()
            && is_well_formed(&self.file)
            && self.imported_files().all(|(_, file)| is_well_formed(&file))
        {
            return Vec::new();
        }
        let modules = self.modules();
        let mut unrefined = FxHashMap::<_, Vec<_>>::default();
        for diagnostic in diagnostics {
            let file = match diagnostic.site {
                Some(Site { decl: Decl::Wgsl(item), .. }) => Some(item.file(self.db)),
                _ => self.wgsl,
            };
            unrefined.entry(file).or_default().push(diagnostic);
        }
        let mut refined = Vec::new();
        for Module { items, file, .. } in &modules {
            let mut own = unrefined.remove(&Some(*items)).unwrap_or_default();
            file.document().refine(self.db, *items, &mut own);
            refined.extend(own);
        }
        refined.extend(unrefined.into_values().flatten());
        let mut all = self.place(refined);
        for Module { file, source, .. } in &modules {
            all.extend(file.document().syntax_errors().map(|error| Diagnostic {
                severity: Severity::Error,
                code: Code::Syntax.name(),
                message: error.message,
                path: self.path.to_owned(),
                location: Some(Location { source: source.clone(), range: error.span }),
                related: Vec::new(),
                help: None,
            }));
        }
        let ranks: FxHashMap<_, _> = modules.iter().map(|it| &*it.source.path).zip(0..).collect();
        all.sort_by_cached_key(|it| {
            it.location.as_ref().map(|it| (ranks.get(it.path()), it.range.start))
        });
        all
    }

    pub fn place(&self, diagnostics: Vec<hir::Diagnostic>) -> Vec<Diagnostic> {
        if diagnostics.is_empty() {
            return Vec::new();
        }
        self.with_locator(|locator| {
            let place = |diagnostic: hir::Diagnostic| {
                let mut related: Vec<_> = diagnostic
                    .related
                    .into_iter()
                    .filter_map(|(site, note)| Some((locator.locate(site)?, note)))
                    .collect();
                related.extend(diagnostic.site.into_iter().flat_map(|site| locator.trail(site)));
                Diagnostic {
                    severity: match diagnostic.severity {
                        hir::Severity::Info => Severity::Info,
                        hir::Severity::Warning => Severity::Warning,
                        hir::Severity::Error => Severity::Error,
                    },
                    code: diagnostic.code.name(),
                    message: diagnostic.message,
                    path: self.path.to_owned(),
                    location: diagnostic.site.and_then(|site| locator.locate(site)),
                    related,
                    help: diagnostic.help,
                }
            };
            diagnostics.into_iter().map(place).collect()
        })
    }
}
