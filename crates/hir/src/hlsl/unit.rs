//! The inputs, and the query that turns them into items.

use std::hash::BuildHasher;
use std::path::PathBuf;
use std::sync::Arc;

use relight_syntax::hlsl::{
    self as syntax, Arena, BadNamespace, Chunk, Expanded, Lexed, Piece, Problem, SourceMap, Trace,
    ast,
};
use rustc_hash::{FxBuildHasher, FxHashMap};
use salsa::SalsaValue;
use smol_str::SmolStr;

use super::entity::{Entity, Key};
use super::names::Sole;
use super::{Config, Version, objects};
use crate::{Code, Db, Diagnostic, Host, Severity, Site, Source, without_dots};

#[salsa::input]
pub struct Unit {
    #[returns(copy)]
    pub main: Source,
    pub config: Config,
    pub host: Arc<dyn Host>,
    /// An older unit of the same [`Config::family`], whose items this one uses where it can.
    #[returns(copy)]
    pub elder: Option<Unit>,
    /// The text that defines the macros of the options, and its tokens.
    pub(super) macros: (Arc<String>, Lexed),
}

impl Unit {
    pub fn create(
        db: &dyn Db,
        main: Source,
        config: Config,
        host: Arc<dyn Host>,
        elder: Option<Self>,
    ) -> Self {
        let text = config.macros();
        let lexed = syntax::lex(&text);
        Self::builder(main, config, host, elder, (Arc::new(text), lexed))
            .durability(salsa::Durability::NEVER_CHANGE)
            .new(db)
    }

    /// The owner of what the compiler declares, which must be the same for units that share items.
    pub(super) fn family(self, db: &dyn Db) -> Self {
        self.elder(db).unwrap_or(self)
    }
}

impl std::fmt::Debug for Unit {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Unit")
    }
}

/// Shared by every unit that includes the file.
#[salsa::tracked(no_eq)]
pub(super) fn lexed(db: &dyn Db, source: Source) -> Lexed {
    syntax::lex(source.text(db).as_ref().map_or("", |it| it))
}

#[salsa::interned(debug)]
pub struct Text<'db> {
    chunk: Chunk,
}

/// Shared by every unit in which a declaration expands alike, and absorbs edits to comments.
#[salsa::tracked]
fn parsed<'db>(db: &'db dyn Db, text: Text<'db>) -> ast::Item {
    syntax::parse(text.chunk(db))
}

/// A top-level declaration. It is known by its name and parameters, and its order among equals.
#[salsa::tracked(debug)]
pub struct Item<'db> {
    #[returns(copy)]
    pub(super) unit: Unit,
    /// The namespaces around it, each followed by `::`.
    pub(super) namespace: SmolStr,
    pub(super) name: SmolStr,
    /// A hash of a function's parameters.
    signature: u64,
    #[returns(copy)]
    pub(super) is_predeclared: bool,
    #[tracked]
    #[returns(copy)]
    pub(super) text: Text<'db>,
    /// What it declares, if that is one name. This outlasts edits to a body, and its tree does not.
    #[tracked]
    pub(super) sole: Option<Sole<'db>>,
}

impl<'db> Item<'db> {
    pub(super) fn ast(self, db: &'db dyn Db) -> &'db ast::Item {
        parsed(db, self.text(db))
    }

    pub(super) fn from_piece(
        db: &'db dyn Db,
        unit: Unit,
        piece: Piece,
        is_predeclared: bool,
    ) -> (Self, &'db ast::Item) {
        let text = Text::new(db, piece.chunk);
        let ast = parsed(db, text);
        let name = ast.roots.first().map_or("", |&root| &ast[ast[root].name]);
        let (signature, namespace) =
            (FxBuildHasher.hash_one(ast.signature()), piece.namespace.into());
        let sole = Sole::of(ast, &namespace);
        (Self::new(db, unit, namespace, name.into(), signature, is_predeclared, text, sole), ast)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, SalsaValue)]
pub(super) struct Outline<'db> {
    pub items: Vec<Item<'db>>,
    /// Those of the preprocessor and the parser.
    pub diagnostics: Vec<Diagnostic>,
    /// By their ids. The id after the last possible one is that of the options' macros.
    pub files: Vec<Source>,
}

/// Absorbs the edits that add, remove and rename no item.
#[salsa::tracked]
pub(super) fn outline<'db>(db: &'db dyn Db, unit: Unit) -> Outline<'db> {
    expansion(db, unit).outline.clone()
}

/// The main file, and then each that it includes.
pub fn files_read(db: &dyn Db, unit: Unit) -> &[Source] {
    &outline(db, unit).files
}

/// An outline with its positions, on which no other query may depend.
#[derive(SalsaValue)]
pub(super) struct Expansion<'db> {
    outline: Outline<'db>,
    /// The index of each item's first token.
    pub starts: Vec<usize>,
    pub token_count: usize,
    pub map: SourceMap,
    pub problems: Vec<Problem>,
}

/// Runs again at each edit to a file that the unit reads.
#[salsa::tracked(no_eq)]
pub(super) fn expansion<'db>(db: &'db dyn Db, unit: Unit) -> Expansion<'db> {
    let (Expanded { tokens, problems, map }, files) = preprocess(db, unit, None);
    let site =
        |node: usize| Site { decl: Entity::new(db, Key::Unit(unit)).decl(), node: node as u32 };
    let (mut items, mut starts, mut diagnostics) = (Vec::new(), Vec::new(), Vec::new());
    for (index, problem) in problems.iter().enumerate() {
        let code =
            if problem.is_missing_include { Code::MissingInclude } else { Code::Preprocessor };
        let severity = if problem.is_error { Severity::Error } else { Severity::Warning };
        diagnostics.push(Diagnostic {
            severity,
            ..Diagnostic::error(code, site(index), &problem.message)
        });
    }

    let token = |index: usize| site(problems.len() + index);
    let leaks = unit.config(db).version < Version::V2021;
    let flaw = syntax::cut(&tokens, objects::is_type_name, leaks, &mut |piece| {
        let (start, (item, ast)) = (piece.start, Item::from_piece(db, unit, piece, false));
        diagnostics.extend(ast.errors.iter().map(|(at, message)| {
            Diagnostic::error(Code::Syntax, token(start + *at as usize), message)
        }));
        diagnostics.extend(ast.unknown_attributes.iter().map(|&at| Diagnostic {
            severity: Severity::Warning,
            ..Diagnostic::error(
                Code::Attribute,
                token(start + at as usize),
                "this attribute is unknown, and is ignored",
            )
        }));
        items.push(item);
        starts.push(start);
    });
    diagnostics.extend(flaw.map(|flaw| match flaw {
        BadNamespace::Unclosed(at) => {
            Diagnostic::error(Code::Syntax, token(at), "this namespace is never closed")
        }
        BadNamespace::TooDeep(at) => {
            let message =
                format!("namespaces nest deeper than the limit of {}", relight_syntax::MAX_NESTING);
            Diagnostic::error(Code::Limit, token(at), message)
        }
    }));
    // What follows from a missing file or a wrong branch would only hide the cause. An editor still
    // has a use for the items.
    if problems.iter().any(|problem| problem.is_error) {
        diagnostics.truncate(problems.len());
    }
    let (outline, token_count) = (Outline { items, diagnostics, files }, tokens.token_count());
    Expansion { outline, starts, token_count, map, problems }
}

pub(super) fn preprocess(
    db: &dyn Db,
    unit: Unit,
    trace: Option<&mut Trace>,
) -> (Expanded, Vec<Source>) {
    let ((text, lexed), arena) = (unit.macros(db), Arena::default());
    let mut search = Search {
        db,
        unit,
        files: Vec::new(),
        opened: FxHashMap::default(),
        found: FxHashMap::default(),
    };
    let predefined = syntax::File { id: u32::MAX, name: "", text, lexed };
    let files: Vec<_> = std::iter::once(predefined).chain(search.open(unit.main(db))).collect();
    (syntax::preprocess_traced(&files, &mut search, &arena, trace), search.files)
}

struct Search<'a> {
    db: &'a dyn Db,
    unit: Unit,
    files: Vec<Source>,
    opened: FxHashMap<Source, syntax::File<'a>>,
    /// By the includer and the name.
    found: FxHashMap<(u32, String), syntax::File<'a>>,
}

impl<'a> Search<'a> {
    fn open(&mut self, source: Source) -> Option<syntax::File<'a>> {
        let (db, text) = (self.db, source.text(self.db).as_ref()?);
        Some(*self.opened.entry(source).or_insert_with(|| {
            self.files.push(source);
            let name = source.path(db).to_str().unwrap_or_default();
            syntax::File { id: self.files.len() as u32 - 1, name, text, lexed: lexed(db, source) }
        }))
    }
}

impl<'a> syntax::Includes<'a> for Search<'a> {
    fn find(
        &mut self,
        name: &str,
        is_angled: bool,
        stack: &[u32],
    ) -> Result<syntax::File<'a>, String> {
        let key =
            (stack.last().copied().filter(|_| !is_angled).unwrap_or(u32::MAX), name.to_owned());
        if let Some(&file) = self.found.get(&key) {
            return Ok(file);
        }
        let (db, host) = (self.db, self.unit.host(self.db));
        let includers =
            stack.iter().rev().filter_map(|&id| self.files.get(id as usize)?.path(db).parent());
        let given = self.unit.config(db).include_dirs.iter().map(PathBuf::as_path);
        let folders: Vec<_> = if is_angled {
            given.chain(includers).collect()
        } else {
            includers.chain(given).collect()
        };
        let relative = name.replace('\\', "/");
        let paths = || folders.iter().map(|folder| without_dots(&folder.join(&relative)));
        let respell = |path: PathBuf| {
            // No input says which spellings there are, so any edit asks again.
            db.report_untracked_read();
            host.respell(&path)
        };
        let mut attempts = paths().chain(paths().filter_map(respell));
        let file = attempts.find_map(|path| self.open(host.source(db, &path)));
        let file = file.ok_or_else(|| {
            format!(
                "cannot find `{}` beside this file or in the include folders",
                name.escape_debug().collect::<String>().replace("\\\\", "\\")
            )
        })?;
        Ok(*self.found.entry(key).or_insert(file))
    }
}
