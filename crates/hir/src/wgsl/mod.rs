//! The WGSL front end.
//!
//! Each item goes through `resolve` (its names), `declaration` (its meaning to other items) and,
//! if it is a function, `check_body` and `analyze`. `check_file` runs them in dependency order.

mod analysis;
mod builtins;
mod check;
mod conversion;
mod directives;
mod display;
mod document;
mod module;
mod names;
mod predeclared;

pub use display::type_name;
pub use document::{Document, File, Item};
pub use module::check_file;

use crate::{Body, Db, Decl, Effects, Site};
use relight_syntax::wgsl::ast::NodeId;

impl Item {
    pub(crate) fn meaning(self, db: &dyn Db) -> &crate::Meaning<'_> {
        &check::declaration(db, self).meaning
    }

    pub(crate) fn body(self, db: &dyn Db) -> &Body<'_> {
        &check::check_body(db, self).body
    }

    pub(crate) fn effects(self, db: &dyn Db) -> &Effects {
        &analysis::analyze(db, self).effects
    }

    pub(crate) fn name_site(self, db: &dyn Db) -> Site {
        self.site(self.ast(db).declaration().map_or(NodeId::MISSING, |it| it.name))
    }

    fn site(self, node: NodeId) -> Site {
        Site { decl: Decl::Wgsl(self), node: node.0 }
    }
}
