//! Whole processes, from their start to their exit.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use crate::inputs::{HlslCase, HlslSuite, Shader};
use crate::{in_turns, summary};

/// The `relight` that was built with this program.
pub fn relight() -> Result<PathBuf> {
    Ok(std::env::current_exe()?.with_file_name(format!("relight{}", std::env::consts::EXE_SUFFIX)))
}

pub fn succeeds(command: &mut Command) -> bool {
    command.stdout(Stdio::null()).stderr(Stdio::null()).status().is_ok_and(|it| it.success())
}

pub fn is_installed(program: &str) -> bool {
    let found = succeeds(Command::new(program).arg("--version"));
    if !found {
        println!("left out, as `{program}` is not installed");
    }
    found
}

pub fn write(path: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(path.parent().context("a file in a folder")?)?;
    Ok(fs::write(path, text)?)
}

/// Their time over ours, if both succeed.
fn ratio(mut ours: Command, mut theirs: Command, runs: u32, shown: Option<&str>) -> Option<f64> {
    (succeeds(&mut ours) && succeeds(&mut theirs)).then_some(())?;
    let (ours, theirs) = in_turns(runs, || succeeds(&mut ours), || succeeds(&mut theirs));
    shown.inspect(|name| {
        println!("{ours:>8.0} us {theirs:>8.0} us {:>6.2}x  {name}", theirs / ours)
    });
    Some(theirs / ours)
}

/// In kilobytes, by GNU `time`. A child of this process would be charged with this process's own.
fn peak_memory(command: &Command) -> Option<f64> {
    let mut timed = Command::new("time");
    let output = timed
        .args(["-f", "%M"])
        .arg(command.get_program())
        .args(command.get_args())
        .output()
        .ok()?;
    String::from_utf8_lossy(&output.stderr).lines().last()?.parse().ok()
}

pub fn compile(shaders: &[Shader], runs: u32, each: bool) -> Result<()> {
    if !is_installed("naga") {
        return Ok(());
    }
    let (folder, relight) = (tempfile::tempdir()?, relight()?);
    let [source, first, second] =
        ["shader.wgsl", "a.spv", "b.spv"].map(|it| folder.path().join(it));
    let commands = || {
        let (mut ours, mut theirs) = (Command::new(&relight), Command::new("naga"));
        ours.arg("compile").arg(&source).arg("-o").arg(&first);
        theirs
            .args(["--index-bounds-check-policy", "Restrict", "--spirv-version", "1.3"])
            .args([&source, &second]);
        (ours, theirs)
    };
    let mut bands = [("under 10 KB", vec![]), ("10 to 50 KB", vec![]), ("over 50 KB", vec![])];
    for Shader { name, text } in shaders {
        write(&source, text)?;
        let (ours, theirs) = commands();
        let band = [10_000, 50_000].partition_point(|&limit| limit <= text.len());
        bands[band].1.extend(ratio(ours, theirs, runs, each.then_some(name)));
    }
    bands.iter().for_each(|(title, ratios)| summary(title, ratios));
    // The last is the largest.
    let (ours, theirs) = commands();
    if let Some((ours, theirs)) = peak_memory(&ours).zip(peak_memory(&theirs)) {
        println!(
            "peak memory on the largest: {ours} KB, and naga {theirs} KB   {:.2}x",
            theirs / ours
        );
    }
    Ok(())
}

fn glslang_stage(stage: &str) -> &str {
    match stage {
        "tess-control" | "hull" => "tesc",
        "tess-eval" | "domain" => "tese",
        "pixel" => "frag",
        _ => &stage[..4],
    }
}

pub fn dxc(suite: &HlslSuite, runs: u32, each: bool) -> Result<()> {
    if !is_installed("glslang") {
        return Ok(());
    }
    let (folder, relight) = (tempfile::tempdir()?, relight()?);
    for (path, text) in suite.files.iter() {
        write(&folder.path().join(path), text)?;
    }
    let measure = |case: &HlslCase| {
        let (mut ours, mut theirs) = (Command::new(&relight), Command::new("glslang"));
        ours.args(["dxc", "-spirv", "-T", &case.profile, "-E", &case.entry, "-Fo", "a.spv"])
            .args(&case.args);
        theirs.args([
            "-D",
            "-V",
            "-S",
            glslang_stage(&case.stage),
            "-e",
            &case.entry,
            "-o",
            "b.spv",
        ]);
        for command in [&mut ours, &mut theirs] {
            command.args(case.includes.iter().map(|it| format!("-I{it}")));
            command.args(case.defines.iter().map(|(name, value)| format!("-D{name}={value}")));
            command.arg(&case.main).current_dir(&folder);
        }
        ratio(ours, theirs, runs, each.then_some(&case.id))
    };
    summary(
        "the cases that both compile",
        &suite.cases.iter().filter_map(measure).collect::<Vec<_>>(),
    );
    Ok(())
}
