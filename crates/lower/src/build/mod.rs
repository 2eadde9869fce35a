//! Builds the SSA of one instance in a single pass over its typed body.
//!
//! Control flow is structured, so phis are placed as each construct ends, as in Brandis and
//! Mössenböck's "Single-pass generation of static single-assignment form for structured languages".

mod arithmetic;
mod bit_widths;
mod bounds;
mod builder;
mod calls;
mod control;
mod entry;
mod expressions;
mod images;
mod loops;
mod memory;
mod overrides;
mod places;
mod promotion;
mod raw_memory;
mod references;
mod returns;
mod unrolling;

use relight_hir::{Body, Db, Decl, EntryPoint, ExprId, Exprs, Lane, Policy, Type};
use rustc_hash::FxHashMap;

use self::builder::Builder;
use self::control::Control;
pub use self::overrides::{lower_length, placeholder_default, storage_type};
use self::places::{Place, PlaceId};
pub use self::places::{is_array_of_vectors, is_raw_uniform, stored_type};
use self::promotion::Storage;
use crate::Instance;
use crate::instance::Context;
use crate::ir::{Function, ValueId};

struct Lowerer<'a, 'db> {
    db: &'db dyn Db,
    context: &'a Context,
    policy: Policy,
    b: Builder<'db>,
    body: &'a Body<'db>,
    frame: Frame<'db>,
    /// The present value of each variable that lives in SSA values, by its expression.
    variables: Vec<ValueId>,
    places: Vec<Place<'db>>,
    control: Control,
    /// The highest values of the counters of the loops around this point.
    ceilings: Vec<(ValueId, i128)>,
    globals: FxHashMap<Decl, PlaceId>,
    /// The numbers of the context's `referred`.
    referred: FxHashMap<Decl, u32>,
    /// The context's `overrides`.
    fixed: FxHashMap<Decl, Lane>,
    /// The overrides that have been computed where they dominate everything.
    overrides: FxHashMap<Decl, ValueId>,
    /// The variables that hold constants, so that those can be indexed.
    tables: FxHashMap<ValueId, PlaceId>,
    entry: Option<&'db EntryPoint<'db>>,
    /// What the function returns in the source, which for an entry point is its outputs.
    result: Type<'db>,
    /// Whether some place may be in any of several resources.
    has_choices: bool,
}

/// The expressions that are being lowered: those of the body, or of a formula.
struct Frame<'db> {
    exprs: &'db Exprs<'db>,
    /// A `PlaceId` for a place, and otherwise a `ValueId`.
    results: Vec<u32>,
    storage: Vec<Storage>,
    /// Copies in memory of the values that are indexed at run time.
    copies: FxHashMap<ExprId, PlaceId>,
    /// Nothing in a formula has an effect, so it needs no branches.
    is_formula: bool,
}

impl<'db> Frame<'db> {
    fn new(exprs: &'db Exprs<'db>, storage: Vec<Storage>, is_formula: bool) -> Self {
        Self {
            exprs,
            results: vec![0; exprs.nodes().len()],
            storage,
            copies: FxHashMap::default(),
            is_formula,
        }
    }
}

impl<'a, 'db> Lowerer<'a, 'db> {
    fn new(
        db: &'db dyn Db,
        context: &'a Context,
        body: &'a Body<'db>,
        frame: Frame<'db>,
        b: Builder<'db>,
    ) -> Self {
        let mut policy = body.policy;
        policy.memory_safety &= context.checked;
        policy.precise |= context.precise;
        let count = frame.results.len();
        Self {
            db,
            context,
            policy,
            b,
            body,
            frame,
            variables: vec![ValueId::default(); count],
            places: Vec::with_capacity(count / 2 + 4),
            control: Control::default(),
            ceilings: Vec::new(),
            globals: FxHashMap::default(),
            referred: context.referred.iter().copied().zip(1..).collect(),
            fixed: context.overrides.iter().copied().collect(),
            overrides: FxHashMap::default(),
            tables: FxHashMap::default(),
            entry: None,
            result: Type::Void,
            has_choices: false,
        }
    }
}

pub(crate) fn lower_instance<'db>(db: &'db dyn Db, instance: Instance<'db>) -> Function<'db> {
    let (decl, context) = (instance.decl(db), instance.context(db));
    let (function, body) = (decl.function(db), decl.body(db));
    let entry = function.entry.as_deref().filter(|_| context.is_entry);
    let result = if entry.is_some() { Type::Void } else { function.result };
    let builder = Builder::new(db, function.name.clone(), result, body.exprs.nodes().len());
    let frame = Frame::new(&body.exprs, promotion::plan(db, body), false);
    let mut lowerer = Lowerer::new(db, context, body, frame, builder);
    lowerer.entry = entry;
    match entry {
        Some(entry) => lowerer.enter_stage(decl, function, entry),
        None => lowerer.receive_params(function, instance.shapes(db)),
    }
    lowerer.evaluate(body.prologue);
    lowerer.function_body(&body.block, function.result);
    lowerer.b.f.precise = lowerer.policy.precise;
    lowerer.b.finish()
}
