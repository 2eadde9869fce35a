use super::{Function, InstKind, ValueId};

impl Function<'_> {
    /// Removes the instructions that no effect, branch or result depends on.
    pub(crate) fn remove_dead_code(&mut self) {
        let mut live = vec![false; self.insts.len()];
        let declared = self
            .params
            .iter()
            .map(|&(_, value)| value)
            .chain(self.interface.iter().map(|it| it.value));
        for value in
            self.blocks.iter().filter_map(|block| block.terminator.operand()).chain(declared)
        {
            live[value.index()] = true;
        }
        // Operands come before their users, so one backward pass suffices but for a loop's phis.
        let mut late = Vec::new();
        for index in (0..self.insts.len()).rev() {
            if !live[index] && !self.insts[index].kind.has_effect() {
                continue;
            }
            live[index] = true;
            late.push(ValueId(index as u32));
            while let Some(user) = late.pop() {
                for &arg in self.args(user) {
                    if !std::mem::replace(&mut live[arg.index()], true) && arg.index() > index {
                        late.push(arg);
                    }
                }
            }
        }
        for (inst, _) in self.insts.iter_mut().zip(&live).filter(|(_, live)| !**live) {
            inst.kind = InstKind::Removed;
        }
        for block in &mut self.blocks {
            block.phis.retain(|phi| live[phi.index()]);
        }
    }
}
