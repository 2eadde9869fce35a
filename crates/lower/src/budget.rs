//! Bounds the work of a whole module, which calls can multiply.

use relight_hir::{Code, Db, Decl, Diagnostic};
use rustc_hash::FxHashSet;

use crate::ir::InstKind;
use crate::{Instance, lower};

const MAX_COPIES: usize = 1 << 16;

const MAX_INSTRUCTIONS: usize = 8_000_000;

#[derive(Default)]
pub struct Budget {
    /// Those that were removed again count, as they took the time and the memory.
    instructions: usize,
}

impl Budget {
    /// Call this for each instance that is added to a module. It is the last of `all`.
    #[inline]
    pub fn spend<'db>(
        &mut self,
        db: &'db dyn Db,
        instructions: usize,
        all: impl ExactSizeIterator<Item = Instance<'db>>,
    ) -> Result<(), Diagnostic> {
        self.instructions += instructions;
        // Counting the functions takes a pass, so it is done only now and then.
        let count = all.len();
        let counts_copies = count > MAX_COPIES && count.is_multiple_of(MAX_COPIES / 8);
        if self.instructions <= MAX_INSTRUCTIONS && !counts_copies {
            return Ok(());
        }
        let decls: Vec<Decl> = all.map(|it| it.decl(db)).collect();
        let excess = if self.instructions > MAX_INSTRUCTIONS {
            format!("{MAX_INSTRUCTIONS} instructions, with those that are folded away")
        } else if count - decls.iter().collect::<FxHashSet<_>>().len() > MAX_COPIES {
            format!(
                "{MAX_COPIES} copies of functions, one for each set of pointers, resources or offsets that is passed"
            )
        } else {
            return Ok(());
        };
        let message = format!("the module needs more than the limit of {excess}");
        Err(Diagnostic::error(Code::Limit, decls[count - 1].site(db), message))
    }
}

/// `roots` and every instance that they call, callers first.
pub fn reachable<'db>(
    db: &'db dyn Db,
    roots: &[Instance<'db>],
) -> Result<Vec<Instance<'db>>, Diagnostic> {
    let (mut order, mut budget) = (roots.to_vec(), Budget::default());
    let mut seen: FxHashSet<_> = roots.iter().copied().collect();
    let mut next = 0;
    while let Some(&instance) = order.get(next) {
        let insts = &lower(db, instance).insts;
        next += 1;
        budget.spend(db, insts.len(), order[..next].iter().copied())?;
        for inst in insts {
            if let InstKind::Call(callee) = inst.kind
                && seen.insert(callee)
            {
                order.push(callee);
            }
        }
    }
    Ok(order)
}
