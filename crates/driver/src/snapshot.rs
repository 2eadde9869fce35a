//! Runs the queries for a request, and attaches positions to what they report.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use relight_emit_spirv::{Request, disassemble};
use relight_hir::wgsl::{check_file, type_name};
use relight_hir::{self as hir, Code, Decl, Module, overrides};
use relight_lower::{Conventions, Instance, Settings, print};
use salsa::Database as _;

use crate::compiler::Database;
use crate::diagnostic::Source;
use crate::files::{Files, MAX_FILE_SIZE, SourceFile};
use crate::{
    Diagnostic, Error, ErrorKind, Location, Options, Output, Severity, Stage, Target, View,
};

/// The files of a [`Compiler`](crate::Compiler) at one moment, between two edits.
///
/// Its methods are those of the compiler, but can also fail with [`ErrorKind::Cancelled`].
pub struct Snapshot<'a> {
    pub(crate) db: &'a Database,
    pub(crate) files: &'a Files,
}

impl Snapshot<'_> {
    /// See [`Compiler::compile`](crate::Compiler::compile).
    pub fn compile(&self, path: impl AsRef<Path>, options: &Options) -> Result<Output, Error> {
        self.run(path.as_ref(), |unit| unit.compile(options))
    }

    /// See [`Compiler::check`](crate::Compiler::check).
    pub fn check(
        &self,
        path: impl AsRef<Path>,
        _options: &Options,
    ) -> Result<Vec<Diagnostic>, Error> {
        self.run(path.as_ref(), |unit| Ok(unit.warnings))
    }

    /// See [`Compiler::view`](crate::Compiler::view).
    pub fn view(
        &self,
        path: impl AsRef<Path>,
        options: &Options,
        view: View,
    ) -> Result<String, Error> {
        self.run(path.as_ref(), |unit| match view {
            View::Ast => unit.tree(options),
            View::Ir => Ok(print::text(self.db, &unit.instances(options)?, type_name)),
            View::Dot => Ok(print::dot(self.db, &unit.instances(options)?, type_name)),
            View::Assembly => Ok(disassemble(unit.compile(options)?.words())),
        })
    }

    /// Checks a file, and goes on with `then` if it has no errors. No panic gets past this.
    fn run<T>(&self, path: &Path, then: impl FnOnce(Unit) -> Result<T, Error>) -> Result<T, Error> {
        let work = || {
            self.db.unwind_if_revision_cancelled();
            let file = self.files.get(self.db, path)?;
            let module = check_file(self.db, file.document.file());
            let mut unit = Unit { db: self.db, path, file, module, warnings: Vec::new() };
            unit.check()?;
            then(unit)
        };
        catch_unwind(AssertUnwindSafe(work))
            .unwrap_or_else(|payload| Err(interrupted(payload, path)))
    }
}

fn interrupted(payload: Box<dyn Any + Send>, path: &Path) -> Error {
    let reason = match payload.downcast_ref::<salsa::Cancelled>() {
        Some(salsa::Cancelled::PropagatedPanic) => Some("another thread failed"),
        Some(_) => return Error::new(ErrorKind::Cancelled, "an edit cancelled this compile"),
        None => payload
            .downcast_ref::<String>()
            .map(String::as_str)
            .or_else(|| payload.downcast_ref().copied()),
    };
    let reason = reason.unwrap_or("no reason was given");
    Error::new(
        ErrorKind::Internal,
        format!("internal error in relight while compiling {}: {reason}", path.display()),
    )
}

/// A file that is being compiled.
struct Unit<'db> {
    db: &'db Database,
    path: &'db Path,
    file: Arc<SourceFile>,
    module: &'db Module,
    warnings: Vec<Diagnostic>,
}

impl<'db> Unit<'db> {
    fn check(&mut self) -> Result<(), Error> {
        if self.file.text.len() > MAX_FILE_SIZE {
            let message =
                format!("the file is larger than the limit of {} MiB", MAX_FILE_SIZE >> 20);
            return Err(self.failure(vec![hir::Diagnostic::error(Code::Limit, None, message)]));
        }
        let document = &self.file.document;
        if self.module.diagnostics.is_empty() && document.syntax_errors().next().is_none() {
            return Ok(());
        }
        let mut semantic = self.module.diagnostics.clone();
        document.refine(self.db, &mut semantic);
        let source = Source::new(self.path, self.file.text.clone());
        let mut all = self.place(&source, semantic);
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
        if all.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
            return Err(Error::shader(all));
        }
        self.warnings = all;
        Ok(())
    }

    fn place(&self, source: &Arc<Source>, diagnostics: Vec<hir::Diagnostic>) -> Vec<Diagnostic> {
        let mut span = self.file.document.locator();
        let mut locate = |site| Location { source: source.clone(), range: span(site) };
        let place = |diagnostic: hir::Diagnostic| Diagnostic {
            severity: match diagnostic.severity {
                hir::Severity::Info => Severity::Info,
                hir::Severity::Warning => Severity::Warning,
                hir::Severity::Error => Severity::Error,
            },
            code: diagnostic.code.name(),
            message: diagnostic.message,
            path: self.path.to_owned(),
            location: diagnostic.site.map(&mut locate),
            related: diagnostic
                .related
                .into_iter()
                .map(|(site, note)| (locate(site), note))
                .collect(),
            help: diagnostic.help,
        };
        diagnostics.into_iter().map(place).collect()
    }

    fn failure(&self, errors: Vec<hir::Diagnostic>) -> Error {
        let errors = self.place(&Source::new(self.path, self.file.text.clone()), errors);
        Error::shader([self.warnings.clone(), errors].concat())
    }

    fn entry_points(&self, options: &Options) -> Result<Vec<Decl>, Error> {
        let stage = options.stage.map(|stage| match stage {
            Stage::Vertex => hir::Stage::Vertex,
            Stage::Fragment => hir::Stage::Fragment,
            Stage::Compute => hir::Stage::Compute,
        });
        let is_chosen = |decl: &Decl| {
            let function = decl.function(self.db);
            options.entry.as_ref().is_none_or(|name| *name == function.name)
                && stage
                    .is_none_or(|stage| function.entry.as_ref().is_some_and(|it| it.stage == stage))
        };
        let chosen: Vec<_> = self.module.entry_points.iter().copied().filter(is_chosen).collect();
        if !chosen.is_empty() {
            return Ok(chosen);
        }
        let stage = stage.map_or(String::new(), |stage| format!("{} ", stage.name()));
        let name = options.entry.as_ref().map_or(String::new(), |name| format!(" `{name}`"));
        let mut error = hir::Diagnostic::error(
            Code::EntryPoint,
            None,
            format!("there is no {stage}entry point{name}"),
        );
        let names: Vec<_> = self
            .module
            .entry_points
            .iter()
            .map(|it| format!("`{}`", it.function(self.db).name))
            .collect();
        error.help(match names.is_empty() {
            true => "mark a function with `@vertex`, `@fragment` or `@compute`".to_owned(),
            false => format!("the file has {}", names.join(", ")),
        });
        Err(self.failure(vec![error]))
    }

    fn request(&self, options: &Options) -> Result<Request, Error> {
        let entries = self.entry_points(options)?;
        let fixed = overrides::resolve(
            self.db,
            self.module,
            &entries,
            &options.overrides,
            options.freeze_overrides,
        );
        let Options { target, strip, flip_y, point_size, clamp_depth, .. } = *options;
        let conventions = Conventions { flip_y, point_size, clamp_depth };
        Ok(Request {
            entries,
            target,
            settings: Settings {
                checked: !options.unchecked,
                can_demote: target >= Target::Vulkan1_3,
                conventions,
            },
            strip,
            fixed: fixed.map_err(|errors| self.failure(errors))?,
            claims: self.module.claims.clone(),
            extensions: Vec::new(),
            spec_ids: overrides::spec_ids(self.db, self.module),
        })
    }

    fn compile(self, options: &Options) -> Result<Output, Error> {
        match self.file.modules.link(self.db, self.request(options)?) {
            Ok(linked) => Ok(Output { linked: linked.clone(), warnings: self.warnings }),
            Err(errors) => Err(self.failure(errors.clone())),
        }
    }

    fn instances(&self, options: &Options) -> Result<Vec<Instance<'db>>, Error> {
        let request = self.request(options)?;
        Ok(request
            .entries
            .iter()
            .map(|&it| Instance::entry_point(self.db, it, request.settings, &request.fixed))
            .collect())
    }

    /// A file without entry points still has a tree.
    fn tree(&self, options: &Options) -> Result<String, Error> {
        let is_filtered = options.entry.is_some() || options.stage.is_some();
        let entries = if is_filtered {
            self.entry_points(options)?
        } else {
            self.module.entry_points.clone()
        };
        let (source, mut span) =
            (Source::new(self.path, self.file.text.clone()), self.file.document.locator());
        let mut locate = |site| {
            let location = Location { source: source.clone(), range: span(site) };
            (location.line(), &self.file.text[location.range])
        };
        Ok(hir::print::tree(self.db, self.file.document.declarations(), &entries, &mut locate))
    }
}
