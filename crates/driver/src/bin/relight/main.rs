//! The command line, which is a thin client of the library.

mod arguments;
mod messages;
mod outputs;

use std::mem::ManuallyDrop;
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use relight::{Compiler, Error, ErrorKind};

use crate::arguments::{Arguments, Command, Compile, Inputs, Language};

/// A short run spends much of its time in the system's allocator and its page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// When several things go wrong, the highest of these is the exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    Shader = 1,
    UsageOrIo = 2,
    Internal = 3,
}

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    // Freeing the database would only delay the exit.
    let compiler = ManuallyDrop::new(Compiler::new());
    let status = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| match &command {
        Command::Check(inputs) => check(&compiler, inputs)
            .unwrap_or_else(|(status, message)| fail(inputs, status, &message)),
        Command::Compile(it) => compile(&compiler, it)
            .unwrap_or_else(|(status, message)| fail(&it.inputs, status, &message)),
    }));
    ExitCode::from(status.unwrap_or(Status::Internal) as u8)
}

type Outcome = Result<Status, (Status, String)>;

fn fail(inputs: &Inputs, status: Status, message: &str) -> Status {
    inputs.message_format.error(message);
    status
}

fn report(inputs: &Inputs, error: &Error) -> Status {
    match error.kind() {
        ErrorKind::Shader => {
            inputs.message_format.diagnostics(error.diagnostics());
            Status::Shader
        }
        ErrorKind::Io => fail(inputs, Status::UsageOrIo, &error.to_string()),
        _ => fail(inputs, Status::Internal, &error.to_string()),
    }
}

fn reject_hlsl(inputs: &Inputs) -> Result<(), (Status, String)> {
    let by_extension =
        |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("hlsl"));
    match inputs
        .files
        .iter()
        .find(|path| inputs.lang.map_or(by_extension(path), |it| it == Language::Hlsl))
    {
        Some(path) => Err((
            Status::Shader,
            format!("{} is HLSL, which relight does not support", path.display()),
        )),
        None => Ok(()),
    }
}

fn check(compiler: &Compiler, inputs: &Inputs) -> Outcome {
    reject_hlsl(inputs)?;
    let options = inputs.options();
    let mut status = Status::Success;
    for result in
        compiler.in_parallel(&inputs.files, |snapshot, path| snapshot.check(path, &options))
    {
        match result {
            Ok(warnings) => inputs.message_format.diagnostics(&warnings),
            Err(error) => status = status.max(report(inputs, &error)),
        }
    }
    Ok(status)
}

fn compile(compiler: &Compiler, arguments: &Compile) -> Outcome {
    let inputs = &arguments.inputs;
    reject_hlsl(inputs)?;
    let options = arguments.options().map_err(|message| (Status::Shader, message))?;
    let (view, extension) = arguments.emit.parts();
    let destinations =
        outputs::plan(&inputs.files, arguments.output.as_deref(), extension, view.is_some());
    let destinations = destinations.map_err(|message| (Status::UsageOrIo, message))?;

    let results = compiler.in_parallel(&inputs.files, |snapshot, path| match view {
        Some(view) => {
            Ok((snapshot.view(path, &options, view)?.into_bytes(), snapshot.check(path, &options)?))
        }
        None => snapshot
            .compile(path, &options)
            .map(|output| (output.to_bytes(), output.warnings().to_vec())),
    });
    let finish =
        |(result, destination): (Result<(Vec<u8>, Vec<_>), Error>, outputs::Destination)| {
            match result {
                Ok((bytes, warnings)) => {
                    inputs.message_format.diagnostics(&warnings);
                    let failed = |error| {
                        fail(
                            inputs,
                            Status::UsageOrIo,
                            &format!("cannot write {destination}: {error}"),
                        )
                    };
                    destination.write(&bytes).map_or_else(failed, |()| Status::Success)
                }
                Err(error) => report(inputs, &error),
            }
        };
    Ok(results.into_iter().zip(destinations).map(finish).max().unwrap_or(Status::Success))
}
