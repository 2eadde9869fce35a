//! Statements, with the rules on where control may go.

use std::ops::Range;

use relight_syntax::wgsl::ast::{DeclarationId, List, Node, NodeId};
use rustc_hash::FxHashSet;

use super::Checker;
use super::attributes::Attr;
use super::operand::Operand;
use crate::{Arm, Block, Case, Code, Exits, ExprId, Run, Stmt, Type};

/// What the enclosing statements allow.
#[derive(Default)]
pub(super) struct Flow<'db> {
    pub result: Option<Type<'db>>,
    context: Context,
    /// One more than the latest local declaration.
    declared: u32,
    /// The innermost loop's first `continue`, and `declared` at that point.
    first_continue: Option<(NodeId, u32)>,
    /// For each enclosing `continuing`, the declarations that a `continue` jumps over.
    skipped: Vec<(NodeId, Range<u32>)>,
}

#[derive(Clone, Copy, Default)]
struct Context {
    can_break: bool,
    can_continue: bool,
    in_continuing: bool,
}

/// A block that is being built. Expressions from `start` on are not in a statement yet.
struct Open {
    block: Block,
    start: u32,
}

impl<'db> Checker<'db> {
    fn open(&self) -> Open {
        Open { block: Block::default(), start: self.next_id() }
    }

    fn since(&self, start: u32) -> Run {
        Run { start, end: self.next_id() }
    }

    /// Ends a run of expressions, so that a statement can follow it.
    fn flush(&self, open: &mut Open) -> u32 {
        open.block.push(Stmt::Evaluate(self.since(open.start)));
        open.start = self.next_id();
        open.start
    }

    fn add(&self, open: &mut Open, stmt: Stmt) {
        open.block.push(stmt);
        open.start = self.next_id();
    }

    fn add_after_flush(&self, open: &mut Open, stmt: Stmt) {
        self.flush(open);
        self.add(open, stmt);
    }

    fn close(&self, mut open: Open) -> Block {
        self.flush(&mut open);
        open.block
    }

    pub(super) fn block(&mut self, node: NodeId) -> Block {
        let mut open = self.open();
        self.statement(node, &mut open);
        self.close(open)
    }

    /// Runs `check` on a statement, under the `diagnostic` filters that it has.
    fn filtered<T>(&mut self, node: NodeId, check: impl FnOnce(&mut Self, NodeId) -> T) -> T {
        let Node::Attributed { attributes, statement } = self.ast[node] else {
            return check(self, node);
        };
        let outer = self.filters;
        self.attributes(attributes, &[Attr::Diagnostic], "a statement");
        let result = check(self, statement);
        self.filters = outer;
        result
    }

    fn children(&self, node: NodeId) -> &'db [NodeId] {
        if let Node::Block(list) = self.ast[node] { &self.ast[list] } else { &[] }
    }

    fn statement(&mut self, node: NodeId, open: &mut Open) {
        match self.ast[node] {
            Node::Attributed { .. } => {
                self.filtered(node, |this, inner| this.statement(inner, open))
            }
            Node::Block(list) => {
                self.ast[list].iter().for_each(|&child| self.statement(child, open))
            }
            Node::If(arms) => self.if_statement(arms, open),
            Node::Switch { selector, body } => self.switch(selector, body, node, open),
            Node::Loop(body) => {
                self.filtered(body, |this, body| this.loop_statement(body, node, open))
            }
            Node::For(parts) => self.for_statement(parts, node, open),
            Node::Break | Node::Continue | Node::Return(_) | Node::Discard => {
                if let Some(stmt) = self.jump(node) {
                    self.add_after_flush(open, stmt);
                }
            }
            _ => self.simple_statement(node),
        }
    }

    /// Kept out of `statement`, whose stack frame is repeated at each level of nesting.
    #[inline(never)]
    fn simple_statement(&mut self, node: NodeId) {
        match self.ast[node] {
            Node::Declaration(id) => {
                self.locals[id.0 as usize] = self.local(&self.ast[id]);
                self.flow.declared = id.0 + 1;
            }
            Node::Assign { target, op, value } => self.assign(target, op, Some(value), node),
            Node::Increment { target, op } => self.assign(target, op, None, node),
            Node::Phony(value) => _ = self.value(value),
            Node::ConstAssert(condition) => self.const_assert(condition),
            Node::CallStatement(call) if let Node::Call { callee, args } = self.ast[call] => {
                let (result, must_use) = self.call(call, callee, args);
                if must_use && !result.is_error() {
                    self.error(
                        Code::UnusedResult,
                        call,
                        format!("the result of `{}` must be used", self.ast.word(callee)),
                    )
                    .help("to drop it, write `_ = ...`");
                }
            }
            Node::BreakIf(_) => {
                _ = self.error(Code::ControlFlow, node, "`break if` must end a `continuing` block")
            }
            Node::Continuing(_) => {
                _ = self.error(
                    Code::ControlFlow,
                    node,
                    "`continuing` must end the body of a `loop`",
                )
            }
            _ => {}
        }
    }

    #[inline(never)]
    fn jump(&mut self, node: NodeId) -> Option<Stmt> {
        let context = self.flow.context;
        let message = match self.ast[node] {
            Node::Discard => {
                self.out.discard.get_or_insert(node);
                return Some(Stmt::Discard);
            }
            Node::Break if context.can_break => return Some(Stmt::Break),
            Node::Continue if context.can_continue => {
                self.flow.first_continue.get_or_insert((node, self.flow.declared));
                return Some(Stmt::Continue);
            }
            Node::Return(value) if !context.in_continuing => {
                return Some(Stmt::Return(self.return_value(value, node)));
            }
            Node::Break if context.in_continuing => {
                "`break` cannot leave a `continuing` block; use `break if`"
            }
            Node::Break => "`break` must be in a loop or a `switch`",
            Node::Continue if !context.in_continuing => "`continue` must be in a loop",
            _ => "this cannot be in a `continuing` block",
        };
        self.error(Code::ControlFlow, node, message);
        None
    }

    fn return_value(&mut self, value: Option<NodeId>, node: NodeId) -> Option<ExprId> {
        let value = value.map(|value| self.value(value));
        let message = match (self.flow.result.unwrap_or(Type::Error), value) {
            (Type::Void | Type::Error, None) => return None,
            (Type::Void, Some(_)) => {
                "this function has no return type, so it cannot return a value".to_owned()
            }
            (ty, None) => format!("this must return a `{}`", self.name(ty)),
            (ty, Some(value)) => {
                let value = self.coerce(value, ty);
                return Some(self.id(value));
            }
        };
        self.error(Code::TypeMismatch, node, message);
        None
    }

    fn condition(&mut self, node: NodeId) -> ExprId {
        let condition = self.value(node);
        let condition = self.coerce(condition, Type::BOOL);
        self.id(condition)
    }

    fn if_statement(&mut self, parts: List, open: &mut Open) {
        let start = self.flush(open);
        let mut arms = Vec::with_capacity(parts.len() / 2);
        let mut otherwise = Block::default();
        for part in self.ast[parts].chunks(2) {
            let first = self.next_id();
            if let &[condition, body] = part {
                let condition = self.condition(condition);
                arms.push(Arm {
                    prelude: self.since(first),
                    condition,
                    block: self.block(body),
                    hint: crate::Hint::None,
                });
            } else {
                otherwise = self.block(part[0]);
            }
        }
        self.add(open, Stmt::If { arms, otherwise, region: self.since(start) });
    }

    #[inline(never)]
    fn switch(&mut self, selector: NodeId, body: NodeId, node: NodeId, open: &mut Open) {
        let selector = self.value(selector);
        let selector = self.require_integer(selector);
        let (selector, start, cases) = self.filtered(body, |this, body| {
            let (selector, mut cases) = this.case_selectors(selector, body, node);
            let start = this.flush(open);
            let outer = this.flow.context;
            this.flow.context.can_break = true;
            for (case, &clause) in cases.iter_mut().zip(this.children(body)) {
                if let Node::Case { body, .. } = this.ast[clause] {
                    case.block = this.block(body);
                }
            }
            this.flow.context = outer;
            (selector, start, cases)
        });
        self.add(open, Stmt::Switch { selector, cases, region: self.since(start) });
    }

    /// Gives the selector and the case values their common type.
    #[inline(never)]
    fn case_selectors(
        &mut self,
        selector: Operand<'db>,
        body: NodeId,
        node: NodeId,
    ) -> (ExprId, Vec<Case>) {
        let mut cases = Vec::new();
        let mut values = Vec::new();
        let mut has_default = false;
        for &clause in self.children(body) {
            let mut case = Case {
                values: Vec::new(),
                is_default: false,
                falls_through: false,
                block: Block::default(),
            };
            let selectors = if let Node::Case { selectors, .. } = self.ast[clause] {
                selectors
            } else {
                List::default()
            };
            for &item in &self.ast[selectors] {
                if self.ast[item] != Node::Default {
                    let value = self.constant_expression(item);
                    values.push((cases.len(), self.require_integer(value)));
                } else if std::mem::replace(&mut has_default, true) {
                    self.error(Code::ControlFlow, item, "a `switch` can have only one `default`");
                } else {
                    case.is_default = true;
                }
            }
            cases.push(case);
        }
        if !has_default && !self.ast.broken {
            self.error(Code::ControlFlow, node, "a `switch` needs a `default`");
        }

        let mut types =
            std::iter::once(selector.ty).chain(values.iter().map(|(_, value)| value.ty));
        let ty = types.find(|&ty| ty == Type::I32 || ty == Type::U32).unwrap_or(Type::I32);
        let mut seen = FxHashSet::default();
        for (index, value) in values {
            let value = self.coerce(value, ty);
            let Some(number) = self.known_int(&value) else { continue };
            if !seen.insert(number) {
                self.error(
                    Code::ControlFlow,
                    value.node,
                    format!("an earlier case already has the value {number}"),
                );
            }
            cases[index].values.push(number as i64);
        }
        let selector = self.coerce(selector, ty);
        (self.id(selector), cases)
    }

    fn loop_statement(&mut self, body: NodeId, node: NodeId, open: &mut Open) {
        let (statements, continuing) = match self.children(body) {
            [rest @ .., last] if let Node::Continuing(block) = self.ast[*last] => (rest, block),
            all => (all, NodeId::MISSING),
        };
        let check_continuing = |this: &mut Self, open: &mut Open| {
            this.filtered(continuing, |this, block| match this.children(block) {
                [rest @ .., last] if let Node::BreakIf(condition) = this.ast[*last] => {
                    rest.iter().for_each(|&child| this.statement(child, open));
                    this.break_if(condition, true, open);
                }
                _ => this.statement(block, open),
            });
        };
        let check_body = |this: &mut Self, open: &mut Open| {
            statements.iter().for_each(|&it| this.statement(it, open))
        };
        self.any_loop(node, open, check_body, check_continuing);
    }

    fn for_statement(&mut self, parts: List, node: NodeId, open: &mut Open) {
        let [initializer, condition, update, body] = self.ast[parts] else { return };
        self.simple_statement(initializer);
        let check_body = |this: &mut Self, open: &mut Open| {
            if this.ast[condition] != Node::Absent {
                this.break_if(condition, false, open);
            }
            this.statement(body, open);
        };
        self.any_loop(node, open, check_body, |this, _| this.simple_statement(update));
    }

    fn break_if(&mut self, condition: NodeId, when: bool, open: &mut Open) {
        let condition = self.condition(condition);
        self.add_after_flush(open, Stmt::BreakIf { condition, when });
    }

    fn any_loop(
        &mut self,
        node: NodeId,
        open: &mut Open,
        check_body: impl FnOnce(&mut Self, &mut Open),
        check_continuing: impl FnOnce(&mut Self, &mut Open),
    ) {
        let start = self.flush(open);
        let (context, outer_continue) = (self.flow.context, self.flow.first_continue.take());

        self.flow.context = Context { can_break: true, can_continue: true, ..context };
        let mut inner = self.open();
        check_body(self, &mut inner);
        let body = self.close(inner);

        self.flow.context = Context { in_continuing: true, ..Context::default() };
        let depth = self.flow.skipped.len();
        let skipped =
            self.flow.first_continue.map(|(jump, declared)| (jump, declared..self.flow.declared));
        self.flow.skipped.extend(skipped);
        let mut inner = self.open();
        check_continuing(self, &mut inner);
        let continuing = self.close(inner);
        self.flow.skipped.truncate(depth);

        (self.flow.context, self.flow.first_continue) = (context, outer_continue);
        let stmt =
            Stmt::Loop { body, continuing, region: self.since(start), hint: crate::Hint::None };
        if stmt.exits() == Exits::NONE && !self.ast.broken {
            self.error(Code::ControlFlow, node, "this loop never ends");
        }
        self.add(open, stmt);
    }

    #[inline]
    pub(super) fn check_not_skipped(&mut self, local: DeclarationId, node: NodeId) {
        if let Some(&(jump, _)) =
            self.flow.skipped.iter().find(|(_, range)| range.contains(&local.0))
        {
            let (site, name) = (self.item.site(jump), self.ast.word(node));
            self.error(
                Code::ControlFlow,
                node,
                format!("`{name}` may not be declared when `continuing` runs"),
            )
            .related(site, "this jumps over its declaration");
        }
    }
}
