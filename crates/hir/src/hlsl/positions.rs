//! Where a site was written.

use std::sync::Arc;

use relight_syntax::Span;
use relight_syntax::hlsl::{Origin, Step};
use rustc_hash::FxHashMap;

use super::entity::Key;
use super::sharing::items;
use super::unit::{Expansion, Item, expansion, files_read, lexed};
use super::{Source, Unit};
use crate::{Db, Decl, Site};

pub struct Position {
    /// `Err` holds the text that defines the macros of the options.
    pub file: Result<Source, Arc<String>>,
    pub span: Span,
}

pub struct Positions<'db> {
    db: &'db dyn Db,
    unit: Unit,
    expansion: &'db Expansion<'db>,
    files: &'db [Source],
    starts: FxHashMap<Item<'db>, usize>,
}

impl<'db> Positions<'db> {
    pub fn new(db: &'db dyn Db, unit: Unit) -> Self {
        let expansion = expansion(db, unit);
        let starts =
            items(db, unit).iter().copied().zip(expansion.starts.iter().copied()).collect();
        Self { db, unit, expansion, files: files_read(db, unit), starts }
    }

    pub(super) fn origin(&self, site: Site) -> Option<Origin> {
        let Decl::Hlsl(entity) = site.decl else { return None };
        let (node, Expansion { problems, map, .. }) = (site.node as usize, self.expansion);
        let token = match entity.key(self.db) {
            _ if site.node == u32::MAX => return None,
            Key::Unit(_) if node < problems.len() => return Some(problems[node].origin),
            Key::Unit(_) => node - problems.len(),
            _ => self.starts.get(&entity.home(self.db)?.item)? + node,
        };
        map.origin(token, |file| Some(lexed(self.db, *self.files.get(file as usize)?)))
    }

    fn position(&self, origin: Origin) -> Position {
        let file = self.files.get(origin.file as usize).copied();
        Position {
            file: file.ok_or_else(|| self.unit.macros(self.db).0.clone()),
            span: origin.start as usize..origin.end as usize,
        }
    }

    /// `None` for what no file holds.
    pub fn find(&self, site: Site) -> Option<Position> {
        Some(self.position(self.origin(site)?))
    }

    /// The macros and includes that brought a site's text into the unit, innermost first.
    pub fn trail(&self, site: Site) -> Vec<(Position, String)> {
        const MAX_STEPS: usize = 12;
        let steps =
            self.origin(site).into_iter().flat_map(|origin| self.expansion.map.trail(origin));
        let describe = |(step, origin)| {
            let note = match step {
                Step::Macro(name) => format!("in this use of the macro `{name}`"),
                Step::Include => "in the file that is included here".to_owned(),
            };
            (self.position(origin), note)
        };
        steps.take(MAX_STEPS).map(describe).collect()
    }
}
