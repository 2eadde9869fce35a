//! The command line's grammar.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use relight::project::{Emit, Warnings};

use crate::settings::Settings;

/// An incremental shader compiler: WGSL and HLSL in, Vulkan SPIR-V out.
#[derive(Parser)]
#[command(name = "relight", version, args_override_self = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compile shaders to SPIR-V, or show a stage of compiling them
    Compile(Compile),
    /// Report the errors in shaders, or in the whole project, without generating code
    Check(Check),
    /// Compile the project that relight.toml describes
    Build(Build),
    /// Build the project, and again whenever one of its files changes
    Watch(Build),
    /// Serve an editor, by the Language Server Protocol on standard input and output
    Lsp {
        /// Some editors pass this, which changes nothing
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Compile HLSL, taking DXC's own arguments
    #[command(disable_help_flag = true)]
    Dxc {
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        arguments: Vec<String>,
    },
    /// Print a script that completes relight's arguments in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Common {
    /// How to write diagnostics, which go to standard error
    #[arg(long, default_value = "human", value_name = "FORMAT")]
    pub message_format: MessageFormat,
    /// What to do with warnings [default: show]
    #[arg(long, value_name = "ACTION")]
    pub warnings: Option<Warnings>,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Parser)]
#[command(args_override_self = true)]
pub struct Compile {
    /// The shaders, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// A file, a folder, or `-` for standard output [default: FILE with `.spv`, or `-` for text]
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// What to write
    #[arg(long, default_value = "spv")]
    pub emit: Emit,
    /// Write a Make rule that lists the files which each output was made from
    #[arg(long, value_name = "PATH")]
    pub depfile: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Check {
    /// The shaders, or `-` for standard input [default: those of the project]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The project file or its folder [default: the nearest relight.toml]
    #[arg(long, value_name = "PATH")]
    pub project: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Build {
    /// The project file or its folder [default: the nearest relight.toml]
    #[arg(long, value_name = "PATH")]
    pub project: Option<PathBuf>,
    /// The folder for the outputs, in place of the project's
    #[arg(short, long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum MessageFormat {
    Human,
    Short,
    Json,
}
