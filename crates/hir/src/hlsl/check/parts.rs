//! Taking operands apart: fields, elements, rows and swizzles.

use smallvec::SmallVec;

use super::Checker;
use super::operand::{Operand, Source, Special};
use crate::hlsl::ty::{Element, Shape, Ty};
use crate::{Code, ExprId, ExprKind, Op};

impl<'db> Checker<'db> {
    /// A member, element, row or lane of the typed form, whose type is `ty`.
    #[inline]
    pub(super) fn part(&mut self, base: Operand<'db>, index: u32, ty: Ty<'db>) -> Operand<'db> {
        let source = match base.source {
            // A swizzle is no memory, so its lanes are those of the vector under it.
            Source::Place(id)
                if let ExprKind::Swizzle { base, lanes } = self.body.exprs[id].kind =>
            {
                Source::Place(self.push_part(base, lanes[index as usize].into()))
            }
            Source::Nothing => return self.poison(),
            Source::Constant(value) => {
                return self
                    .constant(ty, self.values[value as usize].part(index, ty.lowered(self.db)));
            }
            Source::Value(id) => Source::Value(self.push_part(id, index)),
            Source::Place(id) => Source::Place(self.push_part(id, index)),
            Source::Resource(id) => Source::Resource(self.push_part(id, index)),
            Source::Special(_)
                if let Some(&Special::Output { slot, index: Some(vertex) }) =
                    self.as_special(base)
                    && let Some(part) = self.mesh_output_part(slot, vertex, index, ty) =>
            {
                return part;
            }
            Source::Special(_) if let Some(&Special::Bundle(resources)) = self.as_special(base) => {
                return self.bundle_part(base.ty, resources, index, ty);
            }
            Source::Special(_) if base.is_writable => {
                let index = self.uint(index);
                return self.special(ty, Special::Inside { base, index }, true);
            }
            Source::Special(_) => {
                let id = self.id(base);
                Source::Value(self.push_part(id, index))
            }
        };
        Operand { is_writable: base.is_writable, ..self.operand(ty, source) }
    }

    #[inline]
    fn push_part(&mut self, base: ExprId, index: u32) -> ExprId {
        let whole = self.body.exprs[base];
        self.push(ExprKind::Part { base, index }, whole.ty.part(self.db, index), whole.place)
    }

    /// Likewise, at an index that may not be a constant.
    pub(super) fn element(
        &mut self,
        base: Operand<'db>,
        index: Operand<'db>,
        ty: Ty<'db>,
    ) -> Operand<'db> {
        let count = match base.ty {
            Ty::Array(array) => array.length(self.db).unwrap_or(u32::MAX),
            _ => base.ty.lowered(self.db).part_count(self.db).unwrap_or(0),
        };
        if let Some(known) = self.known_integer(index).filter(|it| (0..count.into()).contains(it)) {
            return self.part(base, known as u32, ty);
        }
        let (id, rewrap): (_, fn(ExprId) -> Source) = match base.source {
            Source::Place(id) if matches!(self.body.exprs[id].kind, ExprKind::Swizzle { .. }) => {
                return self.special(ty, Special::Inside { base, index }, base.is_writable);
            }
            Source::Place(id) => (id, Source::Place),
            Source::Resource(id) => (id, Source::Resource),
            Source::Special(_)
                if let Some(&Special::Output { slot, index: Some(vertex) }) =
                    self.as_special(base)
                    && let Some(distance) = self.mesh_output_distance(slot, vertex, index, ty) =>
            {
                return distance;
            }
            Source::Special(_) if base.is_writable => {
                return self.special(ty, Special::Inside { base, index }, true);
            }
            _ => (self.id(base), Source::Value),
        };
        let (whole, index) = (self.body.exprs[id], self.id(index));
        let id =
            self.push(ExprKind::Index { base: id, index }, whole.ty.part(self.db, 0), whole.place);
        Operand { is_writable: base.is_writable, ..self.operand(ty, rewrap(id)) }
    }

    /// The elements of an array, the fields of a struct, the rows of a matrix or the lanes of a vector.
    pub(super) fn parts(&mut self, whole: Operand<'db>) -> Option<Vec<Operand<'db>>> {
        Some(match whole.ty {
            _ if !self.check_size(whole.ty) => Vec::new(),
            Ty::Array(array) => (0..array.length(self.db)?)
                .map(|index| self.part(whole, index, array.element(self.db)))
                .collect(),
            Ty::Struct(_) => whole
                .ty
                .record(self.db)?
                .fields
                .iter()
                .filter(|it| !it.is_padding())
                .map(|field| self.field(whole, field))
                .collect(),
            Ty::Num(num) if let Shape::Matrix(rows @ 2.., 2..) = num.shape => {
                (0..rows).map(|index| self.row(whole, index)).collect()
            }
            Ty::Num(num) if num.shape != Shape::Scalar => {
                (0..num.shape.count()).map(|index| self.scalar_at(whole, index)).collect()
            }
            _ => return None,
        })
    }

    /// Reports a type that is too large to be built or taken apart one part at a time.
    pub(super) fn check_size(&mut self, ty: Ty<'db>) -> bool {
        const MAX_LEAVES: u32 = 1 << 20;
        let empty_structs = ty.lowered(self.db).traits(self.db).empty_structs;
        let fits = ty.is_unbounded(self.db) || ty.leaves(self.db).max(empty_structs) <= MAX_LEAVES;
        if !fits {
            self.error(
                Code::Limit,
                format!("this has more than the limit of {MAX_LEAVES} scalars or empty structs"),
            );
        }
        fits
    }

    /// A row of a matrix, as a vector.
    pub(super) fn row(&mut self, matrix: Operand<'db>, index: u8) -> Operand<'db> {
        let (element, Shape::Matrix(rows, columns)) =
            (matrix.ty.element().unwrap_or(Element::F32), matrix.ty.shape())
        else {
            return matrix;
        };
        let ty = Ty::shaped(element, Shape::Vector(columns));
        if rows == 1 { Operand { ty, ..matrix } } else { self.part(matrix, index.into(), ty) }
    }

    /// The scalar at an index that counts through the rows.
    #[inline]
    pub(super) fn scalar_at(&mut self, base: Operand<'db>, index: u8) -> Operand<'db> {
        let Some(num) = base.ty.num() else { return self.poison() };
        let ty = Ty::scalar(num.element);
        match num.shape {
            shape if shape.count() == 1 => Operand { ty, ..base },
            Shape::Matrix(2.., columns @ 2..) => {
                let row = self.row(base, index / columns);
                self.part(row, (index % columns).into(), ty)
            }
            _ => self.part(base, index.into(), ty),
        }
    }

    /// Up to four of the scalars of a scalar, vector or matrix.
    pub(super) fn pick(&mut self, base: Operand<'db>, picks: &[u8], ty: Ty<'db>) -> Operand<'db> {
        let mut lanes = [0; 4];
        lanes[..picks.len()].copy_from_slice(picks);
        let is_writable = base.is_writable
            && (1..picks.len()).all(|index| !picks[..index].contains(&picks[index]));
        let is_vector = !base.ty.shape().is_grid() && base.ty.shape().count() > 1;
        match base.source {
            Source::Special(_)
                if base.is_writable && picks.len() > 1 && base.ty.shape().count() > 1 =>
            {
                self.special(ty, Special::Picks { base, picks: lanes }, is_writable)
            }
            _ if picks.len() == 1 => Operand { ty, ..self.scalar_at(base, picks[0]) },
            Source::Constant(value) if is_vector => {
                self.constant(ty, self.values[value as usize].swizzle(picks))
            }
            Source::Value(id) if is_vector => {
                self.push_value(ExprKind::Swizzle { base: id, lanes }, ty)
            }
            Source::Place(id) if is_vector => {
                let (base, lanes) = match self.body.exprs[id].kind {
                    ExprKind::Swizzle { base, lanes: outer } => {
                        (base, lanes.map(|lane| outer[usize::from(lane)]))
                    }
                    _ => (id, lanes),
                };
                self.push_place(
                    ExprKind::Swizzle { base, lanes },
                    ty,
                    self.memory_of(id),
                    is_writable,
                )
            }
            Source::Place(_) if is_writable => {
                self.special(ty, Special::Picks { base, picks: lanes }, true)
            }
            _ => {
                let base = self.load(base);
                let scalars: SmallVec<_, 4> =
                    picks.iter().map(|&index| self.scalar_at(base, index)).collect();
                self.gather(&scalars, ty.shape())
            }
        }
    }

    /// A scalar, vector or matrix from its scalars, which have one type.
    pub(super) fn gather(&mut self, scalars: &[Operand<'db>], shape: Shape) -> Operand<'db> {
        let Some(element) = scalars[0].ty.element() else { return self.poison() };
        match shape {
            _ if shape.count() == 1 => Operand { ty: Ty::shaped(element, shape), ..scalars[0] },
            Shape::Matrix(2.., columns @ 2..) => {
                let rows: SmallVec<_, 4> = scalars
                    .chunks(columns.into())
                    .map(|row| self.gather(row, Shape::Vector(columns)))
                    .collect();
                self.op(
                    Op::Construct,
                    &rows,
                    rows[0].ty.element().map_or(Ty::Error, |it| Ty::shaped(it, shape)),
                )
            }
            _ => self.op(Op::Construct, scalars, Ty::shaped(element, shape)),
        }
    }
}
