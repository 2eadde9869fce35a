//! Answers an editor's questions about WGSL.

mod candidates;
mod details;
mod names;

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use relight_syntax::wgsl::SyntaxKind as K;
use relight_syntax::wgsl::ast::{self, Node, Root, Sketch};
use rustc_hash::FxHashMap;

use super::document::{ItemKind, features};
use super::imports::editor::{define, folder_at};
use super::linking::reach;
use super::names::Definition;
use super::{Dialect, Document, File, Item, Spans, check_file};
use crate::Db;
use crate::editor::{
    Class, Declared, Kind, Location, Name, Offer, Program, Slot, Span, Syntax, Token, Wanted,
};

/// A file of a program.
pub struct Text<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    pub document: &'a Document,
    pub file: File,
}

pub struct WgslProgram<'a> {
    db: &'a dyn Db,
    texts: Vec<Text<'a>>,
    spans: RefCell<Spans>,
    /// For each file that has been checked, whether it leads to a cycle.
    checked: RefCell<FxHashMap<File, bool>>,
}

impl<'a> WgslProgram<'a> {
    /// `texts` has the root, and then all that is [`mentioned`](super::mentioned) there.
    pub fn new(db: &'a dyn Db, texts: Vec<Text<'a>>) -> Self {
        Self { db, texts, spans: RefCell::default(), checked: RefCell::default() }
    }

    fn find(&self, path: &Path) -> Option<&Text<'a>> {
        self.texts.iter().find(|it| it.path == path)
    }

    fn sketch(&self, text: &Text, chunk: usize) -> (Item, Sketch) {
        let sketch = Sketch::new(text.document.parse(), chunk, features(self.db, text.file));
        (text.file.outline(self.db)[chunk].item, sketch)
    }

    /// Whether an item's meaning may be asked for. Checking its file first keeps that from recursing.
    fn is_sound(&self, item: Item) -> bool {
        let (db, file) = (self.db, item.file(self.db));
        let has_cycles = *self.checked.borrow_mut().entry(file).or_insert_with(|| {
            check_file(db, file);
            file.place(db).is_some() && !reach(db, file).order.cycles.is_empty()
        });
        !has_cycles || reach(db, file).order.items.iter().any(|it| it.0 == item)
    }

    /// What the checker may know of each free name in `ast`.
    fn definitions(&self, item: Item, ast: &ast::Item) -> Vec<Definition> {
        let define = |(name, _)| match define(self.db, item, name) {
            Definition::Item(used) if !self.is_sound(used) => Definition::Unreachable,
            other => other,
        };
        ast.free_names().map(define).collect()
    }

    fn locate(&self, item: Item, node: ast::NodeId) -> Option<Location> {
        let text = self.texts.iter().find(|it| it.file == item.file(self.db))?;
        let span = self.spans.borrow_mut().find(self.db, text.document, item, node.0);
        Some(Location { file: text.path.to_owned(), span })
    }
}

fn kind_of(declaration: &ast::Declaration, is_local: bool) -> Kind {
    match declaration.keyword {
        K::FnKw => Kind::Function,
        K::StructKw => Kind::Struct,
        K::AliasKw => Kind::Type,
        K::ConstKw | K::OverrideKw => Kind::Constant,
        K::Ident => Kind::Parameter,
        _ if is_local => Kind::Local,
        _ => Kind::Global,
    }
}

fn class_of(kind: K) -> Class {
    match kind {
        K::LineComment | K::BlockComment | K::UnclosedComment => Class::Comment,
        K::Ident => Class::Word,
        K::Int | K::Float => Class::Number,
        K::TemplateOpen | K::TemplateClose => Class::Angle,
        _ if kind == K::Reserved || kind.is_keyword() => Class::Keyword,
        _ => Class::Punctuation,
    }
}

impl Program for WgslProgram<'_> {
    fn syntax(&self) -> Syntax {
        Syntax::Wgsl
    }

    fn files(&self) -> Vec<&Path> {
        self.texts.iter().map(|it| it.path).collect()
    }

    fn text(&self, file: &Path) -> &str {
        self.find(file).map_or("", |it| it.text)
    }

    fn tokens(&self, file: &Path, span: Span) -> Vec<Token> {
        let Some(parse) = self.find(file).map(|it| it.document.parse()) else { return Vec::new() };
        // The space after the last token of an unfinished item belongs to the next.
        let start = self.text(file).get(..span.start).map_or(0, |it| it.trim_end().len());
        let mut tokens = Vec::new();
        for chunk in parse.chunks_in(&(start..span.end)) {
            parse.visit_tokens(chunk, |kind, span| {
                tokens
                    .extend((kind != K::Whitespace).then(|| Token { class: class_of(kind), span }))
            });
        }
        tokens
    }

    fn names(&self, file: &Path, wanted: &Wanted) -> Vec<Name> {
        let (Some(text), mut names) = (self.find(file), Vec::new()) else { return Vec::new() };
        let parse = text.document.parse();
        for chunk in parse.chunks_in(&wanted.span) {
            let written = &text.text[parse.offset(chunk)..parse.offset(chunk + 1)];
            if wanted.spelling.is_none_or(|it| written.contains(it)) {
                self.names_in(text, chunk, wanted, &mut names);
            }
        }
        names
    }

    fn candidates(&self, file: &Path, slot: &Slot, offer: &mut Offer) {
        self.find(file).inspect(|text| self.offer_in(text, slot, offer));
    }

    fn folders(&self, file: &Path, modules: &[&str]) -> Vec<PathBuf> {
        Vec::from_iter(self.find(file).and_then(|it| folder_at(self.db, it.file, modules)))
    }

    fn around(&self, file: &Path, offset: usize) -> Option<Span> {
        let parse = self.find(file)?.document.parse();
        let chunks = parse.chunks_in(&(offset..offset));
        Some(parse.offset(chunks.start)..parse.offset(chunks.end))
    }

    fn outline(&self, file: &Path) -> Vec<Declared> {
        let Some(text) = self.find(file) else { return Vec::new() };
        let declared = |chunk| {
            let (_, sketch) = self.sketch(text, chunk);
            let ast = &sketch.item;
            let members =
                if let Root::Struct { members, .. } = ast.root { &ast[members] } else { &[] };
            let member = |&node| {
                let Node::Declaration(id) = ast[node] else { return None };
                let (name, span) = (sketch.span(ast[id].name), sketch.span(node));
                let is_named = !ast.word(node).is_empty();
                is_named.then(|| Declared { name, kind: Kind::Field, span, children: Vec::new() })
            };
            let declaration = ast.name().and(ast.declaration())?;
            Some(Declared {
                name: sketch.span(declaration.name),
                kind: kind_of(declaration, false),
                span: sketch.span(ast::NodeId::MISSING),
                children: members.iter().filter_map(member).collect(),
            })
        };
        let entries = text.file.outline(self.db).iter().enumerate();
        let named =
            entries.filter(|(_, it)| matches!(it.kind, ItemKind::Function | ItemKind::Other));
        named.filter_map(|(chunk, _)| declared(chunk)).collect()
    }

    fn inactive(&self, file: &Path) -> Vec<Span> {
        let Some(text) = self.find(file) else { return Vec::new() };
        let chunks = text.document.parse().chunks().iter().enumerate();
        let annotated = chunks.filter(|(_, chunk)| chunk.dialect != Dialect::Plain);
        annotated.flat_map(|(chunk, _)| self.sketch(text, chunk).1.removed).collect()
    }
}
