//! Statements.

use relight_syntax::hlsl::ast::{DeclKind, List, Node, NodeId};
use rustc_hash::FxHashSet;

use super::operand::Operand;
use super::ray_queries::ResultQuery;
use super::{Checker, Use};
use crate::hlsl::symbol::Stages;
use crate::hlsl::ty::{Element, Ty};
use crate::{Arm, Block, Case, Code, Exits, ExprId, Hint, Stage, Stmt};

/// What the statements around this one allow.
#[derive(Default)]
pub(super) struct Flow<'db> {
    pub result: Option<Ty<'db>>,
    pub result_query: Option<ResultQuery>,
    pub has_return: bool,
    can_break: bool,
    can_continue: bool,
}

impl<'db> Checker<'db> {
    /// Ends the run of expressions that no statement has yet.
    #[inline]
    pub(super) fn flush(&mut self) {
        self.block.push(Stmt::Evaluate(self.since(ExprId(self.flushed))));
        self.flushed = self.next_id().0;
    }

    pub(super) fn add(&mut self, stmt: Stmt) {
        self.flush();
        self.block.push(stmt);
    }

    /// The block that `inside` fills. What came before must have been flushed.
    pub(super) fn nested(&mut self, inside: impl FnOnce(&mut Self)) -> Block {
        let outer = std::mem::take(&mut self.block);
        inside(self);
        self.flush();
        std::mem::replace(&mut self.block, outer)
    }

    /// An `if` of the compiler's own.
    pub(super) fn when(&mut self, condition: Operand<'db>, inside: impl FnOnce(&mut Self)) {
        let condition = self.id(condition);
        self.flush();
        let (start, prelude) = (self.next_id(), self.since(self.next_id()));
        let arms = vec![Arm { prelude, condition, block: self.nested(inside), hint: Hint::None }];
        self.add(Stmt::If { arms, otherwise: Block::default(), region: self.since(start) });
    }

    pub(super) fn statement(&mut self, node: NodeId) {
        let ast = self.ast;
        self.token = ast.token(node);
        match ast[node] {
            Node::None => {}
            Node::Block(list) => ast[list].iter().for_each(|&it| self.statement(it)),
            Node::Decl(id) => match ast[id].kind {
                DeclKind::Variable => _ = self.local_variable(id),
                DeclKind::Assertion => self.assertion(&ast[id]),
                _ => self.note_use(Use::Declaration(self.entity_of(id))),
            },
            Node::If { arms, otherwise } => self.if_statement(arms, otherwise),
            Node::Loop { attributes, start, condition, step, body } => {
                self.statement(start);
                self.loop_statement(attributes, condition, body, step, NodeId::NONE);
            }
            Node::DoWhile { attributes, body, condition } => {
                self.loop_statement(attributes, NodeId::NONE, body, NodeId::NONE, condition)
            }
            Node::Switch { selector, body } => self.switch(selector, &ast[body]),
            Node::Case(_) => {
                _ = self.error(
                    Code::ControlFlow,
                    "a label must be directly inside the braces of a `switch`",
                )
            }
            Node::Break if self.flow.can_break => self.add(Stmt::Break),
            Node::Continue if self.flow.can_continue => self.add(Stmt::Continue),
            Node::Break | Node::Continue => {
                _ = self.error(
                    Code::ControlFlow,
                    format!("there is nothing here to `{}`", ast.text(node)),
                )
            }
            Node::Discard => {
                self.note_use(Use::Stages(Stages::of([Stage::Fragment]), "`discard`".into()));
                self.discards = true;
                self.add(Stmt::Discard);
            }
            Node::Return(value) => self.return_statement(value),
            _ => _ = self.expression(node),
        }
    }

    fn return_statement(&mut self, value: NodeId) {
        let (token, result) = (self.token, self.flow.result.unwrap_or(Ty::Void));
        let value = value.get().map(|it| self.value(it)).unwrap_or(self.nothing());
        self.token = token;
        self.return_value(value, result);
    }

    pub(super) fn return_value(&mut self, value: Operand<'db>, result: Ty<'db>) {
        self.flow.has_return = true;
        let value = match (value.ty, result) {
            (Ty::Void | Ty::Error, Ty::Void) => None,
            (Ty::Void, _) => Some(self.fail(
                Code::TypeMismatch,
                format!("this function must return a `{}`", self.name(result)),
            )),
            (_, Ty::Void) => Some(self.fail(Code::TypeMismatch, "this function returns nothing")),
            (ty, _) if ty == result && result.holds_ray_query(self.db) => {
                self.return_ray_query(value);
                None
            }
            _ => Some(self.convert(value, result)),
        };
        let value = value.map(|it| self.id(it));
        self.add(Stmt::Return(value));
    }

    fn test(&mut self, node: NodeId) -> Operand<'db> {
        let value = self.value(node);
        self.condition(value)
    }

    fn hint(&self, attributes: List, remove: &str, keep: &[&str]) -> Hint {
        match () {
            () if self.attribute(attributes, remove).is_some() => Hint::Remove,
            () if keep.iter().any(|it| self.attribute(attributes, it).is_some()) => Hint::Keep,
            () => Hint::None,
        }
    }

    fn if_statement(&mut self, list: List, otherwise: NodeId) {
        self.flush();
        let (ast, start, mut arms) = (self.ast, self.next_id(), Vec::new());
        let mut is_settled = false;
        for &arm in &ast[list] {
            let Node::Arm { attributes, condition, body } = ast[arm] else { continue };
            let (first, condition) = (self.next_id(), self.test(condition));
            let (known, condition) = (self.known_integer(condition), self.id(condition));
            let prelude = self.since(first);
            self.flushed = prelude.end;
            let block = self.branch(body, is_settled || known == Some(0));
            arms.push(Arm {
                prelude,
                condition,
                block,
                hint: self.hint(attributes, "flatten", &["branch"]),
            });
            is_settled |= known.is_some_and(|it| it != 0);
        }
        let otherwise = self.branch(otherwise, is_settled);
        self.add(Stmt::If { arms, otherwise, region: self.since(start) });
    }

    /// A branch that a constant rules out is checked, but asks nothing of the stage.
    fn branch(&mut self, body: NodeId, is_dead: bool) -> Block {
        let (mark, discards) = (self.mark(), self.discards);
        let block = self.nested(|this| this.statement(body));
        if !is_dead {
            return block;
        }
        self.rewind(mark);
        (self.flushed, self.discards) = (self.next_id().0, discards);
        Block::default()
    }

    fn break_unless(&mut self, condition: NodeId) {
        let Some(condition) = condition.get().map(|it| self.test(it)) else { return };
        if self.known_integer(condition).is_none_or(|known| known == 0) {
            let condition = self.id(condition);
            self.add(Stmt::BreakIf { condition, when: false });
        }
    }

    fn loop_statement(
        &mut self,
        attributes: List,
        before: NodeId,
        body: NodeId,
        step: NodeId,
        after: NodeId,
    ) {
        self.flush();
        let (start, outer) = (self.next_id(), (self.flow.can_break, self.flow.can_continue));
        (self.flow.can_break, self.flow.can_continue) = (true, true);
        let body = self.nested(|this| {
            this.break_unless(before);
            this.statement(body);
        });
        let continuing = self.nested(|this| {
            this.statement(step);
            this.break_unless(after);
        });
        (self.flow.can_break, self.flow.can_continue) = outer;
        let hint = self.hint(attributes, "unroll", &["loop", "fastopt"]);
        self.add(Stmt::Loop { body, continuing, region: self.since(start), hint });
    }

    fn switch(&mut self, selector: NodeId, body: &'db [NodeId]) {
        let selector = self.value(selector);
        let element = match selector
            .ty
            .element()
            .map(|_| self.natural_element(selector).combine(Element::I32))
        {
            Some(element) if element.is_integer() => element,
            _ => Element::I32,
        };
        let selector = self.convert(selector, Ty::scalar(element));
        let selector = self.id(selector);
        body.iter().for_each(|&node| self.hoist(node));
        self.flush();
        let (start, outer) = (self.next_id(), std::mem::replace(&mut self.flow.can_break, true));
        let (mut cases, mut seen) = (Vec::<Case>::new(), FxHashSet::default());
        let ast = self.ast;
        let is_label = |node: &NodeId| matches!(ast[*node], Node::Case(_));
        for group in body.chunk_by(|a, b| is_label(a) || !is_label(b)) {
            let mut case = Case {
                values: Vec::new(),
                is_default: false,
                falls_through: false,
                block: Block::default(),
            };
            case.block = self.nested(|this| {
                for &node in group {
                    let Node::Case(value) = ast[node] else {
                        this.statement(node);
                        continue;
                    };
                    let value = value.get().map(|it| {
                        this.integer(it)
                            .map(|it| crate::Lane::from_number(it, element.scalar()).0 as i64)
                    });
                    if value != Some(None) && !seen.insert(value) {
                        this.error_at(
                            Code::ControlFlow,
                            ast.token(node),
                            "this `switch` has this label already",
                        );
                    }
                    case.is_default |= value.is_none();
                    case.values.extend(value.flatten());
                }
            });
            case.falls_through = case.block.exits.has(Exits::NEXT);
            // Nothing leads to what comes before the first label.
            cases.extend(is_label(&group[0]).then_some(case));
        }
        self.flow.can_break = outer;
        cases.last_mut().into_iter().for_each(|last| last.falls_through = false);
        if !seen.contains(&None) {
            cases.push(Case {
                values: Vec::new(),
                is_default: true,
                falls_through: false,
                block: Block::default(),
            });
        }
        self.add(Stmt::Switch { selector, cases, region: self.since(start) });
    }

    /// Declares before a `switch` the variables that several of its cases share.
    fn hoist(&mut self, node: NodeId) {
        let ast = self.ast;
        match ast[node] {
            Node::Decl(id) if ast[id].kind == DeclKind::Variable && ast[id].outlives_case => {
                self.declare_early(id)
            }
            Node::Loop { start, .. } => self.hoist(start),
            Node::Block(list) => ast[list]
                .iter()
                .filter(|&&it| matches!(ast[it], Node::Decl(_)))
                .for_each(|&it| self.hoist(it)),
            _ => {}
        }
    }

    pub(super) fn assertion(&mut self, decl: &relight_syntax::hlsl::ast::Decl) {
        let ast = self.ast;
        let Node::Call { args, .. } = ast[decl.value] else { return };
        if ast[args].first().and_then(|&it| self.integer(it)) == Some(0) {
            let reason = ast[args].get(1).map(|&it| self.value(it)).and_then(|it| self.text(it));
            self.error_at(
                Code::AssertionFailed,
                decl.token,
                format!(
                    "this assertion failed{}",
                    reason.map_or(String::new(), |it| format!(": {}", it.escape_debug()))
                ),
            );
        }
    }
}
