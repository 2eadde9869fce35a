//! The WGSL front end.
//!
//! Each item goes through `resolve` (its names), `declaration` (its meaning to other items) and,
//! if it is a function, `check_body` and `analyze`. `check_file` runs them in dependency order.
//! WESL changes only `resolve`, which may then find an item of another file.

mod analysis;
mod builtins;
mod check;
mod conversion;
mod directives;
mod display;
mod document;
mod editor;
mod imports;
mod linking;
mod module;
mod names;
mod packages;
mod predeclared;

pub use display::type_name;
pub use document::{Document, File, Item, Spans};
pub use editor::{Text, WgslProgram};
pub use imports::editor::mentioned;
pub use linking::imported;
pub use module::check_file;
pub use packages::{Config, Imported, Package, Place, Setup};
pub use relight_syntax::wgsl::Dialect;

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

    /// Empty if it declares nothing.
    pub fn name(self, db: &dyn Db) -> &str {
        self.ast(db).name().unwrap_or_default()
    }

    pub(crate) fn name_site(self, db: &dyn Db) -> Site {
        self.site(self.ast(db).declaration().map_or(NodeId::MISSING, |it| it.name))
    }

    fn site(self, node: NodeId) -> Site {
        Site { decl: Decl::Wgsl(self), node: node.0 }
    }
}
