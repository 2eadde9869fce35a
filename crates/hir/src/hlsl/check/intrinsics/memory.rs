//! Atomic operations, and memory at addresses.

use relight_syntax::hlsl::ast::List;

use crate::hlsl::check::Checker;
use crate::hlsl::check::calls::Args;
use crate::hlsl::check::operand::{Operand, Source, Special};
use crate::hlsl::conversion::depth_of_base;
use crate::hlsl::entity::Argument;
use crate::hlsl::objects::{Object, ObjectKind};
use crate::hlsl::ty::{Element, Ty};
use crate::layout::Rules;
use crate::{AtomicOp, Barrier, Code, ExprId, Global, Memory, Op, Space, Stage};

#[derive(Clone, Copy)]
pub(in crate::hlsl) struct Atomic {
    pub op: AtomicOp,
    /// It may be given somewhere to put the old value.
    pub gives_old: bool,
    /// It compares floats by their bits.
    pub is_bitwise: bool,
}

impl Atomic {
    fn value_count(self) -> usize {
        1 + usize::from(self.op == AtomicOp::CompareExchange)
    }

    /// `count` leaves out the destination.
    pub fn takes(self, count: usize) -> bool {
        count == self.value_count() || self.gives_old && count == self.value_count() + 1
    }
}

impl<'db> Checker<'db> {
    /// `last` is the last argument as it was named, which may be where the old value goes.
    pub(super) fn atomic(
        &mut self,
        atomic: Atomic,
        target: Operand<'db>,
        args: &[Operand<'db>],
        last: Operand<'db>,
    ) -> Operand<'db> {
        let ty =
            target.ty.num().filter(|it| it.shape.count() == 1 && it.element.scalar().bits() >= 32);
        let Some(element) = ty
            .map(|it| it.element)
            .filter(|it| it.is_integer() || it.is_float() && atomic.op == AtomicOp::Exchange)
        else {
            return if atomic.is_bitwise {
                self.unsupported("comparing and exchanging floats outside a byte-address buffer")
            } else {
                self.does_not_take(&[&[target], args].concat())
            };
        };
        let (ty, Some(place)) = (Ty::scalar(element), self.atomic_place(target)) else {
            return self.poison();
        };
        let mut ids = vec![place];
        for &value in args[..atomic.value_count()].iter().rev() {
            let value = self.convert(value, ty);
            ids.push(self.id(value));
        }
        self.note_write(place);
        let kind = self.op_kind(Op::Atomic(atomic.op), &ids);
        let old = self.push_value(kind, ty);
        if args.len() > atomic.value_count() {
            let old = if atomic.is_bitwise { self.reinterpret(old, Element::F32) } else { old };
            self.store_converted(last, old);
        }
        self.nothing()
    }

    fn atomic_place(&mut self, target: Operand<'db>) -> Option<ExprId> {
        self.check_writable(target).then_some(())?;
        match (target.source, self.as_special(target)) {
            (_, Some(&Special::Texel { texture, coordinate, detail: None })) => {
                let ids = [self.resource(texture), self.id(coordinate)];
                let kind = self.op_kind(Op::Texel, &ids);
                return Some(self.push(
                    kind,
                    target.ty.lowered(self.db),
                    Some(Memory { space: Space::Storage, ..Memory::FUNCTION }),
                ));
            }
            (Source::Place(place), _) if self.memory_of(place).space != Space::Private => {
                return Some(place);
            }
            _ => {}
        }
        self.error_at(
            Code::InvalidAssignment,
            target.token,
            "an atomic operation needs a scalar in `groupshared` memory, a buffer or a texture",
        );
        None
    }

    /// The type in `f<T>(...)`, if one is given.
    pub(super) fn type_argument(&mut self, template: Option<List>, default: Ty<'db>) -> Ty<'db> {
        let ty = match self.plain_arguments(template).as_deref() {
            Some([]) => default,
            Some(&[Argument::Type(ty)]) => ty,
            Some(_) => self.fail(Code::InvalidType, "this takes one type").ty,
            None => Ty::Error,
        };
        if ty.holds_resource(self.db)
            || ty.object(self.db).is_some_and(|it| it != ObjectKind::Pointer)
            || matches!(ty, Ty::String | Ty::Untyped)
        {
            return self
                .fail(Code::InvalidType, format!("memory cannot hold a `{}`", self.name(ty)))
                .ty;
        }
        if self.check_sized(ty) { ty } else { Ty::Error }
    }

    pub(super) fn place_at(
        &mut self,
        address: Operand<'db>,
        ty: Ty<'db>,
        rules: Rules,
    ) -> Operand<'db> {
        let address = self.id(address);
        let kind = self.op_kind(Op::AtAddress(rules.transpose(!self.config.row_major)), &[address]);
        self.push_place(kind, ty, Memory { space: Space::Physical, ..Memory::FUNCTION }, true)
    }

    pub(super) fn at_address(
        &mut self,
        template: Option<List>,
        args: &[Operand<'db>],
        stores: bool,
    ) -> Operand<'db> {
        let value = stores.then(|| self.concrete(args[1]));
        let ty = self.type_argument(template, value.map_or(Ty::UINT, |it| it.ty));
        // Each access claims only the alignment of its scalars, so the one that is given is not needed.
        if let Some(&align) = args.get(1 + usize::from(stores))
            && self.known_integer(align).is_none_or(|it| it <= 0)
        {
            self.error_at(
                Code::NotConstant,
                align.token,
                "an alignment must be a positive constant",
            );
        }
        let address = self.convert(args[0], Ty::scalar(Element::U64));
        let place = self.place_at(address, ty, self.config.rules(false));
        let Some(value) = value else { return self.load(place) };
        self.store_converted(place, value);
        self.nothing()
    }

    pub(super) fn cast_pointer(
        &mut self,
        template: Option<List>,
        pointer: Operand<'db>,
        is_checked: bool,
    ) -> Operand<'db> {
        let (db, args) = (self.db, self.plain_arguments(template).unwrap_or_default());
        let (Ty::Object(from), Some(ObjectKind::Pointer), Some(&Argument::Type(to))) =
            (pointer.ty, pointer.ty.object(db), args.first())
        else {
            return self.does_not_take(&[pointer]);
        };
        if is_checked && depth_of_base(db, from.element(db), to).is_none() {
            return self.fail(
                Code::TypeMismatch,
                format!("`{}` is no base of `{}`", self.name(to), self.name(from.element(db))),
            );
        }
        let align = if let Some(&Argument::Number(align)) = args.get(1) {
            align as u32
        } else {
            from.number(db)
        };
        Operand {
            ty: Ty::Object(Object::new(db, ObjectKind::Pointer, to, align)),
            ..self.load(pointer)
        }
    }

    pub(super) fn dispatch_mesh(&mut self, args: &Args<'db>) -> Operand<'db> {
        self.needs_stages([Stage::Task]);
        let mut payload = args.named[3];
        if !matches!(payload.ty, Ty::Struct(_)) {
            return self.does_not_take(&args.read);
        }
        let is_whole = |place| {
            matches!(self.body.exprs[place].kind, crate::ExprKind::Global(_))
                && self.memory_of(place).space == Space::TaskPayload
        };
        let is_in_place = matches!(payload.source, Source::Place(place) if is_whole(place));
        self.op(Op::Barrier(Barrier::WORKGROUP), &[], Ty::Void);
        if !is_in_place {
            let memory = Memory { space: Space::TaskPayload, ..Memory::FUNCTION };
            let (value, owner) = (self.load(payload), self.unit_entity());
            payload = self.made_global(
                owner,
                Global::new("payload".into(), payload.ty.lowered(self.db), memory),
                payload.ty,
            );
            self.store(payload, value);
        }
        self.call_prelude("__EmitMeshTasks", &[args.read[0], args.read[1], args.read[2], payload])
    }
}
