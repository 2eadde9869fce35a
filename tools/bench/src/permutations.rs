//! The 64 permutations of a header-heavy shader, in one compiler and in one each.

use anyhow::{Result, ensure};
use relight::{HlslVersion, Options, Output, Stage};

use crate::in_turns;
use crate::inputs::HlslSuite;

const SHADER: &str = "FidelityFX-FSR2/src/ffx-fsr2-api/shaders/ffx_fsr2_accumulate_pass.hlsl";

/// What FSR 2's own build defines, and below it, what it permutes.
const FIXED: &str = "FFX_GPU=1 FFX_HLSL=1 FFX_HLSL_6_2=1 FFX_HALF=0 \
    FFX_FSR2_OPTION_UPSAMPLE_SAMPLERS_USE_DATA_HALF=0 FFX_FSR2_OPTION_ACCUMULATE_SAMPLERS_USE_DATA_HALF=0 \
    FFX_FSR2_OPTION_REPROJECT_SAMPLERS_USE_DATA_HALF=1 FFX_FSR2_OPTION_UPSAMPLE_USE_LANCZOS_TYPE=2 \
    FFX_FSR2_OPTION_POSTPROCESSLOCKSTATUS_SAMPLERS_USE_DATA_HALF=0";
const PERMUTED: [&str; 6] = [
    "REPROJECT_USE_LANCZOS_TYPE",
    "HDR_COLOR_INPUT",
    "LOW_RESOLUTION_MOTION_VECTORS",
    "JITTERED_MOTION_VECTORS",
    "INVERTED_DEPTH",
    "APPLY_SHARPENING",
];

fn options(bits: usize) -> Options {
    let options =
        Options::default().entry("CS").stage(Stage::Compute).hlsl_version(HlslVersion::V2018);
    let fixed = FIXED.split(' ').filter_map(|it| it.split_once('='));
    let options = fixed.fold(options, |options, (name, value)| options.define(name, value));
    PERMUTED.iter().enumerate().fold(options, |options, (index, name)| {
        options.define(format!("FFX_FSR2_OPTION_{name}"), (bits >> index & 1).to_string())
    })
}

pub fn report(suite: &HlslSuite, runs: u32) -> Result<()> {
    let compiler = || suite.compiler();
    let all: Vec<_> = (0..1 << PERMUTED.len()).map(options).collect();
    let apart =
        || all.iter().map(|it| compiler().compile(SHADER, it)).collect::<Result<Vec<Output>, _>>();
    let together = || {
        let compiler = compiler();
        all.iter().map(|it| compiler.compile(SHADER, it)).collect::<Result<Vec<Output>, _>>()
    };
    ensure!(
        apart()?.iter().zip(&together()?).all(|(a, b)| a.same_code(b)),
        "sharing changed a module"
    );
    let (fresh, shared) = in_turns(runs, apart, together);
    let (fresh, shared) = (fresh / 1e3, shared / 1e3);
    println!("{} permutations of {SHADER}", all.len());
    println!(
        "a compiler each {fresh:.0} ms   one compiler {shared:.0} ms   {:.2}x",
        fresh / shared
    );
    Ok(())
}
