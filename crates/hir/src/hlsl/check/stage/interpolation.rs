//! Evaluating a pixel shader's input at another place than its own.

use super::leaves::{Leaf, Slot};
use super::ports::Port;
use crate::hlsl::check::operand::{Operand, Source};
use crate::hlsl::check::{Checker, Use};
use crate::hlsl::ty::Ty;
use crate::{Builtin, Code, ExprId, ExprKind, Interpolation, Op, Scalar, Stage, Type};

impl<'db> Checker<'db> {
    /// The input that a place in a parameter was read from, and the steps from there to the place.
    fn input_under(&mut self, mut place: ExprId) -> Option<(&'db Leaf<'db>, Vec<ExprId>)> {
        let interface = self.stage_interface(Stage::Fragment)?;
        let (exprs, mut steps) = (&self.body.exprs, Vec::new());
        let parameter = loop {
            match exprs[place].kind {
                ExprKind::Param(index) => break Some(index),
                // A local that has been assigned to is no longer the input that it started as.
                ExprKind::Var { initializer: Some(inner), .. }
                    if matches!(exprs[inner].kind, ExprKind::Param(_))
                        || self.body.writes.iter().all(|it| it.1 != place) =>
                {
                    place = inner
                }
                ExprKind::Let(inner) | ExprKind::Load(inner) => place = inner,
                ExprKind::Part { base, .. }
                | ExprKind::Index { base, .. }
                | ExprKind::Swizzle { base, .. } => steps.push(std::mem::replace(&mut place, base)),
                _ => break None,
            }
        };
        let phase = interface.phases.first().filter(|it| it.function == self.entity);
        let mut slot = phase.zip(parameter).and_then(|(it, index)| {
            if let Port::Plain(slot, _) = it.ports.get(index as usize)? { Some(slot) } else { None }
        });
        loop {
            if let Some(&Slot::Leaf(leaf)) = slot {
                return Some((self.leaf(leaf), steps));
            }
            let ExprKind::Part { base, index } = exprs[steps.pop()?].kind else { return None };
            slot =
                if let Some(Slot::Parts(parts)) = slot { parts.get(index as usize) } else { None };
            // In another function, a field of the input struct can only be that input.
            let is_field = |leaf: &&Leaf<'db>| {
                leaf.field
                    .is_some_and(|it| (it.0.lowered(self.db), it.1) == (exprs[base].ty, index))
                    && leaf.variable.decl().global(self.db).memory.space == crate::Space::Input
            };
            if slot.is_none()
                && parameter.is_some()
                && let [only] = interface.leaves.iter().filter(is_field).collect::<Vec<_>>()[..]
            {
                return Some((only, steps));
            }
        }
    }

    /// Interpolates an input anew, or with no `function`, gives its value at a vertex.
    pub(in crate::hlsl::check) fn interpolate(
        &mut self,
        function: &'static str,
        input: Operand<'db>,
        at: Option<Operand<'db>>,
    ) -> Operand<'db> {
        self.needs_stages([Stage::Fragment]);
        let (Source::Place(place) | Source::Value(place)) = input.source else {
            return self.does_not_take(&[input]);
        };
        let Some((leaf, steps)) = self.input_under(place) else {
            let message =
                "this must be a parameter of the entry point, or a field of its input struct";
            let phase = self.interface.and_then(|it| it.phases.first());
            if phase.is_some_and(|it| it.function == self.entity) {
                return self.fail(Code::Unsupported, message);
            }
            // It may be another shader of the file, which is only being checked.
            phase.inspect(|_| self.note_use(Use::Unsupported(message)));
            return self.load(input);
        };
        let vertex = at.filter(|_| function.is_empty()).map(|it| self.convert(it, Ty::UINT));
        let place = self.leaf_place(leaf, vertex);
        let scalar = leaf.stored.innermost(self.db).lowered(self.db).scalar();
        let is_flat = leaf.io.per_vertex
            || leaf.io.interpolation == Some(Interpolation::Flat)
            || !matches!(scalar, Some(Scalar::F16 | Scalar::F32));
        let whole = match leaf.io.builtin {
            _ if function.is_empty() && !leaf.io.per_vertex => {
                return self.fail(Code::Interface, "this input must be declared `nointerpolation`");
            }
            _ if is_flat => self.load(place),
            _ if scalar == Some(Scalar::F16) => {
                return self.fail(Code::Unsupported, "only a 32-bit input can be evaluated anew");
            }
            Some(Builtin::FragCoord) => {
                return self.fail(Code::Interface, "a position cannot be evaluated anew");
            }
            _ => {
                let is_offset = function.ends_with("Offset");
                let at = at.map(|it| match is_offset {
                    true => self.call_prelude("__SnappedOffset", &[it]),
                    false => it,
                });
                self.interpolate_vectors(function, place, at)
            }
        };
        let whole = self.as_declared(leaf, whole, leaf.ty);
        let mut value = self.id(whole);
        for step in steps.into_iter().rev() {
            let mut expr = self.body.exprs[step];
            if let ExprKind::Part { base, .. }
            | ExprKind::Index { base, .. }
            | ExprKind::Swizzle { base, .. } = &mut expr.kind
            {
                *base = value;
            }
            value = self.push(expr.kind, expr.ty, None);
        }
        self.operand(input.ty, Source::Value(value))
    }

    /// The instructions take no array or matrix.
    fn interpolate_vectors(
        &mut self,
        function: &'static str,
        place: Operand<'db>,
        at: Option<Operand<'db>>,
    ) -> Operand<'db> {
        if !matches!(place.ty.lowered(self.db), Type::Array(_) | Type::Matrix { .. }) {
            return self.call_prelude(function, &[&[place], at.as_slice()].concat());
        }
        let parts = self.parts(place).unwrap_or_default().into_iter();
        let parts: Vec<_> = parts.map(|it| self.interpolate_vectors(function, it, at)).collect();
        self.op(Op::Construct, &parts, place.ty)
    }
}
