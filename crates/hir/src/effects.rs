//! What a function and its callees touch. Callers depend on this, and never on the body.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{AtomicOp, Body, Db, Decl, ExprId, ExprKind, ImageOperand, Op, Space};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub read: bool,
    pub written: bool,
    pub atomic: bool,
    /// It is made into a reference.
    pub referred: bool,
}

impl Usage {
    fn include(&mut self, other: Self) {
        self.read |= other.read;
        self.written |= other.written;
        self.atomic |= other.atomic;
        self.referred |= other.referred;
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
    /// Makes or follows a reference to a resource.
    pub uses_references: bool,
    /// Some index may choose different resources in different invocations.
    pub non_uniform: bool,
    /// Has an operand that must be a constant, which it can be only if an argument is.
    pub wants_constants: bool,
}

impl Effects {
    pub(crate) fn of(db: &dyn Db, body: &Body, discards: bool) -> Self {
        let exprs = &body.exprs;
        let mut effects = Self { discards, ..Self::default() };
        let is_outside =
            |it: &crate::Expr| matches!(it.kind, ExprKind::Global(_) | ExprKind::Override(_));
        let mentions = exprs.nodes().iter().rposition(is_outside).map_or(0, |last| last + 1);
        let mut usage = vec![Usage::default(); mentions.max(body.prologue.end as usize)];
        let mut callees = Vec::new();
        let mut seen = FxHashSet::default();
        let mut touch = |place: ExprId, used: Usage| {
            if let Some(usage) = usage.get_mut(exprs.root(place).index()) {
                usage.include(used);
            }
            let space = exprs[place].place.map(|memory| memory.space);
            effects.writes_resources |=
                used.written && matches!(space, Some(Space::Storage | Space::Handle));
        };
        let access = |read, written| Usage { read, written, ..Usage::default() };
        let is_variable = |arg: &ExprId| !matches!(exprs[*arg].kind, ExprKind::Constant(_));
        for expr in exprs.nodes() {
            match expr.kind {
                ExprKind::Load(place) => touch(place, access(true, false)),
                ExprKind::Store { place, .. } => touch(place, access(false, true)),
                ExprKind::Op {
                    op: op @ (Op::Atomic(_) | Op::Image(_) | Op::UniformLoad),
                    args,
                } => {
                    let args = exprs.args(args);
                    let usage = access(op != Op::Atomic(AtomicOp::Store), op.writes());
                    touch(args[0], Usage { atomic: matches!(op, Op::Atomic(_)), ..usage });
                    effects.wants_constants |= matches!(op, Op::Image(op) if op.action == crate::ImageAction::Sample && op.operands().zip(args).any(|(role, arg)| role == ImageOperand::Offset && is_variable(arg)));
                }
                ExprKind::Op { op: Op::Refer, args } => {
                    touch(exprs.args(args)[0], Usage { referred: true, ..Usage::default() });
                    effects.uses_references = true;
                }
                ExprKind::Op { op: Op::Follow, .. } => effects.uses_references = true,
                ExprKind::Op { op: Op::NonUniform, .. } => effects.non_uniform = true,
                ExprKind::Call { callee, args } => {
                    let inner = callee.effects(db);
                    for (&arg, &usage) in exprs.args(args).iter().zip(&inner.params) {
                        if exprs[arg].place.is_some() {
                            touch(arg, usage);
                        }
                    }
                    if seen.insert(callee) {
                        callees.push(inner);
                    }
                }
                _ => {}
            }
        }
        // Past the prologue, a global may be mentioned more than once.
        let mut repeated = Self::default();
        for (index, (expr, usage)) in (0..).zip(exprs.nodes().iter().zip(usage)) {
            let list = if index < body.prologue.end { &mut effects } else { &mut repeated };
            match expr.kind {
                ExprKind::Param(_) => list.params.push(usage),
                ExprKind::Global(decl) => list.globals.push((decl, usage)),
                ExprKind::Override(decl) => list.overrides.push(decl),
                _ => {}
            }
        }
        effects.include(&[&repeated]);
        effects.include(&callees);
        effects
    }

    fn include(&mut self, callees: &[&Self]) {
        for callee in callees {
            self.discards |= callee.discards;
            self.writes_resources |= callee.writes_resources;
            self.uses_references |= callee.uses_references;
            self.non_uniform |= callee.non_uniform;
            self.wants_constants |= callee.wants_constants;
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
