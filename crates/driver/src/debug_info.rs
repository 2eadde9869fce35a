//! Finds the files and lines that a module's debug information names.

use std::path::{Component, Path, PathBuf};

use relight_emit_spirv::{Line, Linked, SourceLanguage, SourceText};
use relight_hir::hlsl;
use rustc_hash::FxHashMap;

use crate::disk::absolute;
use crate::unit::Unit;

#[derive(Default)]
struct Sources {
    texts: Vec<SourceText>,
    /// Each file's index, and where its lines start.
    lines: FxHashMap<PathBuf, (u32, Vec<usize>)>,
}

impl Unit<'_> {
    pub fn language(&self) -> SourceLanguage {
        match self.hlsl {
            Some(_) => SourceLanguage { code: 5, version: 600, swaps_matrices: true },
            None => SourceLanguage { code: 10, version: 100, swaps_matrices: false },
        }
    }

    /// The module as it is, unless the options ask for debug information.
    pub fn with_debug_info(&self, linked: &Linked) -> Linked {
        if !self.options.debug_info {
            return linked.clone();
        }
        let mut sources = Sources::default();
        self.add_source(&mut sources, self.path, &self.file.text);
        let included = self.hlsl.iter().flat_map(|&unit| hlsl::files_read(self.db, unit));
        for file in included.chain(self.imported().iter().map(|it| &it.source)) {
            if let Some(text) = file.text(self.db) {
                self.add_source(&mut sources, file.path(self.db), text);
            }
        }
        let lines: Vec<_> = self.with_locator(|locator| {
            let line = |&(_, site): &(u32, _)| {
                let location = locator.locate(site)?;
                self.add_source(&mut sources, location.path(), &location.source.text);
                let ((file, starts), at) = (&sources.lines[location.path()], location.range.start);
                let line = starts.partition_point(|&start| start <= at);
                let column = at - starts[line - 1] + 1;
                Some(Line { file: *file, line: line as u32, column: column as u32 })
            };
            linked.origins.iter().map(line).collect()
        });
        linked.with_source(self.language(), &sources.texts, &lines)
    }

    /// Lines end as editors and debuggers end them, and all become line feeds.
    fn add_source(&self, sources: &mut Sources, path: &Path, text: &str) {
        if sources.lines.contains_key(path) {
            return;
        }
        let ends = text.match_indices(['\n', '\r']).filter(|it| !text[it.0..].starts_with("\r\n"));
        let starts = std::iter::once(0).chain(ends.map(|(at, _)| at + 1)).collect();
        sources.lines.insert(path.to_owned(), (sources.texts.len() as u32, starts));
        sources.texts.push(SourceText {
            name: portable_name(path, self.path, &self.options.hlsl.include_dirs),
            text: text.replace("\r\n", "\n").replace('\r', "\n"),
        });
    }
}

/// A name for `path` that is the same wherever the project is: from the folder of the `root` file,
/// or from an include folder.
fn portable_name(path: &Path, root: &Path, include_dirs: &[PathBuf]) -> String {
    // Relative paths are spelled by where the compiler was started.
    let full = |it: &Path| if path.is_relative() { absolute(it) } else { it.to_owned() };
    let (path, root) = (&full(path), &full(root));
    let include_dirs: Vec<_> = include_dirs.iter().map(|it| full(it)).collect();
    let folder = root.parent().unwrap_or(Path::new(""));
    let from = |base: &Path| {
        let rest = path.strip_prefix(base).ok()?.components().filter(|&it| it != Component::CurDir);
        let part = |part: Component| {
            let is_relative = matches!(part, Component::Normal(_) | Component::ParentDir);
            is_relative.then(|| part.as_os_str().to_string_lossy().into_owned())
        };
        Some(rest.map(part).collect::<Option<Vec<_>>>()?.join("/"))
    };
    let bases = std::iter::once(folder).chain(include_dirs.iter().map(PathBuf::as_path));
    let inside = bases.filter_map(from).find(|name| !name.starts_with("../"));
    // From the file system's root, it would be an absolute path in all but name.
    let above = folder.ancestors().take_while(|it| it.parent().is_some() || !it.has_root());
    let beside = || (0..).zip(above).find_map(|(up, it)| Some("../".repeat(up) + &from(it)?));
    inside
        .or_else(beside)
        .unwrap_or_else(|| path.file_name().unwrap_or_default().to_string_lossy().into_owned())
}
