//! Conversions and casts.

use smallvec::SmallVec;

use super::Checker;
use super::operand::{Operand, Source, Special};
use crate::hlsl::conversion::{cost, depth_of_base};
use crate::hlsl::objects::ObjectKind;
use crate::hlsl::ty::{Element, Num, Shape, Ty};
use crate::{Code, Lane, Op, Scalar, Value, eval};

/// Unlike the evaluator's conversions, this overflows to infinity.
fn convert_value(value: &Value, from: Scalar, to: Scalar) -> Value {
    let lane = |lane: Lane| match eval::convert_lane(lane, from, to) {
        Ok(converted) => converted,
        Err(_) => Lane::from_float(eval::round(
            if from.is_float() { lane.float() } else { lane.int(from) as f64 },
            to,
        )),
    };
    match value {
        Value::Lanes(lanes) => Value::Lanes(lanes.map(lane)),
        Value::Parts(rows) => {
            Value::Parts(rows.iter().map(|row| convert_value(row, from, to)).collect())
        }
        Value::Zero => Value::Zero,
    }
}

impl<'db> Checker<'db> {
    /// The type that a literal has where nothing asks for another.
    pub(super) fn natural_element(&self, operand: Operand<'db>) -> Element {
        match (operand.ty.element(), self.as_special(operand)) {
            (_, Some(&Special::Choice { yes, no, .. })) => {
                self.natural_element(yes).combine(self.natural_element(no))
            }
            (Some(Element::FloatLiteral), _) => Element::F32,
            (Some(Element::IntLiteral), _) => {
                match self.known(operand).map_or(0, |it| it.first().0 as i64) {
                    value if i32::try_from(value).is_ok() => Element::I32,
                    value if u32::try_from(value).is_ok() => Element::U32,
                    _ => Element::I64,
                }
            }
            (element, _) => element.unwrap_or(Element::I32),
        }
    }

    #[inline]
    pub(super) fn concrete(&mut self, operand: Operand<'db>) -> Operand<'db> {
        if operand.ty.element().is_some_and(Element::is_literal) {
            self.convert_element(operand, self.natural_element(operand))
        } else {
            operand
        }
    }

    pub(super) fn convert_element(&mut self, operand: Operand<'db>, to: Element) -> Operand<'db> {
        let (operand, ty) = (self.load(operand), operand.ty.with_element(to));
        let Some(from) = operand.ty.element() else { return operand };
        let converted = match (self.known(operand), self.as_special(operand)) {
            (_, Some(&Special::Choice { condition, yes, no })) => {
                let [yes, no] = [yes, no].map(|it| self.convert_element(it, to));
                if to.is_literal() {
                    self.special(ty, Special::Choice { condition, yes, no }, false)
                } else {
                    self.op(Op::Select, &[condition, yes, no], ty)
                }
            }
            _ if from.scalar() == to.scalar() => Operand { ty, ..operand },
            (Some(value), _) => self.constant(ty, convert_value(value, from.scalar(), to.scalar())),
            _ => {
                assert!(
                    !from.is_literal(),
                    "only constants and choices have the type of a literal"
                );
                self.op(Op::Convert, &[operand], ty)
            }
        };
        Operand { token: operand.token, ..converted }
    }

    /// Spreads, cuts down or rearranges a value, as `Shape::converts_to` allows.
    #[inline]
    pub(super) fn reshape(&mut self, value: Operand<'db>, to: Shape) -> Operand<'db> {
        let Some(Num { element, shape: from }) = value.ty.num() else { return value };
        let ty = Ty::shaped(element, to);
        if from == to || from.count() == to.count() && !from.is_grid() && !to.is_grid() {
            return Operand { ty, ..value };
        }
        let columns =
            |shape| if let Shape::Matrix(_, columns) = shape { Some(columns) } else { None };
        match (from, to) {
            _ if from.count() == 1 => {
                let scalar = self.scalar_at(value, 0);
                self.gather(&[scalar; 16][..to.count().into()], to)
            }
            (Shape::Matrix(2.., 2..), Shape::Matrix(rows @ 2.., columns @ 2..)) => {
                let row = |index| {
                    let row = self.row(value, index);
                    self.reshape(row, Shape::Vector(columns))
                };
                let rows: SmallVec<_, 4> = (0..rows).map(row).collect();
                self.op(Op::Construct, &rows, ty)
            }
            _ => {
                let index = |at: u8| {
                    columns(from)
                        .zip(columns(to))
                        .map_or(at, |(wide, narrow)| at / narrow * wide + at % narrow)
                };
                let picks: SmallVec<_, 4> = (0..to.count()).map(index).collect();
                if !to.is_grid() {
                    return self.pick(value, &picks, ty);
                }
                let scalars: SmallVec<_, 4> =
                    picks.iter().map(|&at| self.scalar_at(value, at)).collect();
                self.gather(&scalars, to)
            }
        }
    }

    /// Between numeric types whose shapes allow it.
    #[inline]
    pub(super) fn convert_num(&mut self, operand: Operand<'db>, to: Num) -> Operand<'db> {
        let value = self.load(operand);
        if value.ty == Ty::Num(to) {
            value
        } else if value.ty.shape().count() > to.shape.count() {
            let value = self.reshape(value, to.shape);
            self.convert_element(value, to.element)
        } else {
            let value = self.convert_element(value, to.element);
            self.reshape(value, to.shape)
        }
    }

    pub(super) fn warn_of_truncation(&mut self, operand: Operand<'db>, to: Shape) {
        if operand.ty.shape().count() > to.count() {
            let kept = self.name(Ty::shaped(operand.ty.element().unwrap_or(Element::F32), to));
            self.warn(
                Code::Truncation,
                operand.token,
                format!("this `{}` is cut down to a `{kept}`", self.name(operand.ty)),
            )
            .help("say so with a swizzle or a cast");
        }
    }

    /// An implicit conversion.
    #[inline]
    pub(super) fn convert(&mut self, operand: Operand<'db>, to: Ty<'db>) -> Operand<'db> {
        match (operand.ty.num(), to) {
            _ if operand.ty == to => self.load(operand),
            (Some(from), Ty::Num(to)) if from.shape.converts_to(to.shape) => {
                self.warn_of_truncation(operand, to.shape);
                self.convert_num(operand, to)
            }
            _ if cost(self.db, operand.ty, to).is_some() => self.cast(operand, to),
            // Before HLSL 2021, structs that are made of the same things are the same.
            _ if self.config.version < crate::hlsl::Version::V2021
                && self.is_alike(operand.ty, to) =>
            {
                self.cast(operand, to)
            }
            _ => self.mismatch(operand, to),
        }
    }

    fn is_alike(&self, a: Ty<'db>, b: Ty<'db>) -> bool {
        let (mut pending, mut seen) = (vec![(a, b)], rustc_hash::FxHashSet::default());
        while let Some((a, b)) = pending.pop() {
            match a.record(self.db).zip(b.record(self.db)) {
                _ if a == b || !seen.insert((a, b)) => {}
                Some((a, b)) if a.fields.len() == b.fields.len() => {
                    pending.extend(a.fields.iter().zip(&b.fields).map(|(a, b)| (a.ty, b.ty)));
                }
                _ => return false,
            }
        }
        true
    }

    #[cold]
    fn mismatch(&mut self, operand: Operand<'db>, to: Ty<'db>) -> Operand<'db> {
        let message =
            format!("`{}` cannot be converted to `{}`", self.name(operand.ty), self.name(to));
        self.error_at(Code::TypeMismatch, operand.token, message);
        self.poison()
    }

    pub(super) fn condition(&mut self, operand: Operand<'db>) -> Operand<'db> {
        if operand.ty.shape().count() > 1 {
            self.error_at(
                Code::TypeMismatch,
                operand.token,
                format!("a condition must be a scalar, and this is a `{}`", self.name(operand.ty)),
            )
            .help("use `any` or `all`");
            return self.poison();
        }
        self.cast(operand, Ty::BOOL)
    }

    /// The part of a struct that is one of its bases. It is still a place if the struct was.
    pub(super) fn as_base(&mut self, operand: Operand<'db>, base: Ty<'db>) -> Option<Operand<'db>> {
        if operand.ty == base {
            return Some(operand);
        }
        let field = operand
            .ty
            .record(self.db)?
            .fields
            .iter()
            .find(|it| it.is_base && depth_of_base(self.db, it.ty, base).is_some())?;
        let inner = self.field(operand, field);
        self.as_base(inner, base)
    }

    /// An explicit conversion.
    pub(super) fn cast(&mut self, operand: Operand<'db>, to: Ty<'db>) -> Operand<'db> {
        let db = self.db;
        match (operand.ty, to) {
            (Ty::Error, _) | (_, Ty::Error) => self.poison(),
            _ if operand.ty == to => self.load(operand),
            (_, Ty::Void) => self.nothing(),
            _ if let Some((from, num)) = operand.ty.num().zip(to.num()) => {
                if from.shape.converts_to(num.shape) {
                    Operand { ty: to, ..self.convert_num(operand, num) }
                } else {
                    self.mismatch(operand, to)
                }
            }
            (Ty::Untyped, _) => match self.as_special(operand).cloned() {
                Some(Special::Heap { holds_samplers, index: Some(index) }) => {
                    self.heap_element(holds_samplers, index, to)
                }
                Some(Special::List(elements)) => self.construct(to, &elements),
                _ => self.mismatch(operand, to),
            },
            (Ty::Object(from), _)
                if matches!(
                    from.kind(db),
                    ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer
                ) && to.object(db).is_none() =>
            {
                let contents = self.buffer_contents(operand);
                self.cast(contents, to)
            }
            (Ty::Object(_), Ty::Object(_)) if cost(db, operand.ty, to).is_some() => {
                Operand { ty: to, ..self.load(operand) }
            }
            (Ty::Object(_), Ty::Num(_)) if operand.ty.object(db) == Some(ObjectKind::Pointer) => {
                let address = Operand { ty: Ty::scalar(Element::U64), ..self.load(operand) };
                self.cast(address, to)
            }
            (Ty::Num(_), Ty::Object(_)) if to.object(db) == Some(ObjectKind::Pointer) => {
                Operand { ty: to, ..self.cast(operand, Ty::scalar(Element::U64)) }
            }
            (Ty::Array(from), Ty::Array(array))
                if from.element(db) == array.element(db)
                    && (array.length(db).is_none() || from.length(db) == array.length(db)) =>
            {
                Operand { ty: to, ..self.load(operand) }
            }
            (Ty::Struct(_), Ty::Struct(_)) if let Some(base) = self.as_base(operand, to) => {
                self.load(base)
            }
            (Ty::Void | Ty::String | Ty::Object(_) | Ty::Native(_), _)
            | (_, Ty::String | Ty::Untyped | Ty::Object(_) | Ty::Native(_)) => {
                self.mismatch(operand, to)
            }
            _ if to.is_unbounded(db) => self.mismatch(operand, to),
            _ if operand.ty.num().is_some_and(|it| it.shape.count() == 1) => {
                let scalar = self.load(operand);
                if self.known(scalar).is_some_and(|it| it.first() == Lane(0)) {
                    self.zero(to)
                } else {
                    self.fill(to, scalar)
                }
            }
            _ if operand.ty.leaves(db) >= to.leaves(db) => {
                let mut queue = vec![self.load(operand)];
                self.assemble(to, &mut queue)
            }
            _ => self.mismatch(operand, to),
        }
    }

    /// The same bits as another type, lane by lane.
    pub(super) fn reinterpret(&mut self, operand: Operand<'db>, to: Element) -> Operand<'db> {
        match operand.source {
            Source::Nothing => self.poison(),
            _ if operand.ty.element().map(Element::scalar) == Some(to.scalar()) => {
                self.convert_element(operand, to)
            }
            _ => self.lanewise(Op::Bitcast, &[operand], to),
        }
    }
}
