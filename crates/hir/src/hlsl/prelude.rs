//! The predeclared names that are themselves written in HLSL. A section is read only if it is used.

use std::sync::LazyLock;

use relight_syntax::hlsl as syntax;
use rustc_hash::FxHashMap;
use salsa::SalsaValue;

use super::names::{Candidate, visit_declared};
use super::unit::Item;
use super::{Unit, objects};
use crate::Db;

const FILES: [&str; 4] = [
    include_str!("prelude/arithmetic.hlsl"),
    include_str!("prelude/rays.hlsl"),
    include_str!("prelude/stages.hlsl"),
    include_str!("prelude/waves.hlsl"),
];

/// A section starts with `//@` and the names that it declares, which may go on after `//+`. A name
/// that ends in `::` stands for all in that namespace.
fn sections() -> impl Iterator<Item = &'static str> {
    FILES.iter().flat_map(|file| file.split("\n//@").skip(1))
}

fn names_in(section: &str) -> impl Iterator<Item = &str> {
    let (first, rest) = section.split_once('\n').unwrap_or_default();
    std::iter::once(first)
        .chain(rest.lines().map_while(|it| it.strip_prefix("//+")))
        .flat_map(str::split_whitespace)
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| sections().flat_map(names_in).collect());
    NAMES.iter().copied()
}

static INDEX: LazyLock<FxHashMap<&str, usize>> = LazyLock::new(|| {
    sections()
        .enumerate()
        .flat_map(|(index, section)| names_in(section).map(move |name| (name, index)))
        .collect()
});

fn index_of(name: &str) -> Option<usize> {
    INDEX.get(name).or_else(|| INDEX.get(&name[..name.rfind("::")? + 2])).copied()
}

pub(super) fn contains(name: &str) -> bool {
    index_of(name).is_some()
}

/// The declarations of a name, which includes its namespace.
pub(super) fn find<'db>(
    db: &'db dyn Db,
    unit: Unit,
    name: &str,
) -> impl Iterator<Item = &'db Candidate<'db>> {
    declared_with(db, unit, name)
        .iter()
        .filter(move |(it, _)| it == name)
        .map(|(_, candidate)| candidate)
}

/// All that the section of a name declares, each with its name.
pub(super) fn declared_with<'db>(
    db: &'db dyn Db,
    unit: Unit,
    name: &str,
) -> &'db [(String, Candidate<'db>)] {
    index_of(name).map_or(&[], |index| &section(db, unit.family(db), index).0)
}

#[derive(PartialEq, Eq, SalsaValue)]
struct Section<'db>(Vec<(String, Candidate<'db>)>);

#[salsa::tracked]
fn section<'db>(db: &'db dyn Db, unit: Unit, index: usize) -> Section<'db> {
    struct NoFiles;
    impl<'a> syntax::Includes<'a> for NoFiles {
        fn find(&mut self, _: &str, _: bool, _: &[u32]) -> Result<syntax::File<'a>, String> {
            Err(String::new())
        }
    }
    let text = sections().nth(index).and_then(|it| it.split_once('\n')).map_or("", |it| it.1);
    let (lexed, arena) = (syntax::lex(text), syntax::Arena::default());
    let expanded = syntax::preprocess(
        &[syntax::File { id: 0, name: "", text, lexed: &lexed }],
        &mut NoFiles,
        &arena,
    );
    let mut declared = Vec::new();
    syntax::cut(&expanded.tokens, objects::is_type_name, false, &mut |piece| {
        let (item, ast) = Item::from_piece(db, unit, piece, true);
        debug_assert_eq!(ast.errors, [], "in {text}");
        visit_declared(db, item, None, &ast.roots, &mut |name, it| {
            declared.push((format!("{}{name}", it.namespace), it))
        });
    });
    Section(declared)
}
