//! Attaches positions to what the queries report.

use std::path::Path;
use std::sync::Arc;

use relight_hir::hlsl::{self, Position, Positions};
use relight_hir::{self as hir, Code, Db, Site};
use rustc_hash::FxHashMap;

use crate::diagnostic::Source;
use crate::unit::Unit;
use crate::{Diagnostic, Location, Severity};

pub(crate) trait Locator {
    fn locate(&mut self, site: Site) -> Option<Location>;

    /// How the text at a site came to be in the file that is being compiled.
    fn trail(&mut self, _: Site) -> Vec<(Location, String)> {
        Vec::new()
    }
}

struct InOneFile<F>(Arc<Source>, F);

impl<F: FnMut(Site) -> std::ops::Range<usize>> Locator for InOneFile<F> {
    fn locate(&mut self, site: Site) -> Option<Location> {
        Some(Location { source: self.0.clone(), range: self.1(site) })
    }
}

struct Preprocessed<'a, 'p, 'db> {
    db: &'db dyn Db,
    positions: &'a Positions<'p, 'db>,
    sources: FxHashMap<Option<hlsl::Source>, Arc<Source>>,
}

impl Preprocessed<'_, '_, '_> {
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

impl Locator for Preprocessed<'_, '_, '_> {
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
    fn source(&self) -> Arc<Source> {
        Source::new(self.path, self.file.text.clone())
    }

    pub fn with_locator<T>(&self, read: impl FnOnce(&mut dyn Locator) -> T) -> T {
        match self.hlsl {
            Some(unit) => Positions::with(self.db, unit, |positions| {
                read(&mut Preprocessed { db: self.db, positions, sources: FxHashMap::default() })
            }),
            None => read(&mut InOneFile(self.source(), self.file.document(self.db).locator())),
        }
    }

    /// Those from checking the file, with its syntax errors and with suggestions, in source order.
    pub fn place_checked(&self, diagnostics: &[hir::Diagnostic]) -> Vec<Diagnostic> {
        let mut diagnostics = diagnostics.to_vec();
        if let Some(unit) = self.hlsl {
            hlsl::suggest_names(self.db, unit, &mut diagnostics);
            return self.place(diagnostics);
        }
        let document = self.file.document(self.db);
        if diagnostics.is_empty() && document.syntax_errors().next().is_none() {
            return Vec::new();
        }
        document.refine(self.db, &mut diagnostics);
        let (mut all, source) = (self.place(diagnostics), self.source());
        all.extend(document.syntax_errors().map(|error| Diagnostic {
            severity: Severity::Error,
            code: Code::Syntax.name(),
            message: error.message,
            path: self.path.to_owned(),
            location: Some(Location { source: source.clone(), range: error.span }),
            related: Vec::new(),
            help: None,
        }));
        all.sort_by_key(|diagnostic| diagnostic.location.as_ref().map(|it| it.range.start));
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
