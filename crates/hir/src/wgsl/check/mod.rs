//! Checks one item in one pass, evaluating constants and building the typed form as it goes.

mod access;
mod attributes;
mod builtin_calls;
mod calls;
mod constructors;
mod declarations;
mod expressions;
mod functions;
mod interface;
mod locals;
mod operand;
mod operators;
mod probe;
mod statements;
mod texture_calls;
mod types;
mod variables;

use relight_syntax::wgsl::ast::{self, Node, NodeId};
use salsa::SalsaValue;
use smallvec::SmallVec;

use self::operand::Operand;
pub(super) use self::probe::{Probe, Typed, argument_words, attribute_names};
use super::Item;
use super::directives::{Extension, Filters, directives};
use super::names::{Definition, cyclic_items, resolve};
use crate::{Body, Code, Db, Diagnostic, ExprId, Meaning, Severity, WrittenType};
use crate::{Lane, Type, Value, report};

#[derive(Debug, PartialEq, Eq, SalsaValue)]
pub(super) struct Declaration<'db> {
    pub meaning: Meaning<'db>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Checks all of an item but a function's body, and so absorbs edits to that body.
#[salsa::tracked]
pub(super) fn declaration<'db>(db: &'db dyn Db, item: Item) -> Declaration<'db> {
    let mut checker = Checker::new(db, item);
    let uses_items = checker.names.iter().any(|name| matches!(name, Definition::Item(_)));
    let is_cyclic = uses_items && cyclic_items(db, item.file(db)).contains(&item);
    let meaning = if is_cyclic { Meaning::Invalid } else { checker.item() };
    Declaration { meaning, diagnostics: checker.diagnostics }
}

#[derive(Debug, Default, PartialEq, Eq, SalsaValue)]
pub(super) struct CheckedBody<'db> {
    pub body: Body<'db>,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether parts are missing from the body, because of errors here or in what it uses.
    pub incomplete: bool,
    /// The first `discard`.
    pub discard: Option<NodeId>,
    /// The operations that need uniform control flow, and how strongly.
    pub collective: Vec<(ExprId, Severity)>,
}

/// Depends on the declarations of the items that the body names, and on no other body.
#[salsa::tracked]
pub(super) fn check_body<'db>(db: &'db dyn Db, item: Item) -> CheckedBody<'db> {
    let Some(function) = item.meaning(db).function() else { return CheckedBody::default() };
    let mut checker = Checker::new(db, item);
    checker.function_body(function);
    CheckedBody { diagnostics: checker.diagnostics, ..checker.out }
}

struct Checker<'db> {
    db: &'db dyn Db,
    item: Item,
    ast: &'db ast::Item,
    names: &'db [Definition],
    diagnostics: Vec<Diagnostic>,
    out: CheckedBody<'db>,
    /// The values of constant operands. Only those that run-time code uses reach the body.
    values: SmallVec<Value, 4>,
    /// What each local declaration stands for.
    locals: Vec<Operand<'db>>,
    /// What each free name stands for, where the body's prologue has it.
    globals: Vec<Option<Operand<'db>>>,
    flow: statements::Flow<'db>,
    filters: Filters,
    /// Inside an operand that short-circuiting skips, where evaluation cannot fail.
    unevaluated: bool,
    /// Inside a formula, whose expressions are kept apart from the body's.
    in_formula: bool,
}

impl<'db> Checker<'db> {
    fn new(db: &'db dyn Db, item: Item) -> Self {
        Self {
            db,
            item,
            ast: item.ast(db),
            names: resolve(db, item),
            diagnostics: Vec::new(),
            out: CheckedBody::default(),
            values: SmallVec::new(),
            locals: Vec::new(),
            globals: Vec::new(),
            flow: statements::Flow::default(),
            filters: Filters::default(),
            unevaluated: false,
            in_formula: false,
        }
    }

    #[cold]
    fn error(&mut self, code: Code, node: NodeId, message: impl Into<String>) -> &mut Diagnostic {
        self.out.incomplete = true;
        report(&mut self.diagnostics, code, self.item.site(node), message)
    }

    /// Reports an error, and returns an operand that causes no more.
    #[cold]
    fn fail(&mut self, code: Code, node: NodeId, message: impl Into<String>) -> Operand<'db> {
        self.error(code, node, message);
        self.poison(node)
    }

    #[cold]
    fn poison(&mut self, node: NodeId) -> Operand<'db> {
        self.out.incomplete = true;
        self.constant(Type::Error, Value::scalar(Lane(0)), node)
    }

    fn is_enabled(&self, extension: Extension) -> bool {
        directives(self.db, self.item.file(self.db)).extensions.contains(&extension)
    }

    /// Reports the first use in an item of an extension that is not enabled.
    fn require(&mut self, extension: Extension, node: NodeId) {
        if self.is_enabled(extension) {
            return;
        }
        let message = format!("this needs the `{}` extension", extension.name());
        if !self.diagnostics.iter().any(|earlier| earlier.message == message) {
            self.error(Code::ExtensionNotEnabled, node, message)
                .help(format!("add `enable {};` at the top of the file", extension.name()));
        }
    }

    /// What the name at `node` means, unless it is local or `node` is no name.
    #[inline]
    fn definition(&self, node: NodeId) -> Option<Definition> {
        if let Node::Free(index) = self.ast[node] { Some(self.names[index as usize]) } else { None }
    }

    /// Reports that `node` is not the `expected` kind of thing, unless that follows from another error.
    #[cold]
    fn wrong_kind(&mut self, node: NodeId, expected: &str) {
        use super::predeclared::Predeclared;
        self.out.incomplete = true;
        let name = self.ast.word(node);
        let found = match self.definition(node) {
            None if node == NodeId::MISSING => return,
            None if name.is_empty() => {
                self.error(Code::WrongKind, node, format!("expected {expected}"));
                return;
            }
            None => "a value",
            Some(Definition::Unreachable) => return,
            Some(Definition::Unknown) => {
                let is_repeat = |it: &Diagnostic| {
                    it.code == Code::UnknownName
                        && it.site.is_some_and(|it| self.ast[NodeId(it.node)] == self.ast[node])
                };
                // The search is bounded, so that an item full of errors stays linear.
                if !self.diagnostics.iter().take(64).any(is_repeat) {
                    self.error(Code::UnknownName, node, format!("`{name}` is not declared"));
                }
                return;
            }
            Some(Definition::Item(item)) => match item.meaning(self.db) {
                Meaning::Invalid => return,
                Meaning::Type(_) => "a type",
                Meaning::Function(_) => "a function",
                Meaning::Const(..) | Meaning::Override(_) | Meaning::Global(_) => "a value",
            },
            Some(Definition::Predeclared(it)) => match it {
                Predeclared::Type(_) | Predeclared::Generator(_) => "a type",
                Predeclared::Function(_) => "a function",
                Predeclared::Space(_) => "an address space",
                Predeclared::Access(_) => "an access mode",
                Predeclared::Format(_) => "a texel format",
            },
        };
        self.error(Code::WrongKind, node, format!("expected {expected}, but `{name}` is {found}"));
    }

    fn name(&self, ty: Type<'db>) -> String {
        super::type_name(self.db, ty)
    }
}
