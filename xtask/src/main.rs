//! The project's own commands, run as `cargo xtask COMMAND`.

mod tools;

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Install what the tests need, and run them all
    Test {
        /// Passed on to `cargo test`
        #[arg(allow_hyphen_values = true)]
        args: Vec<OsString>,
    },
    /// Refresh the expected outputs in `test_data`
    Bless,
    /// Time relight beside its peers; `--help` lists the options
    #[command(disable_help_flag = true)]
    Bench {
        #[arg(allow_hyphen_values = true)]
        args: Vec<OsString>,
    },
    /// Test relight on mutated shaders or generated programs; `--help` lists the options
    #[command(disable_help_flag = true)]
    Fuzz {
        #[arg(allow_hyphen_values = true)]
        args: Vec<OsString>,
    },
    /// Run a command with SPIRV-Tools and lavapipe at hand
    WithTools {
        program: OsString,
        #[arg(allow_hyphen_values = true)]
        args: Vec<OsString>,
    },
}

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the workspace")
}

fn cargo(args: &[&str]) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args(args);
    command
}

fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot start `{program}`"))?;
    ensure!(status.success(), "`{program}` failed with {status}");
    Ok(())
}

fn main() -> ExitCode {
    match perform(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn perform(task: Task) -> Result<()> {
    match task {
        Task::Test { args } => {
            let mut test =
                cargo(&["test", "--workspace", "--exclude", "relight-bench", "--exclude", "xtask"]);
            run(test.args(args).envs(tools::environment()?))
        }
        Task::Bless => {
            let mut test = cargo(&["test", "--package", "relight", "--test", "test_data"]);
            run(test.env("RELIGHT_BLESS", "1").envs(tools::environment()?))
        }
        Task::Bench { args } => {
            run(&mut cargo(&[
                "build",
                "--quiet",
                "--release",
                "--package",
                "relight",
                "--package",
                "relight-bench",
            ]))?;
            let target =
                std::env::var_os("CARGO_TARGET_DIR").map_or(workspace().join("target"), Into::into);
            let mut bench = Command::new(target.join("release").join("relight-bench"));
            // Dirtying memory is for tests, and would slow whichever compiler allocates more.
            run(bench.args(args).envs(tools::environment()?).env_remove("MALLOC_PERTURB_"))
        }
        // Not a release build, which has neither the verifier nor checks for overflow.
        Task::Fuzz { args } => {
            if args.iter().any(|it| it == "editor") {
                run(&mut cargo(&["build", "--quiet", "--package", "relight"]))?;
            }
            let mut fuzz = cargo(&["run", "--quiet", "--package", "relight-fuzz", "--"]);
            run(fuzz.args(args).envs(tools::environment()?))
        }
        Task::WithTools { program, args } => {
            run(Command::new(program).args(args).envs(tools::environment()?))
        }
    }
}
