//! Times relight beside its peers, by each route that users take.

mod cold;
mod edit;
mod editor;
mod execution;
mod headers;
mod inputs;
mod outputs;
mod peer;
mod permutations;
mod processes;
mod project;

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};

#[derive(Parser)]
#[command(name = "cargo xtask bench")]
struct Arguments {
    /// WGSL files, or suites as `NAME[:ID-PREFIX]`
    #[arg(default_value = "wgsl-real")]
    inputs: Vec<String>,
    /// Run just these parts
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
    /// Take every case of a suite, and not just those marked `bench`
    #[arg(long)]
    all: bool,
    /// Print a line for each file
    #[arg(long)]
    each: bool,
    /// How many times each compiler compiles each file
    #[arg(long, default_value_t = 15, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// The folder that holds the suites, as `NAME.jsonl.xz`
    #[arg(long, default_value = "../shared/corpus")]
    corpus: PathBuf,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// WGSL in process with a fresh compiler, beside naga
    Cold,
    /// A change to a literal and a recompile, beside naga's whole compile
    Edit,
    /// The language server through its pipes: a keystroke beside naga's validation, and each request
    Editor,
    /// Words in a module beside naga's, and the time of `check` and of each view
    Outputs,
    /// `relight compile` beside naga's program, in time and in memory
    Compile,
    /// `relight dxc` beside glslang
    Dxc,
    /// 64 permutations of an HLSL shader in one compiler, and in a fresh one each
    Permutations,
    /// An edit to an HLSL header, beside a cold build of all that include it
    Headers,
    /// `relight build` on two cores and on one, and a save under `relight watch`
    Project,
    /// The run time of compute shaders, beside that of naga's and glslang's modules
    Execution,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let Arguments { runs, each, all, ref corpus, ref only, .. } = arguments;
    let shaders = comparable(&arguments)?;
    for part in Part::value_variants().iter().filter(|it| only.is_empty() || only.contains(it)) {
        let title = part.to_possible_value().and_then(|it| it.get_help().map(ToString::to_string));
        println!("\n{}", title.unwrap_or_default());
        match part {
            Part::Cold => cold::report(&shaders, runs, each),
            Part::Edit => edit::report(&shaders, runs, each)?,
            Part::Editor => editor::report(runs)?,
            Part::Outputs => outputs::report(&shaders, runs)?,
            Part::Compile => processes::compile(&shaders, runs, each)?,
            Part::Dxc => processes::dxc(&inputs::HlslSuite::load(corpus, all)?, runs, each)?,
            Part::Permutations => {
                permutations::report(&inputs::HlslSuite::load(corpus, true)?, runs)?
            }
            Part::Headers => headers::report(&inputs::HlslSuite::load(corpus, true)?, runs)?,
            Part::Project => {
                project::report(&inputs::load(&arguments.inputs, corpus, true)?, runs)?
            }
            Part::Execution => execution::report(runs)?,
        }
    }
    Ok(())
}

/// The inputs that both relight and naga compile.
fn comparable(arguments: &Arguments) -> Result<Vec<inputs::Shader>> {
    let mut shaders = inputs::load(&arguments.inputs, &arguments.corpus, arguments.all)?;
    let total = shaders.len();
    shaders.retain(|shader| match (cold::compile(&shader.text), peer::accepts(&shader.text)) {
        (Ok(_), true) => true,
        (ours, _) => {
            eprintln!(
                "left out, as {} rejects it: {}",
                if ours.is_err() { "relight" } else { "naga" },
                shader.name
            );
            false
        }
    });
    ensure!(!shaders.is_empty(), "there is nothing that both compile");
    println!(
        "{} of {total} WGSL shaders. In a ratio, higher is better for relight.",
        shaders.len()
    );
    Ok(shaders)
}

/// The microseconds that `work` takes, with the freeing of its result.
fn time<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_secs_f64() * 1e6
}

/// The median times of two pieces of work. They take turns, so that noise hits both alike.
fn in_turns<A, B>(runs: u32, mut a: impl FnMut() -> A, mut b: impl FnMut() -> B) -> (f64, f64) {
    let (a, b) = (0..runs).map(|_| (time(&mut a), time(&mut b))).unzip();
    (median(a), median(b))
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

fn summary(title: &str, ratios: &[f64]) {
    if let Some(lowest) = ratios.iter().copied().reduce(f64::min) {
        println!(
            "{title:<44} {:>4} files {:>7.2}x   lowest {lowest:.2}x",
            ratios.len(),
            geometric_mean(ratios)
        );
    }
}
