//! What module-level names mean, and the order in which items depend on each other.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::document::ItemKind;
use super::predeclared::{self, Predeclared};
use super::{File, Item};
use crate::Db;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Definition {
    Item(Item),
    Predeclared(Predeclared),
    Unknown,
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
    let scope = scope(db, item.file(db));
    let define = |(name, _)| match scope.get(name) {
        Some(&item) => Definition::Item(item),
        None => predeclared::lookup(name).map_or(Definition::Unknown, Definition::Predeclared),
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

/// A depth-first search on a stack of its own, so that a long chain of items costs no recursion.
#[salsa::tracked]
pub(super) fn order(db: &dyn Db, file: File) -> Order {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        New,
        Open,
        OpenInCycle,
        Done,
    }
    let outline = file.outline(db);
    let mut states: FxHashMap<_, _> =
        outline.iter().map(|it| (it.item, (State::New, it.kind))).collect();
    let mut order = Order { items: Vec::with_capacity(outline.len()), cycles: Vec::new() };
    let mut stack: Vec<(Item, &[Definition])> = Vec::new();
    for entry in
        outline.iter().filter(|entry| !matches!(entry.kind, ItemKind::Empty | ItemKind::Directive))
    {
        let mut next = Some(entry.item);
        loop {
            if let Some(item) = next.take()
                && let Some((state, _)) = states.get_mut(&item)
            {
                if *state == State::New {
                    *state = State::Open;
                    stack.push((item, resolve(db, item)));
                } else if *state == State::Open {
                    *state = State::OpenInCycle;
                    order.cycles.push((item, stack[stack.len() - 1].0));
                }
            }
            let Some((item, rest)) = stack.last_mut() else { break };
            match rest.split_off_first() {
                Some(&Definition::Item(used)) => next = Some(used),
                Some(_) => {}
                None => {
                    if let Some((state, kind)) = states.get_mut(item) {
                        *state = State::Done;
                        order.items.push((*item, *kind));
                    }
                    stack.pop();
                }
            }
        }
    }
    order
}

/// The items at which cycles are cut. Absorbs every change of order.
#[salsa::tracked]
pub(super) fn cyclic_items(db: &dyn Db, file: File) -> FxHashSet<Item> {
    order(db, file).cycles.iter().map(|&(item, _)| item).collect()
}
