//! The protocol's names for the kinds of thing.

use gen_lsp_types::{CompletionItemKind as Item, SymbolKind as Symbol};
use relight::editor::ide::{Class, Color, Kind};

#[rustfmt::skip]
pub const TOKEN_TYPES: [&str; 17] = [
    "variable", "parameter", "property", "enumMember", "function", "method", "struct", "enum",
    "type", "typeParameter", "namespace", "macro", "decorator", "keyword", "number", "string",
    "comment",
];

pub const TOKEN_MODIFIERS: [&str; 5] =
    ["declaration", "readonly", "static", "defaultLibrary", "inactive"];

/// As a symbol, as a completion and as a token.
pub fn names(kind: Kind) -> (Symbol, Item, &'static str) {
    match kind {
        Kind::Local | Kind::Global => (Symbol::Variable, Item::Variable, "variable"),
        Kind::Parameter => (Symbol::Variable, Item::Variable, "parameter"),
        Kind::Field => (Symbol::Field, Item::Field, "property"),
        Kind::Constant => (Symbol::Constant, Item::Constant, "variable"),
        Kind::Enumerator => (Symbol::EnumMember, Item::EnumMember, "enumMember"),
        Kind::Function => (Symbol::Function, Item::Function, "function"),
        Kind::Method => (Symbol::Method, Item::Method, "method"),
        Kind::Struct | Kind::Buffer => (Symbol::Struct, Item::Struct, "struct"),
        Kind::Enum => (Symbol::Enum, Item::Enum, "enum"),
        Kind::Type => (Symbol::Class, Item::Class, "type"),
        Kind::TypeParameter => (Symbol::TypeParameter, Item::TypeParameter, "typeParameter"),
        Kind::Namespace => (Symbol::Namespace, Item::Module, "namespace"),
        Kind::File => (Symbol::File, Item::File, "namespace"),
        Kind::Folder => (Symbol::Package, Item::Folder, "namespace"),
        Kind::Macro => (Symbol::Constant, Item::Constant, "macro"),
        Kind::Attribute => (Symbol::Property, Item::Property, "decorator"),
        Kind::Keyword => (Symbol::Key, Item::Keyword, "keyword"),
    }
}

/// An index into [`TOKEN_TYPES`], and a bit for each of [`TOKEN_MODIFIERS`].
pub fn token(color: Color) -> (u32, u32) {
    let (name, modifiers) = match color {
        Color::Name { kind, declares, is_predeclared } => {
            let (is_constant, is_global) = (kind == Kind::Constant, kind == Kind::Global);
            (names(kind).2, [declares, is_constant, is_global, is_predeclared, false])
        }
        // Every theme dims comments.
        Color::Inactive => ("comment", [false, false, false, false, true]),
        Color::Token(Class::Comment) => ("comment", [false; _]),
        Color::Token(Class::Number) => ("number", [false; _]),
        Color::Token(Class::String) => ("string", [false; _]),
        Color::Token(_) => ("keyword", [false; _]),
    };
    let index = TOKEN_TYPES.iter().position(|it| *it == name).expect("a type in the legend");
    (index as u32, modifiers.iter().rev().fold(0, |bits, &it| bits << 1 | u32::from(it)))
}
