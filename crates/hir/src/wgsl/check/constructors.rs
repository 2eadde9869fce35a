//! Value constructors and conversions.

use relight_syntax::wgsl::ast::NodeId;

use super::operand::{Operand, Operands};
use super::{Checker, WrittenType};
use crate::wgsl::conversion::{common_scalar, converts, scalar_converts};
use crate::wgsl::predeclared::Generator;
use crate::{Code, Length, Op, Scalar, Type, Value};

/// An instruction of SPIR-V holds 65,535 words.
const MAX_CONSTRUCTOR_ARGUMENTS: usize = 65_000;

impl<'db> Checker<'db> {
    /// `vec3(...)`, `mat2x2(...)` or `array(...)`, whose element type comes from the arguments.
    pub(super) fn construct_inferred(
        &mut self,
        generator: Generator,
        args: Operands<'db>,
        node: NodeId,
    ) -> Operand<'db> {
        if args.iter().any(Operand::is_error) {
            return self.poison(node);
        }
        let ty = if generator == Generator::Array {
            let mut types = args.iter().map(Operand::value_type);
            let widest = |a, b| if converts(self.db, a, b) { b } else { a };
            let element =
                types.next().map(|first| types.fold(first, widest)).filter(|it| *it != Type::Void);
            element.map(|element| self.array_type(element, Length::Fixed(args.len() as u32), node))
        } else {
            let is_vector = matches!(generator, Generator::Vector(_));
            let first = args.first().and_then(|arg| arg.ty.scalar()).filter(|it| !it.is_abstract());
            let start = if is_vector {
                first.unwrap_or(Scalar::AbstractInt)
            } else {
                Scalar::AbstractFloat
            };
            let scalar = args
                .iter()
                .try_fold(start, |all, arg| common_scalar(all, arg.value_type().scalar()?));
            scalar
                .filter(|_| is_vector || !args.is_empty())
                .and_then(|it| generator.with_scalar(it))
        };
        match ty {
            Some(ty) => self.construct(WrittenType { ty, pointer: None }, args, node),
            None => {
                let message =
                    format!("cannot infer an element type from ({})", self.describe_all(&args));
                self.fail(Code::NoOverload, node, message)
            }
        }
    }

    pub(super) fn construct(
        &mut self,
        written: WrittenType<'db>,
        mut args: Operands<'db>,
        node: NodeId,
    ) -> Operand<'db> {
        let ty = written.ty;
        if ty == Type::Error || args.iter().any(Operand::is_error) {
            return self.poison(node);
        }
        if written.pointer.is_some() || !ty.traits(self.db).is_constructible() {
            return self.fail(
                Code::InvalidType,
                node,
                format!("`{}` has no constructor", self.written_name(written)),
            );
        }
        match (&args[..], ty.scalar()) {
            ([], _) => return self.constant(ty, Value::zero(ty), node),
            (&[arg], Some(scalar)) if arg.value_type().with_scalar(scalar) == ty => {
                return Operand { node, ..self.convert(Operand { node, ..arg }, ty) };
            }
            (_, Some(scalar)) => return self.construct_numeric(ty, scalar, args, node),
            _ => {}
        }
        let count = ty.part_count(self.db).unwrap_or(0) as usize;
        if count != args.len() {
            self.check_count(&self.name(ty), count, args.len(), node);
            return self.poison(node);
        }
        if count > MAX_CONSTRUCTOR_ARGUMENTS {
            let message =
                format!("a constructor takes at most {MAX_CONSTRUCTOR_ARGUMENTS} arguments");
            return self.fail(Code::Limit, node, message);
        }
        for (index, arg) in (0..).zip(&mut args) {
            *arg = self.coerce(*arg, ty.part(self.db, index));
        }
        self.apply(Op::Construct, &args, ty, node)
    }

    fn construct_numeric(
        &mut self,
        ty: Type<'db>,
        scalar: Scalar,
        mut args: Operands<'db>,
        node: NodeId,
    ) -> Operand<'db> {
        let lanes_of = |arg: &Operand<'db>| {
            arg.value_type()
                .as_numeric()
                .filter(|&(it, _)| scalar_converts(it, scalar))
                .map(|(_, lanes)| lanes)
        };
        let all_are = |count: u8, lanes| {
            args.len() == count.into() && args.iter().all(|it| lanes_of(it) == Some(lanes))
        };
        let fits = match ty {
            Type::Vector(_, lanes) => {
                let total =
                    args.iter().try_fold(0, |sum, arg| Some(sum + usize::from(lanes_of(arg)?)));
                total == Some(lanes.into()) || total == Some(1)
            }
            Type::Matrix { columns, rows, .. } => {
                all_are(columns, rows) || all_are(columns * rows, 1)
            }
            _ => false,
        };
        if !fits {
            let name = self.name(ty);
            let candidates =
                constructor_forms(ty, scalar.name()).into_iter().map(|it| format!("{name}({it})"));
            return self.no_overload(&name, &args, candidates, node);
        }
        for arg in &mut args {
            *arg = self.convert(*arg, arg.ty.with_scalar(scalar));
        }
        match ty {
            Type::Vector(..) if args.len() == 1 => {
                return self.splat(Operand { node, ..args[0] }, ty);
            }
            Type::Matrix { columns, rows, .. } if args.len() > columns.into() => {
                let column =
                    |lanes| self.apply(Op::Construct, lanes, Type::Vector(scalar, rows), node);
                args = args.chunks(rows.into()).map(column).collect();
            }
            _ => {}
        }
        self.apply(Op::Construct, &args, ty, node)
    }
}

fn constructor_forms(ty: Type, scalar: &str) -> Vec<String> {
    match ty {
        Type::Vector(_, lanes) => vec![
            scalar.to_owned(),
            format!("scalars and vectors of {scalar} with {lanes} components in all"),
            format!("any vec{lanes}"),
        ],
        Type::Matrix { columns, rows, .. } => vec![
            format!("{columns} of vec{rows}<{scalar}>"),
            format!("{} of {scalar}", columns * rows),
            format!("any mat{columns}x{rows}"),
        ],
        _ => vec!["any scalar".to_owned()],
    }
}
