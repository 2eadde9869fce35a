//! Decides which variables become SSA values, and which values also need a copy in memory.

use std::cell::LazyCell;
use std::cmp::Reverse;

use relight_hir::{Block, Body, Db, ExprId, ExprKind, Run, Stmt, Type};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Storage {
    Value,
    /// A variable that stays one, or a value that is copied to one where it is defined.
    Memory,
    /// A variable in memory that only ever holds the constant that it starts with.
    Table,
}

/// Drivers handle a larger aggregate better as a variable than as a value.
const MAX_PROMOTED_SCALARS: u32 = 64;

/// How many phi operands a function may have in the worst case, for each of its expressions.
const PHI_BUDGET: usize = 32;

pub(super) fn plan<'db>(db: &'db dyn Db, body: &Body<'db>) -> Vec<Storage> {
    let exprs = &body.exprs;
    let mut storage = vec![Storage::Value; exprs.nodes().len()];
    let mut allowance =
        PHI_BUDGET * (storage.len() + 1000) / (1 + count_edges(&body.block, &mut |_, _| {}));
    let costs = LazyCell::new(|| phi_costs(body));
    let in_memory = |root: ExprId| match exprs[root].kind {
        ExprKind::Var { initializer: Some(it), .. }
            if matches!(exprs[it].kind, ExprKind::Constant(_)) =>
        {
            Storage::Table
        }
        _ => Storage::Memory,
    };
    for (index, expr) in exprs.nodes().iter().enumerate() {
        match expr.kind {
            ExprKind::Var { .. }
                if allowance == 0 && costs[index] > PHI_BUDGET
                    || expr.ty.traits(db).scalars > MAX_PROMOTED_SCALARS =>
            {
                storage[index] = in_memory(ExprId(index as u32));
            }
            ExprKind::Var { .. } => allowance = allowance.saturating_sub(1),
            ExprKind::Index { base, .. } if !matches!(exprs[base].ty, Type::Vector(..)) => {
                let root = exprs.root(base);
                if storage[root.index()] == Storage::Value {
                    storage[root.index()] = in_memory(root);
                }
            }
            ExprKind::Call { args, .. } => {
                for &arg in exprs.args(args).iter().filter(|&&arg| exprs[arg].place.is_some()) {
                    storage[exprs.root(arg).index()] = Storage::Memory;
                }
            }
            _ => {}
        }
    }
    for &(_, root) in &body.writes {
        if storage[root.index()] == Storage::Table {
            storage[root.index()] = Storage::Memory;
        }
    }
    storage
}

/// For each variable, about how many phi operands it can need: the edges in the outermost
/// statements that come after its declaration and write to it.
fn phi_costs(body: &Body) -> Vec<usize> {
    let mut statements = Vec::new();
    count_edges(&body.block, &mut |region, edges| statements.push((region, edges)));
    statements.sort_by_key(|(region, _)| (region.start, Reverse(region.end)));
    let mut statements = statements.into_iter().peekable();
    let (mut open, mut charged) = (Vec::<(Run, usize)>::new(), FxHashSet::default());
    let mut costs = vec![0; body.exprs.nodes().len()];
    for &(at, root) in &body.writes {
        while open.pop_if(|it| it.0.end <= at.0).is_some() {}
        let begun = std::iter::from_fn(|| statements.next_if(|it| it.0.start <= at.0));
        open.extend(begun.filter(|it| it.0.end > at.0));
        if let Some((region, edges)) = open.get(open.partition_point(|it| it.0.start <= root.0))
            && charged.insert((root, region.start))
        {
            costs[root.index()] += edges;
        }
    }
    costs
}

/// About how many edges lead to points where control flow joins. `visit` is given those of each
/// statement that has blocks.
fn count_edges(block: &Block, visit: &mut impl FnMut(Run, usize)) -> usize {
    let edges = |stmt: &Stmt| {
        let mut inside = |block| count_edges(block, visit);
        let (region, edges) = match stmt {
            Stmt::Evaluate(_) | Stmt::Discard => return 0,
            Stmt::If { arms, otherwise, region } => (
                region,
                inside(otherwise) + arms.iter().map(|it| 1 + inside(&it.block)).sum::<usize>(),
            ),
            Stmt::Switch { cases, region, .. } => {
                (region, cases.iter().map(|it| 1 + inside(&it.block)).sum())
            }
            Stmt::Loop { body, continuing, region, .. } => {
                (region, 2 + inside(body) + inside(continuing))
            }
            _ => return 1,
        };
        visit(*region, edges);
        edges
    };
    block.stmts.iter().map(edges).sum()
}
