//! Members, swizzles and indices.

use relight_syntax::hlsl::ast::{Node, NodeId};
use smallvec::SmallVec;

use super::Checker;
use super::calls::Args;
use super::lookup::Want;
use super::operand::{Operand, Source, Special};
use crate::hlsl::objects::{ObjectKind, Usage};
use crate::hlsl::symbol::Field;
use crate::hlsl::ty::{Element, Num, Shape, Ty};
use crate::{Access, Code, Dimension, ExprKind};

/// The indices, counting through the rows, that `xyz` or `_m00_m11` or `_11_22` picks.
fn parse_swizzle(text: &str, shape: Shape) -> Option<SmallVec<u8, 4>> {
    let picks: Option<SmallVec<_, _>> = match shape {
        Shape::Matrix(rows, columns) => {
            let pick = |part: &str| {
                let (digits, base) = part.strip_prefix('m').map_or((part, b'1'), |it| (it, b'0'));
                let &[row, column] = digits.as_bytes() else { return None };
                let (row, column) = (row.checked_sub(base)?, column.checked_sub(base)?);
                (row < rows && column < columns).then(|| row * columns + column)
            };
            text.strip_prefix('_')?.split('_').map(pick).collect()
        }
        _ => {
            let letters = if text.starts_with(['r', 'g', 'b', 'a']) { b"rgba" } else { b"xyzw" };
            text.bytes()
                .map(|letter| (0..shape.count()).find(|&it| letters[usize::from(it)] == letter))
                .collect()
        }
    };
    picks.filter(|it| it.len() <= 4)
}

impl<'db> Checker<'db> {
    /// The object before a dot. A constant buffer stands for what it holds.
    pub(super) fn object_of(&mut self, base: NodeId) -> Operand<'db> {
        let (token, object) = (self.token, self.expression(base));
        self.token = token;
        match object.ty.object(self.db) {
            Some(ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer) => {
                self.buffer_contents(object)
            }
            _ => object,
        }
    }

    pub(super) fn buffer_contents(&mut self, buffer: Operand<'db>) -> Operand<'db> {
        let Ty::Object(object) = buffer.ty else { return buffer };
        let place = self.resource(buffer);
        self.operand(object.element(self.db), Source::Place(place))
    }

    pub(super) fn member(&mut self, base: NodeId, member: NodeId) -> Operand<'db> {
        let (base, name) = (self.object_of(base), self.ast.text(member));
        match base.ty {
            Ty::Error => self.poison(),
            Ty::Struct(_)
                if matches!(self.ast[member], Node::Name { .. })
                    && let Some(field) = self.named_field(base, name) =>
            {
                field
            }
            Ty::Struct(record) => {
                let found = self.lookup_member(base, record, member, Want::Any);
                self.found_value(found)
            }
            Ty::Array(array)
                if name == "Length"
                    && let Some(length) = array.length(self.db) =>
            {
                self.uint(length)
            }
            _ if let Some(num) = base.ty.num()
                && let Some(picks) = parse_swizzle(name, num.shape) =>
            {
                let base = if let Some(Special::Choice { .. }) = self.as_special(base) {
                    self.concrete(base)
                } else {
                    base
                };
                self.pick(
                    base,
                    &picks,
                    base.ty.element().map_or(Ty::Error, |it| Ty::lanes(it, picks.len() as u8)),
                )
            }
            Ty::Object(object)
                if let ObjectKind::Texture(texture) = object.kind(self.db)
                    && name == if texture.multisampled { "sample" } else { "mips" }
                    && (texture.multisampled || texture.usage == Usage::Read) =>
            {
                self.special(Ty::Untyped, Special::Details { texture: base, detail: None }, false)
            }
            _ => self.fail(
                Code::UnknownMember,
                format!("`{}` has no member `{name}`", self.name(base.ty)),
            ),
        }
    }

    /// One of a struct's own fields.
    pub(super) fn named_field(&mut self, base: Operand<'db>, name: &str) -> Option<Operand<'db>> {
        let Some(record) = base.ty.record(self.db) else { return Some(self.poison()) };
        Some(self.field(base, record.field(name)?))
    }

    /// The type of the member that holds a bit field.
    pub(super) fn word_type(field: &Field<'db>) -> Ty<'db> {
        Ty::scalar(field.ty.element().filter(|it| it.is_integer()).unwrap_or(Element::U32))
    }

    pub(super) fn field(&mut self, base: Operand<'db>, field: &'db Field<'db>) -> Operand<'db> {
        let Some((first, width)) = field.bits else {
            return self.part(base, field.member, field.ty);
        };
        let word = self.part(base, field.member, Self::word_type(field));
        self.special(field.ty, Special::Bits { word, first, width }, word.is_writable)
    }

    pub(super) fn index(&mut self, base: NodeId, index: NodeId) -> Operand<'db> {
        let (token, base) = (self.token, self.expression(base));
        let index = self.value(index);
        self.token = token;
        match (base.ty, self.as_special(base).cloned()) {
            _ if base.ty == Ty::Error || index.ty == Ty::Error => self.poison(),
            (Ty::Struct(_), _) => self.call_operator(base, "[]", &Args::of(&[index])),
            (_, Some(Special::Heap { holds_samplers, index: None })) => {
                let index = Some(self.convert(index, Ty::UINT));
                self.special(Ty::Untyped, Special::Heap { holds_samplers, index }, false)
            }
            (_, Some(Special::Details { texture, detail: None })) => {
                let detail = Some(self.convert(index, Ty::INT));
                self.special(Ty::Untyped, Special::Details { texture, detail }, false)
            }
            (_, Some(Special::Details { texture, detail })) => self.texel(texture, index, detail),
            (Ty::Array(array), Some(Special::Output { slot, index: None })) => {
                let index = self.as_index(index);
                self.mesh_output_element(slot, index, array.element(self.db))
            }
            (Ty::Array(array), _) => {
                let index = self.checked_index(index, array.length(self.db));
                self.element(base, index, array.element(self.db))
            }
            (Ty::Num(num), _) => self.index_num(base, num, index),
            (Ty::Object(object), _) => match object.kind(self.db) {
                ObjectKind::Texture(texture)
                    if !matches!(texture.dimension, Dimension::Cube | Dimension::Subpass) =>
                {
                    self.texel(base, index, None)
                }
                ObjectKind::Structured(Usage::Read | Usage::Write | Usage::Ordered) => {
                    self.buffer_element(base, index)
                }
                _ => self.fail(
                    Code::TypeMismatch,
                    format!("`{}` cannot be indexed", self.name(base.ty)),
                ),
            },
            _ => {
                self.fail(Code::TypeMismatch, format!("`{}` cannot be indexed", self.name(base.ty)))
            }
        }
    }

    pub(super) fn as_index(&mut self, index: Operand<'db>) -> Operand<'db> {
        let is_signed = index.ty.element().is_some_and(|it| it.scalar().is_signed_integer());
        self.convert(index, if is_signed { Ty::INT } else { Ty::UINT })
    }

    fn checked_index(&mut self, index: Operand<'db>, count: Option<u32>) -> Operand<'db> {
        let index = self.as_index(index);
        if let Some((known, count)) = self
            .known_integer(index)
            .zip(count)
            .filter(|&(known, count)| !(0..count.into()).contains(&known))
        {
            // Only a warning, as it is often in a branch that a macro or a template rules out.
            self.warn(
                Code::Evaluation,
                index.token,
                format!("the index {known} is out of range for {count} elements"),
            );
        }
        index
    }

    fn index_num(&mut self, base: Operand<'db>, num: Num, index: Operand<'db>) -> Operand<'db> {
        let (count, shape) = match num.shape {
            Shape::Scalar => {
                return self.fail(
                    Code::TypeMismatch,
                    format!("`{}` cannot be indexed", self.name(base.ty)),
                );
            }
            Shape::Vector(count) => (count, Shape::Scalar),
            Shape::Matrix(rows, columns) => (rows, Shape::Vector(columns)),
        };
        let index = self.checked_index(index, Some(count.into()));
        // Only a constant can stay a literal, and an index that is out of range gives none.
        let is_fixed = self.known_integer(index).is_some_and(|it| (0..count.into()).contains(&it));
        let base = if is_fixed { base } else { self.concrete(base) };
        let ty = Ty::shaped(base.ty.element().unwrap_or(num.element), shape);
        if count == 1 { Operand { ty, ..base } } else { self.element(base, index, ty) }
    }

    pub(super) fn buffer_element(
        &mut self,
        buffer: Operand<'db>,
        index: Operand<'db>,
    ) -> Operand<'db> {
        let Ty::Object(object) = buffer.ty else { return self.poison() };
        self.note_access(object.kind(self.db));
        let (base, index) = (self.resource(buffer), self.as_index(index));
        let (memory, index) = (self.memory_of(base), self.id(index));
        self.push_place(
            ExprKind::Index { base, index },
            object.element(self.db),
            memory,
            memory.access == Access::ReadWrite,
        )
    }

    pub(super) fn note_access(&mut self, kind: ObjectKind) {
        if kind.usage() == Usage::Ordered {
            self.note_use(super::Use::OrderedView);
        }
    }
}
