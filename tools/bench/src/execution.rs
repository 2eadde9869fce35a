//! How fast the modules run. Each kernel is written in both languages, and has one buffer.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use relight::{Compiler, Options};
use relight_vulkan::{Gpu, Pipeline, Resource, Setup, Shader};

use crate::processes::{is_installed, succeeds};
use crate::{median, peer, summary};

/// Each with its number of workgroups.
const KERNELS: [(&str, u32); 4] =
    [("bodies", 32), ("matrix_product", 1024), ("sort", 256), ("march", 256)];

const BUFFER_FLOATS: u32 = 1 << 18;

fn ratio(gpu: &Gpu, groups: u32, modules: [&[u32]; 2], runs: u32) -> Result<f64> {
    let mut random = fastrand::Rng::with_seed(1);
    let buffer = (0..BUFFER_FLOATS).flat_map(|_| random.f32().to_ne_bytes()).collect();
    let setup = Setup { resources: vec![Resource::Storage(buffer)], ..Setup::default() };
    let [ours, theirs] =
        modules.map(|words| Pipeline::compute(gpu, Shader { words, entry: "main" }, setup.clone()));
    let (ours, theirs, groups) = (ours?, theirs?, [groups, 1, 1]);
    // The driver compiles at the first dispatch.
    ours.dispatch(groups).and(theirs.dispatch(groups))?;
    let turn = |_| Ok((ours.dispatch(groups)?.microseconds, theirs.dispatch(groups)?.microseconds));
    let (ours, theirs) = (0..runs).map(turn).collect::<Result<_>>()?;
    Ok(median(theirs) / median(ours))
}

fn glslang(source: &Path) -> Result<Vec<u32>> {
    let folder = tempfile::tempdir()?;
    let output = folder.path().join("module.spv");
    ensure!(
        succeeds(
            Command::new("glslang")
                .args(["-D", "-V", "-S", "comp", "-e", "main", "-o"])
                .args([&output, source])
        ),
        "glslang failed"
    );
    Ok(fs::read(output)?.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
}

pub fn report(runs: u32) -> Result<()> {
    let (gpu, compiler, has_glslang) = (Gpu::new()?, Compiler::new(), is_installed("glslang"));
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("kernels");
    for (name, groups) in KERNELS {
        let [wgsl, hlsl] = ["wgsl", "hlsl"].map(|it| folder.join(name).with_extension(it));
        let mut peers = vec![("naga", peer::compile(&fs::read_to_string(&wgsl)?)?, wgsl)];
        if has_glslang {
            peers.push(("glslang", glslang(&hlsl)?, hlsl));
        }
        for (peer, theirs, source) in peers {
            let ours = compiler.compile(source, &Options::default())?;
            summary(
                &format!("{name}, beside {peer}"),
                &[ratio(&gpu, groups, [ours.words(), &theirs], runs)?],
            );
        }
    }
    Ok(())
}
