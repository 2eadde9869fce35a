//! Diagnostics as text.

use std::fmt::{Debug, Display, Write};
use std::ops::Range;

use ariadne::{Color, Config, IndexType, Label, Report, ReportKind};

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
    for diagnostic in diagnostics.iter().take(MAX_SHOWN) {
        match &diagnostic.location {
            Some(location) if style != Style::Short && fits(location) => {
                out += &with_source(diagnostic, location, style)
            }
            _ => {
                let mut text = String::new();
                without_source(diagnostic, style, &mut text);
                out += &printable(&text);
            }
        }
    }
    if diagnostics.len() > MAX_SHOWN {
        _ = writeln!(out, "... and {} more", diagnostics.len() - MAX_SHOWN);
    }
    out
}

/// Messages quote shaders and paths, which must not drive a terminal.
fn printable(text: &str) -> String {
    text.replace(|it: char| it.is_control() && !matches!(it, '\n' | '\t'), "?")
}

fn name_of(location: &Location) -> String {
    printable(&location.path().to_string_lossy())
}

/// The lines that a diagnostic points at, in each of its files.
#[derive(Default)]
struct Excerpts(Vec<(String, ariadne::Source<String>)>);

type Span = (String, Range<usize>);

impl Excerpts {
    /// Adds a file, and returns the spans of `locations`, which are in it and in order.
    fn add<'a>(
        &mut self,
        name: String,
        locations: impl Iterator<Item = &'a Location>,
    ) -> Vec<Span> {
        let (mut text, mut spans) = (String::new(), Vec::new());
        // The first line's index, and the latest's with where it starts.
        let (mut first, mut latest) = (None, None);
        for location in locations {
            let (index, byte) = location.line_and_byte();
            let (line, first) = (location.source.line(index), *first.get_or_insert(index));
            let start = match latest {
                Some((latest, start)) if latest == index => start,
                _ => {
                    text.extend(std::iter::repeat_n('\n', index - latest.map_or(first, |it| it.0)));
                    text.extend(line.chars().map(blanked));
                    text.len() - line.len()
                }
            };
            latest = Some((index, start));
            let start = start + byte.min(line.len());
            spans.push((
                name.clone(),
                start..start + location.range.len().min(rest_of_line(location).len()),
            ));
        }
        self.0.push((
            name,
            ariadne::Source::from(text + "\n").with_display_line_offset(first.unwrap_or(0)),
        ));
        spans
    }
}

/// What is shown for a character that could drive a terminal has its length, so that ranges still fit.
fn blanked(character: char) -> char {
    match character {
        _ if !character.is_control() || character == '\t' => character,
        '\0'..='\x7F' => '?',
        _ => '¿',
    }
}

impl ariadne::Cache<String> for Excerpts {
    type Storage = String;

    fn fetch(&mut self, name: &String) -> Result<&ariadne::Source<String>, impl Debug> {
        self.0.iter().find(|it| it.0 == *name).map(|it| &it.1).ok_or(())
    }

    fn display<'a>(&self, name: &'a String) -> Option<impl Display + 'a> {
        Some(name)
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
    let place = diagnostic
        .location
        .as_ref()
        .map_or_else(|| diagnostic.path.display().to_string(), |it| format!("{it:?}"));
    _ = writeln!(
        out,
        "{place}: {}[{}]: {}",
        diagnostic.severity.name(),
        diagnostic.code,
        diagnostic.message
    );
    if style != Style::Short {
        if let Some(location) = &diagnostic.location {
            _ = writeln!(
                out,
                "  at: {}...",
                rest_of_line(location).chars().take(60).collect::<String>()
            );
        }
        diagnostic
            .related
            .iter()
            .for_each(|(location, note)| _ = writeln!(out, "  {location:?}: {note}"));
        diagnostic.help.iter().for_each(|help| _ = writeln!(out, "  help: {help}"));
    }
}

fn with_source(diagnostic: &Diagnostic, location: &Location, style: Style) -> String {
    let color = match diagnostic.severity {
        Severity::Error => Color::Red,
        Severity::Warning => Color::Yellow,
        Severity::Info => Color::Cyan,
    };
    let title = format!("{}[{}]", diagnostic.severity.name(), diagnostic.code);

    let config =
        Config::default().with_index_type(IndexType::Byte).with_color(style == Style::Colored);
    let (near, far): (Vec<_>, Vec<_>) = diagnostic.related.iter().partition(|it| fits(&it.0));
    let mut labels = vec![(location, "here", color)];
    labels.extend(near.into_iter().map(|(at, note)| (at, note.as_str(), Color::Blue)));
    // Out of order, ariadne would start a new snippet for each label.
    labels.sort_by_key(|(at, ..)| (at.path() != location.path(), at.path(), at.range.start));
    let mut files = Excerpts::default();
    let by_file = labels.chunk_by(|a, b| a.0.path() == b.0.path());
    let spans: Vec<_> =
        by_file.flat_map(|it| files.add(name_of(it[0].0), it.iter().map(|it| it.0))).collect();
    let main = labels.iter().position(|it| it.0 == location).unwrap_or(0);
    let mut report = Report::build(ReportKind::Custom(&title, color), spans[main].clone())
        .with_config(config)
        .with_message(printable(&diagnostic.message));
    report.add_labels(spans.into_iter().zip(labels).map(|(span, (_, note, color))| {
        Label::new(span).with_message(printable(note)).with_color(color)
    }));
    far.into_iter().for_each(|(at, note)| report.add_note(printable(&format!("{at:?}: {note}"))));
    diagnostic.help.iter().for_each(|help| report.add_help(printable(help)));
    let mut bytes = Vec::new();
    _ = report.finish().write(files, &mut bytes);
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
