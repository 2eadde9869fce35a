//! Puts source text and lines into a linked module. No query does this, as none knows a position.

use std::sync::Arc;

use rspirv::spirv::Op as S;

use crate::Linked;
use crate::link::{Section, instructions};

const HEADER_WORDS: usize = 5;
const ID_BOUND: usize = 3;

/// What fits in an `OpSource`, after four other words and before a terminating zero.
const MAX_TEXT: usize = 4 * (0xFFFF - 4) - 1;

/// What the module is described as having been written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SourceLanguage {
    /// The operands of `OpSource`.
    pub code: u32,
    pub version: u32,
    /// What the typed form calls a matrix's columns, the source calls its rows.
    pub swaps_matrices: bool,
}

pub struct SourceText {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Copy)]
pub struct Line {
    /// An index into the files.
    pub file: u32,
    pub line: u32,
    pub column: u32,
}

impl Linked {
    /// `lines` has an entry for each of the `origins`, which is `None` if no file holds it.
    pub fn with_source(
        &self,
        language: SourceLanguage,
        files: &[SourceText],
        lines: &[Option<Line>],
    ) -> Self {
        let (header, rest) = self.words.split_at(HEADER_WORDS);
        let mut out = Section { words: header.to_vec(), overflowed: false };
        let first_file = header[ID_BOUND];
        out.words[ID_BOUND] += files.len() as u32;
        let mut lines = self.origins.iter().map(|it| it.0 as usize).zip(lines).peekable();
        let (mut position, mut current, mut files) = (HEADER_WORDS, None, Some(files));
        for (opcode, operands) in instructions(rest) {
            if let Some(files) = files.take_if(|_| !precedes_sources(opcode)) {
                write_sources(&mut out, language, files, first_file);
            }
            while let Some((_, line)) = lines.next_if(|&(at, _)| at == position) {
                let new = line.map(|it| (it.file, it.line));
                match line {
                    _ if std::mem::replace(&mut current, new) == new => {}
                    Some(it) => out.push(S::Line, &[first_file + it.file, it.line, it.column]),
                    None => out.push(S::NoLine, &[]),
                }
            }
            // A line lasts only to the end of its block.
            if matches!(opcode, S::Label | S::FunctionEnd) {
                current = None;
            }
            out.words.extend(&self.words[position..=position + operands.len()]);
            position += 1 + operands.len();
        }
        Self {
            words: Arc::new(out.words),
            interface: self.interface,
            warnings: self.warnings.clone(),
            origins: Vec::new(),
        }
    }
}

fn precedes_sources(opcode: S) -> bool {
    matches!(opcode, S::Capability | S::Extension | S::ExtInstImport | S::MemoryModel)
        || matches!(opcode, S::EntryPoint | S::ExecutionMode | S::ExecutionModeId)
}

fn write_sources(out: &mut Section, language: SourceLanguage, files: &[SourceText], first: u32) {
    let SourceLanguage { code, version, .. } = language;
    for (id, file) in (first..).zip(files) {
        // A zero would end the string.
        let [name, text] = [&file.name, &file.text].map(|it| it.replace('\0', " "));
        out.with_string(S::String, &[id], &name[..name.floor_char_boundary(MAX_TEXT)], &[]);
        let (piece, mut rest) = text.split_at(text.floor_char_boundary(MAX_TEXT));
        out.with_string(S::Source, &[code, version, id], piece, &[]);
        while !rest.is_empty() {
            let piece;
            (piece, rest) = rest.split_at(rest.floor_char_boundary(MAX_TEXT));
            out.with_string(S::SourceContinued, &[], piece, &[]);
        }
    }
}
