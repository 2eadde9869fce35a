//! Decides which variables become SSA values, and which values also need a copy in memory.

use relight_hir::{Block, Body, Db, ExprId, ExprKind, Stmt, Type};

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
    let mut allowance = PHI_BUDGET * (storage.len() + 1000) / (1 + count_edges(&body.block));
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
                if allowance == 0 || expr.ty.traits(db).scalars > MAX_PROMOTED_SCALARS =>
            {
                storage[index] = in_memory(ExprId(index as u32));
            }
            ExprKind::Var { .. } => allowance -= 1,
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

/// About how many edges lead to points where control flow joins.
fn count_edges(block: &Block) -> usize {
    let edges = |stmt: &Stmt| match stmt {
        Stmt::Evaluate(_) | Stmt::Discard => 0,
        Stmt::If { arms, otherwise, .. } => {
            count_edges(otherwise)
                + arms.iter().map(|arm| 1 + count_edges(&arm.block)).sum::<usize>()
        }
        Stmt::Switch { cases, .. } => cases.iter().map(|case| 1 + count_edges(&case.block)).sum(),
        Stmt::Loop { body, continuing, .. } => 2 + count_edges(body) + count_edges(continuing),
        _ => 1,
    };
    block.stmts.iter().map(edges).sum()
}
