use super::expressions::{expression, unary};
use super::{
    Parser, SyntaxKind, SyntaxKind::*, attributes, conditional_attributes, declaration, wesl,
};

pub(super) fn block(p: &mut Parser) {
    braced(p, Block, statement);
}

/// Attributes, and `element`s between braces.
fn braced(p: &mut Parser, kind: SyntaxKind, element: fn(&mut Parser)) {
    if !matches!(p.current, LBrace | At) {
        p.expect(LBrace);
        p.skip_until(|p| matches!(p.current, LBrace | RBrace | Semicolon));
        if !p.at(LBrace) {
            return;
        }
    }
    let mark = p.start();
    attributes(p);
    braces(p, element);
    p.finish(mark, kind);
}

pub(super) fn braces(p: &mut Parser, element: fn(&mut Parser)) {
    let open = p.position();
    if !p.expect(LBrace) {
        return;
    }
    p.nested(|p| {
        while !p.at(RBrace) && !p.at(Eof) && !p.is_item_keyword(p.position()) {
            p.recovering = false;
            element(p);
        }
    });
    if !p.eat(RBrace) {
        p.recovering |= p.unclosed;
        p.error_at(open, "this `{` has no closing `}`".to_owned());
        p.unclosed = true;
    }
}

fn statement(p: &mut Parser) {
    if p.eat(Semicolon) {
        return;
    }
    let mark = p.start();
    let has_attributes = conditional_attributes(p);
    let first = p.position();
    let kind = match p.current {
        LBrace => {
            braces(p, statement);
            Block
        }
        IfKw => if_statement(p),
        SwitchKw => keyword_then(p, Switch, |p| {
            expression(p);
            braced(p, SwitchBody, case);
        }),
        LoopKw => keyword_then(p, Loop, block),
        ForKw => keyword_then(p, For, for_statement),
        WhileKw => keyword_then(p, While, |p| {
            expression(p);
            block(p);
        }),
        _ if has_attributes => {
            p.expected("a block, `if`, `switch` or loop after attributes");
            Error
        }
        ContinuingKw => keyword_then(p, Continuing, block),
        _ => {
            let kind = terminated_statement(p);
            if !p.eat(Semicolon) {
                recover(p, first);
            }
            kind
        }
    };
    p.finish(mark, kind);
    if matches!(kind, Continuing | BreakIf) && p.at(Semicolon) {
        p.expect(RBrace);
    }
}

fn keyword_then(p: &mut Parser, kind: SyntaxKind, rest: impl FnOnce(&mut Parser)) -> SyntaxKind {
    p.bump();
    rest(p);
    kind
}

fn terminated_statement(p: &mut Parser) -> SyntaxKind {
    match p.current {
        ReturnKw => keyword_then(p, Return, |p| {
            if !matches!(p.current, Semicolon | RBrace) {
                expression(p);
            }
        }),
        BreakKw if p.peek() == IfKw => keyword_then(p, BreakIf, |p| {
            p.bump();
            expression(p);
        }),
        BreakKw => keyword_then(p, Break, |_| {}),
        ContinueKw => keyword_then(p, Continue, |_| {}),
        DiscardKw => keyword_then(p, Discard, |_| {}),
        ConstAssertKw => keyword_then(p, ConstAssert, expression),
        _ => simple_statement(p),
    }
}

/// Skips to the end of a statement that has no `;` where one is due.
fn recover(p: &mut Parser, first: usize) {
    let only_lacks_semicolon = !p.recovering && p.after_line_break();
    p.expect(Semicolon);
    // A condition may have had nothing after it but the end of the block.
    if !only_lacks_semicolon && !p.at(RBrace) {
        p.skip_until(|p| {
            let is_keyword = matches!(p.current, VarKw | LetKw | ConstKw | ReturnKw | IfKw)
                || matches!(p.current, SwitchKw | LoopKw | ForKw | WhileKw);
            let stops = matches!(p.current, Semicolon | LBrace | RBrace);
            p.position() != first && (stops || is_keyword && p.after_line_break())
        });
        p.eat(Semicolon);
    }
}

/// What a `for` header can hold: a declaration, an assignment or a call.
fn simple_statement(p: &mut Parser) -> SyntaxKind {
    match p.current {
        VarKw | LetKw | ConstKw => {
            declaration(p);
            return Declaration;
        }
        Underscore => {
            p.bump();
            p.expect(Eq);
            expression(p);
            return Assignment;
        }
        Ident | LParen | Star | Amp => {}
        _ if wesl::at_reserved_path(p) => {}
        _ => {
            p.expected("a statement");
            return Error;
        }
    }
    let first = p.position();
    let target = unary(p);
    match p.current {
        Eq | PlusEq | MinusEq | StarEq | SlashEq | PercentEq | AmpEq | PipeEq | CaretEq | ShlEq
        | ShrEq => keyword_then(p, Assignment, expression),
        PlusPlus => keyword_then(p, Assignment, |_| {}),
        // `--` is two tokens, as `a--b` is a subtraction.
        Minus if p.kind_at(p.position() + 1) == Minus => keyword_then(p, Assignment, |p| p.bump()),
        _ if target == Call => CallStatement,
        Ident if matches!(target, Ident | Template) && !p.after_line_break() => {
            let message = match p.text_at(first) {
                word @ ("elif" | "elseif") => format!("WGSL spells `{word}` as `else if`"),
                _ => format!("to declare a variable, write `var {}: TYPE`", p.text()),
            };
            p.error_at(first, format!("expected a statement; {message}"));
            Error
        }
        _ => {
            p.expected("an assignment");
            Error
        }
    }
}

/// All the arms of an `else if` chain are children of one node.
fn if_statement(p: &mut Parser) -> SyntaxKind {
    while p.eat(IfKw) {
        expression(p);
        block(p);
        if !p.eat(ElseKw) {
            return If;
        }
    }
    block(p);
    If
}

fn for_statement(p: &mut Parser) {
    let part = |p: &mut Parser| {
        let mark = p.start();
        let kind = simple_statement(p);
        p.finish(mark, kind);
    };
    p.expect(LParen);
    if !p.at(Semicolon) {
        part(p);
    }
    if p.expect(Semicolon) && !p.at(Semicolon) {
        expression(p);
    }
    if p.expect(Semicolon) && !p.at(RParen) {
        if matches!(p.current, VarKw | LetKw | ConstKw) {
            p.expected("an assignment or a call");
        }
        part(p);
    }
    if !p.expect(RParen) {
        p.skip_until(|p| matches!(p.current, LBrace | RBrace));
    }
    block(p);
}

fn case(p: &mut Parser) {
    let mark = p.start();
    if p.at(At) && wesl::at_condition(p) {
        wesl::condition(p);
    }
    if p.eat(CaseKw) {
        loop {
            if !p.eat(DefaultKw) {
                expression(p);
            }
            if !p.eat(Comma) || matches!(p.current, Colon | LBrace | At) {
                break;
            }
        }
    } else if !p.eat(DefaultKw) {
        p.expected("`case` or `default`");
        return skip_statements(p);
    }
    p.eat(Colon);
    if matches!(p.current, LBrace | At) {
        block(p);
    } else {
        p.expect(LBrace);
        skip_statements(p);
    }
    p.finish(mark, Case);
}

fn skip_statements(p: &mut Parser) {
    let mut depth = 0u32;
    p.skip_until(|p| {
        match p.current {
            CaseKw | DefaultKw | RBrace if depth == 0 => return true,
            LBrace => depth += 1,
            RBrace => depth -= 1,
            _ => {}
        }
        false
    });
}
