//! Renaming. It is tried out on a copy, so the compiler itself says whether a meaning would change.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use relight_hir::Code;
use relight_hir::editor::{Kind, Location, Wanted};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Shaders;
use crate::navigation::{Symbol, references};
use crate::words::is_word_part;

fn is_identifier(text: &str) -> bool {
    text.starts_with(|it: char| !it.is_numeric()) && text.chars().all(is_word_part)
}

/// An error is the reason to give the user, here and for [`rename`].
pub fn can_rename(symbol: &Symbol) -> Result<(), String> {
    let name = &symbol.spelling;
    match (symbol.kind, &symbol.declaration) {
        (Kind::File, _) => Err(format!("`{name}` names a file; rename the file instead")),
        (Kind::Macro, None) => Err(format!("`{name}` is not defined in a file")),
        (_, None) => Err(format!("`{name}` is part of the language")),
        _ => Ok(()),
    }
}

/// The places to replace with `new`, in order.
pub fn rename(shaders: &dyn Shaders, symbol: &Symbol, new: &str) -> Result<Vec<Location>, String> {
    can_rename(symbol)?;
    if !is_identifier(new) {
        return Err(format!("`{}` is not a name", new.escape_debug()));
    }
    let mut mentions = references(shaders, symbol);
    mentions.retain(|it| it.is_spelled_alike);
    if mentions.iter().any(|it| !it.has_declaration) {
        return Err(format!("`{}` is also defined by a shader's options", symbol.spelling));
    }
    let places: Vec<_> = mentions.into_iter().map(|it| it.location).collect();
    if new != symbol.spelling {
        Trial::new(symbol, new, &places).run(shaders)?;
    }
    Ok(places)
}

/// A file, and an offset in it.
type Point = (PathBuf, usize);

/// In one of the shaders, a name and its declaration.
type Link = (usize, Point, Option<Point>);

struct Trial<'a> {
    symbol: &'a Symbol,
    new: &'a str,
    /// Where each edit starts, in order.
    edits: BTreeMap<&'a Path, Vec<usize>>,
}

impl<'a> Trial<'a> {
    fn new(symbol: &'a Symbol, new: &'a str, places: &'a [Location]) -> Self {
        let mut edits = BTreeMap::<_, Vec<_>>::new();
        places.iter().for_each(|it| edits.entry(&*it.file).or_default().push(it.span.start));
        Self { symbol, new, edits }
    }

    fn run(&self, before: &dyn Shaders) -> Result<(), String> {
        let (home, new) = (self.symbol.home(), self.new);
        let texts = self.texts(before);
        let edited = texts.iter().map(|(file, (_, text))| (file.to_path_buf(), text.clone()));
        let after = before.with_texts(edited.collect());

        let mut allowed = FxHashMap::<_, usize>::default();
        before.problems(home).iter().for_each(|it| *allowed.entry(it.0).or_default() += 1);
        let mut problems = after.problems(home);
        // Those that name it are the likeliest to be new, and so are counted last.
        problems.sort_by_key(|(_, message)| message.contains(new));
        for (code, message) in problems {
            let left = allowed.entry(code).or_default();
            let harm = if code == Code::EntryPoint.name() { "break a job" } else { "clash" };
            *left =
                left.checked_sub(1).ok_or_else(|| format!("`{new}` would {harm}: {message}"))?;
        }

        let kept: FxHashSet<_> = self.links(&*after).into_iter().collect();
        let is_kept = |(shader, name, declaration): &Link| {
            kept.contains(&(
                *shader,
                self.moved(name),
                declaration.as_ref().map(|it| self.moved(it)),
            ))
        };
        let Some((_, (file, offset), _)) = self.links(before).into_iter().find(|it| !is_kept(it))
        else {
            return Ok(());
        };
        let line = texts.get(&*file).map_or(String::new(), |(old, _)| {
            format!(":{}", old[..offset].matches('\n').count() + 1)
        });
        let file = file.file_name().unwrap_or_default().display();
        Err(format!("`{new}` would change what a name means at {file}{line}"))
    }

    /// The old and the new text of each file that changes.
    fn texts(&self, shaders: &dyn Shaders) -> BTreeMap<&'a Path, (String, String)> {
        let mut texts = BTreeMap::new();
        shaders.each(Some(self.symbol.home()), &mut |program| {
            for (&file, starts) in self.edits.iter().filter(|it| program.files().contains(it.0)) {
                texts.entry(file).or_insert_with(|| {
                    let (old, mut new, mut copied) = (program.text(file), String::new(), 0);
                    for &start in starts {
                        new.extend([&old[copied..start], self.new]);
                        copied = start + self.symbol.spelling.len();
                    }
                    (old.to_owned(), new + &old[copied..])
                });
            }
        });
        texts
    }

    /// Where a point is after the edits.
    fn moved(&self, (file, offset): &Point) -> Point {
        let earlier = self.edits.get(&**file).map_or(0, |it| it.partition_point(|it| it < offset));
        (file.clone(), offset + earlier * self.new.len() - earlier * self.symbol.spelling.len())
    }

    /// Only a name that has one of the two spellings can change its meaning.
    fn links(&self, shaders: &dyn Shaders) -> Vec<Link> {
        let (mut links, mut shader) = (Vec::new(), 0);
        shaders.each(Some(self.symbol.home()), &mut |program| {
            shader += 1;
            for file in program.files() {
                let spellings = [self.symbol.spelling.as_str(), self.new].into_iter();
                let written = spellings.filter(|it| program.text(file).contains(it));
                for name in written.flat_map(|it| program.names(file, &Wanted::spelled(it))) {
                    let declaration = name.declaration.map(|it| (it.file, it.span.start));
                    links.push((shader, (file.to_owned(), name.span.start), declaration));
                }
            }
        });
        links
    }
}
