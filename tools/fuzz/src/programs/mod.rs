//! Random integer programs, run on a device in both languages and compared with an interpreter.

mod expressions;
mod interpret;
mod print;
mod statements;
mod tree;

use std::ops::Range;

use anyhow::{Result, ensure};
use fastrand::Rng;
use relight::{Compiler, Options, Target};
use relight_vulkan::{Gpu, Pipeline, Resource, Setup, Shader, validate};

use self::tree::{INPUTS, Program};
use crate::Finding;

/// How many programs share a shader.
const BATCH: u64 = 4;

/// How many sets of inputs each program is run on.
const RUNS: usize = 6;

struct Sample {
    seed: u64,
    program: Program,
    expected: Vec<u32>,
}

/// All programs have the same ones, so that a program fares alike in any batch.
fn inputs() -> Vec<u32> {
    let mut rng = Rng::with_seed(0);
    (0..RUNS * INPUTS).map(|_| expressions::word(&mut rng)).collect()
}

fn sample(seed: u64) -> Sample {
    let (mut rng, inputs) = (Rng::with_seed(seed), inputs());
    loop {
        let program = statements::generate(&mut rng);
        let results = inputs.chunks(INPUTS).map(|input| interpret::result(&program, input));
        if let Some(expected) = results.collect() {
            return Sample { seed, program, expected };
        }
    }
}

fn text_of(samples: &[Sample], path: &str) -> String {
    print::shader(&samples.iter().map(|it| &it.program).collect::<Vec<_>>(), path.ends_with("hlsl"))
}

fn compare(gpu: &Gpu, samples: &[Sample], path: &str) -> Result<()> {
    let turn = (samples[0].seed / BATCH) as usize;
    let target = Target::ALL[turn % Target::ALL.len()];
    let mut compiler = Compiler::new();
    compiler.set_file(path, text_of(samples, path));
    let options = Options::default().target(target).unchecked(turn.is_multiple_of(5));
    let output = compiler.compile(path, &options)?;
    validate(&output.to_bytes(), target.name(), &[])?;
    let resources = vec![
        Resource::Storage(vec![0; 4 * RUNS * samples.len()]),
        Resource::Storage(inputs().into_iter().flat_map(u32::to_le_bytes).collect()),
    ];
    let shader = Shader { words: output.words(), entry: "main" };
    let frame = Pipeline::compute(gpu, shader, Setup { resources, ..Setup::default() })?
        .dispatch([RUNS as u32, 1, 1])?;
    let found: Vec<_> =
        frame.resources[0].as_chunks().0.iter().map(|&it| u32::from_le_bytes(it)).collect();
    let expected: Vec<_> =
        (0..RUNS).flat_map(|run| samples.iter().map(move |it| it.expected[run])).collect();
    ensure!(
        found == expected,
        "for {target} and {:?}\nit gives {found:?}\n     not {expected:?}",
        inputs()
    );
    Ok(())
}

/// Each seed is a program, and each batch a shader.
pub fn batches(seeds: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    let end = seeds.end;
    seeds.step_by(BATCH as usize).map(move |first| first..end.min(first + BATCH))
}

pub fn check(gpu: &Gpu, batch: Range<u64>) -> Vec<Finding> {
    let samples: Vec<_> = batch.map(sample).collect();
    let in_language = |path: &str| {
        let failure = |samples: &[Sample]| {
            let error = compare(gpu, samples, path).err()?;
            Some(Finding {
                name: format!("{path}-{}", samples[0].seed),
                report: format!("{error:#}"),
                files: vec![(path.into(), text_of(samples, path))],
            })
        };
        let together = failure(&samples)?;
        Some(samples.chunks(1).find_map(failure).unwrap_or(together))
    };
    ["program.wgsl", "program.hlsl"].into_iter().filter_map(in_language).collect()
}

#[test]
fn generated_programs_compute_what_the_interpreter_does() {
    let gpu = Gpu::new().unwrap();
    if let Some(finding) = batches(0..48).flat_map(|batch| check(&gpu, batch)).next() {
        panic!("{finding}");
    }
}
