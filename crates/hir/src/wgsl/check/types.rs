//! Type expressions.

use relight_syntax::wgsl::ast::{List, Node, NodeId};

use super::{Checker, Meaning, WrittenType};
use crate::layout::Rules;
use crate::overrides::buffer_size_problem;
use crate::wgsl::directives::Extension;
use crate::wgsl::names::Definition;
use crate::wgsl::predeclared::{Generator, Predeclared, RUNTIME_BUFFER};
use crate::{Code, Image, ImageClass, Length, Scalar, Setting, Type};

/// Passes recurse over types, so their depth is bounded.
const MAX_TYPE_DEPTH: u8 = 64;

impl<'db> From<Type<'db>> for WrittenType<'db> {
    fn from(ty: Type<'db>) -> Self {
        Self { ty, pointer: None }
    }
}

impl<'db> Checker<'db> {
    #[inline]
    pub(super) fn written_type(&mut self, node: NodeId) -> WrittenType<'db> {
        self.try_type(node).unwrap_or_else(|| {
            let name = if let Node::Template { name, .. } = self.ast[node] { name } else { node };
            self.wrong_kind(name, "a type");
            Type::Error.into()
        })
    }

    /// A type that is not a pointer.
    #[inline]
    pub(super) fn plain_type(&mut self, node: NodeId) -> Type<'db> {
        let written = self.written_type(node);
        if written.pointer.is_some() {
            return self.invalid_type(node, "a pointer cannot be used here".to_owned());
        }
        written.ty
    }

    /// Returns `None`, and reports nothing, if the name is not that of a type.
    pub(super) fn try_type(&mut self, node: NodeId) -> Option<WrittenType<'db>> {
        let (name, args) = match self.ast[node] {
            Node::Template { name, args } => (name, args),
            _ => (node, List::default()),
        };
        let written = match self.definition(name)? {
            Definition::Predeclared(Predeclared::Generator(generator)) => {
                return Some(self.generate(generator, args, node));
            }
            Definition::Predeclared(Predeclared::Type(ty)) => {
                if ty.scalar() == Some(Scalar::F16) {
                    self.require(Extension::F16, node);
                }
                WrittenType::from(ty as Type<'db>)
            }
            Definition::Item(item) if let Meaning::Type(written) = item.meaning(self.db) => {
                *written
            }
            _ => return None,
        };
        if !args.is_empty() {
            let message = format!("`{}` takes no template arguments", self.ast.word(name));
            return Some(self.invalid_type(node, message).into());
        }
        Some(written)
    }

    #[cold]
    pub(super) fn invalid_type(&mut self, node: NodeId, message: String) -> Type<'db> {
        self.error(Code::InvalidType, node, message);
        Type::Error
    }

    fn generate(&mut self, generator: Generator, args: List, node: NodeId) -> WrittenType<'db> {
        let is_storage = matches!(generator, Generator::Texture(image) if image.access().is_some());
        let ty = match (generator, &self.ast[args]) {
            (Generator::Pointer, &[space, ty]) => return self.pointer_type(space, ty, None),
            (Generator::Pointer, &[space, ty, access]) => {
                return self.pointer_type(space, ty, Some(access));
            }
            (Generator::Array, &[element, ref count @ ..]) if count.len() < 2 => {
                let element = self.plain_type(element);
                let length =
                    count.first().map_or(Some(Length::Runtime), |&count| self.length(count));
                length.map_or(Type::Error, |length| self.array_type(element, length, node))
            }
            (Generator::Buffer, []) => RUNTIME_BUFFER,
            (Generator::Buffer, &[size]) => self.buffer_type(size),
            (Generator::Texture(image), &[format, access]) if is_storage => {
                let pick =
                    |it| if let Predeclared::Format(format) = it { Some(format) } else { None };
                let class =
                    self.enumerant(format, "a texel format", pick).zip(self.access_mode(access));
                class.map_or(Type::Error, |it| {
                    Type::Image(Image { class: ImageClass::Storage(it.0, it.1), ..image })
                })
            }
            (_, &[element]) if generator != Generator::Pointer && !is_storage => {
                self.of_scalar(generator, element)
            }
            _ => {
                let arguments = match generator {
                    Generator::Pointer => "space, type",
                    Generator::Array => "type, count",
                    Generator::Buffer => "size",
                    _ if is_storage => "format, access",
                    _ => "type",
                };
                self.invalid_type(node, format!("expected `{}<{arguments}>`", self.ast.word(node)))
            }
        };
        ty.into()
    }

    /// A vector, matrix, atomic or sampled texture.
    #[inline]
    fn of_scalar(&mut self, generator: Generator, node: NodeId) -> Type<'db> {
        let element = self.plain_type(node);
        let expected = match (generator, element) {
            (_, Type::Error) => return Type::Error,
            (Generator::Vector(lanes), Type::Scalar(scalar)) => return Type::Vector(scalar, lanes),
            (Generator::Matrix(columns, rows), Type::Scalar(scalar)) if scalar.is_float() => {
                return Type::Matrix { scalar, columns, rows };
            }
            (Generator::Atomic, Type::Scalar(scalar)) if scalar.is_integer() => {
                return Type::Atomic(scalar);
            }
            (Generator::Atomic, Type::Vector(Scalar::U32, 2)) => {
                self.require(Extension::AtomicVec2uMinMax, node);
                return Type::Atomic(Scalar::U64);
            }
            (
                Generator::Texture(image),
                Type::Scalar(scalar @ (Scalar::F32 | Scalar::I32 | Scalar::U32)),
            ) => {
                return Type::Image(Image { class: ImageClass::Sampled(scalar), ..image });
            }
            (Generator::Matrix(..), _) => "`f32` or `f16`",
            (Generator::Atomic, _) => "`i32` or `u32`",
            (Generator::Texture(_), _) => "`f32`, `i32` or `u32`",
            _ => "a scalar type",
        };
        self.invalid_type(node, format!("expected {expected}, found `{}`", self.name(element)))
    }

    pub(super) fn enumerant<T>(
        &mut self,
        node: NodeId,
        expected: &str,
        pick: impl Fn(Predeclared) -> Option<T>,
    ) -> Option<T> {
        if let Some(Definition::Predeclared(it)) = self.definition(node)
            && let Some(found) = pick(it)
        {
            return Some(found);
        }
        self.wrong_kind(node, expected);
        None
    }

    /// A count that is above zero, or else a formula.
    pub(super) fn positive_setting(
        &mut self,
        node: NodeId,
        what: &str,
    ) -> Option<(Type<'db>, Setting<'db>)> {
        let (ty, setting) = self.setting(node, Self::require_integer);
        if let Setting::Known(value) = &setting {
            let count = value.first().int(ty.scalar()?);
            if count <= 0 || count > u32::MAX.into() {
                self.error(
                    Code::Evaluation,
                    node,
                    format!("{what} must be above 0 and fit in 32 bits, not {count}"),
                );
                return None;
            }
        }
        Some((ty, setting))
    }

    fn length(&mut self, node: NodeId) -> Option<Length<'db>> {
        Some(match self.positive_setting(node, "a length")?.1 {
            Setting::Known(value) => Length::Fixed(value.first().0 as u32),
            Setting::Formula(formula) => Length::Formula(formula),
        })
    }

    fn buffer_type(&mut self, node: NodeId) -> Type<'db> {
        let unit = super::directives(self.db, self.item.file(self.db)).buffer_unit();
        match self.length(node) {
            Some(Length::Fixed(size)) if let Some(problem) = buffer_size_problem(size, unit) => {
                self.invalid_type(node, problem)
            }
            length => length.map_or(Type::Error, Type::Bytes),
        }
    }

    pub(super) fn array_type(
        &mut self,
        element: Type<'db>,
        length: Length<'db>,
        node: NodeId,
    ) -> Type<'db> {
        let traits = element.traits(self.db);
        if element == Type::Error {
            return Type::Error;
        }
        if traits.opaque || !traits.is_fixed() {
            return self
                .invalid_type(node, format!("an array cannot hold `{}`", self.name(element)));
        }
        self.within_limits(Type::array(self.db, element, length), node)
    }

    pub(super) fn within_limits(&mut self, ty: Type<'db>, node: NodeId) -> Type<'db> {
        let traits = ty.traits(self.db);
        let message = if traits.depth > MAX_TYPE_DEPTH {
            format!("this type is nested deeper than the limit of {MAX_TYPE_DEPTH} levels")
        } else if !traits.has_abstract && Rules::STD430.layout(self.db, ty).size == u32::MAX {
            "this type is larger than the limit of 4 GiB".to_owned()
        } else {
            return ty;
        };
        self.error(Code::Limit, node, message);
        Type::Error
    }
}
