use rowan::GreenNode;

use super::expressions::{expression, type_name};
use super::statements::{block, braces};
use super::{Parser, SyntaxKind, SyntaxKind::*};
use super::{
    attributes, conditional_attributes, declaration, list, looks_like_item, name, wesl, word,
};
use crate::SyntaxError;

/// Parses one item, with the trivia before it.
pub(in crate::wgsl) fn item(p: &mut Parser) -> (GreenNode, Vec<SyntaxError>) {
    let checkpoint = p.checkpoint();
    let mut kind = item_contents(p);
    if p.unclosed {
        // It swallowed the items after it. Judge its end by the layout, and parse it again.
        let end = likely_end(p, checkpoint.token);
        p.retry(checkpoint, end);
        p.unclosed = false;
        kind = item_contents(p);
    }
    p.finish_item(checkpoint.mark, kind)
}

fn likely_end(p: &Parser, start: usize) -> usize {
    let tokens = || (start..p.position()).skip_while(|&index| p.kind_at(index) != LBrace);
    let last_brace = tokens().filter(|&i| p.kind_at(i) == RBrace && p.starts_line(i)).last();
    let mut rest = tokens().filter(|&index| last_brace.is_none_or(|brace| index > brace));
    rest.find(|&index| looks_like_item(p, index)).unwrap_or(p.position())
}

fn item_contents(p: &mut Parser) -> SyntaxKind {
    p.start();
    p.recovering = false;
    let first = p.position();
    if p.at(Eof) || p.eat(Semicolon) {
        return Empty;
    }
    let is_module_attribute = p.at(At) && p.peek() == Bang;
    let has_attributes = !is_module_attribute && conditional_attributes(p);
    if matches!(p.current, Ident | Reserved) {
        wesl::visibility(p);
    }
    if has_attributes && !matches!(p.current, FnKw | VarKw | OverrideKw) {
        p.expected("`fn`, `var` or `override` after attributes");
    }
    let kind = match p.current {
        FnKw => return function(p),
        StructKw => return structure(p),
        VarKw | ConstKw | OverrideKw => {
            declaration(p);
            Declaration
        }
        LetKw => {
            p.error("`let` is not allowed outside a function; use `const`".to_owned());
            declaration(p);
            Declaration
        }
        AliasKw => {
            p.bump();
            name(p);
            p.expect(Eq);
            type_name(p);
            Declaration
        }
        ConstAssertKw => {
            p.bump();
            expression(p);
            ConstAssert
        }
        Reserved if p.text() == "import" => wesl::import(p),
        At => wesl::module_attribute(p),
        EnableKw => extension_list(p, Enable),
        RequiresKw => extension_list(p, Requires),
        DiagnosticKw => {
            p.bump();
            p.expect(LParen);
            list(p, RParen, word);
            DiagnosticDirective
        }
        _ => {
            p.expected("a declaration");
            p.skip_until(|p| p.position() != first && looks_like_item(p, p.position()));
            return Error;
        }
    };
    if !p.expect(Semicolon) {
        p.skip_until(|p| p.at(Semicolon) || looks_like_item(p, p.position()));
        p.eat(Semicolon);
    }
    kind
}

fn extension_list(p: &mut Parser, kind: SyntaxKind) -> SyntaxKind {
    p.bump();
    word(p);
    while p.eat(Comma) && !p.at(Semicolon) {
        word(p);
    }
    kind
}

fn function(p: &mut Parser) -> SyntaxKind {
    p.bump();
    name(p);
    if p.expect(LParen) {
        list(p, RParen, typed_name);
    }
    if p.at(Arrow) {
        let mark = p.start();
        p.bump();
        attributes(p);
        type_name(p);
        p.finish(mark, ReturnType);
    }
    if !matches!(p.current, LBrace | At) {
        p.expect(LBrace);
        p.skip_until(|p| p.at(LBrace) || looks_like_item(p, p.position()));
        if !p.at(LBrace) {
            return Function;
        }
    }
    block(p);
    Function
}

fn structure(p: &mut Parser) -> SyntaxKind {
    p.bump();
    name(p);
    if p.at(LBrace) && p.peek() == RBrace {
        p.error("a struct needs at least one member".to_owned());
    }
    braces(p, |p| {
        let first = p.position();
        typed_name(p);
        if !p.at(RBrace) && !p.expect(Comma) {
            p.skip_until(|p| {
                let ends = matches!(p.current, Comma | Semicolon | RBrace);
                ends || p.position() != first && p.after_line_break()
            });
            _ = p.eat(Comma) || p.eat(Semicolon);
        }
    });
    Struct
}

/// A parameter or a member.
fn typed_name(p: &mut Parser) {
    if !matches!(p.current, At | Ident | Reserved) {
        return p.expected("a name");
    }
    let mark = p.start();
    conditional_attributes(p);
    name(p);
    if p.expect(Colon) {
        type_name(p);
    }
    p.finish(mark, Declaration);
}
