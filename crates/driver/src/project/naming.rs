//! The names of outputs.

use std::path::{Component, Path, PathBuf};

use super::patterns::portable;

/// The placeholders that every template has, besides one for each permuted macro.
pub(super) const PLACEHOLDERS: [&str; 4] = ["dir", "stem", "ext", "entry"];

/// Past this many bytes of macros' names, outputs have only the values, to fit in a file's name.
const LONGEST_NAMES: usize = 80;

/// Text with `{placeholders}`.
#[derive(Clone)]
pub(super) struct Template(pub String);

/// Leaves only what a file's name can hold on every system.
fn plain(value: &str) -> String {
    value.replace(|it: char| !it.is_alphanumeric() && !"._+-".contains(it), "_")
}

/// Leaves out whatever would lead out of the folder that a path is joined to.
fn inside(path: &Path) -> PathBuf {
    path.components().filter(|it| matches!(it, Component::Normal(_))).collect()
}

impl Template {
    /// As in `lit/water.vs.FOG-1.LIGHTS-4`.
    pub fn usual<'a>(has_entries: bool, macros: impl Iterator<Item = &'a str> + Clone) -> Self {
        let mut text = format!("{{dir}}/{{stem}}{}", if has_entries { ".{entry}" } else { "" });
        let is_brief = macros.clone().map(str::len).sum::<usize>() > LONGEST_NAMES;
        text.extend(macros.map(|name| {
            if is_brief { format!(".{{{name}}}") } else { format!(".{name}-{{{name}}}") }
        }));
        Self(text)
    }

    /// Each piece of plain text, with the placeholder after it.
    fn pieces(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.0.split_inclusive('}').map(|piece| {
            let split = piece.strip_suffix('}').and_then(|it| it.rsplit_once('{'));
            split.map_or((piece, None), |(text, name)| (text, Some(name)))
        })
    }

    pub fn placeholders(&self) -> impl Iterator<Item = &str> {
        self.pieces().filter_map(|it| it.1)
    }

    pub fn mistake(&self) -> Option<&'static str> {
        let path = portable(&self.0);
        if self.pieces().any(|it| it.0.contains(['{', '}'])) {
            Some("a brace in this name has no partner")
        } else if path.file_name().is_none() || inside(&path) != path {
            Some("a name must be that of a file inside the output folder")
        } else {
            None
        }
    }

    /// The path below the output folder, without an extension. `file` is relative to the project.
    pub fn fill(&self, file: &Path, entry: Option<&str>, macros: &[(&str, String)]) -> PathBuf {
        let value = |name| match name {
            "dir" => file.parent().unwrap_or(file).to_string_lossy(),
            "stem" => file.file_stem().unwrap_or_default().to_string_lossy(),
            "ext" => file.extension().unwrap_or_default().to_string_lossy(),
            "entry" => plain(entry.unwrap_or("main")).into(),
            _ => macros
                .iter()
                .find(|it| it.0 == name)
                .map(|it| plain(&it.1))
                .unwrap_or_default()
                .into(),
        };
        let filled = self
            .pieces()
            .flat_map(|(text, name)| [text.into(), name.map(value).unwrap_or_default()]);
        inside(&portable(&filled.collect::<String>()))
    }
}
