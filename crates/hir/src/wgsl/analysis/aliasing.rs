//! A call must not let a function reach memory by two names if it writes through either.

use crate::wgsl::Item;
use crate::{Body, Code, Db, Decl, Diagnostic, ExprId, ExprKind, Site, Space, Usage, report};

fn conflict(a: Usage, b: Usage) -> bool {
    a.written && (b.read || b.written) || b.written && a.read
}

pub(super) fn check(db: &dyn Db, item: Item, body: &Body, diagnostics: &mut Vec<Diagnostic>) {
    let exprs = &body.exprs;
    let site = |origin| Site { decl: Decl::Wgsl(item), node: origin };
    for call in exprs.nodes() {
        let ExprKind::Call { callee, args } = call.kind else { continue };
        let is_pointer =
            |arg: &ExprId| exprs[*arg].place.is_some_and(|it| it.space != Space::Handle);
        if !exprs.args(args).iter().any(is_pointer) {
            continue;
        }
        let effects = callee.effects(db);
        let uses = exprs.args(args).iter().zip(&effects.params).filter(|(arg, _)| is_pointer(arg));
        let pointers: Vec<_> = uses.map(|(&arg, &usage)| (exprs.root(arg), usage)).collect();
        for (index, &(root, usage)) in pointers.iter().enumerate() {
            let by_argument = pointers[..index]
                .iter()
                .any(|&(other, used)| other == root && conflict(usage, used));
            let by_name = |decl| {
                effects.globals.iter().any(|&(it, used)| it == decl && conflict(usage, used))
            };
            let how = match exprs[root].kind {
                _ if by_argument => "through two of its arguments",
                ExprKind::Global(decl) if by_name(decl) => "both through an argument and by name",
                _ => continue,
            };
            let name = &callee.function(db).name;
            let variable = item.ast(db).word(relight_syntax::wgsl::ast::NodeId(exprs[root].origin));
            let message = format!("`{name}` would reach `{variable}` {how}, and writes to it");
            report(diagnostics, Code::Aliasing, site(call.origin), message);
        }
    }
}
