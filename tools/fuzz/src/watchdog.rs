//! Says which seed was being tried when a run stops short.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{fs, io, process, thread};

/// A seed that takes longer than this has hung.
const MAX_TIME: Duration = Duration::from_secs(120);

pub struct Watchdog {
    /// A stack overflow or a lack of memory ends the process at once, so the seed is kept on disk.
    file: PathBuf,
    seeds: Sender<u64>,
}

impl Watchdog {
    /// It watches until it is dropped.
    pub fn start(out: &Path, name: &str) -> io::Result<Self> {
        fs::create_dir_all(out)?;
        let file = out.join(format!("{name}-seed.txt"));
        println!("if this stops short, `--seed` with the number in {} repeats it", file.display());
        let (seeds, begun) = mpsc::channel();
        thread::spawn(move || {
            let mut latest = begun.recv().map_err(RecvTimeoutError::from);
            while let Ok(seed) = latest {
                latest = begun.recv_timeout(MAX_TIME);
                if latest == Err(RecvTimeoutError::Timeout) {
                    eprintln!("seed {seed} has hung");
                    process::exit(1);
                }
            }
        });
        Ok(Self { file, seeds })
    }

    pub fn begin(&self, seed: u64) -> io::Result<()> {
        self.seeds.send(seed).map_err(io::Error::other)?;
        fs::write(&self.file, format!("{seed}\n"))
    }
}
