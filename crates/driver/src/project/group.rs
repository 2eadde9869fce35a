//! One `[[shader]]` table, and the jobs that it stands for.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use super::naming::Template;
use super::patterns::{Pattern, or_current};
use super::{Destination, Emit, Job, Warnings};
use crate::{Language, Options};

/// The value of a macro or feature.
#[derive(Clone, PartialEq)]
pub(super) enum Value {
    Bool(bool),
    Text(String),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool(value) => u8::from(*value).fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// What the top of the file, a group and an entry point can each set, for everything within them.
#[derive(Clone)]
pub(super) struct Scope {
    pub options: Options,
    /// Not in `options`, as a later one replaces an earlier one, and `false` depends on the language.
    pub defines: Vec<(String, Value)>,
    pub emit: Vec<Emit>,
    pub warnings: Warnings,
}

impl Scope {
    pub fn options_for<'a>(
        &'a self,
        root: &Path,
        file: &Path,
        permutation: impl IntoIterator<Item = (&'a str, &'a Value)>,
    ) -> Options {
        let mut options = self.options.clone();
        if options.hlsl.include_dirs.is_empty() {
            options = Options { has_default_root: true, ..options.include_dir(or_current(root)) };
        }
        let is_hlsl = options.language.unwrap_or_else(|| Language::of(file)) == Language::Hlsl;
        let defines: Vec<_> =
            self.defines.iter().map(|it| (&*it.0, &it.1)).chain(permutation).collect();
        for (index, &(name, value)) in defines.iter().enumerate() {
            // Left undefined, so that `#ifdef` and `#if` agree.
            let is_off = is_hlsl && *value == Value::Bool(false);
            if !is_off && defines[index + 1..].iter().all(|later| later.0 != name) {
                options = options.define(name, value.to_string());
            }
        }
        options
    }
}

#[derive(Clone)]
pub(super) struct Group {
    pub span: Range<usize>,
    pub files: Vec<Pattern>,
    pub exclude: Vec<Pattern>,
    /// One for each of `entries`, or else just the group's own.
    pub scopes: Vec<Scope>,
    /// Each permuted macro, with its values.
    pub axes: Vec<(String, Vec<Value>)>,
    /// A permutation is left out if it has all the values in one of these. An axis, and a value's index.
    pub skip: Vec<Vec<(usize, usize)>>,
    pub name: Template,
}

impl Group {
    pub fn has(&self, file: &Path) -> bool {
        self.files.iter().any(|it| it.matches(file))
            && !self.exclude.iter().any(|it| file.ancestors().any(|part| it.matches(part)))
    }

    /// How many jobs a file has, before any is skipped.
    pub fn variants(&self) -> usize {
        self.axes.iter().fold(self.scopes.len(), |count, axis| count.saturating_mul(axis.1.len()))
    }

    /// The index of each axis's value, with the last axis changing fastest.
    fn permutations(&self) -> impl Iterator<Item = Vec<usize>> {
        let next = |last: &Vec<usize>| {
            let axis = (0..last.len()).rfind(|&axis| last[axis] + 1 < self.axes[axis].1.len())?;
            let mut next = last.clone();
            next[axis] += 1;
            next[axis + 1..].fill(0);
            Some(next)
        };
        std::iter::successors(Some(vec![0; self.axes.len()]), next).filter(|chosen| {
            !self.skip.iter().any(|rule| rule.iter().all(|&(axis, value)| chosen[axis] == value))
        })
    }

    /// `file` is relative to `root`.
    pub fn jobs(&self, root: &Path, file: &Path, output: &Path) -> Vec<Job> {
        let mut jobs = Vec::new();
        for chosen in self.permutations() {
            let values =
                || self.axes.iter().zip(&chosen).map(|(axis, &index)| (&*axis.0, &axis.1[index]));
            let macros: Vec<_> = values().map(|(name, value)| (name, value.to_string())).collect();
            for scope in &self.scopes {
                let entry = scope.options.entry.as_deref();
                let name = self.name.fill(file, entry, &macros);
                let path = |emit: Emit| output.join(&name).with_added_extension(emit.extension());
                let settings = macros.iter().map(|(name, value)| format!("{name}={value}"));
                let variant: Vec<_> =
                    entry.map(str::to_owned).into_iter().chain(settings).collect();
                let mut options = scope.options_for(root, file, values());
                if options.array_name.is_none()
                    && scope.emit.iter().any(|it| matches!(it, Emit::C | Emit::CBytes))
                {
                    // After the whole name, so that one program can include every header.
                    let array = format!("{}_spv", name.display()).replace("--", "_minus_");
                    options = options.array_name(array);
                }
                jobs.push(Job {
                    source: root.join(file),
                    variant: variant.join(" "),
                    options,
                    warnings: scope.warnings,
                    outputs: scope
                        .emit
                        .iter()
                        .map(|&it| (it, Destination::File(path(it))))
                        .collect(),
                    permutation: macros.iter().map(|it| (it.0.to_owned(), it.1.clone())).collect(),
                    must_link: false,
                });
            }
        }
        jobs
    }
}
