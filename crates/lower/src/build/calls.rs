//! Calls. A callee is specialised for the shape of each place that it is given, so that the only
//! pointers passed are to whole variables, and no texture is passed at all.

use relight_hir::{Code, Decl, ExprId, Function, Length, Type};
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::Lowerer;
use super::places::{Home, Place, PlaceId, Step};
use crate::Instance;
use crate::instance::{Shape, ShapeRoot, ShapeStep};
use crate::ir::{InstKind, Merge, Terminator, ValueId};

type Arguments = SmallVec<ValueId, 8>;

/// SPIR-V's limit, which the indices of places count towards.
const MAX_PARAMS: usize = 255;

impl<'db> Lowerer<'_, 'db> {
    pub(super) fn call(&mut self, callee: Decl, args: &[ExprId], ty: Type<'db>) -> ValueId {
        if let Some(instruction) = &callee.function(self.db).instruction {
            return self.native(callee, instruction, args, ty);
        }
        let mut values = Arguments::new();
        let mut shapes = Vec::new();
        for (index, &arg) in args.iter().enumerate() {
            if self.frame.exprs[arg].place.is_none() {
                let value = self.value(arg);
                values.extend((!self.is_left_out(self.b.ty(value))).then_some(value));
                continue;
            }
            let mut shape = self.pass_place(self.place(arg), &mut values);
            // A buffer is as long as the shortest type that it has been passed as.
            if let Type::Bytes(_) = shape.ty
                && let shorter @ Type::Bytes(Length::Fixed(_)) =
                    callee.function(self.db).params[index].ty
            {
                shape.ty = shorter;
            }
            shapes.push(shape);
        }
        if values.len() > MAX_PARAMS {
            self.b.fail(
                Code::Limit,
                "goes past the limit of 255 arguments in a call, counting the indices in pointers",
            );
        }
        let constants = || {
            let known = |(index, &arg): (usize, &ExprId)| {
                let expr = &self.frame.exprs[arg];
                let is_offset =
                    expr.place.is_none() && expr.ty.scalar() != Some(relight_hir::Scalar::Bool);
                Some((index, is_offset.then(|| self.b.f.constant(self.value(arg)))??.clone()))
            };
            args.iter().enumerate().filter_map(known).collect()
        };
        let instance =
            Instance::callee(self.db, callee, shapes, self.context, self.policy.precise, constants);
        self.b.push(InstKind::Call(instance), ty, &values)
    }

    /// A value that holds nothing is not passed, as Mesa rejects a function whose last parameter is one.
    fn is_left_out(&self, ty: Type<'db>) -> bool {
        let traits = ty.traits(self.db);
        traits.scalars == 0 && !traits.opaque
    }

    fn native(
        &mut self,
        callee: Decl,
        instruction: &relight_hir::Instruction,
        args: &[ExprId],
        ty: Type<'db>,
    ) -> ValueId {
        let operand = |&arg: &ExprId| match self.frame.exprs[arg] {
            expr if expr.place.is_none() => self.value(arg),
            expr if expr.ty.is_handle() => self.load(self.place(arg)),
            _ if self.at(self.place(arg)).home == Home::Raw => self.raw_pointer(self.place(arg)),
            _ => self.pointer(self.place(arg)),
        };
        let operands: Arguments = args.iter().map(operand).collect();
        if !instruction.ends_invocation {
            return self.b.push(InstKind::Native(callee), ty, &operands);
        }
        if self.control.continuing_base.is_some() {
            self.b.fail(
                Code::Unsupported,
                "ends the invocation in the step or the last test of a loop, which SPIR-V forbids",
            );
        }
        // In a branch of its own, so that what follows the call still has a block to go in.
        let always = self.b.number(Type::BOOL, 1);
        let target = self.open_branch(always, true, None, Vec::new());
        self.b.push(InstKind::Native(callee), ty, &operands);
        self.b.terminate(Merge::None, Terminator::Ended);
        self.close_branch(target, None)
    }

    fn pass_place(&mut self, place: PlaceId, values: &mut Arguments) -> Shape<'db> {
        let (pointer, path) = self.path(place);
        let root = match self.b.f[pointer].kind {
            InstKind::Global(decl, _) => ShapeRoot::Global(decl),
            _ => {
                values.push(pointer);
                ShapeRoot::Local(self.b.ty(pointer))
            }
        };
        let mut steps = Vec::with_capacity(path.len());
        for id in path {
            let Place { parent, step, ty, rules, .. } = self.at(id);
            // A constant element is passed too, so that each one does not cost an instance.
            let index = match step {
                Step::Part(index) if matches!(self.at(parent).ty, Type::Struct(_)) => {
                    steps.push(ShapeStep::Member(index));
                    continue;
                }
                Step::View { offset, size } => {
                    values.extend([offset, size]);
                    steps.push(ShapeStep::View(ty, rules));
                    continue;
                }
                Step::Part(index) => self.b.u32(index),
                Step::Index(index) => self.convert(index, Type::U32),
                _ => unreachable!("only members, elements and views have addresses"),
            };
            values.push(index);
            steps.push(ShapeStep::Index);
        }
        Shape { root, steps, ty: self.at(place).ty }
    }

    pub(super) fn receive_params(&mut self, function: &Function<'db>, shapes: &[Shape<'db>]) {
        let mut shapes = shapes.iter();
        for (index, param) in function.params.iter().enumerate() {
            self.frame.results[index] = match param.place.and_then(|_| shapes.next()) {
                Some(shape) => self.receive_place(&param.name, shape).0,
                None if self.is_left_out(param.ty) => self.b.zero(param.ty).0,
                None => {
                    let given = self.param(param.name.clone(), param.ty, false);
                    let known =
                        self.context.constants.iter().find(|(position, _)| *position == index);
                    known.map_or(given, |(_, value)| self.b.constant(param.ty, value.clone())).0
                }
            };
        }
    }

    fn param(&mut self, name: SmolStr, ty: Type<'db>, is_pointer: bool) -> ValueId {
        let value = self.b.push(InstKind::Param { is_pointer }, ty, &[]);
        self.b.f.params.push((name, value));
        value
    }

    fn receive_place(&mut self, name: &SmolStr, shape: &Shape<'db>) -> PlaceId {
        let mut place = match shape.root {
            ShapeRoot::Global(decl) => self.global(decl),
            ShapeRoot::Local(ty) => {
                let pointer = self.param(name.clone(), ty, true);
                self.root(pointer)
            }
        };
        for &step in &shape.steps {
            let mut number =
                |role: &str| self.param(format!("{name}_{role}").into(), Type::U32, false);
            let (step, ty) = match step {
                ShapeStep::Member(index) => {
                    (Step::Part(index), self.at(place).ty.part(self.db, index))
                }
                ShapeStep::Index => {
                    (Step::Index(number("index")), self.at(place).ty.part(self.db, 0))
                }
                ShapeStep::View(ty, rules) => {
                    let step = Step::View { offset: number("offset"), size: number("size") };
                    place =
                        self.add_place(Place { parent: place, step, ty, rules, ..self.at(place) });
                    continue;
                }
            };
            place = self.step(place, step, ty);
        }
        self.add_place(Place { ty: shape.ty, ..self.at(place) })
    }
}
