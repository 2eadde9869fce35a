//! The inputs, and the step that brings them in line with a file's text.
//!
//! A query cannot see the previous tree, so reparsing happens here. Each item is an input of its
//! own, and is set only if its tokens changed.

use std::sync::{Arc, OnceLock};

use relight_syntax::wgsl::ast::{self, Root};
use relight_syntax::wgsl::{Parse, Splice};
use relight_syntax::{Span, SyntaxError};
use rustc_hash::{FxHashMap, FxHashSet};
use salsa::{Durability, Setter};
use smol_str::SmolStr;

use super::predeclared;
use crate::{Code, Db, Decl, Diagnostic, Site};

#[salsa::input(debug)]
pub struct File {
    /// Changes only when an item is added, removed, renamed or moved.
    #[returns(deref)]
    pub(super) outline: Vec<Entry>,
}

#[salsa::input(debug)]
pub struct Item {
    /// Filled in as soon as the file exists, which needs its items first.
    owner: Arc<OnceLock<File>>,
    pub(super) ast: ast::Item,
}

impl Item {
    pub(super) fn file(self, db: &dyn Db) -> File {
        *self.owner(db).get().expect("an item's file is made with it")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ItemKind {
    Empty,
    Directive,
    Function,
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Empty for an item that declares nothing.
    pub name: SmolStr,
    pub kind: ItemKind,
    pub item: Item,
}

fn identity(ast: &ast::Item) -> (SmolStr, ItemKind) {
    let kind = match ast.root {
        Root::Enable(_) | Root::Requires(_) | Root::Diagnostic(_) => ItemKind::Directive,
        Root::Function { .. } => ItemKind::Function,
        Root::Empty => ItemKind::Empty,
        _ => ItemKind::Other,
    };
    (ast.name().unwrap_or_default().into(), kind)
}

/// A file's tree, and the inputs that were made from it.
pub struct Document {
    file: File,
    owner: Arc<OnceLock<File>>,
    parse: Parse,
    /// One for each chunk of the parse.
    entries: Vec<Entry>,
    /// Salsa never frees an input, so those of removed items are used again.
    spare: Vec<Item>,
}

impl Document {
    pub fn new(db: &dyn Db, text: &str) -> Self {
        let parse = Parse::new(text);
        let owner = Arc::new(OnceLock::new());
        let mut builder = ast::Builder::default();
        let entry = |chunk| {
            let ast = builder.build(chunk);
            let (name, kind) = identity(&ast);
            Entry { name, kind, item: new_item(db, &owner, ast) }
        };
        let entries: Vec<_> = parse.chunks().iter().map(entry).collect();
        let file = *owner.get_or_init(|| File::new(db, entries.clone()));
        Self { file, owner, parse, entries, spare: Vec::new() }
    }

    pub fn file(&self) -> File {
        self.file
    }

    pub fn parse(&self) -> &Parse {
        &self.parse
    }

    /// `text` is the whole new text, and `replaced` is the range of the old one that changed.
    pub fn edit(&mut self, db: &mut dyn Db, text: &str, replaced: Span) {
        let Splice { first, removed, inserted } = self.parse.edit(text, replaced);
        let old_range = first..first + removed.len();

        // An item is known by its name, its kind and its order among equals.
        let mut old = FxHashMap::<_, Vec<_>>::default();
        for entry in self.entries[old_range.clone()].iter().rev() {
            old.entry((entry.name.clone(), entry.kind)).or_default().push(entry.item);
        }
        let mut builder = ast::Builder::default();
        let mut entries = Vec::with_capacity(inserted);
        for chunk in &self.parse.chunks()[first..first + inserted] {
            let ast = builder.build(chunk);
            let key = identity(&ast);
            let item = match old.get_mut(&key).and_then(Vec::pop).or_else(|| self.spare.pop()) {
                Some(item) if *item.ast(db) == ast => item,
                Some(item) => {
                    item.set_ast(db).to(ast);
                    item
                }
                None => new_item(db, &self.owner, ast),
            };
            entries.push(Entry { name: key.0, kind: key.1, item });
        }
        if self.entries[old_range.clone()] != entries {
            let kept: FxHashSet<_> = entries.iter().map(|entry| entry.item).collect();
            let previous = self.entries.splice(old_range, entries).map(|entry| entry.item);
            self.spare.extend(previous.filter(|item| !kept.contains(item)));
            self.file.set_outline(db).to(self.entries.clone());
        }
    }

    pub fn syntax_errors(&self) -> impl Iterator<Item = SyntaxError> {
        self.parse.errors()
    }

    /// Returns a function that finds where a site was written.
    pub fn locator(&self) -> impl FnMut(Site) -> Span {
        let chunks: FxHashMap<_, _> = self
            .entries
            .iter()
            .enumerate()
            .map(|(index, it)| (Decl::Wgsl(it.item), index))
            .collect();
        let mut spans = FxHashMap::default();
        move |site| {
            let index = chunks[&site.decl];
            let nodes = spans
                .entry(index)
                .or_insert_with(|| ast::Builder::spans(&self.parse.chunks()[index]));
            let (span, offset) = (&nodes[site.node as usize], self.parse.offset(index));
            offset + span.start..offset + span.end
        }
    }

    /// The declarations in source order.
    pub fn declarations(&self) -> impl Iterator<Item = Decl> {
        self.entries.iter().filter(|it| !it.name.is_empty()).map(|it| Decl::Wgsl(it.item))
    }

    /// Adds suggestions for unknown names, and drops those that a syntax error may explain.
    ///
    /// It needs every name in the file, which no query should depend on.
    pub fn refine(&self, db: &dyn Db, diagnostics: &mut Vec<Diagnostic>) {
        /// Each suggestion looks at every name, so a file of errors must not ask for them all.
        const MAX_SUGGESTIONS: usize = 20;
        let skipped: FxHashSet<_> = self.parse.skipped_names().into_iter().collect();
        let mut suggestions = 0;
        diagnostics.retain_mut(|diagnostic| {
            let (Code::UnknownName, Some(Site { decl: Decl::Wgsl(item), node })) =
                (diagnostic.code, diagnostic.site)
            else {
                return true;
            };
            let ast = item.ast(db);
            let name = ast.word(ast::NodeId(node));
            if suggestions < MAX_SUGGESTIONS {
                suggestions += 1;
                let locals = ast.declarations().iter().map(|it| ast.word(it.name).to_owned());
                let globals = self.entries.iter().map(|entry| entry.name.to_string());
                diagnostic.suggest(name, locals.chain(globals).chain(predeclared::names()));
            }
            !skipped.contains(name)
        });
    }
}

fn new_item(db: &dyn Db, owner: &Arc<OnceLock<File>>, ast: ast::Item) -> Item {
    Item::builder(owner.clone(), ast).owner_durability(Durability::NEVER_CHANGE).new(db)
}
