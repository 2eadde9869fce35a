//! Times relight beside naga: one process, one allocator, one thread, from text to words.

mod cold;
mod edit;
mod inputs;
mod peer;
mod permutations;

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask bench")]
struct Arguments {
    /// WGSL files, or suites as `NAME[:ID-PREFIX]`
    #[arg(default_value = "wgsl-real")]
    inputs: Vec<String>,
    /// Time a change to a literal and a recompile, on the inputs and on a generated module
    #[arg(long)]
    edit: bool,
    /// Time 64 permutations of an HLSL shader in one compiler, and in a fresh one each
    #[arg(long)]
    permutations: bool,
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

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    if arguments.permutations {
        return permutations::report(&arguments.corpus, arguments.runs);
    }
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
    println!("{} of {total} shaders. A ratio is naga's time over relight's.", shaders.len());
    if arguments.edit {
        edit::report(&shaders, arguments.runs, arguments.each)
    } else {
        cold::report(&shaders, arguments.runs, arguments.each);
        Ok(())
    }
}

/// The microseconds that `work` takes, with the freeing of its result.
fn time<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_secs_f64() * 1e6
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
