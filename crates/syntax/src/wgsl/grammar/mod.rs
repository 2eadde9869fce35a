//! A recursive-descent grammar that always produces a tree.

mod expressions;
mod items;
mod statements;
mod wesl;

pub(super) use items::item;

use super::SyntaxKind::{self, *};
use super::parser::Parser;
use expressions::{expression, type_name};

fn name(p: &mut Parser) {
    match p.current {
        Ident => p.bump(),
        Reserved => {
            let text = p.text();
            p.error(if text.starts_with("__") {
                "a name cannot start with two underscores".to_owned()
            } else {
                format!("`{text}` is a reserved word, and cannot be a name")
            });
            p.bump();
        }
        _ => p.expected("a name"),
    }
}

/// Parses elements separated by commas, with an optional last comma, and then `close`.
#[inline]
fn list(p: &mut Parser, close: SyntaxKind, element: impl Fn(&mut Parser)) {
    while !p.at(close) {
        element(p);
        if !p.eat(Comma) {
            break;
        }
    }
    p.expect(close);
}

/// The attributes of something that cannot be removed by a condition.
#[inline]
fn attributes(p: &mut Parser) {
    if p.at(At) {
        attribute_list(p, Some("a condition cannot go here"));
    }
}

/// Attributes, of which one may be a condition. Returns whether there are any others.
#[inline]
fn conditional_attributes(p: &mut Parser) -> bool {
    p.at(At) && attribute_list(p, None)
}

/// `refusal` is what to say to a condition.
fn attribute_list(p: &mut Parser, mut refusal: Option<&str>) -> bool {
    let mut has_others = false;
    while p.at(At) {
        if wesl::at_condition(p) {
            if let Some(message) = refusal.replace("only one `@if`, `@elif` or `@else` can go here")
            {
                let mark = p.start();
                p.error(message.to_owned());
                wesl::condition(p);
                p.finish(mark, Error);
            } else {
                wesl::condition(p);
            }
            continue;
        }
        has_others = true;
        let mark = p.start();
        p.bump();
        let takes_words = matches!(p.text(), "builtin" | "interpolate" | "diagnostic");
        if !(p.eat(Ident) || p.eat(DiagnosticKw) || p.eat(ConstKw)) {
            p.expected("an attribute name");
        } else if p.eat(LParen) {
            list(p, RParen, if takes_words { word } else { expression });
        }
        p.finish(mark, Attribute);
    }
    has_others
}

/// A context-dependent name, which is never looked up: `flat`, or `vendor.rule`.
fn word(p: &mut Parser) {
    let part = |p: &mut Parser| {
        if !(p.eat(Ident) || p.eat(Reserved)) {
            p.expected("a name");
        }
    };
    let mark = p.start();
    part(p);
    if p.eat(Dot) {
        part(p);
        p.finish(mark, Access);
    }
}

/// A `var`, `let`, `const` or `override`, from its keyword to the end of its initializer.
fn declaration(p: &mut Parser) {
    let keyword = p.current;
    p.bump();
    if keyword == VarKw && p.at(TemplateOpen) {
        expressions::template_list(p);
    }
    name(p);
    if p.eat(Colon) {
        type_name(p);
    }
    if p.eat(Eq) {
        expression(p);
    } else if matches!(keyword, LetKw | ConstKw) {
        p.expect(Eq);
    }
}

/// Whether the token at `index` starts an item, judging a `var` or `const` by its column.
fn looks_like_item(p: &Parser, index: usize) -> bool {
    let kind = p.kind_at(index);
    p.is_item_keyword(index)
        || matches!(kind, At | VarKw | ConstKw | ConstAssertKw) && p.starts_line(index)
        || kind == Reserved
            && p.starts_line(index)
            && matches!(p.text_at(index), "import" | "public")
}
