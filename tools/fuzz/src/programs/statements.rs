//! Makes up a program: its types, functions and statements.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::expressions::{binary, whole};
use super::tree::*;

/// What a function does, with all that it calls.
#[derive(Clone, Default)]
pub(super) struct Summary {
    pub has_effects: bool,
    pub globals: BTreeSet<Variable>,
    /// The statements that it has once a driver has inlined its calls.
    pub cost: usize,
}

pub(super) struct Generator<'a> {
    pub rng: &'a mut Rng,
    pub program: Program,
    pub summaries: Vec<Summary>,
    /// Of the function that is being made, whose `has_effects` says whether it may have any.
    pub current: Summary,
    pub scope: Vec<Variable>,
    result: Option<Type>,
}

/// Where a statement is.
#[derive(Clone, Copy, Default)]
struct Nest {
    depth: usize,
    can_break: bool,
    can_continue: bool,
}

/// Beyond this cost, a function gets no more calls or nested statements.
pub(super) const MAX_COST: usize = 40;

pub fn generate(rng: &mut Rng) -> Program {
    let mut generator = Generator {
        rng,
        program: Program::default(),
        summaries: Vec::new(),
        current: Summary::default(),
        scope: Vec::new(),
        result: None,
    };
    generator.types_and_globals();
    for _ in 0..generator.rng.usize(..4) {
        generator.function();
    }
    generator.main();
    generator.program
}

impl Generator<'_> {
    pub fn one_in(&mut self, count: usize) -> bool {
        self.rng.usize(..count) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn integer(&mut self) -> Scalar {
        self.pick(&[Scalar::Int, Scalar::Uint])
    }

    fn any_type(&mut self) -> Type {
        let scalar = if self.one_in(6) { Scalar::Bool } else { self.integer() };
        match (self.rng.u8(..4), self.program.types.len()) {
            (0, count @ 1..) => Type::Named(self.rng.usize(..count)),
            (1, _) => Type::Vector(scalar, self.rng.usize(2..=4)),
            _ => Type::Vector(scalar, 1),
        }
    }

    fn variable(&mut self, ty: Type, role: Role) -> Variable {
        self.program.variables.push((ty, role));
        self.program.variables.len() - 1
    }

    /// Each array and struct has a global, so that there is always a value of it to read.
    fn types_and_globals(&mut self) {
        for _ in 0..self.rng.usize(..4) {
            let composite = match self.rng.bool() {
                true => Composite::Array(self.any_type(), self.rng.usize(1..=4)),
                false => Composite::Struct(self.several(1..4, Self::any_type)),
            };
            self.program.types.push(composite);
        }
        let mut types = self.several(1..3, Self::any_type);
        types.extend((0..self.program.types.len()).map(Type::Named));
        for ty in types {
            let global =
                (self.variable(ty, Role::Global), self.rng.bool().then(|| self.constant(ty)));
            self.scope.push(global.0);
            self.program.globals.push(global);
        }
    }

    fn several<T>(
        &mut self,
        counts: std::ops::Range<usize>,
        mut make: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        (0..self.rng.usize(counts)).map(|_| make(self)).collect()
    }

    fn function(&mut self) {
        self.current.has_effects = !self.one_in(3);
        self.result = match self.rng.u8(..4) {
            0 if self.current.has_effects => None,
            1 => Some(BOOL),
            _ => Some(self.any_type()),
        };
        let mut body = Block::new();
        let parameters = self.several(0..4, |it| {
            let (ty, is_global, is_out) = (it.any_type(), it.one_in(4), it.one_in(4));
            let is_reference = it.current.has_effects && it.rng.bool();
            let role =
                if is_reference { Role::Reference { is_global, is_out } } else { Role::Fixed };
            let parameter = it.variable(ty, role);
            if is_reference && is_out {
                let (place, value) = (whole(parameter), it.value(ty, 1));
                body.push(Statement::Assign(Assignment { place, operator: None, value }));
            }
            it.scope.push(parameter);
            parameter
        });
        self.statements(1..5, Nest::default(), &mut body);
        body.extend(self.result.map(|ty| Statement::Return(Some(self.value(ty, 2)))));
        self.finish(parameters, body);
    }

    /// The last function calls the real one, and then looks at the globals however that returned.
    fn main(&mut self) {
        (self.current.has_effects, self.result) = (true, None);
        let mut body = self.several(2..5, Self::declaration);
        self.statements(3..8, Nest::default(), &mut body);
        body.extend(self.observe_scope(self.program.globals.len()));
        self.finish(Vec::new(), body);
        let mut body = vec![Statement::Call(Expr::Call(self.summaries.len() - 1, Vec::new()))];
        body.extend(self.observe_scope(0));
        self.finish(Vec::new(), body);
    }

    fn finish(&mut self, parameters: Vec<Variable>, body: Block) {
        self.program.functions.push(Function { parameters, result: self.result, body });
        self.summaries.push(std::mem::take(&mut self.current));
        self.scope.truncate(self.program.globals.len());
    }

    /// Observes up to a few scalars of each variable.
    fn observe_scope(&mut self, from: usize) -> Block {
        let mut block = Block::new();
        for root in self.scope.clone().into_iter().skip(from) {
            for _ in 0..self.program.size(self.program.variables[root].0).min(4) {
                let place = self.descend(root, |_, ty| matches!(ty, Type::Vector(_, 1)), 0).0;
                block.push(Statement::Observe(Expr::Construct(UINT, vec![Expr::Read(place)])));
            }
        }
        block
    }

    fn statements(&mut self, counts: std::ops::Range<usize>, nest: Nest, block: &mut Block) {
        block.extend(self.several(counts, |it| it.statement(nest)));
    }

    fn block(&mut self, nest: Nest) -> Block {
        let (outer, mut block) = (self.scope.len(), Block::new());
        let nest = Nest { depth: nest.depth + 1, ..nest };
        let least = usize::from(!self.one_in(8));
        self.statements(least..4, nest, &mut block);
        if self.one_in(5) {
            block.push(self.jump(nest));
            self.statements(0..2 - least, nest, &mut block);
        }
        self.scope.truncate(outer);
        block
    }

    fn jump(&mut self, nest: Nest) -> Statement {
        match self.rng.u8(..5) {
            0 | 1 if nest.can_continue => Statement::Continue,
            0..4 if nest.can_break => Statement::Break,
            _ => Statement::Return(self.result.map(|ty| self.value(ty, 1))),
        }
    }

    fn statement(&mut self, nest: Nest) -> Statement {
        self.current.cost += 1;
        let is_flat = nest.depth > 4 || self.current.cost > MAX_COST;
        let statement = match self.rng.u8(..if is_flat { 10 } else { 20 }) {
            0 | 1 => None,
            2..6 => self.assignment().map(Statement::Assign),
            6 | 7 if self.current.has_effects => Some(Statement::Observe(self.value(UINT, 2))),
            6..11 => self.call_statement(),
            11 | 12 if nest.can_break => {
                Some(Statement::If(vec![(self.condition(1), vec![self.jump(nest)])], Block::new()))
            }
            11..14 => {
                let arms = self.several(1..3, |it| (it.condition(2), it.block(nest)));
                Some(Statement::If(
                    arms,
                    if self.rng.bool() { self.block(nest) } else { Block::new() },
                ))
            }
            14 | 15 => Some(self.switch(nest)),
            16 if self.rng.bool() => Some(Statement::Block(self.block(nest))),
            _ => Some(self.repeat(nest)),
        };
        statement.unwrap_or_else(|| self.declaration())
    }

    fn declaration(&mut self) -> Statement {
        let (ty, role) = (self.any_type(), if self.one_in(5) { Role::Fixed } else { Role::Local });
        let value = (role == Role::Fixed || !self.one_in(6)).then(|| self.initializer(ty));
        self.declare(ty, role, value)
    }

    fn declare(&mut self, ty: Type, role: Role, value: Option<Expr>) -> Statement {
        let variable = self.variable(ty, role);
        self.scope.push(variable);
        Statement::Declare(variable, value)
    }

    fn is_writable(&self, variable: Variable) -> bool {
        match self.program.variables[variable].1 {
            Role::Fixed | Role::Counter => false,
            Role::Global => self.current.has_effects,
            _ => true,
        }
    }

    fn assignment(&mut self) -> Option<Assignment> {
        let roots: Vec<_> = self.scope.iter().copied().filter(|&it| self.is_writable(it)).collect();
        let root = self.rng.choice(roots)?;
        let (place, ty) = self.descend(root, |it, _| it.one_in(3), 1);
        Some(match ty {
            Type::Vector(scalar, length) if scalar != Scalar::Bool && !self.one_in(3) => {
                let (name, value) = self.right_side(scalar, length, 2);
                Assignment { place, operator: Some((name, scalar)), value }
            }
            _ => Assignment { place, operator: None, value: self.value(ty, 2) },
        })
    }

    fn call_statement(&mut self) -> Option<Statement> {
        let (call, result) = self.call(self.current.has_effects, |_| true, 1)?;
        let Some(ty) = result.filter(|_| !self.one_in(5)) else {
            return Some(Statement::Call(call));
        };
        let fits = |&it: &Variable| self.is_writable(it) && self.program.variables[it].0 == ty;
        let targets: Vec<_> = self.scope.iter().copied().filter(fits).collect();
        Some(match self.rng.choice(targets) {
            Some(root) => {
                self.touch(root);
                Statement::Assign(Assignment { place: whole(root), operator: None, value: call })
            }
            None => self.declare(ty, Role::Local, Some(call)),
        })
    }

    fn switch(&mut self, nest: Nest) -> Statement {
        let scalar = self.integer();
        let mask = Expr::Literal(scalar, self.pick(&[3, 7]));
        let selector = binary("&", scalar, self.value(Type::Vector(scalar, 1), 1), mask);
        let mut unused = vec![None, Some(0), Some(1), Some(2), Some(3), Some(6), Some(u32::MAX)];
        self.rng.shuffle(&mut unused);
        let cases = self.several(1..4, |it| Case {
            labels: unused.split_off(unused.len() - it.rng.usize(1..=2)),
            body: it.block(Nest { can_break: true, ..nest }),
            falls_through: it.one_in(3),
        });
        Statement::Switch(scalar, selector, cases)
    }

    fn repeat(&mut self, nest: Nest) -> Statement {
        let kind =
            self.pick(&[LoopKind::For, LoopKind::While, LoopKind::Endless, LoopKind::DoWhile]);
        let bound = match self.rng.bool() {
            true => Expr::Literal(Scalar::Uint, self.rng.u32(..5)),
            false => binary("&", Scalar::Uint, self.value(UINT, 1), Expr::Literal(Scalar::Uint, 3)),
        };
        let counter = self.variable(UINT, Role::Counter);
        self.scope.push(counter);
        let mut condition = binary("<", Scalar::Uint, Expr::Read(whole(counter)), bound);
        if self.one_in(4) {
            condition = binary("&&", Scalar::Bool, condition, self.condition(1));
        }
        let step = if self.one_in(3) { self.assignment() } else { None };
        let body = self.block(Nest { can_break: true, can_continue: true, ..nest });
        self.scope.pop();
        Statement::Loop(Loop { kind, counter, condition, body, step })
    }
}
