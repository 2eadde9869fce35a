//! Building a project from Cargo.

use std::path::{Path, PathBuf};

use super::{Batch, Project};
use crate::disk::resolved;
use crate::{Compiler, Error, ErrorKind, Style, render};

/// Builds a project into `OUT_DIR`. Call it from `build.rs`.
///
/// Cargo is told to run the script again when a file that was read changes, or a shader is added.
/// Warnings become Cargo's warnings.
///
/// ```no_run
/// fn main() -> Result<(), relight::Error> {
///     relight::project::build_script("relight.toml")
/// }
/// ```
///
/// # Errors
///
/// If the project or any of its shaders has errors. Returned from `main`, they show with their source.
#[allow(clippy::needless_doctest_main)]
pub fn build_script(project: impl AsRef<Path>) -> Result<(), Error> {
    let output = std::env::var_os("OUT_DIR").map(PathBuf::from).ok_or_else(|| {
        Error::new(ErrorKind::Io, "OUT_DIR is not set, so this is not running as a build script")
    })?;
    let mut project = Project::open(project)?;
    project.set_output(&output);
    let (compiler, jobs) = (Compiler::new(), project.jobs()?);
    let report = Batch::new(&jobs).only_changes().run(&compiler)?;

    let patterns = project.groups.iter().flat_map(|group| &group.files);
    let folders = patterns.filter_map(|it| Some(project.root().join(".").join(it.top()?)));
    // Cargo looks at all that is below a folder, so one that holds its own outputs would never be
    // fresh. Nor would a path at which there is nothing.
    let folders = folders.filter(|it| !resolved(&output).starts_with(resolved(it)));
    let paths = compiler.paths().into_iter().chain([project.path().to_owned()]).chain(folders);
    for path in paths.filter(|it| it.exists()) {
        println!(
            "cargo::rerun-if-changed={}",
            path.display().to_string().replace(['\n', '\r'], "?")
        );
    }

    let diagnostics: Vec<_> = report.diagnostics().cloned().collect();
    match report.errors().max_by_key(|it| it.kind() != ErrorKind::Shader) {
        Some(error) if error.kind() == ErrorKind::Shader => Err(Error::shader(diagnostics)),
        Some(error) => Err(error.clone()),
        None => {
            render(&diagnostics, Style::Short)
                .lines()
                .for_each(|it| println!("cargo::warning={it}"));
            Ok(())
        }
    }
}
