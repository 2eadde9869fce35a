//! The unit of code generation: a function, and as little context as decides its code.

use relight_hir::overrides::Fixed;
use relight_hir::{Db, Decl, Setting, Space, Type};
use rustc_hash::FxHashSet;
use salsa::SalsaValue;

use crate::ir::{Function, InstKind};

/// The options that reach into functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Settings {
    /// Clamp indices and bound loops, where the language asks for that.
    pub checked: bool,
    /// The target can turn an invocation into a helper.
    pub can_demote: bool,
    pub conventions: Conventions,
}

/// What an entry point does to its outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Conventions {
    pub flip_y: bool,
    pub point_size: bool,
    pub clamp_depth: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Discard {
    /// The function has nothing to do with it.
    Unused,
    Demote,
    /// Set a flag that masks later writes, and kill the invocation at the very end.
    Flag,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Context {
    pub checked: bool,
    pub discard: Discard,
    pub overrides: Fixed,
    /// Set when the function is compiled as an entry point.
    pub entry: Option<Conventions>,
}

/// The way from a variable to a place that is passed to a function. Only indices vary at run time.
#[derive(Clone, Debug, PartialEq, Eq, Hash, SalsaValue)]
pub struct Shape<'db> {
    pub root: ShapeRoot<'db>,
    pub steps: Vec<ShapeStep<'db>>,
    pub ty: Type<'db>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, SalsaValue)]
pub enum ShapeRoot<'db> {
    Global(Decl),
    /// A caller's variable of this type, passed as a pointer.
    Local(Type<'db>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, SalsaValue)]
pub enum ShapeStep<'db> {
    Member(u32),
    /// Passed as one argument.
    Index,
    /// Passed as an offset and a size.
    View(Type<'db>),
}

#[salsa::interned(debug)]
pub struct Instance<'db> {
    #[returns(copy)]
    pub decl: Decl,
    /// One for each parameter that is a place.
    #[returns(deref)]
    pub(crate) shapes: Vec<Shape<'db>>,
    pub(crate) context: Context,
}

impl<'db> Instance<'db> {
    pub fn entry_point(db: &'db dyn Db, decl: Decl, settings: Settings, overrides: &Fixed) -> Self {
        let discard = match (footprint(db, decl).discards, settings.can_demote) {
            (false, _) => Discard::Unused,
            (true, true) => Discard::Demote,
            (true, false) => Discard::Flag,
        };
        let entry = Some(settings.conventions);
        let context =
            Context { checked: settings.checked, discard, overrides: overrides.clone(), entry };
        Self::new(db, decl, Vec::new(), context)
    }

    pub(crate) fn callee(
        db: &'db dyn Db,
        decl: Decl,
        shapes: Vec<Shape<'db>>,
        caller: &Context,
    ) -> Self {
        let mut context = Context {
            checked: caller.checked,
            discard: Discard::Unused,
            overrides: Vec::new(),
            entry: None,
        };
        if caller.discard != Discard::Unused || !caller.overrides.is_empty() {
            let footprint = footprint(db, decl);
            if footprint.discards || footprint.writes_resources && caller.discard == Discard::Flag {
                context.discard = caller.discard;
            }
            context
                .overrides
                .extend(caller.overrides.iter().filter(|(it, _)| footprint.overrides.contains(it)));
        }
        Self::new(db, decl, shapes, context)
    }
}

/// The part of a function's effects that changes generated code.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Footprint {
    pub discards: bool,
    pub writes_resources: bool,
    pub overrides: Vec<Decl>,
    /// The globals that an entry point must initialize with code.
    pub initialized: Vec<Decl>,
}

/// Absorbs other changes of effects, and those that come and go while a callee is broken.
#[salsa::tracked]
pub(crate) fn footprint(db: &dyn Db, decl: Decl) -> Footprint {
    let effects = decl.effects(db);
    let needs_code = |decl: &Decl| {
        let global = decl.global(db);
        let is_workgroup = global.memory.space == Space::Workgroup;
        global
            .initial
            .as_ref()
            .is_some_and(|initial| is_workgroup || matches!(initial, Setting::Formula(_)))
    };
    Footprint {
        discards: effects.discards,
        writes_resources: effects.writes_resources,
        overrides: effects.overrides.clone(),
        initialized: effects.globals.iter().map(|&(decl, _)| decl).filter(needs_code).collect(),
    }
}

/// Depends on the function's own typed body, and on no callee's. The module must have no errors.
#[salsa::tracked]
pub fn lower<'db>(db: &'db dyn Db, instance: Instance<'db>) -> Function<'db> {
    let mut function = crate::build::lower_instance(db, instance);
    function.remove_dead_code();
    if cfg!(debug_assertions) && function.exceeded.is_none() {
        assert_eq!(function.verify(db), Ok(()), "in `{}`", function.name);
    }
    function
}

/// `roots` and every instance that they call, callers first.
pub fn reachable<'db>(db: &'db dyn Db, roots: &[Instance<'db>]) -> Vec<Instance<'db>> {
    let mut order = roots.to_vec();
    let mut seen: FxHashSet<_> = roots.iter().copied().collect();
    let mut next = 0;
    while let Some(&instance) = order.get(next) {
        for inst in &lower(db, instance).insts {
            if let InstKind::Call(callee) = inst.kind
                && seen.insert(callee)
            {
                order.push(callee);
            }
        }
        next += 1;
    }
    order
}
