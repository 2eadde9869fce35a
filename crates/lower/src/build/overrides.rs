//! Overrides that the pipeline decides, and formulas over them.
//!
//! A specialization constant's default is a literal, so it cannot follow another constant. An
//! override whose default is a formula therefore defaults to a marker, and stands for its formula
//! while it still holds that marker.

use relight_hir::overrides::{Fixed, default_formula, dependency_order};
use relight_hir::{Body, Db, Decl, Formula, Lane, Op, Policy, Scalar, Setting, Type, Value};

use super::builder::Builder;
use super::promotion::Storage;
use super::{Frame, Lowerer};
use crate::instance::Context;
use crate::ir::{Function, InstKind, Merge, Terminator, ValueId};

const INTEGER_MARKER: i64 = 0x8000_ABCD;

/// The type of an override's specialization constant. A `bool` has no room for a marker.
pub fn storage_type(db: &dyn Db, decl: Decl) -> Scalar {
    match decl.as_override(db).scalar {
        Scalar::Bool if default_formula(db, decl).is_some() => Scalar::U32,
        scalar => scalar,
    }
}

/// What the specialization constant holds until the pipeline sets it.
pub fn placeholder_default(db: &dyn Db, decl: Decl) -> Lane {
    let scalar = storage_type(db, decl);
    match &decl.as_override(db).default {
        Some(Setting::Known(value)) => value.first(),
        Some(Setting::Formula(_)) if scalar.is_float() => Lane::from_float(f64::INFINITY),
        Some(Setting::Formula(_)) => Lane::from_number(INTEGER_MARKER, scalar),
        // One and not zero, as it may be a length.
        None => Lane::from_number(1, scalar),
    }
}

/// A function without branches that returns an array length or a workgroup size, as a `u32`.
pub fn lower_length<'db>(
    db: &'db dyn Db,
    formula: Formula<'db>,
    overrides: &Fixed,
) -> Function<'db> {
    let context = Context { overrides: overrides.clone(), ..Context::default() };
    let body =
        Body { policy: Policy { total_arithmetic: true, ..Policy::default() }, ..Body::default() };
    let builder = Builder::new(db, "length".into(), Type::U32, 0);
    let mut lowerer = Lowerer::new(db, &context, &body, formula_frame(db, formula), builder);
    let length = lowerer.formula(formula);
    let length = lowerer.b.unsigned(length);
    lowerer.b.terminate(Merge::None, Terminator::Return(Some(length)));
    let mut function = lowerer.b.finish();
    function.remove_dead_code();
    function
}

fn formula_frame<'db>(db: &'db dyn Db, formula: Formula<'db>) -> Frame<'db> {
    let exprs = formula.exprs(db);
    Frame::new(exprs, vec![Storage::Value; exprs.nodes().len()], true)
}

impl<'db> Lowerer<'_, 'db> {
    /// The current block must dominate the rest of the function.
    pub(super) fn formula(&mut self, formula: Formula<'db>) -> ValueId {
        let outer = std::mem::replace(&mut self.frame, formula_frame(self.db, formula));
        self.evaluate(self.frame.exprs.all());
        let inner = std::mem::replace(&mut self.frame, outer);
        ValueId(inner.results.last().copied().unwrap_or_default())
    }

    /// Evaluates a formula in any block.
    pub(super) fn formula_in_place(&mut self, formula: Formula<'db>) -> ValueId {
        let available = self.overrides.clone();
        let value = self.formula(formula);
        self.overrides = available;
        value
    }

    pub(super) fn setting(&mut self, setting: &Setting<'db>, ty: Type<'db>) -> ValueId {
        let value = match setting {
            Setting::Known(value) => return self.b.constant(ty, value.clone()),
            Setting::Formula(formula) => self.formula(*formula),
        };
        self.convert(value, ty)
    }

    pub(super) fn override_value(&mut self, decl: Decl) -> ValueId {
        let is_open = |decl| !self.overrides.contains_key(&decl) && !self.fixed.contains_key(&decl);
        for decl in dependency_order(self.db, vec![decl], is_open) {
            if !self.overrides.contains_key(&decl) {
                let ty = Type::Scalar(decl.as_override(self.db).scalar);
                let value = match self.fixed.get(&decl) {
                    Some(&lane) => self.b.constant(ty, Value::scalar(lane)),
                    None => self.specialized(decl, ty),
                };
                self.overrides.insert(decl, value);
            }
        }
        self.overrides[&decl]
    }

    fn specialized(&mut self, decl: Decl, ty: Type<'db>) -> ValueId {
        let stored = Type::Scalar(storage_type(self.db, decl));
        let given = self.b.push(InstKind::Override(decl), stored, &[]);
        let Some(formula) = default_formula(self.db, decl) else { return given };
        let is_unset = if stored.scalar().is_some_and(Scalar::is_float) {
            // By its bits, as a driver may assume that no float is infinite.
            let wide = self.convert(given, Type::F32);
            let bits = self.b.bitcast(wide, Type::U32);
            self.b.with_number(Op::Equal, bits, f32::INFINITY.to_bits().into())
        } else {
            self.b.with_number(Op::Equal, given, INTEGER_MARKER)
        };
        let (default, given) = (self.formula(formula), self.convert(given, ty));
        self.b.select(is_unset, default, given)
    }
}
