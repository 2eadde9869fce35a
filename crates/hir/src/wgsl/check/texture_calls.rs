//! Calls to the texture functions.

use std::ops::RangeInclusive;

use relight_syntax::wgsl::ast::NodeId;
use smallvec::SmallVec;

use super::Checker;
use super::operand::{Operand, Operands};
use crate::wgsl::builtins::textures::{Accepts, TextureFunction};
use crate::wgsl::conversion::{concrete, converts};
use crate::wgsl::predeclared::TEXTURES;
use crate::{Code, Image, ImageAction, ImageOp, ImageOperand as Role, Op, Scalar, Type, Value};

fn image_among(args: &[Operand]) -> Option<Image> {
    args.iter().find_map(|arg| if let Type::Image(image) = arg.ty { Some(image) } else { None })
}

impl<'db> Checker<'db> {
    pub(super) fn texture_call(
        &mut self,
        function: TextureFunction,
        args: &[Operand<'db>],
        node: NodeId,
    ) -> Option<Operand<'db>> {
        let signature = function.signature(image_among(args)?)?;
        let omitted = signature.params.len().checked_sub(args.len())?;
        if omitted > usize::from(signature.last_is_optional) {
            return None;
        }
        let types = args.iter().zip(&signature.params).map(|(arg, &(_, accepts))| match accepts {
            Accepts::Exactly(ty) => converts(self.db, arg.value_type(), ty).then_some(ty),
            Accepts::Integers(lanes) => {
                let ty = concrete(self.db, arg.value_type());
                ty.as_numeric().is_some_and(|it| it.0.is_integer() && it.1 == lanes).then_some(ty)
            }
        });
        let types: SmallVec<_, 8> = types.collect::<Option<_>>()?;

        let mut operands = SmallVec::<_, 8>::new();
        for ((&arg, ty), &(role, _)) in args.iter().zip(types).zip(&signature.params) {
            let arg = self.convert(arg, ty);
            operands.push((
                role,
                match role {
                    Role::Offset => self.constant_in_range(arg, -8..=7, "an offset"),
                    Role::Component => self.constant_in_range(arg, 0..=3, "the component"),
                    Role::Level if signature.action == ImageAction::Sample => {
                        self.convert(arg, Type::F32)
                    }
                    _ => arg,
                },
            ));
        }
        if function == TextureFunction::SampleCompareLevel {
            operands.push((Role::Level, self.constant(Type::F32, Value::zero(Type::F32), node)));
        }
        operands.sort_by_key(|&(role, _)| role);
        let op = Op::Image(ImageOp::new(signature.action, operands.iter().map(|&(role, _)| role)));
        let args: Operands = operands.iter().map(|&(_, arg)| arg).collect();
        let apply = if op.uses_derivatives() { Self::collective } else { Self::apply };
        Some(apply(self, op, &args, signature.result, node))
    }

    fn constant_in_range(
        &mut self,
        operand: Operand<'db>,
        range: RangeInclusive<i128>,
        what: &str,
    ) -> Operand<'db> {
        let operand = self.require_constant(operand);
        let lanes = self.known(&operand).map(Value::lanes).unwrap_or_default();
        if lanes.iter().all(|lane| range.contains(&lane.int(Scalar::AbstractInt))) {
            return operand;
        }
        let message = format!("{what} must be in the range {} to {}", range.start(), range.end());
        self.fail(Code::Evaluation, operand.node, message)
    }

    /// The signature for the texture that was passed, or else for each kind that could be.
    pub(super) fn texture_candidates(
        &self,
        name: &str,
        function: TextureFunction,
        args: &[Operand],
    ) -> Vec<String> {
        let spell = |image| {
            let signature = function.signature(image)?;
            let param = |&(role, accepts): &(Role, Accepts)| {
                let role = format!("{role:?}").to_lowercase();
                match accepts {
                    Accepts::Exactly(ty) if ty.is_handle() => self.name(ty),
                    Accepts::Exactly(ty) => format!("{role}: {}", self.name(ty)),
                    Accepts::Integers(1) => format!("{role}: i32 or u32"),
                    Accepts::Integers(lanes) => format!("{role}: vec{lanes}<i32 or u32>"),
                }
            };
            let params: Vec<_> = signature.params.iter().map(param).collect();
            let optional = if signature.last_is_optional { " (optional)" } else { "" };
            Some(format!("{name}({}{optional})", params.join(", ")))
        };
        match image_among(args).and_then(spell) {
            Some(only) => vec![only],
            None => TEXTURES.iter().filter_map(|&(_, image)| spell(image)).collect(),
        }
    }
}
