//! What module-level names mean, and the order in which items depend on each other.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::document::ItemKind;
use super::imports::links;
use super::predeclared::{self, Predeclared};
use super::{File, Item};
use crate::Db;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Definition {
    Item(Item),
    Predeclared(Predeclared),
    Unknown,
    /// An import or a path that leads nowhere, which `links` reports.
    Unreachable,
}

impl Definition {
    #[inline]
    pub fn predeclared(name: &str) -> Self {
        predeclared::lookup(name).map_or(Self::Unknown, Self::Predeclared)
    }

    pub fn item(self) -> Option<Item> {
        if let Self::Item(item) = self { Some(item) } else { None }
    }
}

/// The first item of each name.
#[salsa::tracked]
pub(super) fn scope(db: &dyn Db, file: File) -> FxHashMap<SmolStr, Item> {
    let named = file.outline(db).iter().rev().filter(|entry| !entry.name.is_empty());
    let mut scope = FxHashMap::with_capacity_and_hasher(file.outline(db).len(), Default::default());
    scope.extend(named.map(|entry| (entry.name.clone(), entry.item)));
    scope
}

/// The meaning of each free name of an item. Absorbs the adding and removing of other items.
#[salsa::tracked(returns(deref))]
pub(super) fn resolve(db: &dyn Db, item: Item) -> Vec<Definition> {
    let file = item.file(db);
    if file.place(db).is_some() {
        return links(db, item).definitions.clone();
    }
    let scope = scope(db, file);
    let define = |(name, _)| match scope.get(name) {
        Some(&item) => Definition::Item(item),
        None => Definition::predeclared(name),
    };
    item.ast(db).free_names().map(define).collect()
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Order {
    /// Each item comes after those that it uses, unless they are in a cycle.
    pub items: Vec<(Item, ItemKind)>,
    /// Each cycle's first item, and the item that leads back to it.
    pub cycles: Vec<(Item, Item)>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    New,
    Open,
    OpenInCycle,
    Done,
}

/// A depth-first search on a stack of its own, so that a long chain of items costs no recursion.
pub(super) struct Search<'db> {
    db: &'db dyn Db,
    states: FxHashMap<Item, (State, ItemKind)>,
    stack: Vec<(Item, &'db [Definition])>,
    /// Those of the other modules that it has entered.
    assertions: Vec<Item>,
    order: Order,
}

impl<'db> Search<'db> {
    /// Visits all of a file.
    pub fn new(db: &'db dyn Db, file: File) -> Self {
        let outline = file.outline(db);
        let mut search = Self {
            db,
            states: outline.iter().map(|it| (it.item, (State::New, it.kind))).collect(),
            stack: Vec::new(),
            assertions: Vec::new(),
            order: Order { items: Vec::with_capacity(outline.len()), cycles: Vec::new() },
        };
        outline.iter().filter(|it| it.kind.is_checked()).for_each(|it| search.visit(it.item));
        search
    }

    pub fn visit(&mut self, start: Item) {
        self.enter(start);
        while let Some((item, rest)) = self.stack.last_mut() {
            match rest.split_off_first() {
                Some(&Definition::Item(used)) => self.enter(used),
                Some(_) => {}
                None => {
                    if let Some((state, kind)) = self.states.get_mut(item) {
                        *state = State::Done;
                        self.order.items.push((*item, *kind));
                    }
                    self.stack.pop();
                }
            }
        }
    }

    #[inline]
    fn enter(&mut self, item: Item) {
        let Some((state, _)) = self.states.get_mut(&item) else { return self.enter_module(item) };
        if *state == State::New {
            *state = State::Open;
            self.stack.push((item, resolve(self.db, item)));
        } else if *state == State::Open {
            *state = State::OpenInCycle;
            self.order.cycles.push((item, self.stack[self.stack.len() - 1].0));
        }
    }

    #[cold]
    fn enter_module(&mut self, item: Item) {
        let outline = item.file(self.db).outline(self.db);
        self.states.extend(outline.iter().map(|it| (it.item, (State::New, it.kind))));
        let assertions = outline.iter().filter(|it| it.kind == ItemKind::Assertion);
        self.assertions.extend(assertions.map(|it| it.item));
        self.enter(item);
    }

    pub fn finish(mut self) -> Order {
        while let Some(assertion) = self.assertions.pop() {
            self.visit(assertion);
        }
        self.order
    }
}

/// That of a file of plain WGSL.
#[salsa::tracked]
pub(super) fn order(db: &dyn Db, file: File) -> Order {
    Search::new(db, file).finish()
}

/// The items at which cycles are cut. Absorbs every change of order.
///
/// WESL has none: what leads to a cycle there is left out by `reach`, and must not be asked about.
#[salsa::tracked]
pub(super) fn cyclic_items(db: &dyn Db, file: File) -> FxHashSet<Item> {
    if file.place(db).is_some() {
        return FxHashSet::default();
    }
    order(db, file).cycles.iter().map(|&(item, _)| item).collect()
}
