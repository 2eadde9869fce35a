//! The unit of code generation: a function, and as little context as decides its code.

use relight_hir::layout::Rules;
use relight_hir::overrides::Fixed;
use relight_hir::{Db, Decl, Setting, Space, Stage, Type, Value};
use salsa::SalsaValue;

use crate::ir::Function;

/// The options that reach into functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Settings {
    /// Clamp indices and bound loops, where the language asks for that.
    pub checked: bool,
    /// The target can turn an invocation into a helper.
    pub can_demote: bool,
    /// Record which expression each instruction came from.
    pub debug_info: bool,
    pub conventions: Conventions,
}

/// What an entry point does to its outputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Conventions {
    pub flip_y: bool,
    pub point_size: bool,
    pub clamp_depth: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Discard {
    /// The function has nothing to do with it.
    #[default]
    Unused,
    Demote,
    Kill,
    /// Set a flag that masks later writes, and kill the invocation at the very end.
    Flag,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Context {
    pub checked: bool,
    pub debug_info: bool,
    pub discard: Discard,
    pub overrides: Fixed,
    pub is_entry: bool,
    pub conventions: Conventions,
    /// Set if it uses an input or an output, as each stage has its own variables for those.
    pub stage: Option<Stage>,
    /// Inherited from a caller.
    pub precise: bool,
    /// An index that comes from another function may differ between invocations.
    pub non_uniform: bool,
    /// The resources that the entry point makes references to. Each is numbered from 1.
    pub referred: Vec<Decl>,
    /// The arguments that are built into the instance, by their positions.
    pub constants: Vec<(usize, Value)>,
    /// Whether some callee's footprint may matter, so that it is worth asking for.
    pub is_particular: bool,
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
    View(Type<'db>, Rules),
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
        let footprint = footprint(db, decl);
        let discard = match (footprint.discards, settings.can_demote) {
            (false, _) => Discard::Unused,
            (true, true) => Discard::Demote,
            (true, false) if footprint.discard_continues => Discard::Flag,
            (true, false) => Discard::Kill,
        };
        let mut conventions = settings.conventions;
        // Its positions go on to the next stage, which flips them.
        conventions.flip_y &= footprint.stage != Some(Stage::TessControl);
        let context = Context {
            checked: settings.checked,
            debug_info: settings.debug_info,
            discard,
            overrides: overrides.clone(),
            is_entry: true,
            conventions,
            stage: footprint.stage,
            non_uniform: footprint.non_uniform,
            referred: footprint.referred.clone(),
            is_particular: footprint.is_particular(),
            ..Context::default()
        };
        Self::new(db, decl, Vec::new(), context)
    }

    /// `constants` gives the arguments that are known, and is called only if they matter.
    pub(crate) fn callee(
        db: &'db dyn Db,
        decl: Decl,
        shapes: Vec<Shape<'db>>,
        caller: &Context,
        precise: bool,
        constants: impl FnOnce() -> Vec<(usize, Value)>,
    ) -> Self {
        let mut context = Context {
            checked: caller.checked,
            debug_info: caller.debug_info,
            precise,
            non_uniform: caller.non_uniform,
            ..Context::default()
        };
        if shapes
            .iter()
            .any(|it| matches!(it.root, ShapeRoot::Global(decl) if is_varying(db, decl)))
        {
            context.stage = caller.stage;
        }
        if caller.is_particular || caller.discard != Discard::Unused || !caller.overrides.is_empty()
        {
            let footprint = footprint(db, decl);
            if footprint.discards || footprint.writes_resources && caller.discard == Discard::Flag {
                context.discard = caller.discard;
            }
            context
                .overrides
                .extend(caller.overrides.iter().filter(|(it, _)| footprint.overrides.contains(it)));
            context.is_particular = footprint.is_particular();
            if footprint.uses_varyings {
                (context.conventions, context.stage) = (caller.conventions, caller.stage);
            }
            if footprint.uses_references {
                context.referred = caller.referred.clone();
            }
            if footprint.wants_constants {
                context.constants = constants();
            }
        }
        Self::new(db, decl, shapes, context)
    }

    /// The stage whose variable this instance means by a global, if that is an input or an output.
    pub fn stage_of(self, db: &'db dyn Db, global: Decl) -> Option<Stage> {
        self.context(db).stage.filter(|_| is_varying(db, global))
    }
}

fn is_varying(db: &dyn Db, global: Decl) -> bool {
    matches!(global.global(db).memory.space, Space::Input | Space::Output)
}

/// The part of a function's effects that changes generated code.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Footprint {
    pub discards: bool,
    pub writes_resources: bool,
    pub overrides: Vec<Decl>,
    /// The globals that an entry point must initialize with code.
    pub initialized: Vec<Decl>,
    stage: Option<Stage>,
    discard_continues: bool,
    uses_varyings: bool,
    uses_references: bool,
    pub wants_constants: bool,
    non_uniform: bool,
    /// Empty but for an entry point.
    referred: Vec<Decl>,
}

impl Footprint {
    fn is_particular(&self) -> bool {
        self.uses_varyings || self.uses_references || self.wants_constants
    }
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
    let stage = decl.function(db).entry.as_ref().map(|entry| entry.stage);
    let referred = effects.globals.iter().filter(|(_, usage)| usage.referred && stage.is_some());
    Footprint {
        stage,
        discard_continues: effects.discards && decl.body(db).policy.discard_continues,
        uses_varyings: effects.globals.iter().any(|&(decl, _)| is_varying(db, decl)),
        uses_references: effects.uses_references,
        wants_constants: effects.wants_constants,
        non_uniform: effects.non_uniform,
        referred: referred.map(|&(decl, _)| decl).collect(),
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
    if cfg!(debug_assertions) && function.failure.is_none() {
        assert_eq!(function.verify(db), Ok(()), "in `{}`", function.name);
    }
    function
}
