//! `compile` and `check`, on files that the command line names.

use std::io::Read;
use std::path::{Path, PathBuf};

use relight::project::{Batch, Destination, Emit, Job, Project, STANDARD_INPUT};
use relight::{Compiler, Options};

use crate::arguments::{Check, Common, Compile};
use crate::build::project_file;
use crate::{Failure, Status};

/// A job for each file, with no outputs yet.
fn jobs(compiler: &mut Compiler, files: &[PathBuf], common: &Common) -> Result<Vec<Job>, Failure> {
    let options = common.settings.apply(Options::default(), Path::new(""))?;
    let is_stdin = |file: &PathBuf| file.as_os_str() == "-";
    if files.iter().any(is_stdin) {
        let mut bytes = Vec::new();
        // A stream may never end. This much is past the limit on a file's size in any encoding.
        let result = std::io::stdin().take((1 << 29) + 4).read_to_end(&mut bytes);
        result.map_err(|error| Failure::usage(format!("cannot read standard input: {error}")))?;
        compiler.set_file(STANDARD_INPUT, relight::decode(&bytes));
    }
    let job = |file: &PathBuf| {
        let mut job = Job::new(
            if is_stdin(file) { Path::new(STANDARD_INPUT) } else { file },
            options.clone(),
        );
        job.warnings = common.warnings.unwrap_or_default();
        job
    };
    Ok(files.iter().map(job).collect())
}

fn destination(arguments: &Compile, source: &Path) -> Result<Destination, Failure> {
    let (is_text, is_stdin) = (arguments.emit != Emit::Spv, source == Path::new(STANDARD_INPUT));
    let output = arguments.output.as_deref();
    if output.map_or(is_text || is_stdin, |it| it == Path::new("-")) {
        return match is_text || arguments.files.len() == 1 {
            true => Ok(Destination::Stdout),
            false => Err(Failure::usage(
                "several modules cannot all go to standard output; give `-o` a folder",
            )),
        };
    }
    let is_folder =
        |path: &Path| path.to_string_lossy().ends_with(std::path::is_separator) || path.is_dir();
    let beside = source.with_extension(arguments.emit.extension());
    Ok(Destination::File(match output {
        Some(file) if !is_folder(file) && arguments.files.len() > 1 && !file.exists() => {
            let file = file.display();
            return Err(Failure::usage(format!(
                "several outputs cannot all be written to {file}; for a folder, write `-o {file}/`"
            )));
        }
        Some(file) if !is_folder(file) => file.to_owned(),
        Some(_) if is_stdin => {
            return Err(Failure::usage("standard input has no name, so give `-o` a file"));
        }
        Some(folder) => folder.join(beside.file_name().unwrap_or_default()),
        None => beside,
    }))
}

pub fn compile(compiler: &mut Compiler, arguments: &Compile) -> Result<Status, Failure> {
    compile_together(compiler, std::slice::from_ref(arguments))
}

/// The runs differ only in what they emit and where, so the first gives all else.
pub fn compile_together(compiler: &mut Compiler, runs: &[Compile]) -> Result<Status, Failure> {
    let Compile { files, depfile, common, .. } = &runs[0];
    let mut jobs = jobs(compiler, files, common)?;
    for job in &mut jobs {
        for run in runs {
            job.outputs.push((run.emit, destination(run, &job.source)?));
        }
    }
    let report = Batch::new(&jobs).depfile(depfile.as_deref()).run(compiler)?;
    Ok(common.message_format.report(&report))
}

/// The jobs that the given or the nearest project has for a file, if there is a project.
fn project_jobs(file: &Path, given: Option<&Path>) -> Result<Option<Vec<Job>>, Failure> {
    let nearest = || {
        let (here, file) = (std::env::current_dir().ok()?, std::path::absolute(file).ok()?);
        let found = Project::find(file.parent()?)?;
        Some(found.strip_prefix(here).unwrap_or(&found).to_owned())
    };
    let Some(path) = given.map(project_file).or_else(nearest) else { return Ok(None) };
    let project = Project::open(path)?;
    let mut jobs = project.jobs_for(file);
    if jobs.is_empty() {
        jobs.extend(project.options_for(file).into_iter().map(|it| Job::new(file, it)));
    }
    for job in &mut jobs {
        job.source = file.to_owned();
        job.discard_outputs();
    }
    Ok(Some(jobs))
}

pub fn check(compiler: &mut Compiler, arguments: &Check) -> Result<Status, Failure> {
    let (Check { files, project, common }, mut jobs) = (arguments, Vec::new());
    for alone in self::jobs(compiler, files, common)? {
        match project_jobs(&alone.source, project.as_deref())? {
            Some(listed) => jobs.extend(common.narrow(listed, Path::new(""))?),
            None => jobs.push(alone),
        }
    }
    Ok(arguments.common.message_format.report(&Batch::new(&jobs).run(compiler)?))
}
