//! Works out what a call names, and checks calls to the user's functions.

use relight_syntax::wgsl::ast::{List, Node, NodeId};

use super::operand::{Operand, Operands};
use super::{Checker, Meaning, WrittenType};
use crate::wgsl::Item;
use crate::wgsl::names::Definition;
use crate::wgsl::predeclared::{Generator, Predeclared};
use crate::{Code, Decl, ExprKind, Function, Length, Param, Space, Type};

impl<'db> Checker<'db> {
    /// Returns the result, and whether it must be used.
    pub(super) fn call(
        &mut self,
        node: NodeId,
        callee: NodeId,
        args: List,
    ) -> (Operand<'db>, bool) {
        let (name, template) = match self.ast[callee] {
            Node::Template { name, args } => (name, args),
            _ => (callee, List::default()),
        };
        let args = self.values(args);
        let result = match self.definition(name) {
            Some(Definition::Predeclared(Predeclared::Function(builtin))) => {
                return self.builtin_call(builtin, template, args, node);
            }
            Some(Definition::Predeclared(Predeclared::Generator(
                generator @ (Generator::Vector(_) | Generator::Matrix(..) | Generator::Array),
            ))) if template.is_empty() => self.construct_inferred(generator, args, node),
            Some(Definition::Item(item))
                if let Meaning::Function(function) = item.meaning(self.db) =>
            {
                if !template.is_empty() {
                    self.error(Code::WrongKind, callee, "a function takes no template arguments");
                }
                return (self.user_call(item, function, args, node), function.must_use);
            }
            _ => match self.try_type(callee) {
                Some(written) => self.construct(written, args, node),
                None => {
                    self.wrong_kind(name, "a function or a type");
                    self.poison(node)
                }
            },
        };
        (result, true)
    }

    fn user_call(
        &mut self,
        item: Item,
        function: &Function<'db>,
        mut args: Operands<'db>,
        node: NodeId,
    ) -> Operand<'db> {
        if function.entry.is_some() {
            let message = format!("`{}` is an entry point, and cannot be called", function.name);
            return self.fail(Code::WrongKind, node, message);
        }
        if !self.check_count(&function.name, function.params.len(), args.len(), node) {
            return self.poison(node);
        }
        for (arg, param) in args.iter_mut().zip(&function.params) {
            *arg = self.argument(*arg, param);
        }
        let run = self.arguments(&args);
        args.iter().for_each(|&arg| self.record_write(arg));
        self.push_runtime(
            ExprKind::Call { callee: Decl::Wgsl(item), args: run },
            function.result,
            node,
        )
    }

    fn argument(&mut self, arg: Operand<'db>, param: &Param<'db>) -> Operand<'db> {
        let pointer = param.place.filter(|memory| memory.space != Space::Handle);
        let buffer_shrinks = match (arg.ty, param.ty) {
            (Type::Bytes(_), Type::Bytes(Length::Runtime)) => true,
            (Type::Bytes(Length::Fixed(from)), Type::Bytes(Length::Fixed(to))) => to < from,
            _ => false,
        };
        let ty = if buffer_shrinks { arg.ty } else { param.ty };
        self.coerce_to_written(arg, WrittenType { ty, pointer })
    }

    pub(super) fn check_count(
        &mut self,
        name: &str,
        expected: usize,
        found: usize,
        node: NodeId,
    ) -> bool {
        if expected != found {
            let plural = if expected == 1 { "" } else { "s" };
            self.error(
                Code::ArgumentCount,
                node,
                format!("`{name}` takes {expected} argument{plural}, not {found}"),
            );
        }
        expected == found
    }

    /// Reports that no overload takes `args`, unless one of them is already an error.
    #[cold]
    pub(super) fn no_overload(
        &mut self,
        name: &str,
        args: &[Operand<'db>],
        candidates: impl IntoIterator<Item = String>,
        node: NodeId,
    ) -> Operand<'db> {
        if !args.iter().any(Operand::is_error) {
            let message = format!("`{name}` cannot be called with ({})", self.describe_all(args));
            let lines: String = candidates.into_iter().map(|line| format!("\n  {line}")).collect();
            self.error(Code::NoOverload, node, message).help(format!("the candidates are:{lines}"));
        }
        self.poison(node)
    }
}
