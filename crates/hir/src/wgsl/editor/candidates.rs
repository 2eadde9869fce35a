//! What can be written in a place.

use std::sync::LazyLock;

use relight_syntax::wgsl::SyntaxKind as K;
use relight_syntax::wgsl::ast::{DeclarationId, Node, Root};
use rustc_hash::FxHashMap;

use super::details::{self, predeclared_kind};
use super::{Text, WgslProgram, kind_of};
use crate::Type;
use crate::editor::{Kind, Offer, Slot, in_open_blocks, offer_swizzles, offer_words};
use crate::wgsl::builtins::{Form, describe};
use crate::wgsl::check::{Probe, argument_words, attribute_names};
use crate::wgsl::document::{ItemKind, features};
use crate::wgsl::imports::editor::{define, item_at, module_at, names_in, roots, wildcards};
use crate::wgsl::imports::imported_names;
use crate::wgsl::predeclared::{self, Predeclared};
use crate::wgsl::{Item, type_name};

static PREDECLARED: LazyLock<Vec<(String, Predeclared)>> = LazyLock::new(|| {
    predeclared::names()
        .filter_map(|name| predeclared::lookup(&name).map(|it| (name, it)))
        .collect()
});

impl WgslProgram<'_> {
    pub(super) fn offer_in(&self, text: &Text, slot: &Slot, offer: &mut Offer) {
        let db = self.db;
        // The chunk of the token that starts there.
        let chunk = |at: usize| text.document.parse().chunks_in(&(at + 1..at + 1)).next();
        match slot {
            Slot::Scope(at) => {
                chunk(*at).inspect(|&chunk| self.offer_locals(text, chunk, *at, offer));
                self.offer_globals(text, offer);
                self.offer_predeclared(offer);
            }
            Slot::Member(dot) => {
                chunk(*dot).inspect(|&chunk| self.offer_members(text, chunk, *dot, offer));
            }
            Slot::Import(path) if path.is_empty() => {
                offer_words(offer, Kind::Namespace, roots(db, text.file));
            }
            Slot::Import(path) => self.offer_exports(text, path, true, offer),
            Slot::Path(_, path) => self.offer_exports(text, path, false, offer),
            Slot::Attribute(_) => offer_words(offer, Kind::Attribute, attribute_names()),
            Slot::Argument("if" | "elif") => {
                offer_words(offer, Kind::Macro, features(db, text.file).iter().map(|it| &*it.0));
            }
            Slot::Argument(owner) => offer_words(offer, Kind::Enumerator, argument_words(owner)),
            Slot::Semantic | Slot::Directive | Slot::Macro => {}
        }
    }

    fn offer_locals(&self, text: &Text, chunk: usize, at: usize, offer: &mut Offer) {
        let (item, sketch) = self.sketch(text, chunk);
        let (ast, Root::Function { .. }) = (&sketch.item, sketch.item.root) else { return };
        let mut before = Vec::new();
        text.document.parse().visit_tokens(chunk, |kind, span| {
            before.extend((span.start <= at && !kind.is_trivia()).then_some(span));
        });
        let declared: FxHashMap<_, _> = (ast.declarations().iter().zip(0..))
            .filter(|(it, _)| it.keyword != K::FnKw && !ast.word(it.name).is_empty())
            .map(|(it, id)| (sketch.span(it.name).start, DeclarationId(id)))
            .collect();
        let (definitions, mut probe) = (self.definitions(item, ast), None);
        let backwards = before.into_iter().rev().map(|span| (&text.text[span.clone()], span.start));
        for &id in in_open_blocks(backwards).filter_map(|start| declared.get(&start)) {
            offer(ast.word(ast[id].name), kind_of(&ast[id], true), &mut || {
                let probe =
                    probe.get_or_insert_with(|| Probe::new(self.db, item, ast, &definitions));
                details::local(probe, ast, id).signatures.concat()
            });
        }
    }

    fn offer_item(&self, name: &str, item: Item, offer: &mut Offer) {
        if let Some(declaration) = item.ast(self.db).declaration() {
            offer(name, kind_of(declaration, false), &mut || self.item_signature(item));
        }
    }

    fn offer_globals(&self, text: &Text, offer: &mut Offer) {
        let (db, outline) = (self.db, text.file.outline(self.db));
        for entry in outline.iter().filter(|it| !it.name.is_empty()) {
            match entry.kind {
                ItemKind::Function => {
                    offer(&entry.name, Kind::Function, &mut || self.item_signature(entry.item));
                }
                _ => self.offer_item(&entry.name, entry.item, offer),
            }
        }
        let Some(any) = outline.first() else { return };
        for name in imported_names(db, text.file) {
            match define(db, any.item, name).item() {
                Some(item) => self.offer_item(name, item, offer),
                None => offer(name, Kind::File, &mut String::new),
            }
        }
        for name in wildcards(db, text.file).flat_map(|file| names_in(db, file)) {
            define(db, any.item, name).item().inspect(|&item| self.offer_item(name, item, offer));
        }
    }

    fn offer_predeclared(&self, offer: &mut Offer) {
        for (name, it) in &*PREDECLARED {
            offer(name, predeclared_kind(*it), &mut || match it {
                Predeclared::Function(builtin) => match builtin.form() {
                    Form::Table(_, overloads) => describe(name, &overloads[0]),
                    _ => String::new(),
                },
                _ => details::predeclared(self.db, name, *it),
            });
        }
        offer_words(offer, Kind::Keyword, K::keywords().chain(["import"]));
    }

    /// What the module at `path` lets this one use.
    fn offer_exports(&self, text: &Text, path: &[&str], in_import: bool, offer: &mut Offer) {
        let (db, any) = (self.db, text.file.outline(self.db).first());
        let Some((module, any)) = module_at(db, text.file, path, in_import).zip(any) else {
            return;
        };
        for name in names_in(db, module.file) {
            let item = item_at(db, any.item, &[path, &[name]].concat(), in_import);
            item.inspect(|&item| self.offer_item(name, item, offer));
        }
    }

    fn offer_members(&self, text: &Text, chunk: usize, dot: usize, offer: &mut Offer) {
        let (item, sketch) = self.sketch(text, chunk);
        let (db, ast) = (self.db, &sketch.item);
        // The steps that end before the dot, in the chain whose next step takes it in.
        let found = sketch.nodes().find_map(|(_, node)| {
            let Node::Chain { first, steps } = node else { return None };
            let index = ast[steps].iter().position(|&step| sketch.span(step).end > dot)?;
            let is_next = matches!(ast[ast[steps][index]], Node::Field(_))
                && sketch.span(index.checked_sub(1).map_or(first, |it| ast[steps][it])).end <= dot;
            is_next.then(|| (first, &ast[steps][..index]))
        });
        let Some((first, steps)) = found else { return };
        let definitions = self.definitions(item, ast);
        let results = Probe::new(db, item, ast, &definitions).chain(first, steps);
        match results[steps.len()].ty() {
            Type::Struct(it) => {
                for member in it.members(db) {
                    offer(&member.name, Kind::Field, &mut || type_name(db, member.ty));
                }
            }
            Type::Vector(scalar, width) => {
                offer_swizzles(offer, width, |lanes| type_name(db, Type::numeric(scalar, lanes)));
            }
            _ => {}
        }
    }
}
