//! The methods of objects other than textures.

use relight_syntax::hlsl::ast::{List, Node, NodeId};

use super::Intrinsic;
use crate::hlsl::Entity;
use crate::hlsl::check::Checker;
use crate::hlsl::check::calls::Args;
use crate::hlsl::check::operand::{Operand, Source, Special};
use crate::hlsl::entity::Key;
use crate::hlsl::objects::{Object, ObjectKind, Usage};
use crate::hlsl::ty::{Element, Ty};
use crate::{Access, AtomicOp, Code, Op, Stage};

impl<'db> Checker<'db> {
    pub(in crate::hlsl::check) fn method(
        &mut self,
        object: Operand<'db>,
        member: NodeId,
        args: &Args<'db>,
    ) -> Operand<'db> {
        let name = self.ast.text(member);
        let template = if let Node::Name { args, .. } = self.ast[member] { args } else { None };
        let result = match object.ty {
            _ if object.ty == Ty::Error || args.named.iter().any(|it| it.ty == Ty::Error) => {
                Some(self.poison())
            }
            Ty::Object(ty) => {
                self.note_access(ty.kind(self.db));
                match ty.kind(self.db) {
                    ObjectKind::Texture(texture) => {
                        self.texture_method(object, texture, name, args)
                    }
                    ObjectKind::Structured(usage) => {
                        self.structured_method(object, usage, name, args)
                    }
                    ObjectKind::Bytes(_) => self.byte_method(object, name, template, args),
                    ObjectKind::Stream(_) => {
                        self.stream_method(object, ty.element(self.db), name, &args.read)
                    }
                    ObjectKind::RayQuery => self.ray_query_method(object, ty, name, args),
                    ObjectKind::Pointer if name == "Get" && args.read.is_empty() => {
                        let is_sized = self.check_sized(ty.element(self.db));
                        is_sized.then(|| {
                            self.place_at(object, ty.element(self.db), self.config.rules(false))
                        })
                    }
                    _ => None,
                }
            }
            _ => None,
        };
        result.unwrap_or_else(|| {
            let types: Vec<_> = args.named.iter().map(|arg| self.name(arg.ty)).collect();
            self.fail(
                Code::UnknownMember,
                format!("`{}` has no method `{name}({})`", self.name(object.ty), types.join(", ")),
            )
        })
    }

    fn measure(&mut self, op: Op, buffer: Operand<'db>) -> Operand<'db> {
        let place = self.resource(buffer);
        let kind = self.op_kind(op, &[place]);
        self.push_value(kind, Ty::UINT)
    }

    /// The counter's value before it is raised, or after it is lowered.
    fn count(&mut self, buffer: Operand<'db>, step: i64) -> Operand<'db> {
        let (place, step) = (self.resource(buffer), self.number(Ty::INT, step));
        let kind = self.op_kind(Op::Counter, &[place]);
        let ids = [self.push(kind, crate::Type::I32, Some(self.memory_of(place))), self.id(step)];
        let kind = self.op_kind(Op::Atomic(AtomicOp::Add), &ids);
        let old = self.push_value(kind, Ty::INT);
        let count = if self.known_integer(step) == Some(1) {
            old
        } else {
            self.same(Op::Add, &[old, step])
        };
        self.convert(count, Ty::UINT)
    }

    fn structured_method(
        &mut self,
        buffer: Operand<'db>,
        usage: Usage,
        name: &str,
        args: &Args<'db>,
    ) -> Option<Operand<'db>> {
        let buffer = Operand { source: Source::Resource(self.resource(buffer)), ..buffer };
        Some(match (name, &args.read[..], usage) {
            ("Load", &[index], Usage::Read | Usage::Write | Usage::Ordered) => {
                let element = self.buffer_element(buffer, index);
                self.load(element)
            }
            ("GetDimensions", [_, _], _) => {
                let count = self.measure(Op::ArrayLength, buffer);
                let stride = self.measure(Op::ArrayStride, buffer);
                self.store_converted(args.named[0], count);
                self.store_converted(args.named[1], stride);
                self.nothing()
            }
            ("IncrementCounter", [], Usage::Write | Usage::Ordered) => self.count(buffer, 1),
            ("DecrementCounter", [], Usage::Write | Usage::Ordered) => self.count(buffer, -1),
            ("Append", &[value], Usage::Append) => {
                let index = self.count(buffer, 1);
                let element = self.buffer_element(buffer, index);
                self.store_converted(element, value);
                self.nothing()
            }
            ("Consume", [], Usage::Consume) => {
                let index = self.count(buffer, -1);
                let element = self.buffer_element(buffer, index);
                self.load(element)
            }
            _ => return None,
        })
    }

    fn bytes_at(
        &mut self,
        buffer: Operand<'db>,
        offset: Operand<'db>,
        ty: Ty<'db>,
    ) -> Operand<'db> {
        let (place, offset) = (self.resource(buffer), self.convert(offset, Ty::UINT));
        let (offset, memory) = (self.id(offset), self.memory_of(place));
        let rules = self.config.rules(false).transpose(!self.config.row_major_byte_buffers);
        let kind = self.op_kind(Op::View(rules.pack()), &[place, offset]);
        self.push_place(kind, ty, memory, memory.access == Access::ReadWrite)
    }

    fn byte_method(
        &mut self,
        buffer: Operand<'db>,
        name: &str,
        template: Option<List>,
        args: &Args<'db>,
    ) -> Option<Operand<'db>> {
        let words = |suffix: &str| {
            ["", "2", "3", "4"]
                .iter()
                .position(|&it| it == suffix)
                .map(|index| Ty::lanes(Element::U32, index as u8 + 1))
        };
        match args.read[..] {
            [_] if name == "GetDimensions" => {
                let size = self.measure(Op::ArrayLength, buffer);
                self.store_converted(args.named[0], size);
            }
            [offset] if let Some(default) = name.strip_prefix("Load").and_then(words) => {
                let ty = self.type_argument(template, default);
                let place = self.bytes_at(buffer, offset, ty);
                return Some(self.load(place));
            }
            [offset, value] if let Some(default) = name.strip_prefix("Store").and_then(words) => {
                let default = match value.ty.element() {
                    _ if name != "Store" => default,
                    Some(Element::IntLiteral) => value.ty.with_element(Element::U32),
                    _ => self.concrete(value).ty,
                };
                let ty = self.type_argument(template, default);
                let place = self.bytes_at(buffer, offset, ty);
                self.store_converted(place, value);
            }
            [offset, ref values @ ..] => {
                let (base, element) = match name {
                    _ if let Some(base) = name.strip_suffix("64") => (base, Element::U64),
                    _ if let Some(base) = name.strip_suffix("Float") => (base, Element::F32),
                    _ => (name, Element::U32),
                };
                let Some(Intrinsic::Atomic(atomic)) =
                    Intrinsic::from_name(base).filter(|it| it.takes(args.read.len()))
                else {
                    return None;
                };
                // As with DXC, a literal is unsigned unless it is negative.
                let is_signed = matches!(atomic.op, AtomicOp::Min | AtomicOp::Max)
                    && element == Element::U32
                    && match values[0].ty.element() {
                        Some(Element::IntLiteral) => self.may_be_negative(values[0]),
                        other => other == Some(Element::I32),
                    };
                let place = self.bytes_at(
                    buffer,
                    offset,
                    if is_signed { Ty::INT } else { Ty::scalar(element) },
                );
                let mut values = values.to_vec();
                for value in values.iter_mut().take(2).filter(|_| atomic.is_bitwise) {
                    let float = self.convert(*value, Ty::FLOAT);
                    *value = self.reinterpret(float, Element::U32);
                }
                self.atomic(atomic, place, &values, args.named[args.named.len() - 1]);
            }
            _ => return None,
        }
        Some(self.nothing())
    }

    fn may_be_negative(&self, literal: Operand<'db>) -> bool {
        match self.as_special(literal) {
            Some(&Special::Choice { yes, no, .. }) => {
                self.may_be_negative(yes) || self.may_be_negative(no)
            }
            _ => self.known_integer(literal).is_some_and(|it| it < 0),
        }
    }

    fn stream_method(
        &mut self,
        stream: Operand<'db>,
        vertex: Ty<'db>,
        name: &str,
        args: &[Operand<'db>],
    ) -> Option<Operand<'db>> {
        self.needs_stages([Stage::Geometry]);
        let (value, ty) = match (name, args) {
            ("Append", &[value]) => (self.convert(value, vertex), vertex),
            ("RestartStrip", []) => (self.zero(Ty::BOOL), Ty::Void),
            _ => return None,
        };
        let ids = [self.id(stream), self.id(value)];
        let owner = self.stage_wrapper(Stage::Geometry).unwrap_or_else(|| self.unit_entity());
        Some(self.push_call(
            Entity::new(self.db, Key::Append(owner, ty)),
            &ids[..1 + usize::from(ty != Ty::Void)],
            Ty::Void,
        ))
    }

    /// They are functions of the prelude that take the query first.
    fn ray_query_method(
        &mut self,
        query: Operand<'db>,
        ty: Object<'db>,
        name: &'db str,
        args: &Args<'db>,
    ) -> Option<Operand<'db>> {
        // Their other parameter is the prelude's own.
        if !args.read.is_empty() && (name.starts_with("Candidate") || name.starts_with("Committed"))
        {
            return None;
        }
        let functions = self.prelude_functions(&format!("__RayQuery::{name}"), name);
        let query = Operand {
            ty: Ty::Object(Object::new(self.db, ObjectKind::RayQuery, Ty::Void, 0)),
            ..query
        };
        let flags = (name == "TraceRayInline").then(|| self.uint(ty.number(self.db)));
        let all = [&[query], flags.as_slice(), &args.read].concat();
        (!functions.candidates.is_empty()).then(|| self.call_functions(&functions, &Args::of(&all)))
    }
}
