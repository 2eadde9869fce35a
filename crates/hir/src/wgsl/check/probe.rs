//! The checker, kept after it has been through an item, so that an editor can ask it about any node.

use relight_syntax::wgsl::ast::{self, DeclarationId, List, NodeId};

use super::Checker;
use super::attributes::Attr;
use super::interface::is_spelled;
use super::operand::Operand;
use crate::wgsl::Item;
use crate::wgsl::builtins::BuiltinId;
use crate::wgsl::directives::{Extension, LANGUAGE_EXTENSIONS, Rule};
use crate::wgsl::names::Definition;
use crate::{Builtin, Db, DepthBound, Interpolation, Sampling, Severity, Type};

pub(in crate::wgsl) struct Probe<'db>(Checker<'db>);

#[derive(Clone, Copy)]
pub(in crate::wgsl) struct Typed<'db>(Operand<'db>);

impl<'db> Typed<'db> {
    /// For a pointer, the type of what it points to.
    pub fn ty(self) -> Type<'db> {
        self.0.ty
    }
}

impl<'db> Probe<'db> {
    /// `ast` stands in for the item's own tree, and `names` are the meanings of its free names.
    pub fn new(db: &'db dyn Db, item: Item, ast: &'db ast::Item, names: &'db [Definition]) -> Self {
        let mut checker = Checker { ast, names, ..Checker::new(db, item) };
        if let Some(function) = checker.item().function() {
            checker.function_body(function);
        }
        Self(checker)
    }

    pub fn local(&self, id: DeclarationId) -> Option<Typed<'db>> {
        self.0.locals.get(id.0 as usize).copied().map(Typed)
    }

    /// What the start of a chain gives, and then each of its steps.
    pub fn chain(&mut self, first: NodeId, steps: &[NodeId]) -> Vec<Typed<'db>> {
        let mut results = vec![Typed(self.0.expression(first))];
        for (index, &step) in steps.iter().enumerate() {
            results.push(Typed(self.0.step(results[index].0, step)));
        }
        results
    }

    /// Those that suit the texture among the arguments, if there is one.
    pub fn overloads(&mut self, builtin: BuiltinId, args: List) -> Vec<String> {
        let args = self.0.values(args);
        self.0.candidates(builtin, &args)
    }

    pub fn type_name(&self, typed: Typed<'db>) -> Option<String> {
        (!typed.0.is_error()).then(|| self.0.describe(&typed.0))
    }

    pub fn value(&self, typed: Typed<'db>) -> Option<String> {
        let value = self.0.known(&typed.0).filter(|_| !typed.0.is_error())?;
        Some(value.display(self.0.db, typed.0.ty))
    }
}

pub(in crate::wgsl) fn attribute_names() -> impl Iterator<Item = &'static str> {
    let usable = Attr::ALL.iter().filter(|&&it| it != Attr::Const);
    usable.map(|it| it.name()).chain(["if", "elif", "else"])
}

/// The words that an attribute or a directive takes.
pub(in crate::wgsl) fn argument_words(owner: &str) -> Vec<&'static str> {
    match owner {
        "builtin" => (Builtin::ALL.iter().copied().filter(is_spelled).map(Builtin::name))
            .chain(DepthBound::ALL.iter().map(|it| it.name()))
            .collect(),
        "interpolate" => (Interpolation::ALL.iter().map(|it| it.name()))
            .chain(Sampling::ALL.iter().map(|it| it.name()))
            .chain(["first", "either"])
            .collect(),
        "diagnostic" => (Severity::ALL.iter().map(|it| it.name()))
            .chain(["off"])
            .chain(Rule::ALL.iter().map(|it| it.name()))
            .collect(),
        "enable" => Extension::ALL.iter().map(|it| it.name()).collect(),
        "requires" => LANGUAGE_EXTENSIONS.to_vec(),
        _ => Vec::new(),
    }
}
