//! The command line's grammar.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use relight::{Language, Options, Stage, Target, View};

use crate::hlsl_arguments::HlslArguments;

/// An incremental shader compiler: WGSL and HLSL in, Vulkan SPIR-V out.
#[derive(Parser)]
#[command(name = "relight", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compile shaders to SPIR-V, or show a stage of compiling them
    Compile(Box<Compile>),
    /// Report the errors in shaders, without generating code
    Check(Box<Inputs>),
    /// Compile HLSL, taking DXC's own arguments
    #[command(disable_help_flag = true)]
    Dxc {
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        arguments: Vec<String>,
    },
}

#[derive(Args)]
pub struct Inputs {
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The source language [default: by the file's extension]
    #[arg(long)]
    pub lang: Option<Language>,
    /// Add a folder to search for included files
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// Compile only this entry point [default for HLSL: main]
    #[arg(short, long)]
    entry: Option<String>,
    /// Compile only the entry points of this stage, or compile HLSL as this stage
    #[arg(long, value_parser = PossibleValuesParser::new(Stage::ALL.iter().map(|it| it.name())).try_map(|it| Stage::from_name(&it).ok_or("no such stage")))]
    stage: Option<Stage>,
    /// How to write diagnostics, which go to standard error
    #[arg(long, default_value = "human", value_name = "FORMAT")]
    pub message_format: MessageFormat,
    /// What to do with warnings
    #[arg(long, default_value = "show", value_name = "ACTION")]
    pub warnings: Warnings,
    #[command(flatten)]
    hlsl: HlslArguments,
}

#[derive(Parser)]
#[command(args_override_self = true, about = None, long_about = None)]
pub struct Compile {
    #[command(flatten)]
    pub inputs: Inputs,
    /// A file, a folder, or `-` for standard output [default: FILE with `.spv`, or `-` for text]
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,

    /// Fix an override, given by name or by id
    #[arg(long = "override", value_name = "NAME=VALUE", value_parser = name_and_value)]
    overrides: Vec<(String, String)>,
    /// Fix the other overrides at their defaults, and report pipeline-creation errors
    #[arg(long)]
    freeze_overrides: bool,
    /// From vulkan1.0 to vulkan1.4, or vulkan1.1spirv1.4
    #[arg(long, default_value_t, value_name = "TARGET")]
    target_env: Target,
    /// Do not clamp indices or bound loops
    #[arg(long)]
    unchecked: bool,
    /// Allow this SPIR-V extension, or `KHR` for all of those, and no other [default: any]
    #[arg(long = "extension", value_name = "NAME")]
    extensions: Vec<String>,
    /// Leave names out of the module
    #[arg(long)]
    strip: bool,
    /// Negate the Y of each vertex's position
    #[arg(long)]
    flip_y: bool,
    /// Do not write a point size from WGSL's vertex shaders
    #[arg(long)]
    no_point_size: bool,
    /// Clamp the depth that a fragment shader writes to the range 0 to 1
    #[arg(long)]
    clamp_depth: bool,
    /// What to write
    #[arg(long, default_value = "spv")]
    pub emit: Emit,
    /// Write a Make rule that lists the files which each output was made from
    #[arg(long, value_name = "PATH")]
    pub depfile: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Warnings {
    Show,
    Hide,
    /// Fail, and write no output
    Error,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum MessageFormat {
    Human,
    Short,
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Emit {
    /// The binary module
    Spv,
    /// The module as text
    Spvasm,
    /// The checked tree and the interface
    Ast,
    /// The SSA
    Ir,
    /// The SSA as a Graphviz graph
    Dot,
}

impl Emit {
    /// The view, unless it is the binary, and the extension of its files.
    pub fn parts(self) -> (Option<View>, &'static str) {
        match self {
            Self::Spv => (None, "spv"),
            Self::Spvasm => (Some(View::Assembly), "spvasm"),
            Self::Ast => (Some(View::Ast), "ast"),
            Self::Ir => (Some(View::Ir), "ir"),
            Self::Dot => (Some(View::Dot), "dot"),
        }
    }
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .ok_or("expected NAME=VALUE")
}

impl Inputs {
    pub fn options(&self) -> Options {
        let mut options = self.include_dirs.iter().fold(self.hlsl.options(), Options::include_dir);
        options = self.lang.into_iter().fold(options, Options::language);
        options = self.entry.iter().fold(options, Options::entry);
        options = self.stage.into_iter().fold(options, Options::stage);
        self.defines.iter().fold(options, |options, define| {
            let (name, value) = define.split_once('=').unwrap_or((define, "1"));
            options.define(name, value)
        })
    }
}

impl Compile {
    /// Fails if an override's value is neither a number nor a boolean.
    pub fn options(&self) -> Result<Options, String> {
        let mut options = (self.inputs.options())
            .target(self.target_env)
            .freeze_overrides(self.freeze_overrides)
            .unchecked(self.unchecked)
            .strip(self.strip)
            .flip_y(self.flip_y)
            .clamp_depth(self.clamp_depth);
        options =
            self.no_point_size.then_some(false).into_iter().fold(options, Options::point_size);
        options = self.extensions.iter().fold(options, Options::allow_extension);
        for (name, text) in &self.overrides {
            let value = text.parse::<f64>().or_else(|_| text.parse::<bool>().map(f64::from));
            let value = value.map_err(|_| {
                format!("`{text}`, given for `{name}`, is not a number, `true` or `false`")
            })?;
            options = options.override_value(name, value);
        }
        Ok(options)
    }
}
