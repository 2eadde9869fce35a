//! Works out what a program must give, with no help from the compiler.

use std::ops::Range;

use super::tree::*;

/// Lavapipe ends a shader's loops after 65,535 rounds in all.
const MAX_STATEMENTS: u32 = 2000;

/// Any value is its scalars in order.
type Value = Vec<u32>;

enum Exit {
    Break,
    Continue,
    Return(Value),
}

struct Machine<'a> {
    program: &'a Program,
    input: &'a [u32],
    memory: Vec<u32>,
    /// Where in the memory each variable starts. A reference's start is set by each call.
    starts: Vec<usize>,
    statements: u32,
    result: u32,
}

/// None if it runs for too long.
pub fn result(program: &Program, input: &[u32]) -> Option<u32> {
    let (mut memory, mut starts) = (Vec::new(), Vec::new());
    for &(ty, _) in &program.variables {
        starts.push(memory.len());
        memory.resize(memory.len() + program.size(ty), 0);
    }
    let mut machine = Machine { program, input, memory, starts, statements: 0, result: 0 };
    for (variable, value) in &program.globals {
        machine.declare(*variable, value.as_ref());
    }
    machine.call(program.functions.len() - 1, &[]);
    (machine.statements <= MAX_STATEMENTS).then_some(machine.result)
}

fn operate(name: &str, scalar: Scalar, operands: &[u32]) -> u32 {
    let number = |it: u32| if scalar == Scalar::Int { (it as i32).into() } else { i64::from(it) };
    let result: i64 = match *operands {
        [a] => match name {
            "-" => -number(a),
            "~" => !number(a),
            "!" => (a == 0).into(),
            "abs" => number(a).abs(),
            "countOneBits" => a.count_ones().into(),
            "reverseBits" => a.reverse_bits().into(),
            _ => unreachable!("`{name}` does not take one operand"),
        },
        [a, b] => match (name, number(a), number(b)) {
            ("+", a, b) => a + b,
            ("-", a, b) => a - b,
            ("*", a, b) => a.wrapping_mul(b),
            ("/", a, b) => a / b,
            ("%", a, b) => a % b,
            ("&", a, b) => a & b,
            ("|", a, b) => a | b,
            ("^", a, b) => a ^ b,
            ("<<", a, b) => a << (b & 31),
            (">>", a, b) => a >> (b & 31),
            ("min", a, b) => a.min(b),
            ("max", a, b) => a.max(b),
            ("==", a, b) => (a == b).into(),
            ("!=", a, b) => (a != b).into(),
            ("<", a, b) => (a < b).into(),
            ("<=", a, b) => (a <= b).into(),
            (">", a, b) => (a > b).into(),
            (">=", a, b) => (a >= b).into(),
            _ => unreachable!("`{name}` does not take two operands"),
        },
        _ => unreachable!("`{name}` has too many operands"),
    };
    result as u32
}

/// A scalar stands for a vector of any length.
fn lane(value: &Value, index: usize) -> u32 {
    value[index % value.len()]
}

fn apply(name: &str, scalar: Scalar, operands: &[Value]) -> Value {
    let length = operands.iter().map(Vec::len).max().unwrap_or(0);
    let lanes = |index| operands.iter().map(|it| lane(it, index)).collect::<Vec<_>>();
    match name {
        "any" => vec![operands[0].contains(&1).into()],
        "all" => vec![(!operands[0].contains(&0)).into()],
        "dot" => vec![apply("*", scalar, operands).into_iter().fold(0, u32::wrapping_add)],
        _ => (0..length).map(|index| operate(name, scalar, &lanes(index))).collect(),
    }
}

impl Machine<'_> {
    fn locate(&mut self, place: &Place) -> Range<usize> {
        let program = self.program;
        let (mut start, mut ty) = (self.starts[place.root], program.variables[place.root].0);
        for step in &place.steps {
            let index = match step {
                Step::Member(index) | Step::Component(index) => *index,
                Step::Index(index) => self.value(index)[0] as usize,
            };
            let parts = program.parts(ty);
            start += parts[..index].iter().map(|&it| program.size(it)).sum::<usize>();
            ty = parts[index];
        }
        start..start + program.size(ty)
    }

    fn values(&mut self, all: &[Expr]) -> Vec<Value> {
        all.iter().map(|it| self.value(it)).collect()
    }

    fn holds(&mut self, condition: &Expr) -> bool {
        self.value(condition) == [1]
    }

    fn value(&mut self, expr: &Expr) -> Value {
        match expr {
            Expr::Literal(_, bits) => vec![*bits],
            Expr::Input(index) => vec![self.input[*index]],
            Expr::Read(place) => {
                let range = self.locate(place);
                self.memory[range].to_vec()
            }
            Expr::Address(place) => vec![self.locate(place).start as u32],
            Expr::Apply("&&", _, both) => vec![both.iter().all(|it| self.holds(it)).into()],
            Expr::Apply("||", _, both) => vec![both.iter().any(|it| self.holds(it)).into()],
            Expr::Apply(name, scalar, operands) => apply(name, *scalar, &self.values(operands)),
            Expr::Select(_, operands) => {
                let values = self.values(&operands[..]);
                let pick = |index| values[2 - lane(&values[0], index) as usize][index];
                (0..values[1].len()).map(pick).collect()
            }
            Expr::Construct(ty, parts) => {
                let is_bool = matches!(ty, Type::Vector(Scalar::Bool, _));
                let scalars = self.values(parts).concat().into_iter();
                scalars.map(|it| if is_bool { it.min(1) } else { it }).collect()
            }
            Expr::Swizzle(vector, components) => {
                let vector = self.value(vector);
                components.iter().map(|&it| vector[it]).collect()
            }
            Expr::Call(function, arguments) => self.call(*function, arguments),
        }
    }

    fn call(&mut self, function: usize, arguments: &[Expr]) -> Value {
        let function = &self.program.functions[function];
        for (&parameter, value) in function.parameters.iter().zip(self.values(arguments)) {
            match self.program.variables[parameter].1 {
                Role::Reference { .. } => self.starts[parameter] = value[0] as usize,
                _ => self.store(self.starts[parameter], &value),
            }
        }
        match self.block(&function.body) {
            Err(Exit::Return(value)) => value,
            _ => Vec::new(),
        }
    }

    fn store(&mut self, start: usize, value: &[u32]) {
        self.memory[start..][..value.len()].copy_from_slice(value);
    }

    fn declare(&mut self, variable: Variable, value: Option<&Expr>) {
        let size = self.program.size(self.program.variables[variable].0);
        let value = value.map_or(vec![0; size], |it| self.value(it));
        self.store(self.starts[variable], &value);
    }

    fn assign(&mut self, Assignment { place, operator, value }: &Assignment) {
        let (range, mut value) = (self.locate(place), self.value(value));
        if let Some((name, scalar)) = *operator {
            value = apply(name, scalar, &[self.memory[range.clone()].to_vec(), value]);
        }
        self.store(range.start, &value);
    }

    fn block(&mut self, block: &Block) -> Result<(), Exit> {
        block.iter().try_for_each(|it| self.statement(it))
    }

    fn statement(&mut self, statement: &Statement) -> Result<(), Exit> {
        self.statements += 1;
        match statement {
            Statement::Declare(variable, value) => self.declare(*variable, value.as_ref()),
            Statement::Assign(assignment) => self.assign(assignment),
            Statement::Observe(value) => {
                let value = self.value(value)[0];
                self.result = self.result.wrapping_mul(31).wrapping_add(value).wrapping_add(1);
            }
            Statement::Call(call) => _ = self.value(call),
            Statement::If(arms, otherwise) => {
                let arm = arms.iter().find(|arm| self.holds(&arm.0));
                self.block(arm.map_or(otherwise, |arm| &arm.1))?;
            }
            Statement::Switch(_, selector, cases) => self.switch(selector, cases)?,
            Statement::Loop(it) => self.repeat(it)?,
            Statement::Block(block) => self.block(block)?,
            Statement::Break => return Err(Exit::Break),
            Statement::Continue => return Err(Exit::Continue),
            Statement::Return(value) => {
                return Err(Exit::Return(self.values(value.as_slice()).concat()));
            }
        }
        Ok(())
    }

    fn switch(&mut self, selector: &Expr, cases: &[Case]) -> Result<(), Exit> {
        let find = |label| cases.iter().position(|case| case.labels.contains(&label));
        let first = find(Some(self.value(selector)[0])).or(find(None));
        for case in &cases[first.unwrap_or(cases.len())..] {
            match self.block(&case.body) {
                Ok(()) if case.falls_through => {}
                Ok(()) | Err(Exit::Break) => break,
                exit => return exit,
            }
        }
        Ok(())
    }

    fn repeat(&mut self, Loop { kind, counter, condition, body, step }: &Loop) -> Result<(), Exit> {
        let count = |machine: &mut Self| {
            machine.memory[machine.starts[*counter]] += 1;
            step.iter().for_each(|it| machine.assign(it));
        };
        let counts_first = matches!(kind, LoopKind::While | LoopKind::Endless);
        self.declare(*counter, None);
        let mut goes_on = *kind == LoopKind::DoWhile || self.holds(condition);
        while goes_on && self.statements <= MAX_STATEMENTS {
            if counts_first {
                count(self);
            }
            match self.block(body) {
                Ok(()) | Err(Exit::Continue) => {}
                Err(Exit::Break) => break,
                exit => return exit,
            }
            if !counts_first {
                count(self);
            }
            goes_on = self.holds(condition);
        }
        Ok(())
    }
}
