//! Between offsets and the protocol's positions, whose lines end at LF, CRLF or CR.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use gen_lsp_types::{self as lsp, Position};

/// What a column counts.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

impl Encoding {
    pub fn length(self, text: &str) -> u32 {
        let is_bytes = self == Self::Utf8 || text.is_ascii();
        (if is_bytes { text.len() } else { text.encode_utf16().count() }) as u32
    }
}

/// Where each line of a text starts.
#[derive(Clone)]
pub struct Lines(Vec<usize>);

/// The starts of the lines whose breaks end with one of the bytes in `range`.
fn starts(text: &str, range: Range<usize>) -> impl Iterator<Item = usize> {
    let is_break = |&at: &usize| matches!(text.as_bytes()[at..], [b'\n', ..] | [b'\r'] | [b'\r', ..=9 | 11.., ..]);
    range.filter(is_break).map(|at| at + 1)
}

impl Lines {
    pub fn new(text: &str) -> Self {
        Self([0].into_iter().chain(starts(text, 0..text.len())).collect())
    }

    /// `text` is the new one, in which `length` bytes have taken the place of `old`.
    pub fn edit(&mut self, text: &str, old: Range<usize>, length: usize) {
        // The edit may have joined or parted a CR before it and an LF.
        let from = old.start.saturating_sub(1);
        let [first, end] = [from, old.end].map(|at| self.0.partition_point(|&it| it <= at));
        self.0[end..].iter_mut().for_each(|start| *start = *start + length - old.len());
        self.0.splice(first..end, starts(text, from..old.start + length));
    }
}

/// A text with its lines.
pub struct Mapper<'a> {
    pub text: Arc<String>,
    pub lines: Cow<'a, Lines>,
    pub encoding: Encoding,
}

impl Mapper<'_> {
    /// Without its break.
    pub fn line(&self, index: usize) -> Range<usize> {
        let starts = &self.lines.0;
        let [start, end] =
            [index, index + 1].map(|it| starts.get(it).copied().unwrap_or(self.text.len()));
        start..start + self.text[start..end].trim_end_matches(['\n', '\r']).len()
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.lines.0.partition_point(|&start| start <= offset) - 1
    }

    /// A position past the end of its line, or of the text, is at that end.
    pub fn offset(&self, position: Position) -> usize {
        let (line, column) = (self.line(position.line as usize), position.character as usize);
        let (text, mut units) = (&self.text[line.clone()], 0);
        if self.encoding == Encoding::Utf8 || text.is_ascii() {
            return line.start + text.floor_char_boundary(column);
        }
        let is_past = |(_, character): &(usize, char)| {
            units += character.len_utf16();
            units > column
        };
        text.char_indices().find(is_past).map_or(line.end, |(at, _)| line.start + at)
    }

    pub fn span(&self, range: lsp::Range) -> Range<usize> {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        start.min(end)..end.max(start)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_at(offset);
        let character = self.encoding.length(&self.text[self.lines.0[line]..offset]);
        Position { line: line as u32, character }
    }

    pub fn range(&self, span: &Range<usize>) -> lsp::Range {
        lsp::Range { start: self.position(span.start), end: self.position(span.end) }
    }
}

#[cfg(test)]
mod tests {
    use super::Lines;

    #[test]
    fn an_edit_gives_the_lines_of_the_new_text() {
        let old = "a\r\n\rb\n\n\r";
        assert_eq!(Lines::new(old).0, [0, 3, 4, 6, 7, 8]);
        for (start, end) in (0..=old.len()).flat_map(|end| (0..=end).map(move |start| (start, end)))
        {
            for new in ["", "x", "\r", "\n", "\r\n", "\nx\r"] {
                let (text, mut lines) =
                    ([&old[..start], new, &old[end..]].concat(), Lines::new(old));
                lines.edit(&text, start..end, new.len());
                assert_eq!(lines.0, Lines::new(&text).0, "{text:?}");
            }
        }
    }
}
