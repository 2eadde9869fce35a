//! Diagnostics as text.

use std::fmt::{Debug, Display, Write};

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

/// The files that a diagnostic points into.
struct Files<'a>(Vec<(String, &'a ariadne::Source<String>)>);

impl ariadne::Cache<String> for Files<'_> {
    type Storage = String;

    fn fetch(&mut self, name: &String) -> Result<&ariadne::Source<String>, impl Debug> {
        self.0.iter().find(|it| it.0 == *name).map(|it| it.1).ok_or(())
    }

    fn display<'a>(&self, name: &'a String) -> Option<impl Display + 'a> {
        Some(name)
    }
}

fn fits(location: &Location) -> bool {
    location
        .source
        .lines()
        .get_byte_line(location.range.start)
        .is_some_and(|(line, ..)| line.len() <= MAX_LINE)
}

/// The part of a range that is on its first line, and the text of that line from there on.
fn first_line(location: &Location) -> (std::ops::Range<usize>, &str) {
    let (lines, start) = (location.source.lines(), location.range.start);
    let (index, byte) = location.line_and_byte();
    let line = lines.line(index).and_then(|line| lines.get_line_text(line)).unwrap_or_default();
    let rest = line.get(byte..).unwrap_or_default().trim_end();
    (start..location.range.end.min(start + rest.len()), rest)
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
                first_line(location).1.chars().take(60).collect::<String>()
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
    let span = |location: &Location| (name_of(location), first_line(location).0);
    let config =
        Config::default().with_index_type(IndexType::Byte).with_color(style == Style::Colored);
    let mut report = Report::build(ReportKind::Custom(&title, color), span(location))
        .with_config(config)
        .with_message(printable(&diagnostic.message));

    let mut labels = vec![(location, "here", color)];
    for (related, note) in &diagnostic.related {
        if fits(related) {
            labels.push((related, note, Color::Blue));
        } else {
            report.add_note(printable(&format!("{related:?}: {note}")));
        }
    }
    // Out of order, ariadne would start a new snippet for each label.
    labels.sort_by_key(|(at, ..)| (at.path() != location.path(), at.path(), at.range.start));
    let files = Files(labels.iter().map(|it| (name_of(it.0), it.0.source.lines())).collect());
    report.add_labels(labels.into_iter().map(|(at, note, color)| {
        Label::new(span(at)).with_message(printable(note)).with_color(color)
    }));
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
