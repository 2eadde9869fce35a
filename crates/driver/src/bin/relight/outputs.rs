//! Where each input's output goes, and writing it so that a failure leaves the old file whole.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

pub enum Destination {
    Stdout,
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

/// The path with links resolved, as far as it exists.
fn resolved(path: &Path) -> PathBuf {
    let in_folder = || {
        Some(fs::canonicalize(Path::new(".").join(path.parent()?)).ok()?.join(path.file_name()?))
    };
    fs::canonicalize(path).ok().or_else(in_folder).unwrap_or_else(|| path.to_owned())
}

/// A destination for each input, of which none is an input and no two are the same file.
pub fn plan(
    inputs: &[PathBuf],
    output: Option<&Path>,
    extension: &str,
    is_text: bool,
) -> Result<Vec<Destination>, String> {
    if output.map_or(is_text, |path| path == Path::new("-")) {
        if !is_text && inputs.len() > 1 {
            return Err(
                "several modules cannot all go to standard output; give `-o` a folder".to_owned()
            );
        }
        return Ok(inputs.iter().map(|_| Destination::Stdout).collect());
    }
    let is_folder =
        |path: &Path| path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
    let sources: HashMap<_, _> = inputs.iter().map(|input| (resolved(input), input)).collect();
    let mut taken = HashMap::new();
    let destination = |input: &PathBuf| {
        let beside = input.with_extension(extension);
        let path = match output {
            Some(folder) if is_folder(folder) => {
                folder.join(beside.file_name().unwrap_or_default())
            }
            Some(file) => file.to_owned(),
            None => beside,
        };
        let file = resolved(&path);
        if let Some(source) = sources.get(&file) {
            return Err(format!("the output would overwrite the input {}", source.display()));
        }
        match taken.insert(file, input.clone()) {
            Some(other) => Err(format!(
                "{} and {} would both be written to {}",
                other.display(),
                input.display(),
                path.display()
            )),
            None => Ok(Destination::File(path)),
        }
    };
    inputs.iter().map(destination).collect()
}

impl Destination {
    /// Refuses to replace any of the files in `read`.
    pub fn write(&self, bytes: &[u8], read: &[PathBuf]) -> io::Result<()> {
        let Self::File(path) = self else {
            let mut stdout = io::stdout().lock();
            return match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
                result => result,
            };
        };
        // A device or a pipe must be written to, not replaced.
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return fs::write(path, bytes);
        }
        let path = resolved(path);
        if read.iter().any(|it| it.file_name() == path.file_name() && resolved(it) == path) {
            return Err(io::Error::other("it is one of the inputs"));
        }
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // Opened here, as a temporary file's own permissions would hide the output from other users.
        let mut file =
            tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(bytes)?;
        file.persist(&path).map(drop).map_err(|failure| failure.error)
    }
}
