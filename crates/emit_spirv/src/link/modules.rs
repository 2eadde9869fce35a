//! The modules that have been asked for, and the forgetting of those that no longer are.
//!
//! Salsa never frees a key that is made outside a query, so a host that keeps changing an override
//! would grow. Each request gets an input instead, and stale inputs are used again.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use relight_hir::{Db, Diagnostic};
use rustc_hash::FxHashMap;
use salsa::Setter;

use super::reflect::reflect_module;
use super::{Linked, Request, link_module};
use crate::SourceLanguage;
use crate::reflection::Reflection;

/// How many modules stay cached besides those that were asked for since the last edit.
const IDLE_MODULES: usize = 32;

#[salsa::input]
pub(super) struct Slot {
    /// Emptied by an edit, and filled by a compile, which cannot set inputs.
    cell: OnceLock<Arc<Request>>,
}

impl Slot {
    pub(super) fn request(self, db: &dyn Db) -> &Request {
        self.cell(db).get().expect("a slot is filled before it is linked")
    }
}

#[derive(Default)]
pub struct Modules(Mutex<Table>);

#[derive(Default)]
struct Table {
    /// Each with the `clock` of its last use.
    slots: FxHashMap<Arc<Request>, (Slot, u64)>,
    spare: Vec<Slot>,
    clock: u64,
    /// The `clock` at the last edit.
    edited: u64,
}

impl Modules {
    /// The entry points must be from a module that has no errors.
    pub fn link<'db>(
        &self,
        db: &'db dyn Db,
        request: Request,
    ) -> &'db Result<Linked, Vec<Diagnostic>> {
        link_module(db, self.slot(db, request))
    }

    /// Describes the module that `link` gives, and fails as that does.
    pub fn reflect<'db>(
        &self,
        db: &'db dyn Db,
        request: Request,
        language: SourceLanguage,
    ) -> Result<&'db Reflection, &'db Vec<Diagnostic>> {
        let slot = self.slot(db, request);
        link_module(db, slot).as_ref().map(|_| reflect_module(db, slot, language))
    }

    fn slot(&self, db: &dyn Db, request: Request) -> Slot {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).slot(db, request)
    }

    /// To be called at each edit.
    pub fn forget_idle(&mut self, db: &mut dyn Db) {
        let table = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        let edited = std::mem::replace(&mut table.edited, table.clock);
        if edited == table.clock || table.slots.len() <= IDLE_MODULES {
            return;
        }
        let mut idle: Vec<_> =
            table.slots.values().map(|it| it.1).filter(|&it| it <= edited).collect();
        idle.sort_unstable();
        let Some(&newest_stale) = idle.iter().nth_back(IDLE_MODULES) else { return };
        for (_, (slot, _)) in table.slots.extract_if(|_, &mut (_, used)| used <= newest_stale) {
            slot.set_cell(db).to(OnceLock::new());
            table.spare.push(slot);
        }
    }
}

impl Table {
    fn slot(&mut self, db: &dyn Db, request: Request) -> Slot {
        self.clock += 1;
        if let Some((slot, used)) = self.slots.get_mut(&request) {
            *used = self.clock;
            return *slot;
        }
        let slot = self.spare.pop().unwrap_or_else(|| Slot::new(db, OnceLock::new()));
        let request = slot.cell(db).get_or_init(|| Arc::new(request));
        self.slots.insert(request.clone(), (slot, self.clock));
        slot
    }
}
