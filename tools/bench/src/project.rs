//! Many files in one process.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::inputs::Shader;
use crate::processes::{is_installed, relight, succeeds, write};
use crate::{in_turns, median, time};

pub fn report(shaders: &[Shader], runs: u32) -> Result<()> {
    let (folder, relight) = (tempfile::tempdir()?, relight()?);
    let root = folder.path();
    for (index, shader) in shaders.iter().enumerate() {
        write(&root.join(format!("shaders/{index}.wgsl")), &shader.text)?;
    }
    write(
        &root.join("relight.toml"),
        "[[shader]]\nfiles = 'shaders/*.wgsl'\ntarget-env = 'vulkan1.3'\n",
    )?;
    if is_installed("taskset") {
        // Each run writes to a new folder, so that none finds its outputs up to date.
        let build = |cores: &str| {
            let output = root.join("build").join(fastrand::u64(..).to_string());
            succeeds(
                Command::new("taskset")
                    .args(["-c", cores])
                    .arg(&relight)
                    .args(["build", "-o"])
                    .arg(output)
                    .current_dir(root),
            )
        };
        ensure!(build("0"), "the project does not build");
        let (one, two) = in_turns(runs, || build("0"), || build("0,1"));
        println!(
            "{} files: one core {:.0} ms   two {:.0} ms   {:.2}x",
            shaders.len(),
            one / 1e3,
            two / 1e3,
            one / two
        );
    }

    let edited = root.join("shaders/edited.wgsl");
    let save = |size: u32| {
        write(&edited, &format!("@compute @workgroup_size({}) fn main() {{}}", 1 + size % 2))
    };
    save(0)?;
    let mut watch = Command::new(&relight);
    watch.args(["watch", "--message-format", "json"]).current_dir(root);
    let mut watch = watch.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut events =
        BufReader::new(watch.stdout.take().context("a pipe")?).lines().map_while(Result::ok);
    let mut wait_for =
        |event: &str| events.any(|it| it.contains(&format!("\"event\":\"{event}\"")));
    wait_for("finished");
    let mut times = Vec::new();
    for run in 1..=runs {
        times.push(time(|| save(run).is_ok() && wait_for("written")));
        wait_for("finished");
    }
    watch.kill()?;
    watch.wait()?;
    println!("from a save to its output: {:.1} ms", median(times) / 1e3);
    Ok(())
}
