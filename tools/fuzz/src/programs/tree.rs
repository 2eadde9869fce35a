//! A program that means the same in WGSL and in HLSL.

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    Int,
    Uint,
    Bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    /// A scalar if its length is 1.
    Vector(Scalar, usize),
    /// An index into [`Program::types`].
    Named(usize),
}

pub const UINT: Type = Type::Vector(Scalar::Uint, 1);
pub const BOOL: Type = Type::Vector(Scalar::Bool, 1);

pub enum Composite {
    Array(Type, usize),
    Struct(Vec<Type>),
}

/// An index into [`Program::variables`]. Nothing is recursive, so each has one instance at a time.
pub type Variable = usize;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Global,
    Local,
    /// A `let`, or a parameter that is passed by value.
    Fixed,
    /// Only its loop changes it.
    Counter,
    /// A pointer in WGSL, and `inout` or `out` in HLSL.
    Reference {
        is_global: bool,
        is_out: bool,
    },
}

pub struct Place {
    pub root: Variable,
    pub steps: Vec<Step>,
}

pub enum Step {
    Member(usize),
    Component(usize),
    Index(Expr),
}

pub enum Expr {
    Literal(Scalar, u32),
    /// A word that is not known until the shader runs.
    Input(usize),
    Read(Place),
    /// An argument for a [`Role::Reference`].
    Address(Place),
    /// An operator or a built-in function, by WGSL's name, and the scalar of its first operand.
    Apply(&'static str, Scalar, Vec<Expr>),
    /// A condition, and the values if it is true and if it is false.
    Select(Type, Box<[Expr; 3]>),
    /// From scalars and vectors it converts. An array or a struct is made only to initialize.
    Construct(Type, Vec<Expr>),
    Swizzle(Box<Expr>, Vec<usize>),
    Call(usize, Vec<Expr>),
}

pub type Block = Vec<Statement>;

pub enum Statement {
    /// Without a value, it is zero.
    Declare(Variable, Option<Expr>),
    Assign(Assignment),
    /// Mixes a `u32` into the result.
    Observe(Expr),
    Call(Expr),
    If(Vec<(Expr, Block)>, Block),
    Switch(Scalar, Expr, Vec<Case>),
    Loop(Loop),
    Block(Block),
    Break,
    Continue,
    Return(Option<Expr>),
}

pub struct Assignment {
    pub place: Place,
    pub operator: Option<(&'static str, Scalar)>,
    pub value: Expr,
}

pub struct Case {
    /// None is `default`.
    pub labels: Vec<Option<u32>>,
    pub body: Block,
    pub falls_through: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LoopKind {
    /// Tests, runs the body, and counts.
    For,
    /// Tests, counts, and runs the body.
    While,
    /// The same, but it is left by a `break`.
    Endless,
    /// Runs the body, counts, and tests.
    DoWhile,
}

pub struct Loop {
    pub kind: LoopKind,
    /// It starts at zero, and the condition bounds it.
    pub counter: Variable,
    pub condition: Expr,
    pub body: Block,
    /// Done with the counting.
    pub step: Option<Assignment>,
}

pub struct Function {
    pub parameters: Vec<Variable>,
    pub result: Option<Type>,
    pub body: Block,
}

/// How many words of input a run has.
pub const INPUTS: usize = 8;

#[derive(Default)]
pub struct Program {
    pub types: Vec<Composite>,
    pub variables: Vec<(Type, Role)>,
    pub globals: Vec<(Variable, Option<Expr>)>,
    /// Each calls only those before it. The last is where a run starts.
    pub functions: Vec<Function>,
}

impl Program {
    /// The types of the components, elements or members. A scalar has none.
    pub fn parts(&self, ty: Type) -> Vec<Type> {
        match ty {
            Type::Vector(_, 1) => Vec::new(),
            Type::Vector(scalar, length) => vec![Type::Vector(scalar, 1); length],
            Type::Named(index) => match &self.types[index] {
                &Composite::Array(element, length) => vec![element; length],
                Composite::Struct(members) => members.clone(),
            },
        }
    }

    pub fn is_struct(&self, ty: Type) -> bool {
        matches!(ty, Type::Named(index) if matches!(self.types[index], Composite::Struct(_)))
    }

    /// How many scalars it has.
    pub fn size(&self, ty: Type) -> usize {
        self.parts(ty).into_iter().map(|it| self.size(it)).sum::<usize>().max(1)
    }
}
