//! Operations across the lanes of a wave or a quad.

use super::Class;
use crate::hlsl::check::Checker;
use crate::hlsl::check::operand::Operand;
use crate::hlsl::ty::{Element, Shape, Ty};
use crate::{Builtin, Op, SubgroupOp};

const BALLOT: Ty = Ty::shaped(Element::U32, Shape::Vector(4));

impl<'db> Checker<'db> {
    pub(super) fn wave(
        &mut self,
        mut op: SubgroupOp,
        class: Class,
        args: &[Operand<'db>],
    ) -> Operand<'db> {
        match op {
            SubgroupOp::Elect => return self.op(Op::Subgroup(op), &[], Ty::BOOL),
            SubgroupOp::All | SubgroupOp::Any | SubgroupOp::Ballot | SubgroupOp::Count(_) => {
                let vote = self.convert(args[0], Ty::BOOL);
                if let SubgroupOp::Count(_) = op {
                    let ballot = self.op(Op::Subgroup(SubgroupOp::Ballot), &[vote], BALLOT);
                    return self.op(Op::Subgroup(op), &[ballot], Ty::UINT);
                }
                return self.op(
                    Op::Subgroup(op),
                    &[vote],
                    if op == SubgroupOp::Ballot { BALLOT } else { Ty::BOOL },
                );
            }
            _ => {}
        }
        let Some(value) = self.unify(&args[..1], class) else { return self.poison() };
        if op == SubgroupOp::AllEqual {
            return self.by_scalars(&value, |this, it| this.op(Op::Subgroup(op), it, Ty::BOOL));
        }
        let mut lane = args.get(1).map(|&it| self.convert(it, Ty::UINT));
        // Before SPIR-V 1.5, a quad's lane must be a constant.
        if let Some(within) =
            lane.filter(|&it| op == SubgroupOp::QuadBroadcast && self.known(it).is_none())
        {
            let (own, mask) = (self.builtin_input(Builtin::SubgroupInvocationId), self.uint(!3));
            let first = self.same(Op::And, &[own, mask]);
            (op, lane) = (SubgroupOp::Shuffle, Some(self.same(Op::Or, &[first, within])));
        }
        self.by_rows(&value, |this, row| {
            this.op(Op::Subgroup(op), &[row, lane.as_slice()].concat(), row[0].ty)
        })
    }
}
