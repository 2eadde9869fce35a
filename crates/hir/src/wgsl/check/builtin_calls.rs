//! Calls to built-in functions, other than those on textures.

use relight_syntax::wgsl::ast::{List, NodeId};
use smallvec::SmallVec;

use super::Checker;
use super::operand::{Class, Operand, Operands, Phase};
use crate::overload::Overload;
use crate::wgsl::builtins::{BuiltinId, Form, describe};
use crate::wgsl::conversion::{concrete, converts, scalar_converts, split_result};
use crate::wgsl::directives::{Extension, Rule, directives};
use crate::{AtomicOp, Code, Length, Member, Op, Scalar, Severity, Space, SubgroupOp, Type};

impl<'db> Checker<'db> {
    /// Returns the result, and whether it must be used.
    pub(super) fn builtin_call(
        &mut self,
        builtin: BuiltinId,
        template: List,
        args: Operands<'db>,
        node: NodeId,
    ) -> (Operand<'db>, bool) {
        let (name, form) = (builtin.name(), builtin.form());
        let target = match (&self.ast[template], matches!(form, Form::Bitcast | Form::View { .. }))
        {
            ([], false) => Type::Void,
            (&[ty], true) => self.plain_type(ty),
            (_, takes_type) => {
                let count =
                    if takes_type { "one template argument" } else { "no template arguments" };
                self.error(Code::ArgumentCount, node, format!("`{name}` takes {count}"));
                Type::Error
            }
        };
        if target == Type::Error || args.iter().any(Operand::is_error) {
            return (self.poison(node), false);
        }
        let result = match form {
            Form::Table(op, overloads) => self.table_call(op, overloads, &args, node),
            Form::Texture(function) => self.texture_call(function, &args, node),
            Form::Atomic(op) => self.atomic_call(op, &args, node),
            Form::WideAtomic(op) => self.wide_atomic_call(op, &args, node),
            Form::Barrier(barrier) => {
                args.is_empty().then(|| self.apply(Op::Barrier(barrier), &[], Type::Void, node))
            }
            Form::Bitcast => self.bitcast(target, &args, node),
            Form::View { sized } => self.view(target, sized, &args, node),
            Form::ArrayLength | Form::BufferLength | Form::UniformLoad => {
                self.pointer_query(form, &args, node)
            }
        };
        let result = result.unwrap_or_else(|| {
            self.no_overload(name, &args, self.candidates(builtin, &args), node)
        });
        (result, result.ty != Type::Void && !matches!(form, Form::Atomic(_)))
    }

    pub(super) fn candidates(&self, builtin: BuiltinId, args: &[Operand<'db>]) -> Vec<String> {
        const ATOMIC: &str = "ptr<storage or workgroup, atomic<T>, read_write>";
        let name = builtin.name();
        let signature = match builtin.form() {
            Form::Table(_, overloads) => {
                return overloads.iter().map(|it| describe(name, it)).collect();
            }
            Form::Texture(function) => return self.texture_candidates(name, function, args),
            Form::Atomic(AtomicOp::Load) => format!("({ATOMIC})"),
            Form::Atomic(AtomicOp::CompareExchange) => format!("({ATOMIC}, T, T)"),
            Form::Atomic(_) => format!("({ATOMIC}, T)"),
            Form::WideAtomic(_) => {
                "(ptr<storage, atomic<vec2<u32>>, read_write>, vec2<u32>)".to_owned()
            }
            Form::Barrier(_) => "()".to_owned(),
            Form::Bitcast => {
                "<T>(S), where T and S are numbers or vectors of the same size".to_owned()
            }
            Form::ArrayLength => "(ptr<storage, array<T>>)".to_owned(),
            Form::UniformLoad => {
                "(ptr<workgroup, T>), where T is an atomic or holds none".to_owned()
            }
            Form::BufferLength => "(ptr<S, buffer>)".to_owned(),
            Form::View { sized: false } => {
                "<T>(ptr<S, buffer>, offset), where T is host-shareable and has no atomic"
                    .to_owned()
            }
            Form::View { sized: true } => {
                "<T>(ptr<S, buffer>, offset, size), where T ends in an array<E>".to_owned()
            }
        };
        vec![format!("{name}{signature}")]
    }

    fn table_call(
        &mut self,
        op: Op,
        overloads: &[Overload],
        args: &[Operand<'db>],
        node: NodeId,
    ) -> Option<Operand<'db>> {
        let types: SmallVec<_, 4> = args.iter().map(Operand::value_type).collect();
        let constant = args.iter().all(|arg| arg.phase == Phase::Const);
        let signature =
            overloads.iter().find_map(|it| it.matches(&types, constant, scalar_converts))?;
        let mut args: Operands =
            args.iter().zip(signature.params).map(|(&arg, ty)| self.convert(arg, ty)).collect();
        let mut result = signature.result;
        match op {
            Op::Modf | Op::Frexp => result = split_result(self.db, op, result),
            Op::Mix => args[2] = self.splat(args[2], result),
            Op::Select => {
                args[2] = self.splat(args[2], result);
                args.reverse();
            }
            Op::Derivative(..) => return Some(self.collective(op, &args, result, node)),
            Op::Subgroup(group) => {
                self.require(Extension::Subgroups, node);
                if matches!(group, SubgroupOp::Broadcast | SubgroupOp::QuadBroadcast) {
                    args[1] = self.require_constant(args[1]);
                }
                return Some(self.collective(op, &args, result, node));
            }
            _ => {}
        }
        Some(self.apply(op, &args, result, node))
    }

    /// Applies an operation whose need for uniformity a `diagnostic` filter may relax.
    pub(super) fn collective(
        &mut self,
        op: Op,
        args: &[Operand<'db>],
        ty: Type<'db>,
        node: NodeId,
    ) -> Operand<'db> {
        let result = self.apply(op, args, ty, node);
        let rule = if op.uses_derivatives() {
            Rule::DerivativeUniformity
        } else {
            Rule::SubgroupUniformity
        };
        let global = || directives(self.db, self.item.file(self.db)).filters[rule as usize];
        let severity = self.filters[rule as usize].or_else(global).unwrap_or(Some(Severity::Error));
        self.out.collective.extend(result.expr().zip(severity));
        result
    }

    fn atomic_call(
        &mut self,
        op: AtomicOp,
        args: &[Operand<'db>],
        node: NodeId,
    ) -> Option<Operand<'db>> {
        let (&pointer, values) = args.split_first()?;
        let (Some(_), Type::Atomic(scalar @ (Scalar::I32 | Scalar::U32))) =
            (pointer.pointer(), pointer.ty)
        else {
            return None;
        };
        let ty = Type::Scalar(scalar);
        let (count, result) = match op {
            AtomicOp::Load => (0, ty),
            AtomicOp::Store => (1, Type::Void),
            AtomicOp::CompareExchange => {
                let members =
                    vec![Member::new("old_value", ty), Member::new("exchanged", Type::BOOL)];
                let name = format!("__atomic_compare_exchange_result_{}", scalar.name());
                (2, Type::structure(self.db, name.into(), None, members))
            }
            _ => (1, ty),
        };
        if values.len() != count || !values.iter().all(|it| converts(self.db, it.value_type(), ty))
        {
            return None;
        }
        let mut args: Operands = values.iter().map(|&value| self.convert(value, ty)).collect();
        args.push(pointer);
        args.reverse();
        Some(self.apply(Op::Atomic(op), &args, result, node))
    }

    fn wide_atomic_call(
        &mut self,
        op: AtomicOp,
        args: &[Operand<'db>],
        node: NodeId,
    ) -> Option<Operand<'db>> {
        let (&[pointer, value], pair) = (args, Type::Vector(Scalar::U32, 2)) else { return None };
        pointer.pointer()?;
        if pointer.ty != Type::Atomic(Scalar::U64) || !converts(self.db, value.value_type(), pair) {
            return None;
        }
        let (wide, value) = (Type::Scalar(Scalar::U64), self.convert(value, pair));
        let value = self.apply(Op::Bitcast, &[value], wide, node);
        Some(Operand {
            ty: Type::Void,
            ..self.apply(Op::Atomic(op), &[pointer, value], wide, node)
        })
    }

    fn bitcast(
        &mut self,
        target: Type<'db>,
        args: &[Operand<'db>],
        node: NodeId,
    ) -> Option<Operand<'db>> {
        let &[arg] = args else { return None };
        let keeps_value = arg.ty.scalar() == Some(Scalar::AbstractInt)
            && arg.ty.with_scalar(Scalar::U32) == target;
        let source = if keeps_value { target } else { concrete(self.db, arg.value_type()) };
        let bits = |ty: Type| {
            let (scalar, lanes) = ty.as_numeric().filter(|&(scalar, _)| scalar != Scalar::Bool)?;
            Some(scalar.bits() * u32::from(lanes))
        };
        // Failing that, an abstract value can still become an `f16` one.
        let halves = arg.value_type().with_scalar(Scalar::F16);
        let mut sources =
            [source, halves].into_iter().filter(|&it| converts(self.db, arg.value_type(), it));
        let size = bits(target)?;
        let source = sources.find(|&it| bits(it) == Some(size))?;
        let arg = Operand { node, ..self.convert(arg, source) };
        Some(if source == target { arg } else { self.apply(Op::Bitcast, &[arg], target, node) })
    }

    fn view(
        &mut self,
        target: Type<'db>,
        sized: bool,
        args: &[Operand<'db>],
        node: NodeId,
    ) -> Option<Operand<'db>> {
        let (&buffer, numbers) = args.split_first()?;
        let memory = buffer.pointer().filter(|_| matches!(buffer.ty, Type::Bytes(_)))?;
        let traits = target.traits(self.db);
        let is_plain =
            !(traits.has_bool || traits.has_atomic || traits.opaque || traits.formula_sized);
        if !is_plain || sized && !traits.runtime_sized || numbers.len() != 1 + usize::from(sized) {
            return None;
        }
        let mut args = Operands::from([buffer]);
        for &number in numbers {
            let number = self.require_integer(number);
            args.push(self.concretize(number));
        }
        let view = self.apply(Op::View(crate::layout::Rules::STD430), &args, target, node);
        let Some(id) = view.expr() else { return Some(view) };
        self.out.body.exprs.nodes[id.index()].place = Some(memory);
        Some(Operand { class: Class::Pointer(memory), ..view })
    }

    fn pointer_query(
        &mut self,
        form: Form,
        args: &[Operand<'db>],
        node: NodeId,
    ) -> Option<Operand<'db>> {
        let &[arg] = args else { return None };
        let (op, result) = match (form, arg.ty, arg.pointer()?.space) {
            (Form::ArrayLength, Type::Array(it), _) if it.length(self.db) == Length::Runtime => {
                (Op::ArrayLength, Type::U32)
            }
            (Form::BufferLength, Type::Bytes(_), _) => (Op::ArrayLength, Type::U32),
            (Form::UniformLoad, Type::Atomic(scalar), Space::Workgroup) => {
                (Op::UniformLoad, Type::Scalar(scalar))
            }
            (Form::UniformLoad, ty, Space::Workgroup) if ty.traits(self.db).is_constructible() => {
                (Op::UniformLoad, ty)
            }
            _ => return None,
        };
        Some(self.apply(op, args, result, node))
    }
}
