//! What an expression gives while it is being checked, and the making of typed expressions.

use smallvec::SmallVec;
use smol_str::SmolStr;

use super::Checker;
use super::stage::Slot;
use crate::hlsl::ty::{Element, Shape, Ty};
use crate::{Expr, ExprId, ExprKind, Lane, Memory, Op, Run, Space, Type, Value, eval};

#[derive(Clone, Copy)]
pub(super) struct Operand<'db> {
    pub ty: Ty<'db>,
    pub source: Source,
    pub token: u32,
    pub is_writable: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// An error, or the result of a function that has none.
    Nothing,
    /// An index into the checker's values.
    Constant(u32),
    Value(ExprId),
    Place(ExprId),
    /// The place of a resource itself, and not of a variable that refers to one.
    Resource(ExprId),
    /// An index into the checker's specials.
    Special(u32),
}

/// What can be read, and often written, without being a place or a value of the typed form.
#[derive(Clone)]
pub(super) enum Special<'db> {
    /// One of two literals, which is itself a literal until it is converted.
    Choice {
        condition: Operand<'db>,
        yes: Operand<'db>,
        no: Operand<'db>,
    },
    /// `detail` is a level or a sample.
    Texel {
        texture: Operand<'db>,
        coordinate: Operand<'db>,
        detail: Option<Operand<'db>>,
    },
    /// `texture.mips`, and then `texture.mips[level]`. Likewise for `sample`.
    Details {
        texture: Operand<'db>,
        detail: Option<Operand<'db>>,
    },
    /// Some of the scalars of a vector or a matrix.
    Picks {
        base: Operand<'db>,
        picks: [u8; 4],
    },
    /// A part of something else that is no place.
    Inside {
        base: Operand<'db>,
        index: Operand<'db>,
    },
    Bits {
        word: Operand<'db>,
        first: u8,
        width: u8,
    },
    /// A mesh shader's output, which may be many variables.
    Output {
        slot: &'db Slot,
        index: Option<Operand<'db>>,
    },
    /// A struct or an array whose resources are each a global of their own.
    Bundle(&'db [crate::hlsl::Entity<'db>]),
    Heap {
        holds_samplers: bool,
        index: Option<Operand<'db>>,
    },
    List(Vec<Operand<'db>>),
    Text(SmolStr),
}

/// How far the body has been built.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    nodes: usize,
    writes: usize,
    uses: usize,
}

impl<'db> Checker<'db> {
    #[inline]
    pub(super) fn operand(&self, ty: Ty<'db>, source: Source) -> Operand<'db> {
        Operand { ty, source, token: self.token, is_writable: false }
    }

    pub(super) fn nothing(&self) -> Operand<'db> {
        self.operand(Ty::Void, Source::Nothing)
    }

    pub(super) fn special(
        &mut self,
        ty: Ty<'db>,
        special: Special<'db>,
        is_writable: bool,
    ) -> Operand<'db> {
        self.specials.push(special);
        Operand { is_writable, ..self.operand(ty, Source::Special(self.specials.len() as u32 - 1)) }
    }

    #[inline]
    pub(super) fn as_special(&self, operand: Operand<'db>) -> Option<&Special<'db>> {
        if let Source::Special(index) = operand.source {
            Some(&self.specials[index as usize])
        } else {
            None
        }
    }

    #[inline]
    pub(super) fn constant(&mut self, ty: Ty<'db>, value: Value) -> Operand<'db> {
        self.values.push(value);
        self.operand(ty, Source::Constant(self.values.len() as u32 - 1))
    }

    #[inline]
    pub(super) fn known(&self, operand: Operand<'db>) -> Option<&Value> {
        if let Source::Constant(index) = operand.source {
            Some(&self.values[index as usize])
        } else {
            None
        }
    }

    /// The value of a constant integer or boolean.
    #[inline]
    pub(super) fn known_integer(&self, operand: Operand<'db>) -> Option<i64> {
        let num = operand.ty.num().filter(|it| !it.element.is_float() && it.shape.count() == 1)?;
        Some(self.known(operand)?.first().int(num.element.scalar()) as i64)
    }

    /// A scalar, vector or matrix with a whole number everywhere.
    pub(super) fn number(&mut self, ty: Ty<'db>, number: i64) -> Operand<'db> {
        let element = ty.element().unwrap_or(Element::I32);
        let scalar = self.constant(
            Ty::scalar(element),
            Value::scalar(Lane::from_number(number, element.scalar())),
        );
        Operand { ty, ..self.reshape(scalar, ty.shape()) }
    }

    pub(super) fn uint(&mut self, number: u32) -> Operand<'db> {
        self.number(Ty::UINT, number.into())
    }

    pub(super) fn float_literal(&mut self, number: f64) -> Operand<'db> {
        self.constant(Ty::scalar(Element::FloatLiteral), Value::scalar(Lane::from_float(number)))
    }

    pub(super) fn zero(&mut self, ty: Ty<'db>) -> Operand<'db> {
        self.constant(ty, Value::zero(ty.lowered(self.db)))
    }

    #[inline]
    pub(super) fn next_id(&self) -> ExprId {
        ExprId(self.body.exprs.nodes.len() as u32)
    }

    pub(super) fn since(&self, start: ExprId) -> Run {
        Run { start: start.0, end: self.next_id().0 }
    }

    #[inline]
    pub(super) fn push(&mut self, kind: ExprKind, ty: Type<'db>, place: Option<Memory>) -> ExprId {
        self.body.exprs.push(Expr { kind, ty, place, origin: self.token })
    }

    #[inline]
    pub(super) fn push_value(&mut self, kind: ExprKind, ty: Ty<'db>) -> Operand<'db> {
        let id = self.push(kind, ty.lowered(self.db), None);
        self.operand(ty, Source::Value(id))
    }

    #[inline]
    pub(super) fn push_place(
        &mut self,
        kind: ExprKind,
        ty: Ty<'db>,
        memory: Memory,
        is_writable: bool,
    ) -> Operand<'db> {
        let id = self.push(kind, ty.lowered(self.db), Some(memory));
        Operand { is_writable, ..self.operand(ty, Source::Place(id)) }
    }

    #[inline]
    pub(super) fn operands(&mut self, ids: &[ExprId]) -> Run {
        let operands = &mut self.body.exprs.operands;
        operands.extend_from_slice(ids);
        Run { start: (operands.len() - ids.len()) as u32, end: operands.len() as u32 }
    }

    #[inline]
    pub(super) fn op_kind(&mut self, op: Op, ids: &[ExprId]) -> ExprKind {
        ExprKind::Op { op, args: self.operands(ids) }
    }

    pub(super) fn memory_of(&self, place: ExprId) -> Memory {
        self.body.exprs[place].place.unwrap_or(Memory::FUNCTION)
    }

    /// Notes that the next expression may write to `place`.
    #[inline]
    pub(super) fn note_write(&mut self, place: ExprId) {
        if self.memory_of(place).space == Space::Function {
            self.body.writes.push((self.next_id(), self.body.exprs.root(place)));
        }
    }

    /// The expression that gives an operand's value.
    #[inline]
    pub(super) fn id(&mut self, operand: Operand<'db>) -> ExprId {
        if let Source::Value(id) = operand.source {
            return id;
        }
        let operand = self.concrete(operand);
        let operand = self.load(operand);
        let value = match operand.source {
            Source::Value(id) => return id,
            Source::Resource(_) => return self.refer(operand),
            // A cast can make a zero of a query, which SPIR-V has no constant for.
            Source::Constant(index) if !operand.ty.holds_ray_query(self.db) => {
                self.values[index as usize].clone()
            }
            _ => {
                self.require_value(operand);
                Value::Zero
            }
        };
        self.body.exprs.constants.push(value);
        let (kind, ty) = (
            ExprKind::Constant(self.body.exprs.constants.len() as u32 - 1),
            operand.ty.lowered(self.db),
        );
        self.body.exprs.push(Expr { kind, ty, place: None, origin: operand.token })
    }

    #[cold]
    fn require_value(&mut self, operand: Operand<'db>) {
        if operand.ty != Ty::Error {
            self.error_at(
                crate::Code::TypeMismatch,
                operand.token,
                "this has no value that can be used here",
            );
        }
        self.is_incomplete = true;
    }

    /// An operation on operands that have the types it needs, which is folded if they are constants.
    pub(super) fn op(&mut self, op: Op, args: &[Operand<'db>], ty: Ty<'db>) -> Operand<'db> {
        if ty == Ty::Error || args.iter().any(|arg| arg.ty == Ty::Error) {
            return self.poison();
        }
        if op.is_constant() && args.iter().all(|arg| matches!(arg.source, Source::Constant(_))) {
            let known: SmallVec<_, 4> = args
                .iter()
                .filter_map(|&arg| Some((arg.ty.lowered(self.db), self.known(arg)?)))
                .collect();
            let folded = eval::fold(self.db, op, &known, ty.lowered(self.db));
            drop(known);
            if let Some(value) = folded {
                return self.constant(ty, value);
            }
        }
        // Literals exist only while they are constants, and all that meet here become one type.
        let literals = args.iter().filter(|arg| arg.ty.element().is_some_and(Element::is_literal));
        let element = literals.map(|&arg| self.natural_element(arg)).reduce(Element::combine);
        let id = |&arg: &Operand<'db>| {
            let arg = element
                .filter(|_| arg.ty.element().is_some_and(Element::is_literal))
                .map_or(arg, |it| self.convert_element(arg, it));
            self.id(arg)
        };
        let ids: SmallVec<_, 4> = args.iter().map(id).collect();
        let ty = element
            .filter(|_| ty.element().is_some_and(Element::is_literal))
            .map_or(ty, |it| ty.with_element(it));
        let kind = self.op_kind(op, &ids);
        self.push_value(kind, ty)
    }

    /// Applies an operation on vectors to operands of one shape, row by row if they are matrices.
    pub(super) fn lanewise(
        &mut self,
        op: Op,
        args: &[Operand<'db>],
        result: Element,
    ) -> Operand<'db> {
        self.by_rows(args, |this, rows| this.op(op, rows, rows[0].ty.with_element(result)))
    }

    #[inline]
    pub(super) fn by_rows(
        &mut self,
        args: &[Operand<'db>],
        mut each: impl FnMut(&mut Self, &[Operand<'db>]) -> Operand<'db>,
    ) -> Operand<'db> {
        let shape @ Shape::Matrix(count @ 2.., 2..) = args[0].ty.shape() else {
            return each(self, args);
        };
        let row = |index: u8| {
            let rows: SmallVec<_, 3> = args.iter().map(|&arg| self.row(arg, index)).collect();
            each(self, &rows)
        };
        let rows: SmallVec<_, 4> = (0..count).map(row).collect();
        let ty = rows[0].ty.element().map_or(Ty::Error, |element| Ty::shaped(element, shape));
        self.op(Op::Construct, &rows, ty)
    }

    /// Likewise for an operation on scalars.
    pub(super) fn by_scalars(
        &mut self,
        args: &[Operand<'db>],
        mut each: impl FnMut(&mut Self, &[Operand<'db>]) -> Operand<'db>,
    ) -> Operand<'db> {
        let shape = args[0].ty.shape();
        let scalar = |index: u8| {
            let scalars: SmallVec<_, 3> =
                args.iter().map(|&arg| self.scalar_at(arg, index)).collect();
            each(self, &scalars)
        };
        let scalars: SmallVec<_, 4> = (0..shape.count()).map(scalar).collect();
        self.gather(&scalars, shape)
    }

    pub(super) fn mark(&self) -> Mark {
        Mark {
            nodes: self.body.exprs.nodes.len(),
            writes: self.body.writes.len(),
            uses: self.uses.len(),
        }
    }

    /// The value of an initializer that began at `mark`, unless code has to run for it.
    pub(super) fn known_without_effects(&self, value: Operand<'db>, mark: Mark) -> Option<Value> {
        let has_effect = |it: &Expr| match it.kind {
            ExprKind::Store { place, .. } => {
                let root = self.body.exprs.root(place);
                root.index() < mark.nodes
                    || !matches!(self.body.exprs[root].kind, ExprKind::Var { .. })
            }
            ExprKind::Op { op, .. } => op.writes(),
            _ => matches!(it.kind, ExprKind::Call { .. }),
        };
        self.known(value)
            .filter(|_| !self.body.exprs.nodes[mark.nodes..].iter().any(has_effect))
            .cloned()
    }

    /// Forgets the expressions since `mark`, which will never be evaluated.
    pub(super) fn rewind(&mut self, mark: Mark) {
        self.body.exprs.nodes.truncate(mark.nodes);
        self.body.writes.truncate(mark.writes);
        let later = self.uses.split_off(mark.uses);
        self.uses.extend(later.into_iter().filter_map(|(used, token)| match used {
            super::Use::Call(it) | super::Use::Declaration(it) => {
                Some((super::Use::Declaration(it), token))
            }
            _ => None,
        }));
    }
}
