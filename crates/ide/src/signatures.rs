//! The signatures of the call that is being typed.

use std::path::Path;

use relight_hir::editor::{Class, Kind, Name, Program, Span, Syntax};

use crate::comments::documentation;
use crate::words::{Word, before, name_at, open_parentheses};

#[derive(Debug)]
pub struct Call {
    pub signatures: Vec<Signature>,
    /// The index of the likeliest.
    pub signature: usize,
    /// The index of the argument that the cursor is in.
    pub argument: usize,
    pub documentation: Option<String>,
}

#[derive(Debug)]
pub struct Signature {
    pub label: String,
    /// Ranges of the label.
    pub parameters: Vec<Span>,
}

impl Signature {
    fn new(label: String) -> Self {
        let (mut parameters, mut depth) = (Vec::new(), 0u32);
        let mut start = label.find('(').map_or(label.len(), |open| open + 1);
        let first = start;
        for (at, character) in label[first..].char_indices().map(|(at, it)| (first + at, it)) {
            match character {
                '(' | '<' | '[' => depth += 1,
                ')' | '>' | ']' if depth > 0 => depth -= 1,
                ',' | ')' if depth == 0 => {
                    let text = label[start..at].trim_start();
                    parameters.extend((!text.is_empty()).then(|| at - text.len()..at));
                    start = at + 1;
                    if character == ')' {
                        break;
                    }
                }
                _ => {}
            }
        }
        Self { label, parameters }
    }
}

/// The name before a `(`, and before any template arguments.
fn callee<'a>(words: &'a [Word]) -> Option<&'a Word<'a>> {
    let mut depth = 0;
    for word in words.iter().rev() {
        match word.text {
            ">" => depth += 1,
            ">>" => depth += 2,
            "<" if depth > 0 => depth -= 1,
            ";" | "{" | "}" | "(" => return None,
            _ if depth == 0 => return Some(word).filter(|it| it.class == Class::Word),
            _ => {}
        }
    }
    None
}

fn labels(name: &Name, spelling: &str, syntax: Syntax) -> Vec<String> {
    match (name.kind, name.details.layouts.first()) {
        _ if name.declares => Vec::new(),
        (Kind::Function | Kind::Method | Kind::Macro, _) => name.details.signatures.clone(),
        (Kind::Struct | Kind::Type, Some(layout)) if syntax == Syntax::Wgsl => {
            let members = layout.members.iter().map(|it| format!("{}: {}", it.name, it.ty));
            vec![format!("{spelling}({})", members.collect::<Vec<_>>().join(", "))]
        }
        _ => Vec::new(),
    }
}

/// The innermost call around the cursor that has signatures.
pub fn call_at(program: &dyn Program, file: &Path, offset: usize) -> Option<Call> {
    /// Each try looks a name up.
    const MAX_TRIES: usize = 8;
    let words = before(program, file, offset)?;
    open_parentheses(&words).into_iter().take(MAX_TRIES).find_map(|(open, argument)| {
        let callee = callee(&words[..open])?;
        let name = name_at(program, file, callee.span.start, true)?;
        let labels = labels(&name, callee.text, program.syntax());
        let signatures: Vec<_> = labels.into_iter().map(Signature::new).collect();
        let signature = signatures.iter().position(|it| it.parameters.len() > argument);
        let documentation = name
            .declaration
            .and_then(|it| documentation(program.text(&it.file), &it.span, name.kind));
        let call = Call { signatures, signature: signature.unwrap_or(0), argument, documentation };
        Some(call).filter(|it| !it.signatures.is_empty())
    })
}
