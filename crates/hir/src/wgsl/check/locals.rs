//! Local declarations and assignments.

use relight_syntax::wgsl::SyntaxKind as K;
use relight_syntax::wgsl::ast::{self, NodeId};

use super::Checker;
use super::operand::{Class, Operand, Phase};
use crate::{Access, Code, ExprKind, Lane, Memory, Scalar, Type, Value};

impl<'db> Checker<'db> {
    pub(super) fn local(&mut self, declaration: &ast::Declaration) -> Operand<'db> {
        self.check_redeclaration(declaration);
        let name = declaration.name;
        if declaration.keyword == K::ConstKw {
            return self.const_declaration(declaration);
        }
        let written = declaration.ty.map(|node| self.written_type(node));
        let value = declaration.initializer.map(|node| {
            let value = self.value(node);
            match written {
                Some(written) => self.coerce_to_written(value, written),
                None => self.concretize(value),
            }
        });
        let (ty, pointer) = match (written, value) {
            (Some(written), _) => (written.ty, written.pointer),
            (None, Some(value)) => (value.ty, value.pointer()),
            (None, None) => (self.untyped(declaration), None),
        };
        if declaration.keyword == K::LetKw {
            let Some(value) = value.filter(|value| !value.is_error() || pointer.is_none()) else {
                return self.poison(name);
            };
            let mut id = self.id(value);
            // Each use of a pointer walks to its root, so a chain of names for one stays short.
            if let (ExprKind::Let(named), Some(_)) = (self.out.body.exprs[id].kind, pointer) {
                id = named;
            }
            return self.push(ExprKind::Let(id), ty, value.class, Phase::Runtime, name);
        }

        if self
            .declared_memory(declaration, Memory::FUNCTION)
            .is_some_and(|it| it != Memory::FUNCTION)
        {
            self.error(
                Code::InvalidDeclaration,
                name,
                "a `var` in a function must be in the `function` address space",
            );
        }
        if pointer.is_some() {
            return self.fail(Code::InvalidType, name, "a `var` cannot hold a pointer; use `let`");
        }
        if ty == Type::Error || !self.check_storable(ty, Memory::FUNCTION, false, name) {
            return self.poison(name);
        }
        let value = value.unwrap_or_else(|| self.constant(ty, Value::zero(ty), name));
        let kind = ExprKind::Var {
            name: self.out.body.names.len() as u32,
            initializer: Some(self.id(value)),
        };
        self.out.body.names.push(self.ast.word(name).into());
        self.push(kind, ty, Class::Reference(Memory::FUNCTION), Phase::Runtime, name)
    }

    /// Without a `value`, this is `++` or `--`.
    pub(super) fn assign(&mut self, target: NodeId, op: K, value: Option<NodeId>, node: NodeId) {
        let place = self.expression(target);
        let place = self.writable(place);
        let value = match value {
            Some(value) if op == K::Eq => self.value(value),
            Some(value) => self.operator_step(op, place, value, node),
            None => {
                let old = self.load(place);
                let old = self.require_integer(old);
                let one =
                    self.constant(Type::Scalar(Scalar::AbstractInt), Value::scalar(Lane(1)), node);
                self.binary(op, old, one, node)
            }
        };
        let value = self.coerce(value, place.ty);
        let kind = ExprKind::Store { place: self.id(place), value: self.id(value) };
        self.record_write(place);
        self.push_runtime(kind, Type::Void, node);
    }

    #[inline]
    fn writable(&mut self, place: Operand<'db>) -> Operand<'db> {
        let (message, help) = match place.class {
            _ if place.is_error() => return self.poison(place.node),
            Class::Reference(memory) if memory.access == Access::Read => (
                format!("this `{}` memory is read-only", memory.space.name()),
                "only `var<storage, read_write>` buffers can be written",
            ),
            Class::Reference(_) if place.ty.traits(self.db).is_constructible() => return place,
            Class::Reference(_) => return self.not_copyable(place),
            Class::Pointer(_) => (
                "a pointer cannot be assigned to".to_owned(),
                "write to what it points to, with `*`",
            ),
            Class::Value => {
                ("this is a value, and cannot be assigned to".to_owned(), "only a `var` can change")
            }
        };
        self.error(Code::InvalidAssignment, place.node, message).help(help);
        self.poison(place.node)
    }
}
