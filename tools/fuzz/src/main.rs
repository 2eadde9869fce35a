//! Tests relight on mutated shaders and on generated programs. Run it as `cargo xtask fuzz`.

mod mutation;
mod programs;
mod watchdog;

use std::alloc::System;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;
use std::{fmt, fs};

use anyhow::Result;
use clap::{Args, Parser, Subcommand};

use self::watchdog::Watchdog;

/// A shader that makes relight grow without end must not take the machine with it.
#[global_allocator]
static ALLOCATOR: cap::Cap<System> = cap::Cap::new(System, 2 << 30);

#[derive(Parser)]
#[command(name = "cargo xtask fuzz")]
struct Arguments {
    #[command(subcommand)]
    mode: Mode,
    /// The number of the first session or program. The same number gives the same one
    #[arg(long, global = true, default_value_t = 0)]
    seed: u64,
    /// Where to save what fails
    #[arg(long, global = true, default_value_os_t = std::env::temp_dir().join("relight-fuzz"))]
    out: PathBuf,
}

#[derive(Subcommand)]
enum Mode {
    /// Mutate WGSL shaders
    Wgsl(Mutating),
    /// Mutate HLSL shaders
    Hlsl(Mutating),
    /// Send the language server every request, in truncated and mutated shaders of both languages
    Editor(Mutating),
    /// Run generated programs in both languages, and check what they compute
    Programs {
        #[arg(long, default_value_t = 1000)]
        count: u64,
    },
}

#[derive(Args)]
struct Mutating {
    #[arg(long, default_value_t = 1.0)]
    minutes: f64,
    /// Suites to mutate as well as `test_data`, if the folder exists
    #[arg(long, default_value_os_t = workspace().join("../shared/corpus"))]
    corpus: PathBuf,
}

fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A fault in relight, and the files that show it.
struct Finding {
    name: String,
    report: String,
    files: Vec<(PathBuf, String)>,
}

impl Finding {
    fn save(&self, out: &Path) -> Result<PathBuf> {
        let folder = out.join(&self.name);
        let files = self.files.iter().map(|(path, text)| (folder.join(path), text));
        for (path, text) in files.chain([(folder.join("report.txt"), &self.report)]) {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(path, text)?;
        }
        Ok(folder)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}: {}", self.name, self.report)?;
        self.files.iter().try_for_each(|(path, text)| writeln!(f, "{}:\n{text}", path.display()))
    }
}

fn main() -> Result<ExitCode> {
    let Arguments { mode, seed, out } = Arguments::parse();
    let mut faults = 0;
    let mut report = |finding: Finding| {
        faults += 1;
        let folder = finding.save(&out).expect("the folder for findings is writable");
        println!("{}: {}", folder.display(), finding.report.lines().next().unwrap_or_default());
    };
    match &mode {
        Mode::Programs { count } => {
            let (gpu, watchdog) = (relight_vulkan::Gpu::new()?, Watchdog::start(&out, "programs")?);
            for batch in programs::batches(seed..seed + count) {
                watchdog.begin(batch.start)?;
                programs::check(&gpu, batch).into_iter().for_each(&mut report);
            }
            println!("{count} programs in each language");
        }
        Mode::Editor(Mutating { minutes, corpus }) => {
            let load = |language| mutation::Seeds::load(language, Some(corpus));
            let (seeds, time) =
                ([load("wgsl")?, load("hlsl")?], Duration::try_from_secs_f64(minutes * 60.0)?);
            println!("{}", mutation::editor::run(&seeds, seed, time, &out, report)?);
        }
        Mode::Wgsl(Mutating { minutes, corpus }) | Mode::Hlsl(Mutating { minutes, corpus }) => {
            let language = if matches!(mode, Mode::Wgsl(_)) { "wgsl" } else { "hlsl" };
            let seeds = mutation::Seeds::load(language, Some(corpus))?;
            let time = Duration::try_from_secs_f64(minutes * 60.0)?;
            let watchdog = Watchdog::start(&out, language)?;
            println!("{}", mutation::run(&seeds, seed, time, &watchdog, report)?);
        }
    }
    println!("{faults} faults");
    Ok(if faults == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
