//! Resources that are held in variables, structs and results, and those chosen from arrays.
//!
//! A reference is two numbers: which global it is, and which element of that. Mostly the first folds
//! to a constant. Where it does not, each use switches over the globals that it could be, which a
//! driver folds once it has inlined the functions.

use relight_hir::{Decl, Expr, ExprId, ExprKind, Image, ImageClass, Op, Space, Type};
use smallvec::SmallVec;

use super::Lowerer;
use super::places::{Home, Place, PlaceId, Step};
use crate::ir::{InstKind, ValueId};

/// A storage image's format belongs to its variable, and not to references to it.
fn without_format(ty: Type) -> Type {
    match ty {
        Type::Image(image) if image.access().is_some() => {
            Type::Image(Image { class: ImageClass::Unformatted(image.scalar()), ..image })
        }
        _ => ty,
    }
}

impl<'db> Lowerer<'_, 'db> {
    pub(super) fn refer(&mut self, place: PlaceId) -> ValueId {
        if let Step::Chosen(reference) = self.at(place).step {
            return reference;
        }
        let (args, _) = self.descriptor(place);
        let number = match self.b.f[args[0]].kind {
            InstKind::Global(decl, _) => self.referred.get(&decl).copied(),
            _ => None,
        };
        let number = self.b.u32(number.unwrap_or(0));
        let index = match args.get(1) {
            Some(&index) => self.convert(index, Type::U32),
            None => self.b.u32(0),
        };
        self.b.construct(Type::REFERENCE, &[number, index])
    }

    pub(super) fn follow(&mut self, reference: ValueId, expr: &Expr<'db>) -> PlaceId {
        let space = expr.place.map_or(Space::Handle, |memory| memory.space);
        let (parent, step, rules) =
            (PlaceId::default(), Step::Chosen(reference), relight_hir::layout::Rules::STD430);
        let chosen =
            self.add_place(Place { parent, step, ty: expr.ty, space, home: Home::Chosen, rules });
        if let [(_, only)] = self.candidates(chosen, reference)[..] {
            return self.substitute(chosen, only);
        }
        self.has_choices = true;
        chosen
    }

    /// The globals that a reference may lead to, each with its number.
    fn candidates(&mut self, chosen: PlaceId, reference: ValueId) -> SmallVec<(i64, Decl), 4> {
        let (Place { ty, space, .. }, number) = (self.at(chosen), self.b.extract(reference, 0));
        let all = &self.context.referred;
        let numbers = self.b.known(number).map_or(1..=all.len() as i64, |it| it as i64..=it as i64);
        let fits = |&(_, decl): &(i64, Decl)| {
            let global = decl.global(self.db);
            global.memory.space == space
                && without_format(global.contents(self.db)) == without_format(ty)
        };
        let numbered = |number| Some((number, *all.get(usize::try_from(number - 1).ok()?)?));
        numbers.filter_map(numbered).filter(fits).collect()
    }

    /// The same place as `chosen`, if its root is in this global.
    fn substitute(&mut self, chosen: PlaceId, decl: Decl) -> PlaceId {
        let Place { parent, step, ty, rules, .. } = self.at(chosen);
        if let Step::Chosen(reference) = step {
            let index = self.b.extract(reference, 1);
            return self.descriptor_at(decl, index);
        }
        let parent = self.substitute(parent, decl);
        match step {
            Step::Counter => self.counter(parent),
            Step::View { .. } => {
                self.add_place(Place { parent, step, ty, rules, ..self.at(parent) })
            }
            _ => self.step(parent, step, ty),
        }
    }

    /// The resource at an index that counts through all of a global's array levels.
    fn descriptor_at(&mut self, decl: Decl, index: ValueId) -> PlaceId {
        let mut place = self.global(decl);
        // Only the flattened index is ever used, so the outer levels can be zero.
        for level in (0..decl.global(self.db).descriptor_levels).rev() {
            let step = if level == 0 { Step::Index(index) } else { Step::Part(0) };
            place = self.step(place, step, self.at(place).ty.part(self.db, 0));
        }
        place
    }

    pub(super) fn counter(&mut self, buffer: PlaceId) -> PlaceId {
        if self.at(buffer).home == Home::Chosen {
            return self.step(buffer, Step::Counter, Type::I32);
        }
        let (args, _) = self.descriptor(buffer);
        let InstKind::Global(decl, _) = self.b.f[args[0]].kind else {
            unreachable!("a buffer is a global")
        };
        let Some(counter) = decl.global(self.db).counter else {
            // A read-only buffer of the same elements, which the reference cannot really lead to.
            let pointer = self.b.push(InstKind::Variable(None), Type::I32, &[]);
            return self.root(pointer);
        };
        self.descriptor_at(counter, args.last().copied().unwrap_or_default())
    }

    /// Evaluates an expression, once for each resource that its operands may be in.
    pub(super) fn for_each_choice(&mut self, id: ExprId) -> ValueId {
        let exprs = self.frame.exprs;
        let operands = match &exprs[id].kind {
            ExprKind::Op { op: Op::Refer, .. } => &[],
            ExprKind::Load(place) | ExprKind::Store { place, .. } => std::slice::from_ref(place),
            ExprKind::Op { args, .. } | ExprKind::Call { args, .. } => exprs.args(*args),
            _ => &[],
        };
        let is_chosen = |it: &&ExprId| {
            exprs[**it].place.is_some() && self.at(self.place(**it)).home == Home::Chosen
        };
        let Some(&operand) = operands.iter().find(is_chosen) else {
            return self.value_expression(id);
        };
        let place = self.place(operand);
        let mut root = place;
        let reference = loop {
            match self.at(root) {
                Place { step: Step::Chosen(reference), .. } => break reference,
                Place { parent, .. } => root = parent,
            }
        };
        let mut candidates = self.candidates(root, reference);
        if self.b.is_full() {
            candidates.clear();
        }
        let (selector, numbers): (_, Vec<_>) =
            (self.b.extract(reference, 0), candidates.iter().map(|it| it.0).collect());
        let result = self.choose(selector, &numbers, exprs[id].ty, |this, index| {
            this.frame.results[operand.index()] = this.substitute(place, candidates[index].1).0;
            this.for_each_choice(id)
        });
        self.frame.results[operand.index()] = place.0;
        result
    }

    /// Notes that `user` is of a descriptor that may differ between invocations, if it is.
    #[inline]
    pub(super) fn mark_non_uniform(&mut self, user: ValueId, descriptor: &[ValueId]) {
        if self.context.non_uniform
            && descriptor.get(1).is_some_and(|&index| self.may_differ(index))
        {
            self.b.f.non_uniform.push(user);
        }
    }

    /// Whether an index may have been declared non-uniform. What cannot be traced may have been.
    fn may_differ(&self, index: ValueId) -> bool {
        const MAX_STEPS: usize = 64;
        let (f, mut pending) = (&self.b.f, vec![index]);
        for _ in 0..MAX_STEPS {
            let Some(value) = pending.pop() else { return false };
            match f[value].kind {
                InstKind::Op(Op::NonUniform)
                | InstKind::Param { .. }
                | InstKind::Call(_)
                | InstKind::Phi => return true,
                InstKind::Variable(_) | InstKind::Global(_, Space::Private) => return true,
                _ => pending.extend(f.args(value)),
            }
        }
        true
    }
}
