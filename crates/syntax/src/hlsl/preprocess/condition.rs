//! The expressions of `#if` and `#elif`.

use super::{Origin, Preprocessor, Token};
use crate::MAX_NESTING;
use crate::hlsl::lexer::Lexeme;
use crate::hlsl::{Kind, Number, parse_char, parse_number};

impl<'a> Preprocessor<'a, '_> {
    /// An expression with a mistake counts as false.
    pub(super) fn condition(&mut self, line: &[Lexeme]) -> bool {
        let problems = self.output.problems.len();
        let tokens = self.expand_line(line, 2, Self::next_in_condition);
        let mut is_true = false;
        if self.output.problems.len() == problems && !self.is_stopped {
            match (Evaluator { tokens: &tokens, at: 0, nesting: 0 }).all() {
                Ok(value) => is_true = value.bits != 0,
                Err((at, message)) => {
                    let origin = tokens.get(at).map_or(self.origin_of(line), |it| it.origin);
                    self.error(origin, message);
                }
            }
        }
        self.recycle(tokens);
        is_true
    }

    /// Answers `defined` here, before its operand could be expanded.
    fn next_in_condition(&mut self) -> Option<Token<'a>> {
        let token = self.next_expanded()?;
        if token.text == "defined" { self.defined(token.origin) } else { Some(token) }
    }

    fn defined(&mut self, origin: Origin) -> Option<Token<'a>> {
        let has_parens = self.is_at_paren();
        if has_parens {
            self.next_unexpanded();
        }
        if let Some(name) = self.next_unexpanded().filter(|it| it.kind == Kind::Ident)
            && (!has_parens || self.next_unexpanded().is_some_and(|it| it.kind == Kind::RParen))
        {
            let text = if self.macros.find(&name).is_some() { "1" } else { "0" };
            return Some(Token::new(Kind::Number, text, origin));
        }
        self.error(origin, "`defined` takes the name of a macro");
        None
    }
}

#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    is_unsigned: bool,
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self { bits: value.into(), is_unsigned: false }
    }
}

/// A mistake comes with the index of its token.
type Outcome = Result<Value, (usize, String)>;

/// Precedence climbing. An operand that is not `is_live` has a type, but may divide by zero.
struct Evaluator<'a> {
    tokens: &'a [Token<'a>],
    at: usize,
    nesting: u32,
}

impl Evaluator<'_> {
    fn all(mut self) -> Outcome {
        let value = self.list(true)?;
        if self.at < self.tokens.len() { self.expected("an operator") } else { Ok(value) }
    }

    fn peek(&self) -> Kind {
        self.tokens.get(self.at).map_or(Kind::End, |it| it.kind)
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let is_next = self.peek() == kind;
        self.at += usize::from(is_next);
        is_next
    }

    #[cold]
    fn expected(&self, what: &str) -> Outcome {
        Err((self.at, format!("expected {what} in this condition")))
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        if self.nesting == MAX_NESTING {
            let message = format!("this condition nests deeper than the limit of {MAX_NESTING}");
            return Err((self.at, message));
        }
        self.nesting += 1;
        let outcome = parse(self);
        self.nesting -= 1;
        outcome
    }

    fn list(&mut self, is_live: bool) -> Outcome {
        loop {
            let value = self.ternary(is_live)?;
            if !self.eat(Kind::Comma) {
                return Ok(value);
            }
        }
    }

    fn ternary(&mut self, is_live: bool) -> Outcome {
        let condition = self.binary(1, is_live)?;
        if !self.eat(Kind::Question) {
            return Ok(condition);
        }
        let is_true = condition.bits != 0;
        let yes = self.nested(|it| it.list(is_live && is_true))?;
        if !self.eat(Kind::Colon) {
            return self.expected("`:`");
        }
        let no = self.nested(|it| it.ternary(is_live && !is_true))?;
        let bits = if is_true { yes.bits } else { no.bits };
        Ok(Value { bits, is_unsigned: yes.is_unsigned || no.is_unsigned })
    }

    fn binary(&mut self, least: u8, is_live: bool) -> Outcome {
        let mut left = self.unary(is_live)?;
        while let Some(precedence) = self.peek().binary_precedence().filter(|&it| it >= least) {
            let (operator, at) = (self.peek(), self.at);
            self.at += 1;
            let is_decided = operator == if left.bits == 0 { Kind::AmpAmp } else { Kind::PipePipe };
            let right = self.nested(|it| it.binary(precedence + 1, is_live && !is_decided))?;
            if is_live && right.bits == 0 && matches!(operator, Kind::Slash | Kind::Percent) {
                return Err((at, "this condition divides by zero".into()));
            }
            left = apply(operator, left, right);
        }
        Ok(left)
    }

    fn unary(&mut self, is_live: bool) -> Outcome {
        if self.eat(Kind::LParen) {
            let value = self.nested(|it| it.list(is_live))?;
            return if self.eat(Kind::RParen) { Ok(value) } else { self.expected("`)`") };
        }
        let apply: fn(Value) -> Value = match self.peek() {
            Kind::Plus => |it| it,
            Kind::Minus => |it| Value { bits: it.bits.wrapping_neg(), ..it },
            Kind::Tilde => |it| Value { bits: !it.bits, ..it },
            Kind::Bang => |it| (it.bits == 0).into(),
            Kind::Ident | Kind::Number | Kind::Char => {
                self.at += 1;
                return value_of(&self.tokens[self.at - 1]).map_err(|it| (self.at - 1, it));
            }
            _ => return self.expected("a value"),
        };
        self.at += 1;
        self.nested(|it| it.unary(is_live)).map(apply)
    }
}

fn value_of(token: &Token) -> Result<Value, String> {
    match token.kind {
        Kind::Char => Ok(Value { bits: parse_char(token.text)?.into(), is_unsigned: false }),
        Kind::Number => match parse_number(token.text)? {
            Number::Int { value, is_unsigned, .. } => {
                Ok(Value { bits: value, is_unsigned: is_unsigned || value.cast_signed() < 0 })
            }
            Number::Float { .. } => Err("a condition cannot have a floating-point number".into()),
        },
        _ => Ok((token.text == "true").into()),
    }
}

fn apply(operator: Kind, left: Value, right: Value) -> Value {
    let is_shift = matches!(operator, Kind::Shl | Kind::Shr);
    let is_unsigned = left.is_unsigned || (right.is_unsigned && !is_shift);
    // Both kinds of value fit in 128 bits, so one set of operators serves them.
    let widen = |it: Value| match is_unsigned {
        true => i128::from(it.bits),
        false => i128::from(it.bits.cast_signed()),
    };
    let (a, b) = (widen(left), widen(right));
    let result = match operator {
        Kind::Plus => a + b,
        Kind::Minus => a - b,
        Kind::Star => a.wrapping_mul(b),
        Kind::Slash => a.checked_div(b).unwrap_or(0),
        Kind::Percent => a.checked_rem(b).unwrap_or(0),
        Kind::Shl => a << right.bits.min(64),
        Kind::Shr => a >> right.bits.min(63),
        Kind::Amp => a & b,
        Kind::Pipe => a | b,
        Kind::Caret => a ^ b,
        Kind::Less => return (a < b).into(),
        Kind::Greater => return (a > b).into(),
        Kind::LessEq => return (a <= b).into(),
        Kind::GreaterEq => return (a >= b).into(),
        Kind::EqEq => return (a == b).into(),
        Kind::BangEq => return (a != b).into(),
        Kind::AmpAmp => return (a != 0 && b != 0).into(),
        _ => return (a != 0 || b != 0).into(),
    };
    Value { bits: result as u64, is_unsigned }
}
