//! What is asked of the file system, other than writing.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use relight_hir::without_dots;

use crate::files::MAX_FILE_SIZE;

/// Stops once the text is sure to be too large, even in UTF-16, as a device may never end.
pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    const ENOUGH: u64 = 2 * MAX_FILE_SIZE as u64 + 4;
    let file = File::open(path)?;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(ENOUGH) as usize);
    file.take(ENOUGH).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// It does not look at the disk, so links stay as they are.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    without_dots(&std::path::absolute(&path).unwrap_or(path))
}

/// The path with links resolved, as far as it exists.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let full = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut parts = full.ancestors().enumerate();
    let Some((missing, real)) =
        parts.find_map(|(index, it)| Some((index, fs::canonicalize(it).ok()?)))
    else {
        return full;
    };
    let rest = full.iter().skip(full.iter().count() - missing);
    without_dots(&rest.fold(real, |path, part| path.join(part)))
}

/// `folder`, joined with the name in it that differs from `part` at most in case.
pub(crate) fn respell_in(folder: PathBuf, part: Component) -> Option<PathBuf> {
    if folder.join(part).exists() {
        return Some(folder.join(part));
    }
    let names = std::fs::read_dir(Path::new(".").join(&folder))
        .ok()?
        .flatten()
        .map(|entry| entry.file_name());
    Some(folder.join(names.filter(|name| name.eq_ignore_ascii_case(part)).min()?))
}
