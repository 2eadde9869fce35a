//! Answers an editor's questions about HLSL.
//!
//! A place in a file leads to the tokens that preprocessing made of it, and those to items.

mod candidates;
mod details;
mod directives;
mod extents;
mod names;
mod outline;
mod words;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use relight_syntax::hlsl::ast::{self, DeclId, DeclKind, Modifiers};
use relight_syntax::hlsl::{Chunk, Lexed, Origin, Step, Trace};

use super::check::declaration;
use super::names::scope;
use super::sharing::items;
use super::unit::{Expansion, Item, expansion, files_read, lexed, preprocess};
use super::{Entity, Positions, Unit};
use crate::editor::{
    Declared, Kind, Location, Name, Offer, Program, Slot, Span, Syntax, Token, Wanted,
};
use crate::{Db, Source};

struct Traced {
    tokens: Chunk,
    trace: Trace,
}

/// Preprocesses again, so that compiling need keep none of this.
#[salsa::tracked(no_eq)]
fn traced(db: &dyn Db, unit: Unit) -> Traced {
    let mut trace = Trace::default();
    Traced { tokens: preprocess(db, unit, Some(&mut trace)).0.tokens, trace }
}

/// Visits the declarations in order, as a build does only if there is no syntax error. Asking for
/// any one of them then does not recurse.
#[salsa::tracked]
fn declare_all(db: &dyn Db, unit: Unit) {
    let plain = scope(db, unit).entities().filter(|(_, it)| !it.is_template && !it.is_hidden);
    plain.for_each(|(entity, _)| _ = declaration(db, entity));
}

/// A file of the unit.
#[derive(Clone, Copy)]
struct File<'db> {
    id: u32,
    path: &'db Path,
    text: &'db str,
    lexed: &'db Lexed,
}

pub struct HlslProgram<'db> {
    db: &'db dyn Db,
    unit: Unit,
    files: &'db [Source],
    items: &'db [Item<'db>],
    expansion: &'db Expansion<'db>,
    positions: OnceCell<Positions<'db>>,
    namespaces: OnceCell<Vec<outline::Namespace>>,
}

fn span_of(origin: Origin) -> Span {
    origin.start as usize..origin.end as usize
}

fn kind_of(ast: &ast::Item, id: DeclId) -> Kind {
    let (decl, parent) = (&ast[id], ast[id].parent.map(|it| ast[it].kind));
    let is_static = decl.modifiers.contains(Modifiers::STATIC);
    match (decl.kind, parent) {
        (DeclKind::Variable, Some(DeclKind::Function)) if id.is_in_body() => Kind::Local,
        (DeclKind::Variable, Some(DeclKind::Function)) => Kind::Parameter,
        (DeclKind::Variable, Some(DeclKind::Struct)) if !is_static => Kind::Field,
        (DeclKind::Variable, _) if is_static && decl.modifiers.contains(Modifiers::CONST) => {
            Kind::Constant
        }
        (DeclKind::Variable, _) => Kind::Global,
        (DeclKind::Function, Some(DeclKind::Struct)) => Kind::Method,
        (DeclKind::Function, _) => Kind::Function,
        (DeclKind::Struct, _) => Kind::Struct,
        (DeclKind::Enum, _) => Kind::Enum,
        (DeclKind::Enumerator, _) => Kind::Enumerator,
        (DeclKind::ConstantBuffer | DeclKind::TextureBuffer, _) => Kind::Buffer,
        (DeclKind::TypeParameter, _) => Kind::TypeParameter,
        (DeclKind::ValueParameter, _) => Kind::Constant,
        (DeclKind::UsingNamespace, _) => Kind::Namespace,
        (DeclKind::Alias | DeclKind::UsingName | DeclKind::Assertion, _) => Kind::Type,
    }
}

/// Whether a declaration's token is a name that it declares.
fn is_named(ast: &ast::Item, decl: &ast::Decl) -> bool {
    decl.kind != DeclKind::UsingName && ast.chunk.token(decl.token) == &ast[decl.name]
}

impl<'db> HlslProgram<'db> {
    pub fn new(db: &'db dyn Db, unit: Unit) -> Self {
        declare_all(db, unit);
        Self {
            db,
            unit,
            files: files_read(db, unit),
            items: items(db, unit),
            expansion: expansion(db, unit),
            positions: OnceCell::new(),
            namespaces: OnceCell::new(),
        }
    }

    /// There is none for the text that holds the macros of the options.
    fn file(&self, id: u32) -> Option<File<'db>> {
        let (db, &source) = (self.db, self.files.get(id as usize)?);
        let text = source.text(db).as_deref()?;
        Some(File { id, path: source.path(db), text, lexed: lexed(db, source) })
    }

    fn find(&self, path: &Path) -> Option<File<'db>> {
        self.file(self.files.iter().position(|it| it.path(self.db) == path)? as u32)
    }

    fn traced(&self) -> &'db Traced {
        traced(self.db, self.unit)
    }

    fn origin(&self, token: usize) -> Option<Origin> {
        self.expansion.map.origin(token, |id| Some(self.file(id)?.lexed))
    }

    /// For text in the body of a macro, the name in the outermost use. Any other is its own.
    fn as_seen(&self, origin: Origin) -> Origin {
        let uses = self.expansion.map.trail(origin).take_while(|it| it.0 != Step::Include);
        uses.last().map_or(origin, |it| it.1)
    }

    fn location(&self, origin: Origin) -> Option<Location> {
        Some(Location { file: self.file(origin.file)?.path.to_owned(), span: span_of(origin) })
    }

    /// Where a name is written, or else the macro that pastes it together.
    fn name_origin(&self, origin: Origin, name: &str) -> Origin {
        let is_written = self.file(origin.file).is_some_and(|it| it.text[span_of(origin)] == *name);
        if is_written { origin } else { self.as_seen(origin) }
    }

    /// `token` is one of the item that `entity` is in.
    fn locate(&self, entity: Entity<'db>, token: u32) -> Option<Location> {
        let positions = self.positions.get_or_init(|| Positions::new(self.db, self.unit));
        let (origin, (ast, _)) =
            positions.origin(entity.site(token)).zip(entity.syntax(self.db))?;
        self.location(self.name_origin(origin, ast.chunk.token(token)))
    }

    /// The unit's tokens that were written in a range of a file, in the unit's order.
    fn tokens_from<'a>(
        &'a self,
        file: File<'a>,
        span: &Span,
    ) -> impl Iterator<Item = (usize, Span)> + use<'a> {
        self.expansion.map.tokens_from(file.id, file.lexed, span, self.expansion.token_count)
    }

    /// The index of the item that a token is in, and the token's index there.
    fn item_at(&self, token: usize) -> Option<(usize, u32)> {
        let index = self.expansion.starts.partition_point(|&it| it <= token).checked_sub(1)?;
        let own = token - self.expansion.starts[index];
        (own < self.items[index].ast(self.db).chunk.token_count()).then_some((index, own as u32))
    }
}

impl Program for HlslProgram<'_> {
    fn syntax(&self) -> Syntax {
        Syntax::Hlsl
    }

    fn files(&self) -> Vec<&Path> {
        self.files.iter().map(|it| it.path(self.db).as_path()).collect()
    }

    fn text(&self, file: &Path) -> &str {
        self.find(file).map_or("", |it| it.text)
    }

    fn tokens(&self, file: &Path, span: Span) -> Vec<Token> {
        self.find(file).map_or(Vec::new(), |file| words::tokens(file, &span))
    }

    fn names(&self, file: &Path, wanted: &Wanted) -> Vec<Name> {
        let (Some(file), mut names) = (self.find(file), Vec::new()) else { return Vec::new() };
        self.names_in_code(file, wanted, &mut names);
        self.names_of_directives(file, wanted, &mut names);
        names
    }

    fn candidates(&self, file: &Path, slot: &Slot, offer: &mut Offer) {
        self.find(file).inspect(|&file| self.offer_in(file, slot, offer));
    }

    fn folders(&self, file: &Path, _: &[&str]) -> Vec<PathBuf> {
        let given = self.unit.config(self.db).include_dirs.iter().cloned();
        file.parent().map(Path::to_owned).into_iter().chain(given).collect()
    }

    fn around(&self, file: &Path, offset: usize) -> Option<Span> {
        let file = self.find(file)?;
        let (index, _) = self.item_at(self.tokens_from(file, &(offset..offset)).next()?.0)?;
        let (first, ast) = (self.expansion.starts[index], self.items[index].ast(self.db));
        let seen = |token| Some(self.as_seen(self.origin(token)?)).filter(|it| it.file == file.id);
        let span =
            seen(first)?.start as usize..seen(first + ast.chunk.token_count() - 1)?.end as usize;
        Some(span).filter(|it| it.contains(&offset))
    }

    fn outline(&self, file: &Path) -> Vec<Declared> {
        self.find(file).map_or(Vec::new(), |file| self.declared_in(file))
    }

    fn inactive(&self, file: &Path) -> Vec<Span> {
        self.find(file).map_or(Vec::new(), |file| self.inactive_in(file))
    }
}
