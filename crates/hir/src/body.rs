//! The typed form of a function's body.
//!
//! Expressions are one flat list in evaluation order, and statements only add control flow to it.
//! Every pass therefore walks expressions with a loop, however long a chain of them is.

use std::ops::{BitOr, Index};

use salsa::SalsaValue;
use smol_str::SmolStr;

use crate::{Decl, Memory, Op, Site, Type, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ExprId(pub u32);

impl ExprId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Consecutive entries of a list: expressions, or operands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Run {
    pub start: u32,
    pub end: u32,
}

impl Run {
    pub fn ids(self) -> impl DoubleEndedIterator<Item = ExprId> {
        (self.start..self.end).map(ExprId)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, SalsaValue)]
pub struct Expr<'db> {
    pub kind: ExprKind,
    /// For a place, the type of what is stored there.
    pub ty: Type<'db>,
    /// Set when this denotes memory and not a value. Pointers and resources are places too.
    pub place: Option<Memory>,
    /// The syntax node that it came from.
    pub origin: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ExprKind {
    /// An index into the constants.
    Constant(u32),
    Override(Decl),
    Global(Decl),
    Param(u32),
    /// Names a value or a place. Uses of the name refer to this expression.
    Let(ExprId),
    /// Declares a variable, and is its place. `name` indexes [`Body::names`].
    Var {
        name: u32,
        initializer: Option<ExprId>,
    },
    /// A member, or an element at a constant index that is in range.
    Part {
        base: ExprId,
        index: u32,
    },
    Index {
        base: ExprId,
        index: ExprId,
    },
    /// As many lanes as the type has.
    Swizzle {
        base: ExprId,
        lanes: [u8; 4],
    },
    Load(ExprId),
    Store {
        place: ExprId,
        value: ExprId,
    },
    Op {
        op: Op,
        args: Run,
    },
    Call {
        callee: Decl,
        args: Run,
    },
    /// The expressions up to `join` are evaluated only if `condition` equals `when`.
    Guard {
        condition: ExprId,
        when: bool,
        join: ExprId,
    },
    /// `value` if the guard held, and otherwise its condition.
    Join {
        guard: ExprId,
        value: ExprId,
    },
    /// `value` if the guard held, and otherwise zero.
    Guarded {
        guard: ExprId,
        value: ExprId,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, SalsaValue)]
pub struct Exprs<'db> {
    pub(crate) nodes: Vec<Expr<'db>>,
    pub(crate) operands: Vec<ExprId>,
    pub(crate) constants: Vec<Value>,
}

impl<'db> Exprs<'db> {
    pub fn nodes(&self) -> &[Expr<'db>] {
        &self.nodes
    }

    #[inline]
    pub(crate) fn push(&mut self, expr: Expr<'db>) -> ExprId {
        self.nodes.push(expr);
        ExprId(self.nodes.len() as u32 - 1)
    }

    pub fn all(&self) -> Run {
        Run { start: 0, end: self.nodes.len() as u32 }
    }

    #[inline]
    pub fn args(&self, args: Run) -> &[ExprId] {
        &self.operands[args.start as usize..args.end as usize]
    }

    #[inline]
    pub fn constant(&self, index: u32) -> &Value {
        &self.constants[index as usize]
    }

    /// The variable or parameter that a place is part of.
    #[inline]
    pub fn root(&self, mut place: ExprId) -> ExprId {
        loop {
            place = match self[place].kind {
                ExprKind::Let(base)
                | ExprKind::Part { base, .. }
                | ExprKind::Index { base, .. }
                | ExprKind::Swizzle { base, .. } => base,
                ExprKind::Op { op: Op::View(_) | Op::Texel | Op::Counter, args } => {
                    self.args(args)[0]
                }
                _ => return place,
            };
        }
    }

    /// The overrides that these expressions mention.
    pub fn overrides(&self) -> impl Iterator<Item = Decl> {
        self.nodes.iter().filter_map(|expr| match expr.kind {
            ExprKind::Override(decl) => Some(decl),
            _ => None,
        })
    }
}

impl<'db> Index<ExprId> for Exprs<'db> {
    type Output = Expr<'db>;

    #[inline]
    fn index(&self, id: ExprId) -> &Expr<'db> {
        &self.nodes[id.index()]
    }
}

/// An expression over constants and overrides. Its last node is its value.
#[salsa::interned(debug)]
pub struct Formula<'db> {
    pub exprs: Exprs<'db>,
    #[returns(copy)]
    pub site: Site,
}

/// A value that is known by the time the pipeline is created.
#[derive(Clone, Debug, PartialEq, Eq, Hash, SalsaValue)]
pub enum Setting<'db> {
    Known(Value),
    Formula(Formula<'db>),
}

impl<'db> Setting<'db> {
    pub fn formula(&self) -> Option<Formula<'db>> {
        if let Self::Formula(formula) = self { Some(*formula) } else { None }
    }
}

/// A `region` holds all the expressions of its statement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stmt {
    Evaluate(Run),
    If {
        arms: Vec<Arm>,
        otherwise: Block,
        region: Run,
    },
    Switch {
        selector: ExprId,
        cases: Vec<Case>,
        region: Run,
    },
    Loop {
        body: Block,
        continuing: Block,
        region: Run,
        hint: Hint,
    },
    /// Leaves the loop if `condition` equals `when`. It is directly in the body, or ends
    /// `continuing`.
    BreakIf {
        condition: ExprId,
        when: bool,
    },
    Break,
    Continue,
    Return(Option<ExprId>),
    /// Turns the invocation into a helper, which goes on running if the policy asks for that.
    Discard,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arm {
    /// Evaluates the condition.
    pub prelude: Run,
    pub condition: ExprId,
    pub block: Block,
    pub hint: Hint,
}

/// What the source would like a driver to do with a branch or a loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Hint {
    #[default]
    None,
    /// Flatten or unroll it.
    Remove,
    Keep,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub values: Vec<i64>,
    pub is_default: bool,
    /// The end of its block leads into the next case.
    pub falls_through: bool,
    pub block: Block,
}

/// Statements that cannot be reached are left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub stmts: Vec<Stmt>,
    pub exits: Exits,
}

impl Default for Block {
    fn default() -> Self {
        Self { stmts: Vec::new(), exits: Exits::NEXT }
    }
}

impl Block {
    pub(crate) fn push(&mut self, stmt: Stmt) {
        if !self.exits.has(Exits::NEXT) {
            return;
        }
        self.exits = self.exits.without(Exits::NEXT) | stmt.exits();
        match (self.stmts.last_mut(), stmt) {
            (_, Stmt::Evaluate(run)) if run.start == run.end => {}
            (Some(Stmt::Evaluate(last)), Stmt::Evaluate(run)) if last.end == run.start => {
                last.end = run.end;
            }
            (_, stmt) => self.stmts.push(stmt),
        }
    }
}

/// The ways in which control may leave a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exits(u8);

impl Exits {
    pub const NONE: Self = Self(0);
    pub const NEXT: Self = Self(1);
    pub const BREAK: Self = Self(2);
    pub const CONTINUE: Self = Self(4);
    pub const RETURN: Self = Self(8);

    /// Whether any of `other` is in this set.
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    fn catching_break(self) -> Self {
        if self.has(Self::BREAK) { self.without(Self::BREAK) | Self::NEXT } else { self }
    }
}

impl BitOr for Exits {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Stmt {
    pub fn exits(&self) -> Exits {
        match self {
            Self::Evaluate(_) | Self::Discard => Exits::NEXT,
            Self::If { arms, otherwise, .. } => {
                arms.iter().fold(otherwise.exits, |exits, arm| exits | arm.block.exits)
            }
            Self::Switch { cases, .. } => cases
                .iter()
                .fold(Exits::NONE, |exits, case| exits | case.block.exits)
                .catching_break(),
            Self::Loop { body, .. } if body.exits == Exits::RETURN => Exits::RETURN,
            Self::Loop { body, continuing, .. } => (body.exits | continuing.exits)
                .without(Exits::NEXT | Exits::CONTINUE)
                .catching_break(),
            Self::BreakIf { .. } => Exits::BREAK | Exits::NEXT,
            Self::Break => Exits::BREAK,
            Self::Continue => Exits::CONTINUE,
            Self::Return(_) => Exits::RETURN,
        }
    }
}

/// What a language promises where the hardware promises nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Policy {
    /// Division, shifts, bit fields and conversions have a result for all operands.
    pub total_arithmetic: bool,
    /// Unless the user opts out, accesses stay in bounds and loops end.
    pub memory_safety: bool,
    /// A discarded fragment still helps its neighbours with derivatives, whatever the target.
    pub discard_continues: bool,
    /// Float operations are not fused or reordered, here or in callees.
    pub precise: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, SalsaValue)]
pub struct Body<'db> {
    pub exprs: Exprs<'db>,
    /// The parameters, and then whatever else is evaluated once for the whole function.
    pub prologue: Run,
    pub block: Block,
    pub names: Vec<SmolStr>,
    pub policy: Policy,
    /// Each expression that may write to function memory, with the root that it writes.
    pub writes: Vec<(ExprId, ExprId)>,
}

impl Body<'_> {
    /// The variables and pointer parameters from before `region` that it may write to.
    pub fn assigned(&self, region: Run) -> Vec<ExprId> {
        self.written_in(region, |root| root.0 < region.start)
    }

    /// Those, and the variables that `continuing` sees because the loop's `body` declares them.
    pub fn assigned_before_continuing(&self, body: &Block, region: Run) -> Vec<ExprId> {
        let top_level = body
            .stmts
            .iter()
            .filter_map(|it| if let Stmt::Evaluate(run) = it { Some(*run) } else { None });
        let runs: Vec<_> = top_level.collect();
        self.written_in(region, |root| {
            let run = runs.get(runs.partition_point(|run| run.end <= root.0));
            root.0 < region.start || run.is_some_and(|run| run.start <= root.0)
        })
    }

    fn written_in(&self, region: Run, keep: impl Fn(ExprId) -> bool) -> Vec<ExprId> {
        let first = self.writes.partition_point(|(at, _)| at.0 < region.start);
        let inside = self.writes[first..].iter().take_while(|(at, _)| at.0 < region.end);
        let mut roots: Vec<_> = inside.map(|&(_, root)| root).filter(|&root| keep(root)).collect();
        roots.sort_unstable();
        roots.dedup();
        roots
    }
}
