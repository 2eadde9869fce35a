//! What WESL adds to WGSL: imports, paths, conditions and visibility.

use super::{Parser, SyntaxKind, SyntaxKind::*, expression, list};
use crate::tree::Mark;
use crate::wgsl::Dialect;

pub(super) fn at_word(p: &Parser, word: &str) -> bool {
    p.at(Reserved) && p.text() == word
}

/// Whether the `@` here starts an `@if`, `@elif` or `@else`.
pub(super) fn at_condition(p: &Parser) -> bool {
    let next = p.after(p.position());
    match p.kind_at(next) {
        IfKw | ElseKw => true,
        kind => kind == Ident && p.text_at(next) == "elif",
    }
}

#[cold]
pub(super) fn condition(p: &mut Parser) {
    p.uses(Dialect::Annotated);
    let mark = p.start();
    p.bump();
    if !p.eat(ElseKw) {
        p.bump();
        if p.expect(LParen) {
            expression(p);
            p.eat(Comma);
            p.expect(RParen);
        }
    }
    p.finish(mark, Condition);
}

/// `@!wildcardable`.
#[cold]
pub(super) fn module_attribute(p: &mut Parser) -> SyntaxKind {
    p.uses(Dialect::Annotated);
    p.bump();
    p.bump();
    if p.text() == "wildcardable" {
        p.bump();
    } else {
        p.expected("`wildcardable`");
    }
    Wildcardable
}

/// `public` or `private`, which are keywords only before something that they can apply to.
#[cold]
pub(super) fn visibility(p: &mut Parser) {
    let next = p.after(p.position());
    let applies = match p.kind_at(next) {
        FnKw | StructKw | VarKw | ConstKw | OverrideKw | AliasKw => {
            matches!(p.text(), "public" | "private")
        }
        Reserved => p.text() == "public" && p.text_at(next) == "import",
        _ => false,
    };
    if applies {
        p.uses(Dialect::Annotated);
        let mark = p.start();
        p.bump();
        p.finish(mark, Visibility);
    }
}

#[cold]
pub(super) fn import(p: &mut Parser) -> SyntaxKind {
    p.uses(Dialect::Modular);
    p.bump();
    let mark = p.start();
    let has_prefix = prefix(p);
    import_tree(p, mark, has_prefix);
    Import
}

/// What follows the prefix of an import, or a member of a list.
fn import_tree(p: &mut Parser, mark: Mark, mut has_module: bool) {
    loop {
        if p.eat(LBrace) {
            if p.at(RBrace) {
                p.expected("a name to import");
            }
            p.nested(|p| list(p, RBrace, import_member));
            break;
        }
        if has_module && p.eat(Star) || !segment(p) {
            break;
        }
        if !p.eat(ColonColon) {
            if at_word(p, "as") {
                p.bump();
                segment(p);
            }
            break;
        }
        has_module = true;
    }
    p.finish(mark, ImportTree);
}

fn import_member(p: &mut Parser) {
    if p.at(LBrace) {
        return p.expected("a name to import");
    }
    let mark = p.start();
    import_tree(p, mark, false);
}

/// `package::`, or any number of `super::`.
fn prefix(p: &mut Parser) -> bool {
    let first = p.position();
    let is_package = at_word(p, "package");
    while is_package && p.position() == first || !is_package && at_word(p, "super") {
        p.bump();
        p.expect(ColonColon);
    }
    p.position() != first
}

fn segment(p: &mut Parser) -> bool {
    let is_keyword =
        |text| matches!(text, "as" | "import" | "package" | "public" | "self" | "super");
    let is_name = p.at(Ident) || p.at(Reserved) && !is_keyword(p.text());
    if is_name {
        p.bump();
    } else {
        p.expected("the name of a module or a declaration");
    }
    is_name
}

/// Whether a path starts here with a word that WGSL reserves, such as `package`.
pub(super) fn at_reserved_path(p: &Parser) -> bool {
    p.at(Reserved) && p.peek() == ColonColon
}

/// The start of a path at which [`at_reserved_path`] holds, up to its next `::`.
#[cold]
pub(super) fn reserved_path_start(p: &mut Parser) {
    prefix(p);
    segment(p);
}

/// The rest of a path that started at `mark`.
#[cold]
pub(super) fn finish_path(p: &mut Parser, mark: Mark) {
    p.uses(Dialect::Modular);
    while p.eat(ColonColon) && segment(p) {}
    p.finish(mark, Path);
}
