//! Makes up expressions whose results both languages define.
//!
//! HLSL leaves the order of operands open, so an effect stands alone, or beside `&&` or `||`.

use super::statements::{Generator, MAX_COST};
use super::tree::*;

pub(super) fn binary(name: &'static str, scalar: Scalar, left: Expr, right: Expr) -> Expr {
    Expr::Apply(name, scalar, vec![left, right])
}

pub(super) fn whole(root: Variable) -> Place {
    Place { root, steps: Vec::new() }
}

fn splat(scalar: Scalar, length: usize, make: impl FnMut() -> Expr) -> Expr {
    let parts = std::iter::repeat_with(make).take(length).collect();
    Expr::Construct(Type::Vector(scalar, length), parts)
}

/// `value & mask`, with `offset` added.
fn within(scalar: Scalar, length: usize, value: Expr, mask: u32, offset: u32) -> Expr {
    let all = |bits| splat(scalar, length, || Expr::Literal(scalar, bits));
    binary("+", scalar, binary("&", scalar, value, all(mask)), all(offset))
}

/// Mostly small, so that comparisons go both ways.
pub(super) fn word(rng: &mut fastrand::Rng) -> u32 {
    match rng.u8(..8) {
        0 => rng.u32(..),
        1 => [u32::MAX, 1 << 31, (1 << 31) - 1, 31, 32][rng.usize(..5)],
        2 => rng.i32(-8..0) as u32,
        _ => rng.u32(..8),
    }
}

impl Generator<'_> {
    pub fn constant(&mut self, ty: Type) -> Expr {
        match ty {
            BOOL => Expr::Literal(Scalar::Bool, self.rng.u32(..2)),
            Type::Vector(scalar, 1) => match word(self.rng) {
                // lavapipe 26.2 hangs on a loop that tests `counter <= 0x7fffffff`, as glslang writes it too.
                0x7fff_ffff if self.is_in_loop() => Expr::Literal(scalar, 0x7fff_fff0),
                word => Expr::Literal(scalar, word),
            },
            _ => self.construct(ty, Self::constant),
        }
    }

    fn is_in_loop(&self) -> bool {
        self.scope.iter().any(|&it| self.program.variables[it].1 == Role::Counter)
    }

    fn construct(&mut self, ty: Type, mut make: impl FnMut(&mut Self, Type) -> Expr) -> Expr {
        Expr::Construct(ty, self.program.parts(ty).into_iter().map(|it| make(self, it)).collect())
    }

    pub fn initializer(&mut self, ty: Type) -> Expr {
        match ty {
            Type::Named(_) if self.program.size(ty) < 12 && self.rng.bool() => {
                self.construct(ty, Self::initializer)
            }
            _ => self.value(ty, 1),
        }
    }

    pub fn touch(&mut self, root: Variable) {
        if self.program.variables[root].1 == Role::Global {
            self.current.globals.insert(root);
        }
    }

    fn step(&mut self, ty: Type, index: usize, depth: usize) -> Step {
        if self.program.is_struct(ty) {
            Step::Member(index)
        } else if depth > 0 && self.rng.bool() {
            let length = Expr::Literal(Scalar::Uint, self.program.parts(ty).len() as u32);
            Step::Index(binary("%", Scalar::Uint, self.value(UINT, depth - 1), length))
        } else if matches!(ty, Type::Vector(..)) {
            Step::Component(index)
        } else {
            Step::Index(Expr::Literal(Scalar::Uint, index as u32))
        }
    }

    /// Goes into a variable at random, until `stops` says so or a scalar is reached.
    pub fn descend(
        &mut self,
        root: Variable,
        stops: impl Fn(&mut Self, Type) -> bool,
        depth: usize,
    ) -> (Place, Type) {
        self.touch(root);
        let (mut place, mut ty) = (whole(root), self.program.variables[root].0);
        while let Some((index, part)) =
            self.rng.choice(self.program.parts(ty).into_iter().enumerate())
            && !stops(self, ty)
        {
            place.steps.push(self.step(ty, index, depth));
            ty = part;
        }
        (place, ty)
    }

    /// WGSL has no pointer to a component of a vector.
    fn contains(&self, outer: Type, wanted: Type, is_address: bool) -> bool {
        let is_inside = |it| self.contains(it, wanted, is_address);
        outer == wanted
            || !(is_address && matches!(outer, Type::Vector(..)))
                && self.program.parts(outer).into_iter().any(is_inside)
    }

    fn place(
        &mut self,
        mut roots: Vec<Variable>,
        wanted: Type,
        is_address: bool,
        depth: usize,
    ) -> Option<Place> {
        roots.retain(|&it| self.contains(self.program.variables[it].0, wanted, is_address));
        let root = self.rng.choice(roots)?;
        self.touch(root);
        let (mut place, mut ty) = (whole(root), self.program.variables[root].0);
        while ty != wanted {
            let mut parts: Vec<_> = self.program.parts(ty).into_iter().enumerate().collect();
            parts.retain(|it| self.contains(it.1, wanted, is_address));
            let (index, part) = self.pick(&parts);
            place.steps.push(self.step(ty, index, depth));
            ty = part;
        }
        Some(place)
    }

    /// A pointer and a copy that is written back differ only if the callee has two ways to reach
    /// a variable, so it never has.
    pub fn call(
        &mut self,
        allows_effects: bool,
        fits: impl Fn(Option<Type>) -> bool,
        depth: usize,
    ) -> Option<(Expr, Option<Type>)> {
        let mut callees: Vec<_> = (0..self.summaries.len()).collect();
        callees.retain(|&it| {
            let summary = &self.summaries[it];
            (allows_effects || !summary.has_effects)
                && self.current.cost + summary.cost < 2 * MAX_COST
                && fits(self.program.functions[it].result)
        });
        let callee = self.rng.choice(callees)?;
        let summary = self.summaries[callee].clone();
        self.current.cost += summary.cost;
        let (mut taken, mut arguments) = (summary.globals.clone(), Vec::new());
        for parameter in self.program.functions[callee].parameters.clone() {
            let (ty, role) = self.program.variables[parameter];
            let Role::Reference { is_global, .. } = role else {
                arguments.push(self.value(ty, depth));
                continue;
            };
            let mut roots = self.scope.clone();
            roots.retain(|it| match self.program.variables[*it].1 {
                _ if taken.contains(it) => false,
                Role::Reference { is_global: root_is_global, .. } => root_is_global == is_global,
                role => role == if is_global { Role::Global } else { Role::Local },
            });
            let place = self.place(roots, ty, true, depth)?;
            taken.insert(place.root);
            arguments.push(Expr::Address(place));
        }
        self.current.globals.extend(summary.globals);
        Some((Expr::Call(callee, arguments), self.program.functions[callee].result))
    }

    /// A `bool` that may have effects.
    pub fn condition(&mut self, depth: usize) -> Expr {
        let is_scalar = |ty| matches!(ty, Some(Type::Vector(_, 1)));
        match self.rng.u8(..6) {
            0 | 1 if depth > 0 => {
                let name = self.pick(&["&&", "||"]);
                binary(name, Scalar::Bool, self.condition(depth - 1), self.condition(depth - 1))
            }
            2 if depth > 0 => Expr::Apply("!", Scalar::Bool, vec![self.condition(depth - 1)]),
            3 | 4 if let Some((call, _)) = self.call(self.current.has_effects, is_scalar, 0) => {
                Expr::Construct(BOOL, vec![call])
            }
            _ => self.comparison(1, 1),
        }
    }

    fn comparison(&mut self, length: usize, depth: usize) -> Expr {
        let (name, scalar) = (self.pick(&["==", "!=", "<", "<=", ">", ">="]), self.integer());
        let ty = Type::Vector(scalar, length);
        binary(name, scalar, self.value(ty, depth), self.value(ty, 0))
    }

    /// WGSL rejects constants that overflow a shift.
    fn unknown(&mut self, scalar: Scalar, length: usize, depth: usize) -> Expr {
        let input = splat(scalar, length, || {
            Expr::Construct(Type::Vector(scalar, 1), vec![Expr::Input(self.rng.usize(..INPUTS))])
        });
        binary("^", scalar, self.value(Type::Vector(scalar, length), depth), input)
    }

    /// An operator, and an operand with which it is defined for any left one.
    pub fn right_side(
        &mut self,
        scalar: Scalar,
        length: usize,
        depth: usize,
    ) -> (&'static str, Expr) {
        let ty = Type::Vector(scalar, length);
        let name = self.pick(&["+", "+", "-", "*", "&", "|", "^", "^", "/", "<<", ">>"]);
        let operand = match name {
            "/" => {
                let offset = self.pick(&[1, -17i32 as u32]);
                within(scalar, length, self.value(ty, depth), 15, offset)
            }
            "<<" | ">>" if self.rng.bool() => self.unknown(Scalar::Uint, length, depth),
            "<<" | ">>" => {
                splat(Scalar::Uint, length, || Expr::Literal(Scalar::Uint, self.rng.u32(..32)))
            }
            "+" | "-" | "*" if self.one_in(3) => self.value(Type::Vector(scalar, 1), depth),
            _ => self.value(ty, depth),
        };
        (name, operand)
    }

    /// It has no effects.
    pub fn value(&mut self, ty: Type, depth: usize) -> Expr {
        if depth > 0
            && self.one_in(6)
            && let Some(call) = self.call(false, |it| it == Some(ty), depth - 1)
        {
            return call.0;
        }
        match ty {
            Type::Vector(scalar, length) if depth > 0 && !self.one_in(4) => {
                self.operation(scalar, length, depth - 1)
            }
            Type::Vector(..) if self.one_in(6) => self.constant(ty),
            _ => match self.place(self.scope.clone(), ty, false, depth) {
                Some(place) if matches!(ty, Type::Named(_)) || !self.one_in(5) => Expr::Read(place),
                _ if self.program.size(ty) > 1 => self.construct(ty, |it, part| it.value(part, 0)),
                _ => Expr::Construct(ty, vec![Expr::Input(self.rng.usize(..INPUTS))]),
            },
        }
    }

    fn operation(&mut self, scalar: Scalar, length: usize, depth: usize) -> Expr {
        let (ty, other_length) = (Type::Vector(scalar, length), self.rng.usize(2..=4));
        let other = Type::Vector(scalar, other_length);
        match self.rng.u8(..16) {
            0 => {
                let from = self.pick(&[Scalar::Int, Scalar::Uint, Scalar::Bool]);
                Expr::Construct(ty, vec![self.value(Type::Vector(from, length), depth)])
            }
            1 => {
                let components = (0..length).map(|_| self.rng.usize(..other_length)).collect();
                Expr::Swizzle(Box::new(self.value(other, depth)), components)
            }
            2 => {
                let test = Type::Vector(Scalar::Bool, self.pick(&[1, length]));
                Expr::Select(test, Box::new([test, ty, ty].map(|it| self.value(it, depth))))
            }
            3 if length > 1 => {
                let first = self.rng.usize(1..length);
                let parts =
                    [first, length - first].map(|it| self.value(Type::Vector(scalar, it), depth));
                Expr::Construct(ty, parts.into())
            }
            3 if scalar == Scalar::Bool => {
                Expr::Apply(self.pick(&["any", "all"]), scalar, vec![self.value(other, depth)])
            }
            3 => binary("dot", scalar, self.value(other, depth), self.value(other, 0)),
            4 | 5 => {
                let names: &[_] = match scalar {
                    Scalar::Int => &["-", "~", "abs"],
                    Scalar::Uint => &["~", "countOneBits", "reverseBits"],
                    Scalar::Bool => &["!"],
                };
                Expr::Apply(self.pick(names), scalar, vec![self.value(ty, depth)])
            }
            6 | 7 => {
                let names = match (scalar, length) {
                    (Scalar::Bool, 1) => ["&&", "||"],
                    (Scalar::Bool, _) => ["==", "!="],
                    _ => ["min", "max"],
                };
                binary(self.pick(&names), scalar, self.value(ty, depth), self.value(ty, depth))
            }
            _ if scalar == Scalar::Bool => self.comparison(length, depth),
            // HLSL defines a remainder only for operands of one sign.
            8 => {
                let left = within(scalar, length, self.value(ty, depth), u32::MAX >> 1, 0);
                binary("%", scalar, left, within(scalar, length, self.value(ty, 0), 15, 1))
            }
            _ => match self.right_side(scalar, length, depth) {
                ("<<", right) => binary("<<", scalar, self.unknown(scalar, length, depth), right),
                (name, right) => binary(name, scalar, self.value(ty, depth), right),
            },
        }
    }
}
