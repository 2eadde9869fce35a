//! Members, swizzles and indexing.

use relight_syntax::wgsl::ast::NodeId;

use super::Checker;
use super::operand::{Class, Operand, Phase};
use crate::overrides::index_problem;
use crate::{Code, ExprId, ExprKind, Lane, Length, Scalar, Type, Value};

/// A part of a pointer is a reference.
fn class_of_part(base: &Operand) -> Class {
    if let Class::Pointer(memory) = base.class { Class::Reference(memory) } else { base.class }
}

impl<'db> Checker<'db> {
    pub(super) fn field(&mut self, base: Operand<'db>, node: NodeId) -> Operand<'db> {
        let name = self.ast.word(node);
        match base.ty {
            Type::Vector(scalar, width) => {
                if let Some((lanes, count)) = swizzle_pattern(name, width) {
                    return self.swizzle(base, lanes, Type::numeric(scalar, count), node);
                }
            }
            Type::Struct(it) => {
                let members = it.members(self.db);
                if let Some(index) = members.iter().position(|member| member.name == name) {
                    return self.part(base, index as u32, members[index].ty, node);
                }
            }
            Type::Error => return self.poison(node),
            _ => {}
        }
        let (db, message) = (self.db, format!("`{}` has no member `{name}`", self.name(base.ty)));
        let diagnostic = self.error(Code::UnknownMember, node, message);
        match base.ty {
            Type::Struct(it) => {
                diagnostic.suggest_member(name, it.members(db).iter().map(|it| &it.name))
            }
            Type::Vector(_, width) => {
                let (position, colour) = (&"xyzw"[..width.into()], &"rgba"[..width.into()]);
                diagnostic
                    .help(format!("use one to four letters from `{position}`, or from `{colour}`"))
            }
            _ => diagnostic,
        };
        self.poison(node)
    }

    /// If `base` is a swizzle of a reference, the vector and the lanes that it picks.
    fn swizzled_place(&self, base: &Operand) -> Option<(ExprId, [u8; 4])> {
        let Class::Reference(_) = base.class else { return None };
        let ExprKind::Swizzle { base, lanes } = self.out.body.exprs[base.expr()?].kind else {
            return None;
        };
        Some((base, lanes))
    }

    fn swizzle(
        &mut self,
        mut base: Operand<'db>,
        lanes: [u8; 4],
        ty: Type<'db>,
        node: NodeId,
    ) -> Operand<'db> {
        let pattern = &lanes[..ty.lanes().into()];
        if let &[lane] = pattern {
            return self.part(base, lane.into(), ty, node);
        }
        if let Some(value) = self.known(&base) {
            return self.constant(ty, value.swizzle(pattern), node);
        }
        base.class = class_of_part(&base);
        // A swizzle that repeats a lane cannot be assigned to.
        if (1..pattern.len()).any(|i| pattern[..i].contains(&pattern[i])) {
            base = self.load(base);
        }
        let kind = match self.swizzled_place(&base) {
            Some((vector, inner)) => {
                ExprKind::Swizzle { base: vector, lanes: lanes.map(|it| inner[usize::from(it)]) }
            }
            None => ExprKind::Swizzle { base: self.id(base), lanes },
        };
        self.push(kind, ty, base.class, base.phase, node)
    }

    #[inline]
    fn part(
        &mut self,
        base: Operand<'db>,
        index: u32,
        ty: Type<'db>,
        node: NodeId,
    ) -> Operand<'db> {
        if let Some(value) = self.known(&base) {
            return self.constant(ty, value.part(index, ty), node);
        }
        let kind = match self.swizzled_place(&base) {
            Some((vector, lanes)) => {
                ExprKind::Part { base: vector, index: lanes[index as usize].into() }
            }
            None => ExprKind::Part { base: self.id(base), index },
        };
        self.push(kind, ty, class_of_part(&base), base.phase, node)
    }

    pub(super) fn index(
        &mut self,
        base: Operand<'db>,
        index: NodeId,
        node: NodeId,
    ) -> Operand<'db> {
        let index = self.value(index);
        let index = self.require_integer(index);
        let base = if index.phase == Phase::Const { base } else { self.concretize(base) };
        let Some((ty, length)) = base.ty.elements(self.db) else {
            if base.is_error() {
                return self.poison(node);
            }
            return self.fail(
                Code::TypeMismatch,
                base.node,
                format!("`{}` cannot be indexed", self.describe(&base)),
            );
        };
        if index.is_error() {
            return self.poison(node);
        }
        if let Some(mut position) = self.known_int(&index) {
            if let Some(message) = index_problem(position, length.fixed()) {
                if !self.unevaluated {
                    return self.fail(Code::Evaluation, index.node, message);
                }
                position = 0;
            }
            if let Length::Fixed(_) = length {
                return self.part(base, position as u32, ty, node);
            }
        }
        let index = self.concretize(index);
        let phase = base.phase.max(index.phase);
        let kind = match self.swizzled_place(&base) {
            Some((vector, lanes)) => {
                let table = Value::from_fn(base.ty.lanes(), |i| Lane(lanes[i].into()));
                let table = self.constant(base.ty.with_scalar(Scalar::U32), table, base.node);
                let lookup = ExprKind::Index { base: self.id(table), index: self.id(index) };
                let lane = self.push_runtime(lookup, Type::U32, node);
                ExprKind::Index { base: vector, index: self.id(lane) }
            }
            None => ExprKind::Index { base: self.id(base), index: self.id(index) },
        };
        self.push(kind, ty, class_of_part(&base), phase, node)
    }
}

/// The lanes that `name` picks from a vector of `width`, and how many there are.
#[inline]
fn swizzle_pattern(name: &str, width: u8) -> Option<([u8; 4], u8)> {
    let letters = if matches!(name.as_bytes().first()?, b'w'..=b'z') { b"xyzw" } else { b"rgba" };
    let mut lanes = [0; 4];
    for (index, letter) in name.bytes().enumerate() {
        *lanes.get_mut(index)? = letters[..width.into()].iter().position(|&it| it == letter)? as u8;
    }
    Some((lanes, name.len() as u8))
}
