use super::{Parser, SyntaxKind, SyntaxKind::*, list, wesl};
use crate::tree::Mark;

const SIMPLE_TEMPLATE: [SyntaxKind; 4] = [Ident, TemplateOpen, Ident, TemplateClose];

/// WGSL's operators do not form one ladder: some groups mix only through parentheses.
pub(super) fn expression(p: &mut Parser) {
    let mark = p.start();
    unary(p);
    let first = p.current;
    if !is_binary(first) {
        return;
    }
    if matches!(first, Amp | Pipe | Caret) {
        while p.eat(first) {
            unary(p);
        }
        p.finish(mark, Binary);
    } else {
        relational_after_unary(p, mark);
        let operator = p.current;
        if matches!(operator, AmpAmp | PipePipe) {
            while p.eat(operator) {
                let operand = p.start();
                unary(p);
                relational_after_unary(p, operand);
            }
            p.finish(mark, Binary);
        }
    }
    if is_binary(p.current) {
        p.error(format!("`{}` needs parentheses to mix with the operator before it", p.text()));
        while is_binary(p.current) {
            p.bump();
            unary(p);
        }
        p.finish(mark, Error);
    }
}

#[inline]
fn is_binary(kind: SyntaxKind) -> bool {
    is_comparison(kind)
        || matches!(kind, Plus | Minus | Star | Slash | Percent | Shl | Shr)
        || matches!(kind, Amp | Pipe | Caret | AmpAmp | PipePipe)
}

#[inline]
fn is_comparison(kind: SyntaxKind) -> bool {
    matches!(kind, Less | LessEq | Greater | GreaterEq | EqEq | BangEq)
}

fn relational_after_unary(p: &mut Parser, mark: Mark) {
    shift_after_unary(p, mark);
    if is_comparison(p.current) {
        p.bump();
        let operand = p.start();
        unary(p);
        shift_after_unary(p, operand);
        p.finish(mark, Binary);
    }
}

fn shift_after_unary(p: &mut Parser, mark: Mark) {
    if p.eat(Shl) || p.eat(Shr) {
        unary(p);
        return p.finish(mark, Binary);
    }
    product_after_unary(p, mark);
    if matches!(p.current, Plus | Minus) {
        while p.eat(Plus) || p.eat(Minus) {
            let operand = p.start();
            unary(p);
            product_after_unary(p, operand);
        }
        p.finish(mark, Binary);
    }
}

fn product_after_unary(p: &mut Parser, mark: Mark) {
    if matches!(p.current, Star | Slash | Percent) {
        while p.eat(Star) || p.eat(Slash) || p.eat(Percent) {
            unary(p);
        }
        p.finish(mark, Binary);
    }
}

/// Returns the kind of the node or token that it parsed.
pub(super) fn unary(p: &mut Parser) -> SyntaxKind {
    let mut kind = p.current;
    if !matches!(kind, Minus | Bang | Tilde | Star | Amp | LParen | Ident)
        && !matches!(kind, Int | Float | TrueKw | FalseKw)
        && !wesl::at_reserved_path(p)
    {
        if kind == Reserved && p.text() == "mod" {
            p.error("WGSL has no `mod`; the remainder of a division is `a % b`".to_owned());
        }
        p.expected("an expression");
        p.eat(Reserved);
        return Missing;
    }
    let mark = p.start();
    if p.eat_node(SIMPLE_TEMPLATE, Template) {
        kind = Template;
    } else if matches!(kind, Ident | Reserved) {
        kind = name_or_path(p, mark);
    } else {
        p.bump();
    }
    match kind {
        Minus | Bang | Tilde | Star | Amp => {
            p.nested(|p| _ = unary(p));
            p.finish(mark, Unary);
            return Unary;
        }
        LParen => {
            p.nested(expression);
            p.expect(RParen);
            kind = Paren;
            p.finish(mark, kind);
        }
        Ident | Path | Template => {
            if p.at(TemplateOpen) {
                template_list(p);
                kind = Template;
                p.finish(mark, kind);
            }
            if p.eat(LParen) {
                p.nested(|p| list(p, RParen, expression));
                kind = Call;
                p.finish(mark, kind);
            }
        }
        _ => {}
    }
    if !matches!(p.current, Dot | LBracket) {
        return kind;
    }
    loop {
        if p.eat(Dot) {
            if !p.eat(Ident) {
                p.expected("a member name");
            }
        } else if p.eat(LBracket) {
            p.nested(expression);
            p.expect(RBracket);
        } else {
            p.finish(mark, Access);
            return Access;
        }
    }
}

#[inline]
fn name_or_path(p: &mut Parser, mark: Mark) -> SyntaxKind {
    if !p.eat(Ident) {
        wesl::reserved_path_start(p);
    } else if !p.at(ColonColon) {
        return Ident;
    }
    wesl::finish_path(p, mark);
    Path
}

pub(super) fn template_list(p: &mut Parser) {
    p.bump();
    if p.at(TemplateClose) {
        p.expected("a template argument");
    }
    p.nested(|p| list(p, TemplateClose, expression));
}

pub(super) fn type_name(p: &mut Parser) {
    if !p.at(Ident) && !wesl::at_reserved_path(p) {
        return p.expected("a type");
    }
    if p.eat_node(SIMPLE_TEMPLATE, Template) {
        return;
    }
    let mark = p.start();
    name_or_path(p, mark);
    if p.at(TemplateOpen) {
        template_list(p);
        p.finish(mark, Template);
    } else if p.at(Less) {
        p.error("this template list has no closing `>`".to_owned());
    }
}
