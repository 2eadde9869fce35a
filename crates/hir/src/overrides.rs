//! Gives overrides their values, and finds the errors that those values cause.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::eval::{self, check_operands, convert_lane, evaluate};
use crate::layout::Rules;
use crate::{Code, Db, Decl, Diagnostic, ExprId, ExprKind, Exprs, Formula, Lane, Length, Module};
use crate::{Scalar, Setting, Site, Type, Value, report};

/// The overrides whose values are fixed at compile time.
pub type Fixed = Vec<(Decl, Lane)>;

/// Returns the fixed overrides that `entries` use, in dependency order.
///
/// `given` holds values by name or by id. With `freeze`, every other override takes its default.
pub fn resolve(
    db: &dyn Db,
    module: &Module,
    entries: &[Decl],
    given: &[(String, f64)],
    freeze: bool,
) -> Result<Fixed, Vec<Diagnostic>> {
    if given.is_empty() && (!freeze || module.overrides.is_empty()) {
        return Ok(Vec::new());
    }
    let mut state = Evaluator { db, values: FxHashMap::default(), errors: Vec::new() };
    given.iter().for_each(|(key, value)| state.assign(module, key, *value));

    let mut roots = Vec::new();
    for &entry in entries {
        roots.extend(&entry.effects(db).overrides);
        roots.extend(entry_formulas(db, entry).iter().flat_map(|it| it.exprs(db).overrides()));
    }
    let used = dependency_order(db, roots, |_| true);
    if freeze && state.errors.is_empty() {
        used.iter().for_each(|&decl| state.freeze(decl));
    }
    if state.errors.is_empty() {
        state.check_functions(entries);
        entries.iter().for_each(|&entry| state.check_entry(module, entry));
    }
    if !state.errors.is_empty() {
        let mut seen = FxHashSet::default();
        state.errors.retain(|error| seen.insert((error.site, error.message.clone())));
        return Err(state.errors);
    }
    Ok(used.into_iter().filter_map(|decl| Some((decl, *state.values.get(&decl)?))).collect())
}

/// `roots` and the overrides that their defaults use, each after those that it needs.
///
/// Only the defaults of overrides for which `follow` holds are looked into.
pub fn dependency_order(db: &dyn Db, roots: Vec<Decl>, follow: impl Fn(Decl) -> bool) -> Vec<Decl> {
    let mut order = Vec::new();
    let mut seen = FxHashSet::default();
    let mut stack: Vec<_> = roots.into_iter().rev().map(|decl| (decl, false)).collect();
    while let Some((decl, expanded)) = stack.pop() {
        if expanded {
            order.push(decl);
        } else if seen.insert(decl) {
            stack.push((decl, true));
            if let Some(formula) = default_formula(db, decl).filter(|_| follow(decl)) {
                stack.extend(formula.exprs(db).overrides().map(|inner| (inner, false)));
            }
        }
    }
    order
}

/// The default of an override, if it depends on other overrides.
pub fn default_formula(db: &dyn Db, decl: Decl) -> Option<Formula<'_>> {
    decl.as_override(db).default.as_ref()?.formula()
}

/// The specialization constant id of each override: its own, or else the lowest free one.
pub fn spec_ids(db: &dyn Db, module: &Module) -> Vec<(Decl, u32)> {
    let own = |decl: &Decl| decl.as_override(db).id;
    let taken: FxHashSet<_> = module.overrides.iter().filter_map(own).collect();
    let mut free = (0..).filter(|id| !taken.contains(id));
    let with_id = |decl: &Decl| Some((*decl, own(decl).or_else(|| free.next())?));
    module.overrides.iter().filter_map(with_id).collect()
}

/// The formulas in an entry point's attributes, and in the globals that it uses.
pub fn entry_formulas(db: &dyn Db, entry: Decl) -> Vec<Formula<'_>> {
    let mut formulas = Vec::new();
    if let Some(interface) = &entry.function(db).entry {
        let settings = interface.workgroup_size.iter().flatten().chain(&interface.subgroup_size);
        formulas.extend(settings.filter_map(Setting::formula));
    }
    for (decl, _) in &entry.effects(db).globals {
        let global = decl.global(db);
        formulas.extend(global.initial.as_ref().and_then(Setting::formula));
        formulas.extend(length_formula(db, global.ty));
    }
    formulas
}

fn length_formula<'db>(db: &'db dyn Db, ty: Type<'db>) -> Option<Formula<'db>> {
    match (ty, ty.elements(db)) {
        (Type::Bytes(Length::Formula(formula)), _) | (_, Some((_, Length::Formula(formula)))) => {
            Some(formula)
        }
        _ => None,
    }
}

/// Says what is wrong with indexing `length` elements at `index`, if anything.
pub(crate) fn index_problem(index: i128, length: Option<u32>) -> Option<String> {
    match length {
        Some(length) if !(0..length.into()).contains(&index) => {
            Some(format!("the index {index} is not in the range 0 to {}", length - 1))
        }
        _ => (index < 0).then(|| format!("the index {index} is negative")),
    }
}

struct Evaluator<'db> {
    db: &'db dyn Db,
    values: FxHashMap<Decl, Lane>,
    errors: Vec<Diagnostic>,
}

impl<'db> Evaluator<'db> {
    fn assign(&mut self, module: &Module, key: &str, value: f64) {
        let db = self.db;
        let id = key.parse().ok();
        let names = |decl: &&Decl| {
            let it = decl.as_override(db);
            it.name == key || id.is_some() && it.id == id
        };
        let Some(&decl) = module.overrides.iter().find(names) else {
            let all = module.overrides.iter().map(|decl| &decl.as_override(db).name);
            let message = format!("there is no override `{key}`");
            report(&mut self.errors, Code::Override, None, message).suggest(key, all);
            return;
        };
        let scalar = decl.as_override(db).scalar;
        let (low, high) = scalar.range();
        let is_valid =
            !scalar.is_integer() || value.fract() == 0.0 && (low..=high).contains(&(value as i128));
        match convert_lane(Lane::from_float(value), Scalar::AbstractFloat, scalar) {
            Ok(lane) if is_valid && value.is_finite() => _ = self.values.insert(decl, lane),
            _ => {
                let value = format!("{value:?}");
                let (value, ty) = (value.trim_end_matches(".0"), scalar.name());
                let message = format!("{value} is not a valid `{ty}` for `{key}`");
                report(&mut self.errors, Code::Override, decl.site(db), message);
            }
        }
    }

    fn freeze(&mut self, decl: Decl) {
        if self.values.contains_key(&decl) {
            return;
        }
        let it = decl.as_override(self.db);
        let Some(default) = &it.default else {
            let message = format!("the override `{}` has no value", it.name);
            report(&mut self.errors, Code::Override, decl.site(self.db), message)
                .help(format!("pass `--override {}=VALUE`", it.name));
            return;
        };
        if let Some(value) = self.setting(default) {
            self.values.insert(decl, value.first());
        }
    }

    fn setting(&mut self, setting: &Setting<'db>) -> Option<Value> {
        match setting {
            Setting::Known(value) => Some(value.clone()),
            Setting::Formula(formula) => {
                self.run(formula.exprs(self.db), formula.site(self.db).decl).pop()?
            }
        }
    }

    /// The value of an integer setting, which must be above zero.
    fn positive(&mut self, setting: &Setting<'db>, what: &str) -> Option<u32> {
        let value = self.setting(setting)?.first().int(Scalar::AbstractInt);
        if value <= 0 {
            let site = setting.formula().map(|formula| formula.site(self.db));
            report(
                &mut self.errors,
                Code::Override,
                site,
                format!("{what} must be above 0, not {value}"),
            );
            return None;
        }
        Some(value as u32)
    }

    fn length(&mut self, ty: Type<'db>) -> Option<u32> {
        self.positive(&Setting::Formula(length_formula(self.db, ty)?), "a length")
    }

    fn check_entry(&mut self, module: &Module, entry: Decl) {
        let db = self.db;
        for (decl, _) in &entry.effects(db).globals {
            let global = decl.global(db);
            global.initial.iter().for_each(|initial| _ = self.setting(initial));
            let Some(length) = self.length(global.ty) else { continue };
            let problem = match global.ty {
                Type::Bytes(_) => buffer_size_problem(length, module.buffer_unit),
                ty => (Rules::STD430.stride(db, ty).checked_mul(length).is_none())
                    .then(|| format!("with {length} elements, this is past the limit of 4 GiB")),
            };
            if let Some(problem) = problem {
                report(&mut self.errors, Code::Override, decl.site(db), problem);
            }
        }
        let Some(interface) = &entry.function(db).entry else { return };
        let sizes = interface.workgroup_size.iter().flatten();
        let sizes: Vec<_> = sizes.map(|size| self.positive(size, "a workgroup size")).collect();
        let subgroup = interface.subgroup_size.as_ref();
        if let Some(size) = subgroup.and_then(|size| self.positive(size, "a subgroup size"))
            && let Some(problem) = subgroup_size_problem(size, sizes[0])
        {
            report(&mut self.errors, Code::Override, entry.site(db), problem);
        }
    }

    fn check_functions(&mut self, entries: &[Decl]) {
        let mut seen = FxHashSet::default();
        let mut pending = entries.to_vec();
        // Through a length, an override reaches functions that never name it.
        let mut globals = entries.iter().flat_map(|entry| &entry.effects(self.db).globals);
        let has_lengths =
            globals.any(|it| length_formula(self.db, it.0.global(self.db).ty).is_some());
        while let Some(function) = pending.pop() {
            let is_reached = has_lengths || !function.effects(self.db).overrides.is_empty();
            if !seen.insert(function) || !is_reached {
                continue;
            }
            let exprs = &function.body(self.db).exprs;
            self.run(exprs, function);
            pending.extend(exprs.nodes().iter().filter_map(|expr| match expr.kind {
                ExprKind::Call { callee, .. } => Some(callee),
                _ => None,
            }));
        }
    }

    /// Returns the value of each expression that constants and fixed overrides decide.
    fn run(&mut self, exprs: &Exprs<'db>, decl: Decl) -> Vec<Option<Value>> {
        let mut values: Vec<Option<Value>> = Vec::with_capacity(exprs.nodes().len());
        while let Some(expr) = exprs.nodes().get(values.len()) {
            if let ExprKind::Guard { condition, when, join } = expr.kind
                && let Some(decided) = values[condition.index()].clone()
                && decided.first().is_true() != when
            {
                values.resize(join.index(), None);
                values.push(Some(decided));
                continue;
            }
            let value =
                self.step(exprs, ExprId(values.len() as u32), &values).unwrap_or_else(|message| {
                    report(
                        &mut self.errors,
                        Code::Override,
                        Site { decl, node: expr.origin },
                        message,
                    );
                    None
                });
            values.push(value);
        }
        values
    }

    fn step(
        &mut self,
        exprs: &Exprs<'db>,
        id: ExprId,
        values: &[Option<Value>],
    ) -> eval::Result<Option<Value>> {
        let known = |id: ExprId| values[id.index()].as_ref();
        let ty = exprs[id].ty;
        let mut element = |base: ExprId, index: i128| {
            let base_type = exprs[base].ty;
            let length = base_type.part_count(self.db).or_else(|| self.length(base_type));
            index_problem(index, length).map_or(Ok(()), Err)?;
            Ok(known(base).map(|value| value.part(index as u32, ty)))
        };
        Ok(match exprs[id].kind {
            ExprKind::Constant(index) => Some(exprs.constant(index).clone()),
            ExprKind::Part { base, index } => return element(base, index.into()),
            ExprKind::Index { base, index } => match known(index) {
                Some(value) => return element(base, value.first().int(Scalar::AbstractInt)),
                None => None,
            },
            ExprKind::Override(decl) => self.values.get(&decl).map(|&lane| Value::scalar(lane)),
            ExprKind::Swizzle { base, lanes } => {
                known(base).map(|it| it.swizzle(&lanes[..ty.lanes().into()]))
            }
            ExprKind::Join { guard, value } => match exprs[guard].kind {
                ExprKind::Guard { condition, .. } => known(condition).and(known(value)).cloned(),
                _ => None,
            },
            ExprKind::Op { op, args } => {
                let args = exprs.args(args);
                let all: Option<SmallVec<_, 4>> =
                    args.iter().map(|&arg| Some((exprs[arg].ty, known(arg)?))).collect();
                if let Some(all) = all.filter(|_| op.is_constant()) {
                    return evaluate(self.db, op, &all, ty).map(Some);
                }
                let bytes = args
                    .first()
                    .map(|&arg| exprs[arg].ty)
                    .filter(|it| matches!(it, Type::Bytes(_)));
                let bytes =
                    bytes.and_then(|it| self.length(it)).map(|it| Type::Bytes(Length::Fixed(it)));
                let operand = |index: usize| {
                    let arg = *args.get(index)?;
                    Some((bytes.filter(|_| index == 0).unwrap_or(exprs[arg].ty), known(arg)))
                };
                check_operands(self.db, op, operand, ty)?;
                None
            }
            _ => None,
        })
    }
}

pub(crate) fn buffer_size_problem(size: u32, unit: u32) -> Option<String> {
    (!size.is_multiple_of(unit))
        .then(|| format!("the size of a buffer must be a multiple of {unit}, not {size}"))
}

/// Says what is wrong with a required subgroup size, if anything.
pub(crate) fn subgroup_size_problem(size: u32, workgroup_width: Option<u32>) -> Option<String> {
    if !size.is_power_of_two() {
        return Some(format!("the subgroup size {size} is not a power of two"));
    }
    let width = workgroup_width.filter(|width| width % size != 0)?;
    Some(format!("the workgroup width {width} is not a multiple of the subgroup size {size}"))
}
