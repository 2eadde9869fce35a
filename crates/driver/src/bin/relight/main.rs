//! The command line, which is a thin client of the library.

mod arguments;
mod build;
mod compile;
mod dxc;
mod events;
mod lsp;
mod messages;
mod settings;
mod watch;

use std::io::Write;
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use relight::{Compiler, Error, ErrorKind};

use crate::arguments::{Arguments, Command, Compile, MessageFormat};

/// When several things go wrong, the highest of these is the exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    Shader = 1,
    UsageOrIo = 2,
    Internal = 3,
}

impl Status {
    fn of(error: &Error) -> Self {
        match error.kind() {
            ErrorKind::Shader => Self::Shader,
            ErrorKind::Io | ErrorKind::Project => Self::UsageOrIo,
            _ => Self::Internal,
        }
    }
}

/// What stops a command as a whole.
enum Failure {
    Message(Status, String),
    Library(Error),
}

impl Failure {
    fn usage(message: impl Into<String>) -> Self {
        Self::Message(Status::UsageOrIo, message.into())
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Message(_, message) => message.fmt(f),
            Self::Library(error) => error.fmt(f),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Library(error)
    }
}

fn main() -> ExitCode {
    let command = ManuallyDrop::new(parse());
    // Freeing the database would only delay the exit.
    let mut compiler = ManuallyDrop::new(Compiler::new());
    let status = catch_unwind(AssertUnwindSafe(|| run(&mut compiler, &command)));
    ExitCode::from(status.unwrap_or(Status::Internal) as u8)
}

/// Build systems start `compile` and `dxc` once for each shader, so those do not pay for setting up
/// the options of the other commands.
fn parse() -> Command {
    let arguments = || std::env::args_os().skip(1);
    let quick = match arguments().next() {
        Some(name) if name == "compile" => {
            Compile::try_parse_from(arguments()).ok().map(Command::Compile)
        }
        Some(name) if name == "dxc" => {
            let arguments: Option<_> =
                arguments().skip(1).map(|it| it.into_string().ok()).collect();
            arguments.map(|arguments| Command::Dxc { arguments })
        }
        _ => None,
    };
    quick.unwrap_or_else(|| Arguments::parse().command)
}

fn run(compiler: &mut Compiler, command: &Command) -> Status {
    let (format, result) = match command {
        Command::Compile(it) => (it.common.message_format, compile::compile(compiler, it)),
        Command::Check(it) if it.files.is_empty() => {
            (it.common.message_format, build::check(compiler, it))
        }
        Command::Check(it) => (it.common.message_format, compile::check(compiler, it)),
        Command::Build(it) => (it.common.message_format, build::build(compiler, it)),
        Command::Watch(it) => (it.common.message_format, watch::watch(compiler, it)),
        Command::Lsp { .. } => (MessageFormat::Human, lsp::serve()),
        Command::Dxc { arguments } => (MessageFormat::Human, dxc(compiler, arguments)),
        Command::Completions { shell } => (MessageFormat::Human, completions(*shell)),
    };
    result.unwrap_or_else(|failure| format.failure(&failure))
}

fn dxc(compiler: &mut Compiler, arguments: &[String]) -> Result<Status, Failure> {
    if let Some(answer) = dxc::answer(arguments) {
        return print(answer.as_bytes());
    }
    let runs: Vec<_> = dxc::translate(arguments)?.iter().map(Compile::parse_from).collect();
    compile::compile_together(compiler, &runs)
}

fn completions(shell: clap_complete::Shell) -> Result<Status, Failure> {
    // Not straight to standard output, where a closed pipe would be a panic.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "relight", &mut script);
    print(&script)
}

fn print(text: &[u8]) -> Result<Status, Failure> {
    match std::io::stdout().write_all(text) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Failure::usage(format!("cannot write standard output: {error}")))
        }
        _ => Ok(Status::Success),
    }
}
