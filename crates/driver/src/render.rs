//! Diagnostics as text.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{Debug, Display, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use ariadne::{Color, Config, Label, Report, ReportKind};

use crate::diagnostic::Source;
use crate::{Diagnostic, Location, Severity};

/// Beyond this many, diagnostics are counted and not shown.
const MAX_SHOWN: usize = 100;

/// A longer line, as minified code has, is shown only around the place.
const MAX_LINE: usize = 400;

/// How much of the source to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// Each diagnostic with its lines of source.
    Plain,
    /// The same, with a terminal's colours.
    Colored,
    /// One line each, as `path:line:column: error[code]: message`.
    Short,
}

/// Writes diagnostics out for people.
pub fn render(diagnostics: &[Diagnostic], style: Style) -> String {
    let mut out = String::new();
    let shown = &diagnostics[..diagnostics.len().min(MAX_SHOWN)];
    let excerpts = Excerpts::new(if style == Style::Short { &[] } else { shown });
    for diagnostic in shown {
        match &diagnostic.location {
            Some(location) if style != Style::Short && fits(location) => {
                out += &with_source(diagnostic, location, &excerpts, style)
            }
            _ => without_source(diagnostic, style, &mut out),
        }
    }
    if diagnostics.len() > MAX_SHOWN {
        _ = writeln!(out, "... and {} more", diagnostics.len() - MAX_SHOWN);
    }
    out
}

/// Whether a character could drive a terminal, start a line or reorder one.
fn is_unprintable(character: char) -> bool {
    character.is_control() && character != '\t'
        || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

pub(crate) fn printable_lines(text: &str) -> String {
    text.replace(|it| it != '\n' && is_unprintable(it), "?")
}

/// Messages quote shaders and paths. This makes one line of one, and cuts out the middle of a long one.
fn printable(text: &str) -> String {
    relight_hir::shortened(text.into()).replace(is_unprintable, "?")
}

/// The help for a project's mistakes has not been cut yet.
fn printable_help(help: &str) -> String {
    printable_lines(&help[..help.floor_char_boundary(relight_hir::MAX_HELP)])
}

/// Each file with only the lines that diagnostics point at, as ariadne reads all that it is given.
struct Excerpts(Vec<(Arc<Source>, ariadne::Source<String>)>);

impl Excerpts {
    fn new(diagnostics: &[Diagnostic]) -> Self {
        let mut files = BTreeMap::<_, (_, BTreeSet<_>)>::new();
        for Diagnostic { location, related, .. } in diagnostics {
            for at in location.iter().chain(related.iter().map(|it| &it.0)).filter(|it| fits(it)) {
                let file =
                    files.entry(identity(&at.source)).or_insert((&at.source, BTreeSet::new()));
                file.1.insert(at.line_and_byte().0);
            }
        }
        let excerpt = |(source, lines): (&Arc<Source>, BTreeSet<_>)| {
            let (mut text, mut next) = (String::new(), 0);
            for index in lines {
                text.extend(std::iter::repeat_n('\n', index - next));
                text.extend(source.line(index).chars().map(blanked).chain(['\n']));
                next = index + 1;
            }
            (source.clone(), text.into())
        };
        Self(files.into_values().map(excerpt).collect())
    }

    /// The index of its file, and its range of characters there.
    fn span(&self, location: &Location) -> (usize, Range<usize>) {
        let file = self.0.partition_point(|it| identity(&it.0) < identity(&location.source));
        let line = self.0[file].1.line(location.line() - 1).map_or(0, |it| it.offset());
        let (start, rest) = (line + location.column() - 1, rest_of_line(location));
        let length = rest.char_indices().take_while(|it| it.0 < location.range.len()).count();
        (file, start..start + length)
    }
}

/// Diagnostics may be of several versions of one file.
fn identity(source: &Source) -> (&Path, *const String) {
    (&source.path, Arc::as_ptr(&source.text))
}

/// A character that could drive a terminal is not shown.
fn blanked(character: char) -> char {
    if is_unprintable(character) { '?' } else { character }
}

impl ariadne::Cache<usize> for &Excerpts {
    type Storage = String;

    fn fetch(&mut self, &file: &usize) -> Result<&ariadne::Source<String>, impl Debug> {
        self.0.get(file).map(|it| &it.1).ok_or(())
    }

    fn display<'a>(&self, &file: &'a usize) -> Option<impl Display + 'a> {
        Some(printable(&self.0[file].0.path.to_string_lossy()))
    }
}

fn fits(location: &Location) -> bool {
    location.source.line(location.line_and_byte().0).len() <= MAX_LINE
}

fn rest_of_line(location: &Location) -> &str {
    let (index, byte) = location.line_and_byte();
    location.source.line(index).get(byte..).unwrap_or_default().trim_end()
}

fn without_source(diagnostic: &Diagnostic, style: Style, out: &mut String) {
    let Diagnostic { severity, code, message, path, location, related, help } = diagnostic;
    let place =
        location.as_ref().map_or_else(|| path.display().to_string(), |it| format!("{it:?}"));
    _ = writeln!(out, "{}: {}[{code}]: {}", printable(&place), severity.name(), printable(message));
    if style == Style::Short {
        return;
    }
    if let Some(location) = location {
        let start: String = rest_of_line(location).chars().take(60).collect();
        _ = writeln!(out, "  at: {}...", printable(&start));
    }
    for (location, note) in related {
        _ = writeln!(out, "  {}", printable(&format!("{location:?}: {note}")));
    }
    help.iter().for_each(|help| _ = writeln!(out, "  help: {}", printable_help(help)));
}

fn with_source(
    diagnostic: &Diagnostic,
    location: &Location,
    excerpts: &Excerpts,
    style: Style,
) -> String {
    let color = match diagnostic.severity {
        Severity::Error => Color::Red,
        Severity::Warning => Color::Yellow,
        Severity::Info => Color::Cyan,
    };
    let title = format!("{}[{}]", diagnostic.severity.name(), diagnostic.code);

    let config = Config::default().with_color(style == Style::Colored);
    let (near, far): (Vec<_>, Vec<_>) = diagnostic.related.iter().partition(|it| fits(&it.0));
    let mut labels = vec![(location, "here", color)];
    labels.extend(near.into_iter().map(|(at, note)| (at, note.as_str(), Color::Blue)));
    // Out of order, ariadne would start a new snippet for each label.
    labels.sort_by_key(|(at, ..)| (at.path() != location.path(), at.path(), at.range.start));

    let mut report = Report::build(ReportKind::Custom(&title, color), excerpts.span(location))
        .with_config(config)
        .with_message(printable(&diagnostic.message));
    report.add_labels(labels.into_iter().map(|(at, note, color)| {
        Label::new(excerpts.span(at)).with_message(printable(note)).with_color(color)
    }));
    far.into_iter().for_each(|(at, note)| report.add_note(printable(&format!("{at:?}: {note}"))));
    diagnostic.help.iter().for_each(|help| report.add_help(printable_help(help)));
    let mut bytes = Vec::new();
    _ = report.finish().write(excerpts, &mut bytes);
    let text = String::from_utf8_lossy(&bytes);
    // ariadne colours a custom title whatever its configuration says.
    match text
        .split_once(&title)
        .filter(|_| style != Style::Colored)
        .and_then(|(_, rest)| rest.split_once(' '))
    {
        Some((_, rest)) => format!("{title}: {rest}"),
        None => text.into_owned(),
    }
}
