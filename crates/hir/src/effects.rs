//! What a function and its callees touch. Callers depend on this, and never on the body.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{AtomicOp, Body, Db, Decl, ExprId, ExprKind, Op, Space};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub read: bool,
    pub written: bool,
}

impl Usage {
    fn include(&mut self, other: Self) {
        self.read |= other.read;
        self.written |= other.written;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// Every global that is mentioned, even in code that never runs.
    pub globals: Vec<(Decl, Usage)>,
    /// How the place behind each parameter is used.
    pub params: Vec<Usage>,
    pub overrides: Vec<Decl>,
    pub discards: bool,
    /// Writes to a buffer or an image, which a discarded fragment must not do.
    pub writes_resources: bool,
}

impl Effects {
    pub(crate) fn of(db: &dyn Db, body: &Body, discards: bool) -> Self {
        let exprs = &body.exprs;
        let mut effects = Self { discards, ..Self::default() };
        let mut usage = vec![Usage::default(); body.prologue.end as usize];
        let mut callees = Vec::new();
        let mut seen = FxHashSet::default();
        let mut touch = |place: ExprId, read, written| {
            if let Some(usage) = usage.get_mut(exprs.root(place).index()) {
                usage.include(Usage { read, written });
            }
            let space = exprs[place].place.map(|memory| memory.space);
            effects.writes_resources |=
                written && matches!(space, Some(Space::Storage | Space::Handle));
        };
        for expr in exprs.nodes() {
            match expr.kind {
                ExprKind::Load(place) => touch(place, true, false),
                ExprKind::Store { place, .. } => touch(place, false, true),
                ExprKind::Op {
                    op: op @ (Op::Atomic(_) | Op::Image(_) | Op::UniformLoad),
                    args,
                } => {
                    touch(exprs.args(args)[0], op != Op::Atomic(AtomicOp::Store), op.writes());
                }
                ExprKind::Call { callee, args } => {
                    let inner = callee.effects(db);
                    for (&arg, usage) in exprs.args(args).iter().zip(&inner.params) {
                        if exprs[arg].place.is_some() {
                            touch(arg, usage.read, usage.written);
                        }
                    }
                    if seen.insert(callee) {
                        callees.push(inner);
                    }
                }
                _ => {}
            }
        }
        for (expr, usage) in exprs.nodes().iter().zip(usage) {
            match expr.kind {
                ExprKind::Param(_) => effects.params.push(usage),
                ExprKind::Global(decl) => effects.globals.push((decl, usage)),
                ExprKind::Override(decl) => effects.overrides.push(decl),
                _ => {}
            }
        }
        effects.include(&callees);
        effects
    }

    fn include(&mut self, callees: &[&Self]) {
        for callee in callees {
            self.discards |= callee.discards;
            self.writes_resources |= callee.writes_resources;
        }
        if callees.iter().any(|callee| !callee.globals.is_empty()) {
            let mut positions: FxHashMap<_, _> =
                self.globals.iter().enumerate().map(|(index, &(decl, _))| (decl, index)).collect();
            for &(decl, usage) in callees.iter().flat_map(|callee| &callee.globals) {
                let position = *positions.entry(decl).or_insert_with(|| {
                    self.globals.push((decl, usage));
                    self.globals.len() - 1
                });
                self.globals[position].1.include(usage);
            }
        }
        if callees.iter().any(|callee| !callee.overrides.is_empty()) {
            let mut seen: FxHashSet<_> = self.overrides.iter().copied().collect();
            let inherited = callees.iter().flat_map(|callee| &callee.overrides);
            self.overrides.extend(inherited.filter(|&&decl| seen.insert(decl)));
        }
    }
}
