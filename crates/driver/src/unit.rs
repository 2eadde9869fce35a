//! Runs the queries for one file and its options.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use relight_emit_spirv::reflection::Reflection;
use relight_emit_spirv::{Linked, Request, disassemble};
use relight_hir::print::TypeName;
use relight_hir::wgsl::Dialect;
use relight_hir::{self as hir, Code, Decl, Module, Source, hlsl, overrides, wgsl};
use relight_lower::{Conventions, Instance, Settings};

use crate::compiler::Database;
use crate::confinement::{self, Confined};
use crate::files::{Files, MAX_FILE_SIZE, SourceFile};
use crate::packages::Locating;
use crate::{Diagnostic, Error, Language, Options, Output, Severity, Snapshot, Target};

/// The input from which the queries for a file start.
pub(crate) enum Root {
    Hlsl(hlsl::Unit),
    /// With the manifests that were read to place it.
    Wgsl(wgsl::File, Vec<Source>),
}

impl Root {
    pub fn of(
        snapshot: &Snapshot,
        file: &SourceFile,
        path: &Path,
        options: &Options,
    ) -> Result<Self, Error> {
        let (db, folders) = (snapshot.db, options.confined_to.clone());
        let host = Confined { files: snapshot.files.clone(), folders };
        if options.language.unwrap_or_else(|| Language::of(path)) == Language::Hlsl {
            return Ok(Self::Hlsl(file.unit(db, host, path, options.hlsl_config(path))));
        }
        let document = file.document();
        if document.dialect() == Dialect::Plain {
            return Ok(Self::Wgsl(document.file(db, None), Vec::new()));
        }
        let (place, manifests) = Locating { db, host, path }.place(document.dialect(), options)?;
        Ok(Self::Wgsl(document.file(db, Some(place)), manifests))
    }
}

/// A file that has no errors, and is being compiled.
pub(crate) struct Unit<'db> {
    pub db: &'db Database,
    pub path: &'db Path,
    pub file: Arc<SourceFile>,
    /// Set if the file is HLSL.
    pub hlsl: Option<hlsl::Unit>,
    /// Set if the file is WGSL.
    pub wgsl: Option<wgsl::File>,
    pub table: &'db Files,
    manifests: Vec<Source>,
    pub options: &'db Options,
    module: &'db Module,
    pub warnings: Vec<Diagnostic>,
}

impl<'db> Unit<'db> {
    pub fn check(
        snapshot: &Snapshot<'db>,
        path: &'db Path,
        options: &'db Options,
    ) -> Result<Self, Error> {
        let (db, table, file) = (snapshot.db, snapshot.files, snapshot.files.get(path)?);
        let (hlsl, wgsl, manifests, module) = match Root::of(snapshot, &file, path, options)? {
            Root::Hlsl(unit) => (Some(unit), None, Vec::new(), hlsl::check_unit(db, unit)),
            Root::Wgsl(root, manifests) => {
                (None, Some(root), manifests, wgsl::check_file(db, root))
            }
        };
        let warnings = Vec::new();
        let mut unit =
            Self { db, path, file, hlsl, wgsl, table, manifests, options, module, warnings };
        if unit.file.text.len() > MAX_FILE_SIZE {
            let message =
                format!("the file is larger than the limit of {} MiB", MAX_FILE_SIZE >> 20);
            return Err(unit.failure(vec![hir::Diagnostic::error(Code::Limit, None, message)]));
        }
        unit.warnings = unit.place_checked(&module.diagnostics);
        if unit.warnings.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
            if !options.confined_to.is_empty() {
                unit.warnings.iter_mut().for_each(confinement::explain);
            }
            snapshot.files.explain_size(&mut unit.warnings);
            return Err(Error::shader(unit.warnings));
        }
        Ok(unit)
    }

    pub fn type_name(&self) -> TypeName {
        if self.hlsl.is_some() { hlsl::type_name } else { wgsl::type_name }
    }

    fn failure(&self, errors: Vec<hir::Diagnostic>) -> Error {
        Error::shader([self.warnings.clone(), self.place(errors)].concat())
    }

    fn entry_points(&self) -> Result<Vec<Decl>, Error> {
        let Options { entry, stage, .. } = self.options;
        // In HLSL the options have made the entry points, and so need not choose among them.
        let is_chosen = |decl: &Decl| {
            let function = decl.function(self.db);
            self.hlsl.is_some()
                || entry.as_ref().is_none_or(|name| *name == function.name)
                    && stage.is_none_or(|stage| {
                        function.entry.as_ref().is_some_and(|it| it.stage == stage)
                    })
        };
        let chosen: Vec<_> = self.module.entry_points.iter().copied().filter(is_chosen).collect();
        if !chosen.is_empty() {
            return Ok(chosen);
        }
        let stage = stage.map_or(String::new(), |stage| format!("{} ", stage.name()));
        let name = entry.as_ref().map_or(String::new(), |name| format!(" `{name}`"));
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
        Err(self.failure(vec![self.module.no_entry_point.clone().unwrap_or(error)]))
    }

    fn request(&self) -> Result<Request, Error> {
        let (options, entries) = (self.options, self.entry_points()?);
        let fixed = overrides::resolve(
            self.db,
            self.module,
            &entries,
            &options.overrides,
            options.freeze_overrides,
        );
        let Options {
            target, strip, flip_y, point_size, clamp_depth, keep_unused_resources, ..
        } = *options;
        let conventions = Conventions {
            flip_y,
            point_size: point_size.unwrap_or(self.hlsl.is_none()),
            clamp_depth,
        };
        Ok(Request {
            entries,
            target,
            settings: Settings {
                checked: !options.unchecked,
                can_demote: target >= Target::Vulkan1_3,
                debug_info: options.debug_info,
                conventions,
            },
            strip,
            fixed: fixed.map_err(|errors| self.failure(errors))?,
            spec_ids: overrides::spec_ids(self.db, self.module),
            claims: self.module.claims.clone(),
            keep_unused_resources,
            extensions: options.extensions.clone(),
        })
    }

    /// Looks for what the options name, and returns the warnings.
    pub fn check_options(self) -> Result<Vec<Diagnostic>, Error> {
        let Options { entry, overrides, freeze_overrides, .. } = self.options;
        if entry.is_some() || !overrides.is_empty() || *freeze_overrides {
            self.request()?;
        }
        Ok(self.warnings)
    }

    fn link(&self) -> Result<Linked, Error> {
        let linked = self.file.modules.link(self.db, self.request()?).as_ref();
        Ok(self.with_debug_info(linked.map_err(|errors| self.failure(errors.clone()))?))
    }

    pub fn compile(mut self) -> Result<Output, Error> {
        let linked = self.link()?;
        self.warnings.extend(self.place(linked.warnings.clone()));
        Ok(Output { linked, files: self.files(), warnings: self.warnings })
    }

    pub fn assembly(self) -> Result<String, Error> {
        disassemble(&self.link()?.words).map_err(|reason| {
            let message =
                format!("this module's inline SPIR-V cannot be shown as assembly: {reason}");
            self.failure(vec![hir::Diagnostic::error(Code::Unsupported, None, message)])
        })
    }

    pub fn reflect(&self) -> Result<&'db Reflection, Error> {
        let reflection = self.file.modules.reflect(self.db, self.request()?, self.language());
        reflection.map_err(|errors| self.failure(errors.clone()))
    }

    pub fn files(&self) -> Vec<PathBuf> {
        let included =
            self.hlsl.iter().flat_map(|&unit| hlsl::files_read(self.db, unit).iter().skip(1));
        let others =
            included.chain(self.imported().iter().map(|it| &it.source)).chain(&self.manifests);
        std::iter::once(self.path.to_owned())
            .chain(others.map(|it| it.path(self.db).clone()))
            .collect()
    }

    pub fn imported(&self) -> &'db [wgsl::Imported] {
        self.wgsl.map_or(&[], |root| wgsl::imported(self.db, root))
    }

    pub fn instances(&self) -> Result<Vec<Instance<'db>>, Error> {
        let request = self.request()?;
        let instance = |&it| Instance::entry_point(self.db, it, request.settings, &request.fixed);
        let entries: Vec<_> = request.entries.iter().map(instance).collect();
        relight_lower::reachable(self.db, &entries).map_err(|error| self.failure(vec![error]))
    }

    /// A file without entry points still has a tree.
    pub fn tree(&self) -> Result<String, Error> {
        let is_filtered = self.options.entry.is_some() || self.options.stage.is_some();
        let entries =
            if is_filtered { self.entry_points()? } else { self.module.entry_points.clone() };
        let declarations = match self.hlsl {
            Some(unit) => hlsl::declarations(self.db, unit),
            None => self.wgsl.iter().flat_map(|it| it.declarations(self.db)).collect(),
        };
        Ok(self.with_locator(|locator| {
            let mut locate = |site| {
                locator
                    .locate(site)
                    .map(|it| (it.line(), it.source.text[it.range.clone()].to_owned()))
            };
            hir::print::tree(
                self.db,
                &declarations,
                &entries,
                self.module,
                self.type_name(),
                &mut locate,
            )
        }))
    }
}
