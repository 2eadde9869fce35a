//! Writes programs as one shader, in either language.

use super::tree::*;

const WGSL_START: &str = "\
@group(0) @binding(0) var<storage, read_write> results: array<u32>;
@group(0) @binding(1) var<storage> inputs: array<u32>;
var<private> first: u32;
var<private> result: u32;
fn observe(value: u32) { result = result * 31u + value + 1u; }
";

const HLSL_START: &str = "\
RWStructuredBuffer<uint> results : register(u0);
StructuredBuffer<uint> inputs : register(t1);
static uint first;
static uint result;
void observe(uint value) { result = result * 31u + value + 1u; }
";

/// Each workgroup runs every program on its own inputs, and writes a word for each.
pub fn shader(programs: &[&Program], is_hlsl: bool) -> String {
    let mut text = if is_hlsl { HLSL_START } else { WGSL_START }.to_owned();
    let (count, mut calls) = (programs.len(), String::new());
    for (number, program) in programs.iter().enumerate() {
        text += &Printer { program, number, is_hlsl }.items();
        calls += &format!(
            "result = 0u;\nf{number}_{}();\nresults[group.x * {count}u + {number}u] = result;\n",
            program.functions.len() - 1
        );
    }
    let main = match is_hlsl {
        true => "[numthreads(1, 1, 1)] void main(uint3 group : SV_GroupID)",
        false => "@compute @workgroup_size(1) fn main(@builtin(workgroup_id) group: vec3u)",
    };
    format!("{text}{main} {}\n", braces(&format!("first = group.x * {INPUTS}u;\n{calls}")))
}

fn braces(lines: &str) -> String {
    format!("{{\n{}}}", lines.lines().map(|line| format!("    {line}\n")).collect::<String>())
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn letters(components: &[usize]) -> String {
    components.iter().map(|&it| ['x', 'y', 'z', 'w'][it]).collect()
}

struct Printer<'a> {
    program: &'a Program,
    /// Keeps the names of a shader's programs apart.
    number: usize,
    is_hlsl: bool,
}

impl Printer<'_> {
    fn either<T>(&self, wgsl: T, hlsl: T) -> T {
        if self.is_hlsl { hlsl } else { wgsl }
    }

    fn ty(&self, ty: Type) -> String {
        let names = self.either(["i32", "u32", "bool"], ["int", "uint", "bool"]);
        match ty {
            Type::Named(index) => format!("T{}_{index}", self.number),
            Type::Vector(scalar, 1) => names[scalar as usize].to_owned(),
            Type::Vector(scalar, length) => {
                let name = names[scalar as usize];
                self.either(format!("vec{length}<{name}>"), format!("{name}{length}"))
            }
        }
    }

    fn name(&self, variable: Variable) -> String {
        format!("v{}_{variable}", self.number)
    }

    fn typed(&self, name: &str, ty: Type) -> String {
        let ty = self.ty(ty);
        self.either(format!("{name}: {ty}"), format!("{ty} {name}"))
    }

    fn items(&self) -> String {
        let mut text = String::new();
        for (index, composite) in self.program.types.iter().enumerate() {
            let name = self.ty(Type::Named(index));
            text += &match composite {
                &Composite::Array(element, length) => self.either(
                    format!("alias {name} = array<{}, {length}>;\n", self.ty(element)),
                    format!("typedef {} {name}[{length}];\n", self.ty(element)),
                ),
                Composite::Struct(members) => {
                    let member = |(index, &ty): (usize, _)| {
                        self.typed(&format!("m{index}"), ty) + self.either(",\n", ";\n")
                    };
                    let members: String = members.iter().enumerate().map(member).collect();
                    format!("struct {name} {};\n", braces(&members))
                }
            };
        }
        for (variable, value) in &self.program.globals {
            text += &format!("{};\n", self.declaration(*variable, value.as_ref()));
        }
        for (index, Function { parameters, result, body }) in
            self.program.functions.iter().enumerate()
        {
            let parameters = list(parameters.iter().map(|&it| self.parameter(it)));
            let head = format!("f{}_{index}({parameters})", self.number);
            let head = match result.map(|it| self.ty(it)) {
                Some(ty) => self.either(format!("fn {head} -> {ty}"), format!("{ty} {head}")),
                None => format!("{} {head}", self.either("fn", "void")),
            };
            text += &format!("{head} {}\n", self.block(body));
        }
        text
    }

    fn parameter(&self, variable: Variable) -> String {
        let ((ty, role), name) = (self.program.variables[variable], self.name(variable));
        let Role::Reference { is_global, is_out } = role else { return self.typed(&name, ty) };
        let (space, ty) = (if is_global { "private" } else { "function" }, self.ty(ty));
        let direction = if is_out { "out" } else { "inout" };
        self.either(format!("{name}: ptr<{space}, {ty}>"), format!("{direction} {ty} {name}"))
    }

    fn declaration(&self, variable: Variable, value: Option<&Expr>) -> String {
        let (ty, role) = self.program.variables[variable];
        let keyword = match role {
            Role::Global => self.either("var<private> ", "static "),
            Role::Fixed => self.either("let ", "const "),
            _ => self.either("var ", ""),
        };
        let value = match value {
            Some(value) => format!(" = {}", self.expr(value)),
            None if self.is_hlsl && role != Role::Global => format!(" = ({})0", self.ty(ty)),
            None => String::new(),
        };
        format!("{keyword}{}{value}", self.typed(&self.name(variable), ty))
    }

    fn place(&self, Place { root, steps }: &Place) -> String {
        let name = self.name(*root);
        let start = match self.program.variables[*root].1 {
            Role::Reference { .. } if !self.is_hlsl => format!("(*{name})"),
            _ => name,
        };
        steps.iter().fold(start, |text, step| match step {
            Step::Member(index) => format!("{text}.m{index}"),
            Step::Component(index) => format!("{text}.{}", letters(&[*index])),
            Step::Index(index) => format!("{text}[{}]", self.expr(index)),
        })
    }

    fn exprs(&self, all: &[Expr]) -> String {
        list(all.iter().map(|it| self.expr(it)))
    }

    fn expr(&self, expr: &Expr) -> String {
        match expr {
            Expr::Literal(Scalar::Bool, bits) => (*bits == 1).to_string(),
            Expr::Literal(Scalar::Uint, bits) => format!("{bits}u"),
            // Bare literals are folded in 64 bits.
            Expr::Literal(_, bits) => format!("{}({})", self.either("i32", "int"), *bits as i32),
            Expr::Input(index) => format!("inputs[first + {index}u]"),
            Expr::Read(place) => self.place(place),
            Expr::Address(place) => format!("{}{}", self.either("&", ""), self.place(place)),
            Expr::Apply(name, _, operands) => match (*name, &operands[..]) {
                ("countOneBits", _) if self.is_hlsl => {
                    format!("countbits({})", self.exprs(operands))
                }
                ("reverseBits", _) if self.is_hlsl => {
                    format!("reversebits({})", self.exprs(operands))
                }
                _ if name.starts_with(char::is_alphabetic) => {
                    format!("{name}({})", self.exprs(operands))
                }
                (_, [left, right]) => format!("({} {name} {})", self.expr(left), self.expr(right)),
                _ => format!("({name}{})", self.exprs(operands)),
            },
            Expr::Select(test_type, operands) => {
                let [test, yes, no] = operands.each_ref().map(|it| self.expr(it));
                match *test_type {
                    _ if !self.is_hlsl => format!("select({no}, {yes}, {test})"),
                    BOOL => format!("({test} ? {yes} : {no})"),
                    _ => format!("select({test}, {yes}, {no})"),
                }
            }
            Expr::Construct(Type::Named(_), parts) if self.is_hlsl => {
                format!("{{{}}}", self.exprs(parts))
            }
            Expr::Construct(ty, parts) => format!("{}({})", self.ty(*ty), self.exprs(parts)),
            Expr::Swizzle(vector, components) => {
                format!("{}.{}", self.expr(vector), letters(components))
            }
            Expr::Call(index, arguments) => {
                format!("f{}_{index}({})", self.number, self.exprs(arguments))
            }
        }
    }

    fn assignment(&self, Assignment { place, operator, value }: &Assignment) -> String {
        format!("{} {}= {}", self.place(place), operator.map_or("", |it| it.0), self.expr(value))
    }

    fn lines(&self, block: &Block) -> String {
        block.iter().map(|it| self.statement(it) + "\n").collect()
    }

    fn block(&self, block: &Block) -> String {
        braces(&self.lines(block))
    }

    fn statement(&self, statement: &Statement) -> String {
        match statement {
            Statement::Declare(variable, value) => {
                self.declaration(*variable, value.as_ref()) + ";"
            }
            Statement::Assign(assignment) => self.assignment(assignment) + ";",
            Statement::Observe(value) => format!("observe({});", self.expr(value)),
            Statement::Call(call) => self.expr(call) + ";",
            Statement::If(arms, otherwise) => {
                let arm =
                    |(test, body): &_| format!("if ({}) {}", self.expr(test), self.block(body));
                let last = (!otherwise.is_empty()).then(|| self.block(otherwise));
                arms.iter().map(arm).chain(last).collect::<Vec<_>>().join(" else ")
            }
            Statement::Switch(scalar, selector, cases) => {
                format!("switch ({}) {}", self.expr(selector), braces(&self.cases(*scalar, cases)))
            }
            Statement::Loop(it) => self.repeat(it),
            Statement::Block(block) => self.block(block),
            Statement::Break => "break;".to_owned(),
            Statement::Continue => "continue;".to_owned(),
            Statement::Return(value) => format!("return {};", self.exprs(value.as_slice())),
        }
    }

    /// WGSL cannot fall through, so there a case has a copy of each that it falls into.
    fn cases(&self, scalar: Scalar, cases: &[Case]) -> String {
        let value = |label: &Option<u32>| label.map(|bits| self.expr(&Expr::Literal(scalar, bits)));
        let mut text = String::new();
        for (index, case) in cases.iter().enumerate() {
            let labels = case.labels.iter().map(value);
            if self.is_hlsl {
                text.extend(
                    labels.map(|it| it.map_or("default:\n".into(), |it| format!("case {it}:\n"))),
                );
                text +=
                    &(self.block(&case.body) + if case.falls_through { "\n" } else { " break;\n" });
            } else {
                let count = 1 + cases[index..].iter().take_while(|it| it.falls_through).count();
                let reached = cases[index..].iter().take(count);
                let body: String = reached.map(|it| self.block(&it.body) + "\n").collect();
                let labels = list(labels.map(|it| it.unwrap_or("default".into())));
                text += &format!("case {labels}: {}\n", braces(&body));
            }
        }
        if !self.is_hlsl && !cases.iter().any(|it| it.labels.contains(&None)) {
            text += "default: {}\n";
        }
        text
    }

    fn repeat(&self, Loop { kind, counter, condition, body, step }: &Loop) -> String {
        let start = self.declaration(*counter, Some(&Expr::Literal(Scalar::Uint, 0)));
        let (test, body) = (self.expr(condition), self.lines(body));
        let mut steps = vec![format!("{}++", self.name(*counter))];
        steps.extend(step.iter().map(|it| self.assignment(it)));
        let (commas, lines) = (steps.join(", "), steps.join(";\n") + ";\n");
        let leave = format!("if (!{test}) {{ break; }}\n");
        let continuing = |before: &str, after: &str| {
            let last = braces(&format!("{lines}{after}"));
            format!("loop {}", braces(&format!("{before}{body}continuing {last}")))
        };
        let repeat = match kind {
            LoopKind::For if self.is_hlsl || step.is_none() => {
                return format!("for ({start}; {test}; {commas}) {}", braces(&body));
            }
            LoopKind::For => continuing(&leave, ""),
            LoopKind::While => format!("while ({test}) {}", braces(&(lines.clone() + &body))),
            LoopKind::Endless => {
                format!(
                    "{} {}",
                    self.either("loop", "for (;;)"),
                    braces(&format!("{leave}{lines}{body}"))
                )
            }
            LoopKind::DoWhile if self.is_hlsl => {
                format!("do {} while ({commas}, {test});", braces(&body))
            }
            LoopKind::DoWhile => continuing("", &format!("break if !{test};")),
        };
        format!("{start};\n{repeat}")
    }
}
