//! The inputs, and the step that brings them in line with a file's text.
//!
//! A query cannot see the previous tree, so reparsing happens here. Each item is an input of its
//! own, and is set only if its tokens changed.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use relight_syntax::wgsl::ast::{self, Feature, Root, Visibility};
use relight_syntax::wgsl::{Chunk, Dialect, Parse, Splice};
use relight_syntax::{Span, SyntaxError};
use rustc_hash::{FxHashMap, FxHashSet};
use salsa::{Durability, Setter};
use smol_str::SmolStr;

use super::imports::imported_names;
use super::{Place, predeclared};
use crate::{Code, Db, Decl, Diagnostic, Site};

#[salsa::input(debug)]
pub struct File {
    /// Set unless it is plain WGSL.
    pub(super) place: Option<Place>,
    /// Changes only when an item is added, removed, renamed or moved.
    #[returns(deref)]
    pub(super) outline: Vec<Entry>,
}

impl File {
    /// The declarations in source order.
    pub fn declarations(self, db: &dyn Db) -> impl Iterator<Item = Decl> {
        self.outline(db).iter().filter(|it| !it.name.is_empty()).map(|it| Decl::Wgsl(it.item))
    }
}

#[salsa::input(debug)]
pub struct Item {
    /// Filled in as soon as the file exists, which needs its items first.
    owner: Arc<OnceLock<File>>,
    pub(super) ast: ast::Item,
}

impl Item {
    pub fn file(self, db: &dyn Db) -> File {
        *self.owner(db).get().expect("an item's file is made with it")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ItemKind {
    Empty,
    Removed,
    Import,
    Wildcardable,
    Directive,
    Assertion,
    Function,
    Other,
}

impl ItemKind {
    pub(super) fn is_checked(self) -> bool {
        matches!(self, Self::Assertion | Self::Function | Self::Other)
    }

    /// Whether it may come before `later`, which is an import or a directive.
    pub(super) fn may_precede(self, later: Self) -> bool {
        self == later || matches!(self, Self::Removed | Self::Import | Self::Wildcardable)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Empty for an item that declares nothing.
    pub name: SmolStr,
    pub kind: ItemKind,
    pub item: Item,
    pub visibility: Visibility,
    /// Whether its conditions have mistakes.
    pub has_problems: bool,
}

fn identity(ast: &ast::Item) -> (SmolStr, ItemKind) {
    let kind = match ast.root {
        Root::Enable(_) | Root::Requires(_) | Root::Diagnostic(_) => ItemKind::Directive,
        Root::Function { .. } => ItemKind::Function,
        Root::Empty => ItemKind::Empty,
        Root::Removed => ItemKind::Removed,
        Root::Import(_) => ItemKind::Import,
        Root::Wildcardable => ItemKind::Wildcardable,
        Root::ConstAssert(_) => ItemKind::Assertion,
        _ => ItemKind::Other,
    };
    (ast.name().unwrap_or_default().into(), kind)
}

/// `store` gives the input that is to hold the tree, given its identity.
fn entry(ast: ast::Item, store: impl FnOnce(&(SmolStr, ItemKind), ast::Item) -> Item) -> Entry {
    let (key, visibility, has_problems) =
        (identity(&ast), ast.visibility, !ast.problems.is_empty());
    let item = store(&key, ast);
    Entry { name: key.0, kind: key.1, item, visibility, has_problems }
}

pub(super) fn features(db: &dyn Db, file: File) -> &[Feature] {
    file.place(db).as_ref().map_or(&[], |place| &place.setup.config(db).features)
}

/// The inputs for a file's items, as one set of features leaves them.
struct View {
    file: File,
    owner: Arc<OnceLock<File>>,
    /// One for each chunk of the parse.
    entries: Vec<Entry>,
    /// Salsa never frees an input, so those of removed items are used again.
    spare: Vec<Item>,
}

impl View {
    fn new(db: &dyn Db, chunks: &[Chunk], place: Option<Place>) -> Self {
        let owner = Arc::new(OnceLock::new());
        let features = place.as_ref().map_or(&[][..], |place| &place.setup.config(db).features);
        let mut builder = ast::Builder::new(chunks, 0, features);
        let entry = |chunk| entry(builder.build(chunk), |_, ast| new_item(db, &owner, ast));
        let entries: Vec<_> = chunks.iter().map(entry).collect();
        let file = File::builder(place, entries.clone()).place_durability(Durability::NEVER_CHANGE);
        let file = *owner.get_or_init(|| file.new(db));
        Self { file, owner, entries, spare: Vec::new() }
    }

    /// The chunks in `new_range` have taken the place of those in `old_range`.
    fn edit(&mut self, db: &mut dyn Db, chunks: &[Chunk], old_range: Span, new_range: Span) {
        // An item is known by its name, its kind and its order among equals.
        let mut old = FxHashMap::<_, Vec<_>>::default();
        for entry in self.entries[old_range.clone()].iter().rev() {
            old.entry((entry.name.clone(), entry.kind)).or_default().push(entry.item);
        }
        let features = features(db, self.file).to_vec();
        let mut builder = ast::Builder::new(chunks, new_range.start, &features);
        let mut entries = Vec::with_capacity(new_range.len());
        for chunk in &chunks[new_range] {
            entries.push(entry(builder.build(chunk), |key, ast| {
                match old.get_mut(key).and_then(Vec::pop).or_else(|| self.spare.pop()) {
                    Some(item) if *item.ast(db) == ast => item,
                    Some(item) => {
                        item.set_ast(db).to(ast);
                        item
                    }
                    None => new_item(db, &self.owner, ast),
                }
            }));
        }
        if self.entries[old_range.clone()] != entries {
            let kept: FxHashSet<_> = entries.iter().map(|entry| entry.item).collect();
            let previous = self.entries.splice(old_range, entries).map(|entry| entry.item);
            self.spare.extend(previous.filter(|item| !kept.contains(item)));
            self.file.set_outline(db).to(self.entries.clone());
        }
    }
}

/// A file's tree, and the inputs that were made from it.
pub struct Document {
    parse: Parse,
    dialect: Dialect,
    /// Plain WGSL means the same everywhere, so all who use it share one view.
    plain: OnceLock<View>,
    placed: Mutex<FxHashMap<Place, View>>,
}

fn dialect(chunks: &[Chunk]) -> Dialect {
    chunks.iter().map(|chunk| chunk.dialect).max().unwrap_or_default()
}

impl Document {
    pub fn new(text: &str) -> Self {
        let parse = Parse::new(text);
        Self {
            dialect: dialect(parse.chunks()),
            parse,
            plain: OnceLock::new(),
            placed: Mutex::default(),
        }
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Its items. Unless its dialect is plain, it needs a place.
    pub fn file(&self, db: &dyn Db, place: Option<Place>) -> File {
        let new = |place| View::new(db, self.parse.chunks(), place);
        let Some(place) = place.filter(|_| self.dialect != Dialect::Plain) else {
            return self.plain.get_or_init(|| new(None)).file;
        };
        let mut placed = self.placed.lock().unwrap_or_else(PoisonError::into_inner);
        placed.entry(place).or_insert_with_key(|place| new(Some(place.clone()))).file
    }

    /// For when it is about to become another file.
    pub fn forget_places(&mut self) {
        self.placed = Mutex::default();
    }

    pub fn parse(&self) -> &Parse {
        &self.parse
    }

    /// `text` is the whole new text, and `replaced` is the range of the old one that changed.
    pub fn edit(&mut self, db: &mut dyn Db, text: &str, replaced: Span) {
        let Splice { first, removed, inserted } = self.parse.edit(text, replaced);
        let chunks = self.parse.chunks();
        let (new, after) = chunks[first..].split_at(inserted);
        self.dialect = dialect(if self.dialect == Dialect::Plain { new } else { chunks });
        let dependent = after.iter().take_while(|chunk| chunk.continues_condition()).count();
        let placed = self.placed.get_mut().unwrap_or_else(PoisonError::into_inner);
        for view in self.plain.get_mut().into_iter().chain(placed.values_mut()) {
            let range = |length| first..first + length + dependent;
            view.edit(db, chunks, range(removed.len()), range(inserted));
        }
    }

    pub fn syntax_errors(&self) -> impl Iterator<Item = SyntaxError> {
        self.parse.errors()
    }

    /// Where each node of an item of this file was written. `index` is the item's in the outline.
    fn spans(&self, db: &dyn Db, file: File, index: usize) -> Vec<Span> {
        let (chunks, offset) = (self.parse.chunks(), self.parse.offset(index));
        let mut spans = ast::Builder::new(chunks, index, features(db, file)).spans(&chunks[index]);
        spans.iter_mut().for_each(|span| *span = offset + span.start..offset + span.end);
        spans
    }

    /// Adds suggestions for unknown names, and drops those that a syntax error may explain.
    ///
    /// It needs every name in the file, which no query should depend on.
    pub fn refine(&self, db: &dyn Db, file: File, diagnostics: &mut Vec<Diagnostic>) {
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
            if item.file(db) != file {
                return true;
            }
            let ast = item.ast(db);
            let name = ast.word(ast::NodeId(node));
            if suggestions < MAX_SUGGESTIONS {
                suggestions += 1;
                let locals = ast.declarations().iter().map(|it| ast.word(it.name).to_owned());
                let globals = file.outline(db).iter().map(|entry| entry.name.as_str());
                let globals = globals.chain(imported_names(db, file)).map(str::to_owned);
                diagnostic.suggest(name, locals.chain(globals).chain(predeclared::names()));
            }
            !skipped.contains(name)
        });
    }
}

/// Finds where sites were written.
#[derive(Default)]
pub struct Spans {
    /// The place of each item in its file's outline.
    indices: FxHashMap<Item, usize>,
    nodes: FxHashMap<Item, Vec<Span>>,
}

impl Spans {
    /// `document` is the one that made `item`.
    pub fn find(&mut self, db: &dyn Db, document: &Document, item: Item, node: u32) -> Span {
        let file = item.file(db);
        if !self.indices.contains_key(&item) {
            self.indices.extend(file.outline(db).iter().map(|it| it.item).zip(0..));
        }
        let spans = || document.spans(db, file, self.indices[&item]);
        self.nodes.entry(item).or_insert_with(spans)[node as usize].clone()
    }
}

fn new_item(db: &dyn Db, owner: &Arc<OnceLock<File>>, ast: ast::Item) -> Item {
    Item::builder(owner.clone(), ast).owner_durability(Durability::NEVER_CHANGE).new(db)
}
