//! Reading and writing operands, and taking them apart.

use smallvec::SmallVec;

use super::Checker;
use super::operand::{Operand, Source, Special};
use crate::hlsl::objects::{self, ObjectKind};
use crate::hlsl::ty::{Element, Shape, Ty};
use crate::{Access, Code, ExprId, ExprKind, Memory, Op, Space, Type};

impl<'db> Checker<'db> {
    /// A constant or a value, except for a resource and for what has no value.
    #[inline]
    pub(super) fn load(&mut self, operand: Operand<'db>) -> Operand<'db> {
        let loaded = match operand.source {
            Source::Place(_) if operand.ty.object(self.db) == Some(ObjectKind::RayQuery) => {
                return operand;
            }
            Source::Place(place) => {
                let id = self.push(ExprKind::Load(place), self.body.exprs[place].ty, None);
                self.operand(operand.ty, Source::Value(id))
            }
            Source::Special(_) => self.load_special(operand),
            _ => operand,
        };
        Operand { token: operand.token, is_writable: false, ..loaded }
    }

    fn load_special(&mut self, operand: Operand<'db>) -> Operand<'db> {
        match self.as_special(operand) {
            Some(&Special::Texel { texture, coordinate, detail }) => {
                self.load_texel(texture, coordinate, detail, None, None)
            }
            Some(&Special::Picks { base, picks }) => {
                let base = self.load(base);
                self.pick(base, &picks[..operand.ty.shape().count().into()], operand.ty)
            }
            Some(&Special::Inside { base, index }) => {
                let base = self.load(base);
                self.element(base, index, operand.ty)
            }
            Some(&Special::Bits { word, first, width }) => {
                let (word, bits) =
                    (self.load(word), word.ty.element().map_or(32, |it| it.scalar().bits()) as u8);
                let [above, below] = [bits - first - width, bits - width]
                    .map(|count| self.number(word.ty, count.into()));
                let raised = self.shift(Op::ShiftLeft, word, above);
                let field = self.shift(Op::ShiftRight, raised, below);
                self.cast(field, operand.ty)
            }
            Some(Special::Output { .. }) => {
                self.error_at(
                    Code::InvalidAssignment,
                    operand.token,
                    "a mesh shader's outputs cannot be read",
                );
                self.poison()
            }
            _ => operand,
        }
    }

    /// Reports a target that cannot be written to.
    pub(super) fn check_writable(&mut self, target: Operand<'db>) -> bool {
        if !target.is_writable && target.ty != Ty::Error {
            let message = match target.source {
                Source::Place(id)
                    if matches!(self.body.exprs[id].kind, ExprKind::Swizzle { .. })
                        && self.memory_of(id).access == Access::ReadWrite =>
                {
                    "this is constant, or names a component twice, and cannot be written to"
                }
                Source::Place(id) if self.memory_of(id).space == Space::Uniform => {
                    "this is in a constant buffer, as is every global that is not `static`, and cannot be written to"
                }
                Source::Place(_) | Source::Constant(_) | Source::Resource(_) => {
                    "this is constant or read-only, and cannot be written to"
                }
                _ => "this is not something that can be written to",
            };
            self.error_at(Code::InvalidAssignment, target.token, message);
        }
        target.is_writable
    }

    /// `value` has the type of `target`.
    pub(super) fn store(&mut self, target: Operand<'db>, value: Operand<'db>) {
        if value.ty == Ty::Error {
            return;
        }
        if target.ty.object(self.db) == Some(ObjectKind::RayQuery) {
            self.unsupported("copying a `RayQuery`");
        } else if let Source::Place(place) = target.source {
            let value = self.id(value);
            self.note_write(place);
            self.push(ExprKind::Store { place, value }, Type::Void, None);
        } else {
            self.store_special(target, value);
        }
    }

    pub(super) fn store_converted(&mut self, target: Operand<'db>, value: Operand<'db>) {
        if self.check_writable(target) {
            let value = self.convert(value, target.ty);
            self.store(target, value);
        }
    }

    fn store_special(&mut self, target: Operand<'db>, value: Operand<'db>) {
        match self.as_special(target) {
            Some(&Special::Texel { texture, coordinate, detail }) => {
                self.store_texel(texture, coordinate, detail, value)
            }
            Some(&Special::Output { slot, index }) => self.write_mesh_output(slot, index, value),
            Some(&Special::Picks { base, picks }) => {
                let picks = &picks[..target.ty.shape().count().into()];
                self.modify(base, picks.len() == base.ty.shape().count().into(), |this, whole| {
                    for (from, &to) in (0..).zip(picks) {
                        let (place, scalar) =
                            (this.scalar_at(whole, to), this.scalar_at(value, from));
                        this.store(place, scalar);
                    }
                });
            }
            Some(&Special::Inside { base, index }) => self.modify(base, false, |this, whole| {
                let place = this.element(whole, index, target.ty);
                this.store(place, value);
            }),
            Some(&Special::Bits { word, first, width }) => {
                let (ones, first) =
                    (u64::MAX >> (64 - width) << first, self.number(word.ty, first.into()));
                let [mask, others] = [ones, !ones].map(|bits| self.number(word.ty, bits as i64));
                let (old, value) = (self.load(word), self.cast(value, word.ty));
                let (kept, raised) = (
                    self.op(Op::And, &[old, others], word.ty),
                    self.shift(Op::ShiftLeft, value, first),
                );
                let field = self.op(Op::And, &[raised, mask], word.ty);
                let new = self.op(Op::Or, &[kept, field], word.ty);
                self.store(word, new);
            }
            _ => {}
        }
    }

    /// Lets `change` write to parts of `base`, through a copy if that is no place.
    fn modify(
        &mut self,
        base: Operand<'db>,
        replaces_all: bool,
        change: impl FnOnce(&mut Self, Operand<'db>),
    ) {
        let is_output = matches!(self.as_special(base), Some(Special::Output { .. }));
        if is_output && !replaces_all {
            self.error(Code::Unsupported, "this output of a mesh shader can only be written whole");
        }
        if matches!(base.source, Source::Place(id) if !matches!(self.body.exprs[id].kind, ExprKind::Swizzle { .. }))
        {
            return change(self, base);
        }
        let copy = self.temporary(base.ty, (!replaces_all).then_some(base));
        change(self, copy);
        let changed = self.load(copy);
        self.store(base, changed);
    }

    pub(super) fn declare(
        &mut self,
        name: &str,
        ty: Ty<'db>,
        initial: Option<Operand<'db>>,
    ) -> Operand<'db> {
        let initializer = initial.map(|it| self.id(it));
        self.body.names.push(name.into());
        let name = self.body.names.len() as u32 - 1;
        self.push_place(ExprKind::Var { name, initializer }, ty, Memory::FUNCTION, true)
    }

    pub(super) fn temporary(&mut self, ty: Ty<'db>, initial: Option<Operand<'db>>) -> Operand<'db> {
        self.declare("temporary", ty, initial)
    }

    /// The place of the resource, or array of them, that an operand is or refers to.
    pub(super) fn resource(&mut self, operand: Operand<'db>) -> ExprId {
        if let Source::Resource(place) = operand.source {
            return place;
        }
        if let Ty::Array(_) = operand.ty {
            self.error_at(
                Code::Unsupported,
                operand.token,
                "an array of resources that is this long must be a global",
            );
        }
        let (reference, memory) = (
            self.id(operand),
            operand.ty.object(self.db).map_or(Memory::HANDLE, ObjectKind::memory),
        );
        let kind = self.op_kind(Op::Follow, &[reference]);
        self.push(kind, objects::contents(self.db, operand.ty, None), Some(memory))
    }

    /// The value that refers to a resource, or to each of an array of them.
    pub(super) fn refer(&mut self, operand: Operand<'db>) -> ExprId {
        let Ty::Array(array) = operand.ty else {
            let place = self.resource(operand);
            let kind = self.op_kind(Op::Refer, &[place]);
            return self.push(kind, Type::REFERENCE, None);
        };
        let whole = match self.parts(operand) {
            Some(parts) if array.length(self.db).is_some() => {
                self.op(Op::Construct, &parts, operand.ty)
            }
            _ => self.fail(Code::Unsupported, "an unbounded array of resources cannot be copied"),
        };
        self.id(whole)
    }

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
        let fits = ty.is_unbounded(self.db) || ty.leaves(self.db) <= MAX_LEAVES;
        if !fits {
            self.error(
                Code::Limit,
                format!("this has more than the limit of {MAX_LEAVES} scalars"),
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
                let scalars: SmallVec<[_; 4]> =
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
                let rows: SmallVec<[_; 4]> = scalars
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
