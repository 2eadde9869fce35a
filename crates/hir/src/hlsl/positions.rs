//! Where a site was written. No query knows that, so the unit is preprocessed again to find out.

use std::sync::Arc;

use relight_syntax::Span;
use relight_syntax::hlsl::{Origin, Step};
use rustc_hash::FxHashMap;

use super::entity::Key;
use super::unit::{Expansion, Item, expand, outline};
use super::{Source, Unit};
use crate::{Db, Decl, Site};

pub struct Position {
    /// `Err` holds the text that defines the macros of the options.
    pub file: Result<Source, Arc<String>>,
    pub span: Span,
}

pub struct Positions<'a, 'db> {
    db: &'db dyn Db,
    expansion: Expansion<'a>,
    starts: FxHashMap<Item<'db>, usize>,
}

impl<'db> Positions<'_, 'db> {
    pub fn with<T>(db: &'db dyn Db, unit: Unit, read: impl FnOnce(&Positions<'_, 'db>) -> T) -> T {
        expand(db, unit, |expansion| {
            let starts = expansion.pieces.pieces.iter().map(|piece| piece.start);
            let starts = outline(db, unit).items.iter().copied().zip(starts).collect();
            read(&Positions { db, expansion, starts })
        })
    }

    fn origin(&self, site: Site) -> Option<Origin> {
        let (Decl::Hlsl(entity), node, expanded) =
            (site.decl, site.node as usize, &self.expansion.expanded)
        else {
            return None;
        };
        let token = match entity.key(self.db) {
            Key::Unit(_) if node < expanded.problems.len() => {
                return Some(expanded.problems[node].origin);
            }
            Key::Unit(_) => node - expanded.problems.len(),
            _ => self.starts.get(&entity.home(self.db)?.item)? + node,
        };
        Some(expanded.tokens.get(token)?.origin)
    }

    fn position(&self, origin: Origin) -> Position {
        let file = self.expansion.files.get(origin.file as usize).copied();
        Position {
            file: file.ok_or_else(|| Arc::new(self.expansion.macros.to_owned())),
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
            self.origin(site).into_iter().flat_map(|origin| self.expansion.expanded.trail(origin));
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
