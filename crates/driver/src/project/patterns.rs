//! The patterns that name a project's files. Paths here are relative to the project's folder.

use std::ops::Range;
use std::path::{Path, PathBuf};

use glob::MatchOptions;
use relight_hir::without_dots;
use walkdir::{DirEntry, WalkDir};

/// The same on every system. Editors keep their locks and backups in files that start with a dot.
const MATCHING: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: true,
};

#[derive(Clone)]
pub(super) struct Pattern {
    pub span: Range<usize>,
    /// The part before the first wildcard, which is all of it for the name of one file.
    base: PathBuf,
    /// What must match below `base`.
    rest: Option<glob::Pattern>,
}

#[derive(Default)]
pub(super) struct Found {
    pub files: Vec<PathBuf>,
    /// Those that were looked in. They start with the project's folder.
    pub folders: Vec<PathBuf>,
}

/// A path as a project spells it, with either kind of slash.
pub(super) fn portable(text: &str) -> PathBuf {
    without_dots(Path::new(&text.replace('\\', "/")))
}

/// The folder, by a name that the system takes even if it is the current one.
pub(super) fn or_current(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// The way from `root` to `file`, going by their names alone.
pub(super) fn relative_to(root: &Path, file: &Path) -> PathBuf {
    let [root, file] = [or_current(root), file]
        .map(|it| without_dots(&std::path::absolute(it).unwrap_or_else(|_| it.to_owned())));
    let way = root.ancestors().enumerate().find_map(|(steps, above)| {
        let up: PathBuf = std::iter::repeat_n("..", steps).collect();
        Some(up.join(file.strip_prefix(above).ok()?))
    });
    way.unwrap_or(file)
}

impl Pattern {
    pub fn new(root: &Path, text: &str, span: Range<usize>) -> Result<Self, &'static str> {
        let path = portable(text);
        let parts: Vec<_> = path.iter().map(|it| it.to_string_lossy()).collect();
        let plain = parts.iter().take_while(|it| !it.contains(['*', '?', '['])).count();
        let rest = (plain < parts.len()).then(|| glob::Pattern::new(&parts[plain..].join("/")));
        let base =
            relative_to(root, &root.join(".").join(path.iter().take(plain).collect::<PathBuf>()));
        Ok(Self { span, base, rest: rest.transpose().map_err(|error| error.msg)? })
    }

    pub fn matches(&self, file: &Path) -> bool {
        match (&self.rest, file.strip_prefix(&self.base)) {
            (Some(pattern), Ok(rest)) => pattern.matches_path_with(rest, MATCHING),
            _ => file == self.base,
        }
    }

    /// The folder below which it can match, if it has a wildcard.
    pub fn top(&self) -> Option<&Path> {
        self.rest.as_ref().map(|_| self.base.as_path())
    }

    /// Looks on disk, but not in the folder `output`.
    pub fn search(&self, root: &Path, output: &Path) -> Found {
        let start = root.join(&self.base);
        let Some(rest) = self.rest.as_ref().map(glob::Pattern::as_str) else {
            let files = start.is_file().then(|| self.base.clone()).into_iter().collect();
            return Found {
                files,
                folders: start.parent().map(Path::to_owned).into_iter().collect(),
            };
        };
        let depth = if rest.contains("**") { usize::MAX } else { rest.split('/').count() };
        let (top, output) = (or_current(&start), relative_to(root, output));
        let relative =
            |entry: &DirEntry| self.base.join(entry.path().strip_prefix(top).unwrap_or(top));
        let names_hidden = rest.starts_with('.') || rest.contains("/.");
        let is_wanted = |entry: &DirEntry| {
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            entry.depth() == 0 || (names_hidden || !is_hidden) && relative(entry) != output
        };
        let mut found = Found { files: Vec::new(), folders: vec![start.clone()] };
        let walk = WalkDir::new(top).follow_links(true).max_depth(depth);
        for entry in walk.into_iter().filter_entry(is_wanted).flatten() {
            let path = relative(&entry);
            if entry.file_type().is_file() && self.matches(&path) {
                found.files.push(path);
            } else if entry.file_type().is_dir() && (1..depth).contains(&entry.depth()) {
                found.folders.push(root.join(path));
            }
        }
        found
    }
}
