//! The typed form as an indented tree, for people.

mod interface;

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Block, Body, Db, Decl, ExprId, ExprKind, Exprs, Meaning, Module, Run, Setting, Site, Stmt,
    Type, WrittenType,
};

/// Indentation stops growing here, so that a long chain of operators prints in linear space.
const MAX_INDENT: usize = 60;

/// Spells a type, in the language that the reader wrote.
pub type TypeName = for<'db> fn(&'db dyn Db, Type<'db>) -> String;

/// Finds the line of a site, and the text that is there.
pub type Locate<'a> = dyn FnMut(Site) -> Option<(usize, String)> + 'a;

/// Prints a checked file: its declarations, and then the interface of each of `entries`.
pub fn tree(
    db: &dyn Db,
    declarations: &[Decl],
    entries: &[Decl],
    module: &Module,
    type_name: TypeName,
    locate: &mut Locate,
) -> String {
    let mut printer = Printer {
        db,
        type_name,
        bindings: crate::bindings::settle(&module.claims, |_| true),
        locate,
        out: String::new(),
        shown: FxHashSet::default(),
    };
    let made = entries.iter().filter(|it| !declarations.contains(it));
    declarations.iter().chain(made).for_each(|&decl| printer.declaration(decl));
    entries.iter().for_each(|&entry| printer.interface(entry));
    printer.out
}

struct Printer<'a, 'b, 'db> {
    db: &'db dyn Db,
    locate: &'a mut Locate<'b>,
    type_name: TypeName,
    bindings: FxHashMap<Decl, crate::Binding>,
    out: String,
    /// The expressions of the current declaration that have been printed.
    shown: FxHashSet<ExprId>,
}

impl<'db> Printer<'_, '_, 'db> {
    fn line(&mut self, site: Option<Site>, depth: usize, text: &str) {
        let number = site.and_then(&mut self.locate).map_or(String::new(), |it| it.0.to_string());
        _ = writeln!(
            self.out,
            "{number:>4} {:indent$}{text}",
            "",
            indent = 2 * depth.min(MAX_INDENT)
        );
    }

    fn name(&self, ty: Type<'db>) -> String {
        (self.type_name)(self.db, ty)
    }

    fn text(&mut self, site: Site) -> String {
        (self.locate)(site).map(|it| it.1).unwrap_or_default()
    }

    fn binding(&self, decl: Decl) -> Option<crate::Binding> {
        let global = decl.global(self.db);
        global.binding.or(self.bindings.get(&global.claimant.unwrap_or(decl)).copied())
    }

    fn declaration(&mut self, decl: Decl) {
        let (db, site) = (self.db, Some(decl.site(self.db)));
        let name = self.text(decl.site(db));
        self.shown.clear();
        match decl.meaning(db) {
            Meaning::Function(function) => {
                self.line(site, 0, &format!("function {name}: {}", self.name(function.result)));
                let body = decl.body(db);
                self.run(
                    decl,
                    &body.exprs,
                    Run { start: 0, end: function.params.len() as u32 },
                    None,
                    1,
                );
                self.block(decl, body, &body.block, 1);
            }
            Meaning::Global(global) => {
                let memory =
                    format!("{} {}", global.memory.space.name(), global.memory.access.name());
                let binding = self
                    .binding(decl)
                    .map_or(String::new(), |it| format!(", set {} binding {}", it.set, it.binding));
                self.line(
                    site,
                    0,
                    &format!("global {name}: {} ({memory}{binding})", self.name(global.ty)),
                );
                if let (Decl::Hlsl(_), Type::Struct(it), true) =
                    (decl, global.contents(db), global.memory.space.has_layout())
                {
                    self.members(it, Some(global.rules));
                }
                global.initial.iter().for_each(|initial| self.setting(initial, global.ty, site));
            }
            Meaning::Override(it) => {
                self.line(site, 0, &format!("override {name}: {}", it.scalar.name()));
                it.default
                    .iter()
                    .for_each(|default| self.setting(default, Type::Scalar(it.scalar), site));
            }
            &Meaning::Const(ty, ref value) => {
                self.line(
                    site,
                    0,
                    &format!("const {name}: {} = {}", self.name(ty), value.display(db, ty)),
                );
            }
            &Meaning::Type(WrittenType { ty: Type::Struct(it), .. })
                if it.decl(db) == Some(decl) =>
            {
                // Which rules apply in HLSL depends on the buffer, and is shown with that.
                if let Decl::Hlsl(_) = decl {
                    self.line(site, 0, &format!("struct {name}"));
                    return self.members(it, None);
                }
                let layout = crate::layout::Rules::STD430.members(db, it);
                self.line(
                    site,
                    0,
                    &format!(
                        "struct {name} (size {}, align {})",
                        layout.whole.size, layout.whole.align
                    ),
                );
                self.members(it, Some(crate::layout::Rules::STD430));
            }
            Meaning::Type(it) => self.line(site, 0, &format!("alias {name}: {}", self.name(it.ty))),
            Meaning::Invalid => {}
        }
    }

    fn members(&mut self, ty: crate::StructType<'db>, rules: Option<crate::layout::Rules>) {
        for (index, member) in ty.members(self.db).iter().enumerate() {
            let offset = rules.map_or(String::new(), |it| {
                format!(" (offset {})", it.members(self.db, ty).offsets[index])
            });
            self.line(None, 1, &format!("{}: {}{offset}", member.name, self.name(member.ty)));
        }
    }

    fn setting(&mut self, setting: &Setting<'db>, ty: Type<'db>, site: Option<Site>) {
        match setting {
            Setting::Known(value) => self.line(
                site,
                1,
                &format!("constant {}: {}", value.display(self.db, ty), self.name(ty)),
            ),
            Setting::Formula(formula) => {
                let exprs = formula.exprs(self.db);
                self.run(formula.site(self.db).decl, exprs, exprs.all(), None, 1);
            }
        }
    }

    fn block(&mut self, decl: Decl, body: &Body<'db>, block: &Block, depth: usize) {
        let exprs = &body.exprs;
        let site = |id: ExprId| Some(Site { decl, node: exprs[id].origin });
        let operand = |stmt: &Stmt| match *stmt {
            Stmt::Switch { selector: id, .. }
            | Stmt::BreakIf { condition: id, .. }
            | Stmt::Return(Some(id)) => Some(id),
            _ => None,
        };
        let mut pending = Run::default();
        for (index, stmt) in block.stmts.iter().enumerate() {
            let title = match stmt {
                Stmt::Evaluate(run) => {
                    pending = *run;
                    self.run(
                        decl,
                        exprs,
                        *run,
                        block.stmts.get(index + 1).and_then(operand),
                        depth,
                    );
                    continue;
                }
                Stmt::If { arms, otherwise, .. } => {
                    for (index, arm) in arms.iter().enumerate() {
                        self.line(
                            site(arm.condition),
                            depth,
                            if index == 0 { "if" } else { "else if" },
                        );
                        self.expression(decl, exprs, arm.condition, depth + 1, false);
                        self.section(decl, body, "then", &arm.block, depth);
                    }
                    self.section(decl, body, "else", otherwise, depth);
                    continue;
                }
                Stmt::Loop { body: inner, continuing, .. } => {
                    self.section(decl, body, "loop", inner, depth);
                    self.section(decl, body, "continuing", continuing, depth);
                    continue;
                }
                Stmt::Switch { .. } => "switch",
                Stmt::BreakIf { when: true, .. } => "break if",
                Stmt::BreakIf { when: false, .. } => "break unless",
                Stmt::Break => "break",
                Stmt::Continue => "continue",
                Stmt::Return(_) => "return",
                Stmt::Discard => "discard",
            };
            // An operand that was computed earlier does not tell the statement's line.
            let own = operand(stmt).filter(|id| (pending.start..pending.end).contains(&id.0));
            self.line(own.and_then(site), depth, title);
            operand(stmt)
                .into_iter()
                .for_each(|id| self.expression(decl, exprs, id, depth + 1, false));
            if let Stmt::Switch { cases, .. } = stmt {
                for case in cases {
                    let values = case
                        .values
                        .iter()
                        .map(i64::to_string)
                        .chain(case.is_default.then(|| "default".into()));
                    self.line(
                        None,
                        depth + 1,
                        &format!("case {}", values.collect::<Vec<_>>().join(", ")),
                    );
                    self.block(decl, body, &case.block, depth + 2);
                }
            }
        }
    }

    fn section(&mut self, decl: Decl, body: &Body<'db>, title: &str, block: &Block, depth: usize) {
        if !block.stmts.is_empty() {
            self.line(None, depth, title);
            self.block(decl, body, block, depth + 1);
        }
    }

    /// Prints the trees in a run: its declarations, and what nothing else in it or after it uses.
    fn run(
        &mut self,
        decl: Decl,
        exprs: &Exprs<'db>,
        run: Run,
        used_next: Option<ExprId>,
        depth: usize,
    ) {
        let mut used = vec![false; (run.end - run.start) as usize];
        for id in run
            .ids()
            .flat_map(|id| children(exprs, id))
            .chain(used_next)
            .filter(|id| id.0 >= run.start)
        {
            used[(id.0 - run.start) as usize] = true;
        }
        for (id, used) in run.ids().zip(used) {
            let kind = exprs[id].kind;
            if declares(kind) || !used && !matches!(kind, ExprKind::Guard { .. }) {
                self.expression(decl, exprs, id, depth, true);
            }
        }
    }

    fn expression(
        &mut self,
        decl: Decl,
        exprs: &Exprs<'db>,
        root: ExprId,
        depth: usize,
        is_statement: bool,
    ) {
        let mut stack = vec![(root, depth, None)];
        while let Some((id, depth, parent)) = stack.pop() {
            let expr = exprs[id];
            let own = Site { decl, node: expr.origin };
            let is_named = declares(expr.kind)
                || matches!(expr.kind, ExprKind::Global(_) | ExprKind::Override(_));
            let is_use = is_named && !(is_statement && id == root);
            let name = self.text(own);
            let text = match expr.kind {
                ExprKind::Constant(index) => {
                    format!("constant {}", exprs.constant(index).display(self.db, expr.ty))
                }
                ExprKind::Override(it) => format!("override {}", it.as_override(self.db).name),
                ExprKind::Global(it) => format!("global {}", it.global(self.db).name),
                _ if is_use => format!("local {name}"),
                ExprKind::Param(_) => format!("parameter {name}"),
                ExprKind::Let(_) => format!("let {name}"),
                ExprKind::Var { .. } => format!("var {name}"),
                ExprKind::Part { base, index } => match exprs[base].ty {
                    Type::Struct(it) => {
                        format!("member {}", it.members(self.db)[index as usize].name)
                    }
                    _ => format!("element {index}"),
                },
                ExprKind::Index { .. } => "index".to_owned(),
                ExprKind::Swizzle { lanes, .. } => {
                    let letters = lanes[..expr.ty.lanes().into()]
                        .iter()
                        .map(|&it| ['x', 'y', 'z', 'w'][usize::from(it)]);
                    format!("swizzle {}", letters.collect::<String>())
                }
                ExprKind::Load(_) => "load".to_owned(),
                ExprKind::Store { .. } => "store".to_owned(),
                ExprKind::Op { op, .. } => op.to_string(),
                ExprKind::Call { callee, .. } => format!("call {}", callee.function(self.db).name),
                ExprKind::Join { guard, .. }
                    if matches!(exprs[guard].kind, ExprKind::Guard { when: true, .. }) =>
                {
                    "and then".to_owned()
                }
                ExprKind::Guarded { .. } => "if chosen".to_owned(),
                ExprKind::Guard { .. } | ExprKind::Join { .. } => "or else".to_owned(),
            };
            let place =
                expr.place.map_or(String::new(), |memory| format!(" in {}", memory.space.name()));
            // A name is one node for all its uses, so a use takes the line of what contains it.
            let site = if is_use { parent } else { Some(own) };
            let is_repeat = !is_use && !children(exprs, id).is_empty() && !self.shown.insert(id);
            let note = if is_repeat { " (from above)" } else { "" };
            self.line(site, depth, &format!("{text}: {}{place}{note}", self.name(expr.ty)));
            if !is_use && !is_repeat {
                stack.extend(
                    children(exprs, id).into_iter().rev().map(|child| (child, depth + 1, site)),
                );
            }
        }
    }
}

fn declares(kind: ExprKind) -> bool {
    matches!(kind, ExprKind::Param(_) | ExprKind::Let(_) | ExprKind::Var { .. })
}

fn children(exprs: &Exprs, id: ExprId) -> Vec<ExprId> {
    match exprs[id].kind {
        ExprKind::Let(only)
        | ExprKind::Load(only)
        | ExprKind::Var { initializer: Some(only), .. } => vec![only],
        ExprKind::Part { base, .. } | ExprKind::Swizzle { base, .. } => vec![base],
        ExprKind::Index { base: a, index: b } | ExprKind::Store { place: a, value: b } => {
            vec![a, b]
        }
        ExprKind::Op { args, .. } | ExprKind::Call { args, .. } => exprs.args(args).to_vec(),
        ExprKind::Join { guard, value }
            if let ExprKind::Guard { condition, .. } = exprs[guard].kind =>
        {
            vec![condition, value]
        }
        ExprKind::Guarded { value, .. } => vec![value],
        _ => Vec::new(),
    }
}
