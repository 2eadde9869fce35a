//! Checks that a function is well formed:
//!
//! - a block's predecessors are exactly the blocks that branch to it;
//! - a phi has one operand for each predecessor;
//! - every definition dominates its uses, and none of them has been removed;
//! - pointers and values are not confused, and operands have the types that their users need.

use relight_hir::{Db, Op, Type};

use super::{BlockId, Function, InstKind, Terminator, ValueId};

/// Numbers from a walk of the dominator tree, or `None` for an unreachable block.
type Intervals = Vec<Option<(u32, u32)>>;

impl<'db> Function<'db> {
    pub fn verify(&self, db: &'db dyn Db) -> Result<(), String> {
        self.verify_edges()?;
        let intervals = self.dominator_intervals();
        let mut home = vec![None; self.insts.len()];
        for &id in &self.order {
            self[id]
                .phis
                .iter()
                .copied()
                .chain(self.body(&self[id]))
                .for_each(|value| home[value.index()] = Some(id));
        }
        let is_available = |value: ValueId, block: BlockId| match (
            home[value.index()],
            intervals[block.index()],
        ) {
            (None, _) => self[value].kind.is_floating(),
            (Some(_), None) => true,
            (Some(home), Some(inner)) => {
                intervals[home.index()].is_some_and(|it| it.0 <= inner.0 && inner.1 <= it.1)
            }
        };
        for &id in &self.order {
            let block = &self[id];
            for &phi in &block.phis {
                let mut edges = self.args(phi).iter().zip(&block.predecessors);
                if self.args(phi).len() != block.predecessors.len()
                    || !edges.all(|(&arg, &from)| {
                        is_available(arg, from) && self[arg].ty == self[phi].ty
                    })
                {
                    return Err(format!("the phi %{} does not match its predecessors", phi.0));
                }
            }
            for value in self.body(block) {
                let is_defined = |&arg: &ValueId| {
                    is_available(arg, id) && (arg.0 < value.0 || self[arg].kind == InstKind::Phi)
                };
                if !self.args(value).iter().all(is_defined) {
                    return Err(format!("an operand of %{} does not dominate it", value.0));
                }
                if !self.is_well_typed(db, value) {
                    return Err(format!("the operands of %{} have the wrong types", value.0));
                }
            }
            let operand = block.terminator.operand();
            let expected = match block.terminator {
                Terminator::Branch { .. } => Some(Type::BOOL),
                Terminator::Return(_) => Some(self.result),
                _ => None,
            };
            let found = operand.map_or(Type::Void, |value| self[value].ty);
            if expected.is_some_and(|ty| ty != found)
                || operand.is_some_and(|it| !is_available(it, id))
            {
                return Err(format!("block {} ends with a bad operand", id.0));
            }
        }
        Ok(())
    }

    fn verify_edges(&self) -> Result<(), String> {
        let mut incoming = vec![Vec::new(); self.blocks.len()];
        for &id in &self.order {
            self[id]
                .terminator
                .successors()
                .iter()
                .for_each(|target| incoming[target.index()].push(id.0));
        }
        for (index, (block, mut actual)) in self.blocks.iter().zip(incoming).enumerate() {
            let mut listed: Vec<_> = block.predecessors.iter().map(|it| it.0).collect();
            listed.sort_unstable();
            actual.sort_unstable();
            if listed != actual {
                return Err(format!("block {index} lists the wrong predecessors"));
            }
        }
        Ok(())
    }

    /// Cooper, Harvey and Kennedy's algorithm. One pass is enough for structured control flow.
    fn dominator_intervals(&self) -> Intervals {
        let mut parents: Vec<Option<(usize, BlockId)>> = vec![None; self.blocks.len()];
        for (position, &id) in self.order.iter().enumerate() {
            let common = |mut a: BlockId, mut b: BlockId| {
                while let (true, Some(x), Some(y)) =
                    (a != b, parents[a.index()], parents[b.index()])
                {
                    if x.0 > y.0 { a = x.1 } else { b = y.1 }
                }
                a
            };
            // From the last, so that a long run of exits is climbed once.
            let seen = self[id]
                .predecessors
                .iter()
                .rev()
                .copied()
                .filter(|it| parents[it.index()].is_some());
            parents[id.index()] =
                seen.reduce(common).or((position == 0).then_some(id)).map(|it| (position, it));
        }
        let mut sizes = vec![1; self.blocks.len()];
        for id in self.order.iter().skip(1).rev() {
            parents[id.index()].inspect(|(_, parent)| sizes[parent.index()] += sizes[id.index()]);
        }
        let mut intervals: Intervals = vec![None; self.blocks.len()];
        let mut next = vec![0; self.blocks.len()];
        for id in &self.order {
            let Some((_, parent)) = parents[id.index()] else { continue };
            let start = next[parent.index()];
            next[parent.index()] += sizes[id.index()];
            next[id.index()] = start + 1;
            intervals[id.index()] = Some((start, start + sizes[id.index()]));
        }
        intervals
    }

    fn is_well_typed(&self, db: &'db dyn Db, value: ValueId) -> bool {
        let (inst, args) = (self[value], self.args(value));
        let ty = |index: usize| self[args[index]].ty;
        let is_pointer = |arg: &ValueId| self[*arg].kind.pointer_space().is_some();
        let plain = |ty| if let Type::Atomic(scalar) = ty { Type::Scalar(scalar) } else { ty };
        let takes_pointer =
            matches!(inst.kind, InstKind::Access(_) | InstKind::Load | InstKind::Store)
                || matches!(
                    inst.kind,
                    InstKind::TexelPointer | InstKind::Op(Op::Atomic(_) | Op::ArrayLength)
                );
        let pointers_fit = args
            .iter()
            .enumerate()
            .all(|(index, arg)| is_pointer(arg) == (takes_pointer && index == 0));
        match inst.kind {
            InstKind::Call(_) => {
                args.iter().all(|&arg| !matches!(self[arg].kind, InstKind::Access(_)))
            }
            InstKind::Native(_) => true,
            _ if !pointers_fit => false,
            InstKind::Access(_) => !matches!(self[args[0]].kind, InstKind::Access(_)),
            InstKind::Load => plain(ty(0)) == inst.ty,
            InstKind::Store => plain(ty(0)) == plain(ty(1)),
            InstKind::Extract(index) => ty(0).part(db, index) == inst.ty,
            InstKind::Insert(index) => ty(0) == inst.ty && ty(0).part(db, index) == ty(1),
            InstKind::Op(Op::Select) => {
                ty(0).lanes() == inst.ty.lanes() && ty(1) == inst.ty && ty(2) == inst.ty
            }
            InstKind::Op(op) if op.is_comparison() => {
                ty(0) == ty(1) && ty(0).lanes() == inst.ty.lanes()
            }
            InstKind::Op(
                Op::Add
                | Op::Subtract
                | Op::Multiply
                | Op::Divide
                | Op::And
                | Op::Or
                | Op::Min
                | Op::Max,
            ) => ty(0) == inst.ty && ty(1) == inst.ty,
            _ => true,
        }
    }
}
