//! Writing an output so that a failure leaves the old file whole, and no input is lost.

use std::collections::HashMap;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;
use std::{fmt, fs};

use crate::disk::resolved;
use crate::render::printable_lines;

/// Where an output goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    /// Standard output.
    Stdout,
    /// A file, whose folder is made if it is missing.
    File(PathBuf),
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Stdout => f.write_str("standard output"),
            Self::File(path) => path.display().fmt(f),
        }
    }
}

pub(super) fn clash(
    first: &dyn fmt::Display,
    second: &dyn fmt::Display,
    output: &Destination,
) -> String {
    match (first.to_string(), second.to_string()) {
        (first, second) if first == second => {
            format!("two outputs of {first} would both be written to {output}")
        }
        (first, second) => format!("{first} and {second} would both be written to {output}"),
    }
}

/// What any two paths of one file have in common. It takes one system call, and resolving takes many.
type Stamp = (u64, Option<SystemTime>);

fn stamp(metadata: &fs::Metadata) -> Stamp {
    (metadata.len(), metadata.modified().ok())
}

/// The files that must not be replaced.
pub(super) struct Inputs {
    paths: Vec<PathBuf>,
    by_stamp: OnceLock<HashMap<Stamp, Vec<usize>>>,
}

impl Inputs {
    pub fn new(paths: Vec<PathBuf>) -> Self {
        Self { paths, by_stamp: OnceLock::new() }
    }

    fn find(&self, resolved_path: &Path, metadata: &fs::Metadata) -> Option<&PathBuf> {
        let by_stamp = self.by_stamp.get_or_init(|| {
            let mut all: HashMap<_, Vec<_>> = HashMap::new();
            for (index, path) in self.paths.iter().enumerate() {
                fs::metadata(path)
                    .iter()
                    .for_each(|it| all.entry(stamp(it)).or_default().push(index));
            }
            all
        });
        let mut alike = by_stamp.get(&stamp(metadata))?.iter().map(|&index| &self.paths[index]);
        alike.find(|it| resolved(it) == resolved_path)
    }
}

impl Destination {
    /// Returns whether it wrote. With `keep_equal`, it leaves a file that has these bytes untouched.
    pub(super) fn write(
        &self,
        bytes: &[u8],
        inputs: &Inputs,
        keep_equal: bool,
    ) -> io::Result<bool> {
        let path = match self {
            Self::File(path) if path != Path::new("/dev/stdout") => path,
            _ => return write_to_stdout(bytes),
        };
        // What an open descriptor leads to may be a log that others write too.
        if ["/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|it| path.starts_with(it)) {
            return unless_closed(fs::File::options().append(true).open(path)?.write_all(bytes));
        }
        let path = match fs::metadata(path) {
            // A device or a pipe must be written to, not replaced.
            Ok(old) if !old.is_file() => return unless_closed(fs::write(path, bytes)),
            Ok(old) => {
                let path = fs::canonicalize(path)?;
                if let Some(input) = inputs.find(&path, &old) {
                    return Err(io::Error::other(format!(
                        "it would overwrite the input {}",
                        input.display()
                    )));
                }
                if keep_equal
                    && old.len() == bytes.len() as u64
                    && fs::read(&path).is_ok_and(|it| it == bytes)
                {
                    return Ok(false);
                }
                path
            }
            // Making the folder could turn a path such as `new/../a.wgsl` into that of an input.
            Err(_) if path.iter().any(|it| it == "..") && resolved(path).exists() => {
                return Self::File(resolved(path)).write(bytes, inputs, keep_equal);
            }
            Err(_) => path.clone(),
        };
        let folder = super::patterns::or_current(path.parent().unwrap_or(Path::new("")));
        // Even a needless attempt would lock the folder against the other threads.
        if !folder.is_dir() {
            fs::create_dir_all(folder)?;
        }
        // Opened here, as a temporary file's own permissions would hide the output from other users.
        let mut file =
            tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.as_file_mut().write_all(bytes)?;
        file.persist(&path).map(|_| true).map_err(|failure| failure.error)
    }
}

fn write_to_stdout(bytes: &[u8]) -> io::Result<bool> {
    let mut stdout = io::stdout().lock();
    // Names, strings and source text from the shader are in most kinds of output.
    let shown = stdout.is_terminal().then(|| printable_lines(&String::from_utf8_lossy(bytes)));
    let bytes = shown.as_ref().map_or(bytes, String::as_bytes);
    unless_closed(stdout.write_all(bytes).and_then(|()| stdout.flush()))
}

/// A reader that has seen enough is no failure.
fn unless_closed(result: io::Result<()>) -> io::Result<bool> {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error),
        _ => Ok(true),
    }
}
