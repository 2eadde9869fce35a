//! Finding shaders on disk, and following changes to the files that are not open.

use std::path::{Path, PathBuf};

use relight_ide::Entry;
use walkdir::{DirEntry, WalkDir};

use super::Workspace;
use super::catalog::Catalog;
use crate::project::{FILE_NAME, Project};
use crate::{Language, decode};

/// Those of the files that a shader is likely to be or to include.
pub const EXTENSIONS: &[&str] = &[
    "wgsl", "wesl", "hlsl", "fx", "hlsli", "fxh", "h", "hpp", "inc", "inl", "ush", "usf", "cginc",
];

/// A folder can turn out to be a whole home or a whole engine.
const MAX_ENTRIES: usize = 200_000;
const MAX_FOUND: usize = 10_000;

fn has_extension(file: &Path, any: &[&str]) -> bool {
    file.extension().is_some_and(|it| any.iter().any(|other| it.eq_ignore_ascii_case(other)))
}

/// Whether it can be a shader by itself, and is not just a header.
pub(super) fn is_shader(file: &Path) -> bool {
    has_extension(file, &EXTENSIONS[..4])
}

pub(super) fn language_of(file: &Path) -> Option<Language> {
    let language =
        if has_extension(file, &EXTENSIONS[..2]) { Language::Wgsl } else { Language::Hlsl };
    has_extension(file, EXTENSIONS).then_some(language)
}

pub(super) fn read(file: &Path) -> Option<String> {
    Some(decode(&std::fs::read(file).ok()?))
}

/// The folders in a folder, and the files that could be included or imported, in order.
pub fn list(folder: &Path) -> Vec<Entry> {
    let walk =
        WalkDir::new(folder).min_depth(1).max_depth(1).follow_links(true).sort_by_file_name();
    let entry = |it: DirEntry| {
        let (name, is_folder) = (it.file_name().to_str()?.to_owned(), it.file_type().is_dir());
        let is_wanted =
            !name.starts_with('.') && (is_folder || has_extension(it.path(), EXTENSIONS));
        is_wanted.then_some(Entry { name, is_folder })
    };
    walk.into_iter().flatten().filter_map(entry).collect()
}

fn walk(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let is_wanted = |it: &DirEntry| {
        let name = it.file_name().as_encoded_bytes();
        it.depth() == 0 || !name.starts_with(b".") && !matches!(name, b"target" | b"node_modules")
    };
    let entries = WalkDir::new(folder).max_depth(depth).sort_by_file_name().into_iter();
    let paths =
        entries.filter_entry(is_wanted).take(MAX_ENTRIES).flatten().map(DirEntry::into_path);
    paths.filter(|it| is_shader(it)).take(MAX_FOUND).collect()
}

impl Workspace {
    /// Takes note that a file or a folder has been made, changed or removed.
    pub fn changed_on_disk(&mut self, path: &Path) {
        if path.ends_with(FILE_NAME) {
            return self.rebuild(|_| true);
        }
        let mut affected = self.compiler.paths();
        affected.retain(|it| it.starts_with(path));
        affected.iter().for_each(|it| self.reread(it));
        if is_shader(path) && path.exists() {
            self.add_file(path);
        }
    }

    /// For an editor that reports no changes on disk: reads every file again at the next pause.
    pub fn look_again(&mut self) {
        self.schedule.must_look_again = true;
    }

    pub(super) fn reread_all(&mut self) {
        self.compiler.paths().iter().for_each(|it| self.reread(it));
        let Catalog { projects, governing, .. } = &self.catalog;
        if projects.iter().any(|(path, it)| read(path) != it.text)
            || governing.iter().any(|(folder, it)| Project::find(folder) != *it)
        {
            self.rebuild(|_| true);
        }
    }

    pub(super) fn reread(&mut self, file: &Path) {
        let old = self.compiler.shared.files.table.get(file).map(|it| it.text.clone());
        let new = if self.open.contains_key(file) { return } else { read(file) };
        if new.as_ref() == old.as_deref() {
            return;
        }
        // What was missing, and a manifest, can change which files any shader reads.
        if old.is_none() || file.ends_with("wesl.toml") {
            self.schedule.all(&mut self.catalog);
        }
        drop(old);
        match new {
            Some(text) => self.compiler.set_file(file, text),
            None => _ = self.compiler.remove_file(file),
        }
        self.schedule.changed(&mut self.catalog, file, false);
    }

    pub(super) fn add_file(&mut self, file: &Path) {
        let language = self.open.get(file).copied().flatten();
        self.schedule.later.extend(self.catalog.add(file, language));
        while let Some(listed) = self.catalog.listed.pop() {
            self.schedule.later.extend(self.catalog.add(&listed, None));
        }
    }

    /// Outside every folder, its neighbours stand in for the workspace.
    pub(super) fn add_open_file(&mut self, file: &Path) {
        let is_outside = !self.catalog.folders.iter().any(|it| file.starts_with(it));
        if is_outside && !self.catalog.by_source.contains_key(file) {
            let neighbours = file.parent().filter(|it| it.is_absolute());
            self.schedule.unwalked.extend(neighbours.map(|it| (it.to_owned(), 1)));
        }
        self.add_file(file);
    }

    pub(super) fn walk_folders(&mut self) {
        for (folder, depth) in std::mem::take(&mut self.schedule.unwalked) {
            walk(&folder, depth).iter().for_each(|file| self.add_file(file));
        }
    }

    /// Reads the projects again, and starts afresh with the open files and those that `keeps`.
    pub(super) fn rebuild(&mut self, keeps: impl Fn(&Path) -> bool) {
        let folders = std::mem::take(&mut self.catalog.folders);
        let old = std::mem::replace(&mut self.catalog, Catalog::with_folders(folders));
        self.schedule.restart(&old);
        for file in old.by_source.into_keys() {
            let is_open = self.open.contains_key(&file);
            if is_open || keeps(&file) && is_shader(&file) {
                self.add_file(&file);
                self.schedule.changed(&mut self.catalog, &file, is_open);
            }
        }
    }
}
