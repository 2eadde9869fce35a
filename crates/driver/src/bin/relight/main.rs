//! The command line, which is a thin client of the library.

mod arguments;
mod depfile;
mod dxc;
mod hlsl_arguments;
mod messages;
mod outputs;

use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use relight::{Compiler, Diagnostic, Error, ErrorKind};

use crate::arguments::{Arguments, Command, Compile, Inputs, MessageFormat, Warnings};
use crate::outputs::Destination;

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
        Command::Check(inputs) => check(&compiler, inputs),
        Command::Compile(arguments) => compile(&compiler, arguments),
        Command::Dxc { arguments } => dxc(&compiler, arguments),
    }));
    ExitCode::from(status.unwrap_or(Status::Internal) as u8)
}

fn fail(format: MessageFormat, status: Status, message: &str) -> Status {
    format.error(message);
    status
}

fn report(inputs: &Inputs, error: &Error) -> Status {
    match error.kind() {
        ErrorKind::Shader => {
            inputs.message_format.diagnostics(error.diagnostics());
            Status::Shader
        }
        ErrorKind::Io => fail(inputs.message_format, Status::UsageOrIo, &error.to_string()),
        _ => fail(inputs.message_format, Status::Internal, &error.to_string()),
    }
}

fn warn(inputs: &Inputs, warnings: &[Diagnostic]) -> Status {
    if inputs.warnings != Warnings::Hide {
        inputs.message_format.diagnostics(warnings);
    }
    if inputs.warnings == Warnings::Error
        && warnings.iter().any(|it| it.severity == relight::Severity::Warning)
    {
        return fail(
            inputs.message_format,
            Status::Shader,
            "there are warnings, which the options make errors",
        );
    }
    Status::Success
}

fn check(compiler: &Compiler, inputs: &Inputs) -> Status {
    let options = inputs.options();
    let results =
        compiler.in_parallel(&inputs.files, |snapshot, path| snapshot.check(path, &options));
    let statuses = results.iter().map(|result| {
        result
            .as_ref()
            .map_or_else(|error| report(inputs, error), |warnings| warn(inputs, warnings))
    });
    statuses.max().unwrap_or(Status::Success)
}

fn dxc(compiler: &Compiler, arguments: &[String]) -> Status {
    match dxc::translate(arguments) {
        Ok(runs) => runs
            .iter()
            .map(|run| compile(compiler, &Compile::parse_from(run)))
            .find(|&it| it != Status::Success)
            .unwrap_or(Status::Success),
        Err((status, message)) => fail(MessageFormat::Human, status, &message),
    }
}

/// What is made from one input.
struct Product {
    bytes: Vec<u8>,
    warnings: Vec<Diagnostic>,
    files: Vec<PathBuf>,
}

fn compile(compiler: &Compiler, arguments: &Compile) -> Status {
    let (inputs, (view, extension)) = (&arguments.inputs, arguments.emit.parts());
    let format = inputs.message_format;
    let options = match arguments.options() {
        Ok(options) => options,
        Err(message) => return fail(format, Status::Shader, &message),
    };
    let destinations = match outputs::plan(
        &inputs.files,
        arguments.output.as_deref(),
        extension,
        view.is_some(),
    ) {
        Ok(destinations) => destinations,
        Err(message) => return fail(format, Status::UsageOrIo, &message),
    };
    let results = compiler.in_parallel(&inputs.files, |snapshot, path| match view {
        Some(view) => Ok(Product {
            bytes: snapshot.view(path, &options, view)?.into_bytes(),
            warnings: snapshot.check(path, &options)?,
            files: snapshot.files(path, &options)?,
        }),
        None => snapshot.compile(path, &options).map(|it| Product {
            bytes: it.to_bytes(),
            warnings: it.warnings().to_vec(),
            files: it.files().to_vec(),
        }),
    });
    let write = |destination: &Destination, bytes: &[u8], read: &[PathBuf]| match destination
        .write(bytes, read)
    {
        Ok(()) => Status::Success,
        Err(error) => {
            fail(format, Status::UsageOrIo, &format!("cannot write {destination}: {error}"))
        }
    };
    let (mut status, mut rules, mut read) = (Status::Success, String::new(), Vec::new());
    for (result, destination) in results.into_iter().zip(&destinations) {
        status = status.max(match result {
            Ok(product) if warn(inputs, &product.warnings) != Status::Success => Status::Shader,
            Ok(product) => {
                rules.extend(
                    arguments.depfile.as_ref().map(|_| depfile::rule(destination, &product.files)),
                );
                read.extend_from_slice(&product.files);
                write(destination, &product.bytes, &product.files[1..])
            }
            Err(error) => report(inputs, &error),
        });
    }
    match &arguments.depfile {
        Some(path) if status == Status::Success => {
            write(&Destination::File(path.clone()), rules.as_bytes(), &read)
        }
        _ => status,
    }
}
