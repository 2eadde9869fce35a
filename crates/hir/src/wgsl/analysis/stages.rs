//! What each shader stage may use.

use rustc_hash::FxHashMap;

use super::callee;
use crate::wgsl::Item;
use crate::wgsl::check::{CheckedBody, check_body};
use crate::{
    Access, Code, Db, Decl, Diagnostic, Effects, ExprKind, Op, Site, Space, Stage, Type, report,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Restrictions {
    fragment_only: bool,
    compute_only: bool,
    not_vertex: bool,
    pub uses_subgroups: bool,
}

impl Restrictions {
    pub fn of(db: &dyn Db, checked: &CheckedBody) -> Self {
        let mut all = Self { fragment_only: checked.discard.is_some(), ..Self::default() };
        for one in checked.body.exprs.nodes().iter().filter_map(|expr| Self::of_expr(db, expr.kind))
        {
            all.fragment_only |= one.fragment_only;
            all.compute_only |= one.compute_only;
            all.not_vertex |= one.not_vertex;
            all.uses_subgroups |= one.uses_subgroups;
        }
        all
    }

    #[inline]
    fn of_expr(db: &dyn Db, kind: ExprKind) -> Option<Self> {
        match kind {
            ExprKind::Call { callee: decl, .. } => Some(callee(db, decl).restrictions),
            ExprKind::Op { op, .. } if !op.is_constant() => Some(Self {
                fragment_only: op.uses_derivatives(),
                compute_only: matches!(op, Op::Barrier(_) | Op::UniformLoad),
                not_vertex: matches!(op, Op::Atomic(_) | Op::Subgroup(_)),
                uses_subgroups: matches!(op, Op::Subgroup(_)),
            }),
            _ => None,
        }
    }

    fn forbids(self, stage: Stage) -> bool {
        self.fragment_only && stage != Stage::Fragment
            || self.compute_only && stage != Stage::Compute
            || self.not_vertex && stage == Stage::Vertex
    }
}

pub(super) fn check_entry_point(
    db: &dyn Db,
    item: Item,
    stage: Stage,
    effects: &Effects,
    restrictions: Restrictions,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let entry = item.name_site(db);
    if restrictions.forbids(stage) {
        let message = format!("this cannot be used in a {} shader", stage.name());
        report(diagnostics, Code::WrongStage, culprit(db, item, stage), message)
            .related(entry, "it is reached from this entry point");
    }
    let mut bindings = FxHashMap::default();
    for &(decl, _) in &effects.globals {
        let global = decl.global(db);
        let (name, space) = (&global.name, global.memory.space);
        let is_writable = match global.ty {
            Type::Image(image) => image.access().is_some_and(|access| access != Access::Read),
            _ => space == Space::Storage && global.memory.access != Access::Read,
        };
        if space == Space::Workgroup && stage != Stage::Compute
            || is_writable && stage == Stage::Vertex
        {
            let what = if is_writable { "a writable resource" } else { "a workgroup variable" };
            let message = format!("a {} shader cannot use `{name}`, which is {what}", stage.name());
            report(diagnostics, Code::WrongStage, entry, message)
                .related(decl.site(db), "declared here");
        }
        // All push constants compete for the one slot that has no binding.
        if (global.binding.is_some() || space == Space::PushConstant)
            && let Some(other) =
                bindings.insert((global.binding, space == Space::PushConstant), decl)
        {
            let shared = if global.binding.is_some() {
                "have the same group and binding"
            } else {
                "are both `immediate`"
            };
            let message = format!(
                "`{}` and `{name}` {shared}, and one entry point uses both",
                other.global(db).name
            );
            report(diagnostics, Code::Interface, decl.site(db), message)
                .related(other.site(db), "this is the other")
                .related(entry, "this is the entry point");
        }
    }
}

/// Follows calls down to something that `stage` cannot use.
fn culprit(db: &dyn Db, mut item: Item, stage: Stage) -> Site {
    loop {
        let checked = check_body(db, item);
        let mut exprs = checked.body.exprs.nodes().iter();
        match exprs
            .find(|expr| Restrictions::of_expr(db, expr.kind).is_some_and(|it| it.forbids(stage)))
        {
            Some(expr) if let ExprKind::Call { callee: Decl::Wgsl(inner), .. } = expr.kind => {
                item = inner
            }
            Some(expr) => return Site { decl: Decl::Wgsl(item), node: expr.origin },
            None => return item.site(checked.discard.unwrap_or_default()),
        }
    }
}
