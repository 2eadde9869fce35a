//! From a name to its declaration, and to the other names of the same thing.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use relight_hir::editor::{Kind, Location, Name, Program, Span, Wanted};

use crate::Shaders;
use crate::words::name_at;

/// A name, and the thing that it stands for.
#[derive(Clone, Debug)]
pub struct Symbol {
    pub location: Location,
    pub spelling: String,
    pub kind: Kind,
    pub declaration: Option<Location>,
}

impl Symbol {
    /// Every shader that can name it reads this file.
    pub(crate) fn home(&self) -> &Path {
        &self.declaration.as_ref().unwrap_or(&self.location).file
    }

    /// All the definitions of a macro count as one, as they do to `#ifdef`.
    fn is(&self, name: &Name) -> bool {
        match (self.kind, &self.declaration) {
            (Kind::Macro, _) | (_, None) if name.kind != self.kind => false,
            (Kind::Macro, _) => true,
            (_, declaration) => name.declaration == *declaration && name.kind != Kind::Macro,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub location: Location,
    pub declares: bool,
    /// Whether it is spelled as the symbol is, and not renamed by an import.
    pub(crate) is_spelled_alike: bool,
    pub(crate) has_declaration: bool,
}

pub fn symbol_at(program: &dyn Program, file: &Path, offset: usize) -> Option<Symbol> {
    let Name { span, kind, declaration, .. } = name_at(program, file, offset, false)?;
    let spelling = program.text(file)[span.clone()].to_owned();
    Some(Symbol { location: Location { file: file.to_owned(), span }, spelling, kind, declaration })
}

pub fn definition(program: &dyn Program, file: &Path, offset: usize) -> Option<Location> {
    symbol_at(program, file, offset)?.declaration
}

/// Collects mentions, each place once.
struct Search<'a> {
    symbol: &'a Symbol,
    /// The part of each file to look in.
    span: Span,
    found: BTreeMap<(PathBuf, usize), Mention>,
}

impl Search<'_> {
    fn look(&mut self, program: &dyn Program, files: &[&Path]) {
        let symbol = self.symbol;
        let mut spellings = vec![symbol.spelling.as_str()];
        if let Some(Location { file, span }) = &symbol.declaration {
            let declared = program.text(file).get(span.clone());
            spellings.extend(declared.filter(|it| !it.is_empty() && *it != symbol.spelling));
        }
        let mut next = 0;
        while let Some(&spelling) = spellings.get(next) {
            next += 1;
            for &file in files.iter().filter(|file| program.text(file).contains(spelling)) {
                for name in program
                    .names(file, &Wanted { span: self.span.clone(), ..Wanted::spelled(spelling) })
                {
                    if symbol.is(&name) {
                        let written = &program.text(file)[name.span.clone()];
                        spellings.extend(Some(written).filter(|it| !spellings.contains(it)));
                        self.add(file, name, written == symbol.spelling);
                    }
                }
            }
        }
    }

    fn add(&mut self, file: &Path, name: Name, is_spelled_alike: bool) {
        let Span { start, .. } = name.span;
        let mention = self.found.entry((file.to_owned(), start)).or_insert(Mention {
            location: Location { file: file.to_owned(), span: name.span },
            declares: name.declares,
            is_spelled_alike,
            has_declaration: true,
        });
        mention.has_declaration &= name.declaration.is_some();
    }
}

/// Those in one file, in order. A local's are looked for only in its function.
pub fn mentions(program: &dyn Program, file: &Path, symbol: &Symbol) -> Vec<Mention> {
    let is_local =
        |it: &&Location| it.file == file && matches!(symbol.kind, Kind::Local | Kind::Parameter);
    let function = symbol
        .declaration
        .as_ref()
        .filter(is_local)
        .and_then(|it| program.around(file, it.span.start));
    let mut search =
        Search { symbol, span: function.unwrap_or(Wanted::ALL.span), found: BTreeMap::new() };
    search.look(program, &[file]);
    search.found.into_values().collect()
}

/// Those in every shader, in order.
pub fn references(shaders: &dyn Shaders, symbol: &Symbol) -> Vec<Mention> {
    let mut search = Search { symbol, span: Wanted::ALL.span, found: BTreeMap::new() };
    shaders.each(Some(symbol.home()), &mut |program| search.look(program, &program.files()));
    search.found.into_values().collect()
}
