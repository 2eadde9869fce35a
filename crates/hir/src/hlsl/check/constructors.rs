//! Building a value from its parts: constructors and initializer lists.

use smallvec::SmallVec;

use super::Checker;
use super::operand::{Operand, Special};
use crate::hlsl::ty::{Num, Shape, Ty};
use crate::{Code, Op};

impl<'db> Checker<'db> {
    pub(super) fn fill(&mut self, ty: Ty<'db>, scalar: Operand<'db>) -> Operand<'db> {
        match ty {
            _ if !self.check_size(ty) => self.poison(),
            Ty::Array(array) => {
                let element = self.fill(array.element(self.db), scalar);
                self.op(
                    Op::Construct,
                    &vec![element; array.length(self.db).unwrap_or(0) as usize],
                    ty,
                )
            }
            Ty::Struct(_) => self.build_record(ty, |this, field| this.fill(field.ty, scalar)),
            Ty::Object(_) | Ty::Native(_) => self.zero(ty),
            _ => self.cast(scalar, ty),
        }
    }

    /// How many scalars and objects there are in the elements of a list.
    pub(super) fn count_leaves(&self, elements: &[Operand<'db>]) -> u32 {
        let count = |&element: &Operand<'db>| match (self.as_special(element), element.ty) {
            (Some(Special::List(inner)), _) => self.count_leaves(inner),
            _ => element.ty.leaves(self.db),
        };
        elements.iter().map(count).fold(0, u32::saturating_add)
    }

    /// A value from others that have just enough scalars between them.
    pub(super) fn construct(&mut self, ty: Ty<'db>, args: &[Operand<'db>]) -> Operand<'db> {
        if ty == Ty::Error || args.iter().any(|arg| arg.ty == Ty::Error) {
            return self.poison();
        }
        let (needed, given) = (ty.leaves(self.db), self.count_leaves(args));
        match (ty, args) {
            // DXC wants every scalar spelled out, but these can mean only one thing.
            (_, []) => self.zero(ty),
            (Ty::Num(_), &[only]) if only.ty.num().is_some() && given == 1 => self.cast(only, ty),
            (Ty::Object(_), &[only]) => self.cast(only, ty),
            _ if needed != given => self.fail(
                Code::ArgumentCount,
                format!("a `{}` has {needed} scalars, but {given} are given", self.name(ty)),
            ),
            (Ty::Num(Num { element, shape: Shape::Vector(2..) }), _)
                if args.iter().all(|it| it.ty.num().is_some_and(|it| !it.shape.is_grid())) =>
            {
                let pieces: SmallVec<_, 4> =
                    args.iter().map(|&arg| self.convert_element(arg, element)).collect();
                if let [only] = pieces[..] {
                    Operand { ty, ..only }
                } else {
                    self.op(Op::Construct, &pieces, ty)
                }
            }
            _ => self.assemble(ty, &mut args.iter().rev().copied().collect()),
        }
    }

    /// Builds a value from the front of `queue`, which is its end, taking apart what does not fit.
    pub(super) fn assemble(&mut self, ty: Ty<'db>, queue: &mut Vec<Operand<'db>>) -> Operand<'db> {
        let is_leaf = !matches!(ty, Ty::Array(_) | Ty::Struct(_)) && ty.shape().count() == 1;
        while let Some(&front) = queue.last().filter(|_| ty.leaves(self.db) > 0) {
            let parts = match self.as_special(front) {
                Some(Special::List(elements)) => Some(elements.clone()),
                _ if front.ty == ty
                    || front
                        .ty
                        .num()
                        .zip(ty.num())
                        .is_some_and(|(from, to)| from.shape == to.shape) =>
                {
                    None
                }
                _ if is_leaf
                    || front.ty.leaves(self.db) > ty.leaves(self.db)
                    || ty.num().is_some() && front.ty.num().is_none() =>
                {
                    self.parts(front)
                }
                _ => break,
            };
            queue.pop();
            match parts {
                Some(parts) => queue.extend(parts.into_iter().rev()),
                None if front.ty.num().is_some() && ty.num().is_some() => {
                    return self.cast(front, ty);
                }
                None => return self.convert(front, ty),
            }
        }
        match ty {
            _ if is_leaf || !self.check_size(ty) => self.poison(),
            Ty::Array(array) => {
                let elements: Vec<_> = (0..array.length(self.db).unwrap_or(0))
                    .map(|_| self.assemble(array.element(self.db), queue))
                    .collect();
                self.op(Op::Construct, &elements, ty)
            }
            Ty::Num(Num { element, shape }) => {
                let (count, part) = match shape {
                    Shape::Matrix(rows @ 2.., columns @ 2..) => (rows, Shape::Vector(columns)),
                    _ => (shape.count(), Shape::Scalar),
                };
                let parts: SmallVec<_, 4> =
                    (0..count).map(|_| self.assemble(Ty::shaped(element, part), queue)).collect();
                self.op(Op::Construct, &parts, ty)
            }
            _ => self.build_record(ty, |this, field| this.assemble(field.ty, queue)),
        }
    }

    /// A struct from the values of its fields.
    pub(super) fn build_record(
        &mut self,
        ty: Ty<'db>,
        mut value: impl FnMut(&mut Self, &'db crate::hlsl::symbol::Field<'db>) -> Operand<'db>,
    ) -> Operand<'db> {
        let Some(record) = ty.record(self.db) else { return self.poison() };
        let mut members: Vec<Operand<'db>> = Vec::with_capacity(record.fields.len());
        for field in &record.fields {
            let mut member =
                if field.is_padding() { self.zero(field.ty) } else { value(self, field) };
            if let Some((first, width)) = field.bits {
                let word = Self::word_type(field);
                let (mask, first) = (
                    self.number(word, (u64::MAX >> (64 - width)) as i64),
                    self.number(word, first.into()),
                );
                let bits = self.cast(member, word);
                let bits = self.op(Op::And, &[bits, mask], word);
                member = self.shift(Op::ShiftLeft, bits, first);
                if let Some(earlier) = members.get(field.member as usize).copied() {
                    member = self.op(Op::Or, &[earlier, member], word);
                    members.pop();
                }
            }
            members.push(member);
        }
        self.op(Op::Construct, &members, ty)
    }
}
