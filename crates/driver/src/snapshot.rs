//! The files at one moment, and the boundary that no panic crosses.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use relight_lower::print;
use salsa::Database as _;

use crate::compiler::Database;
use crate::files::Files;
use crate::reflection::Reflection;
use crate::unit::Unit;
use crate::{Diagnostic, Error, ErrorKind, Options, Output, View, bindings};

/// The files of a [`Compiler`](crate::Compiler) at one moment, between two edits.
///
/// Its methods are those of the compiler, but can also fail with [`ErrorKind::Cancelled`].
pub struct Snapshot<'a> {
    pub(crate) db: &'a Database,
    pub(crate) files: &'a Arc<Files>,
}

impl Snapshot<'_> {
    /// See [`Compiler::compile`](crate::Compiler::compile).
    pub fn compile(&self, path: impl AsRef<Path>, options: &Options) -> Result<Output, Error> {
        self.run(path.as_ref(), options, |unit| unit.compile())
    }

    /// See [`Compiler::check`](crate::Compiler::check).
    pub fn check(
        &self,
        path: impl AsRef<Path>,
        options: &Options,
    ) -> Result<Vec<Diagnostic>, Error> {
        self.run(path.as_ref(), options, |unit| unit.check_options())
    }

    /// See [`Compiler::view`](crate::Compiler::view).
    pub fn view(
        &self,
        path: impl AsRef<Path>,
        options: &Options,
        view: View,
    ) -> Result<String, Error> {
        self.run(path.as_ref(), options, |unit| match view {
            View::Ast => unit.tree(),
            View::Ir => Ok(print::text(self.db, &unit.instances()?, unit.type_name())),
            View::Dot => Ok(print::dot(self.db, &unit.instances()?, unit.type_name())),
            View::Assembly => unit.assembly(),
            View::Reflection => Ok(bindings::json(unit.reflect()?)),
            View::Rust => Ok(bindings::rust(unit.reflect()?, unit.compile()?.words())),
            View::C => Ok(bindings::c_words(&unit.array_name(), unit.compile()?.words())),
            View::CBytes => Ok(bindings::c_bytes(&unit.array_name(), &unit.compile()?.to_bytes())),
        })
    }

    /// See [`Compiler::reflect`](crate::Compiler::reflect).
    pub fn reflect(&self, path: impl AsRef<Path>, options: &Options) -> Result<Reflection, Error> {
        self.run(path.as_ref(), options, |unit| unit.reflect().cloned())
    }

    /// The file, each that it includes or imports and any `wesl.toml`, if it has no errors.
    pub fn files(&self, path: impl AsRef<Path>, options: &Options) -> Result<Vec<PathBuf>, Error> {
        self.run(path.as_ref(), options, |unit| Ok(unit.files()))
    }

    /// Checks a file, and goes on with `then` if it has no errors. No panic gets past this.
    fn run<T>(
        &self,
        path: &Path,
        options: &Options,
        then: impl FnOnce(Unit) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let work = || {
            self.db.unwind_if_revision_cancelled();
            then(Unit::check(self, path, options)?)
        };
        catch_unwind(AssertUnwindSafe(|| with_enough_stack(work)))
            .unwrap_or_else(|payload| Err(interrupted(payload, path)))
    }
}

/// The deepest shaders fit in 1 MiB only with optimized frames, which a build script does not have.
fn with_enough_stack<T>(work: impl FnOnce() -> T) -> T {
    match option_env!("RELIGHT_OPT_LEVEL") {
        Some("0") => stacker::maybe_grow(4 << 20, 8 << 20, work),
        _ => work(),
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
