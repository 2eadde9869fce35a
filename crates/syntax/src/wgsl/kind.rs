//! The kinds of token and node.
//!
//! No pattern repeats over characters of several bytes, as logos would recurse for each of them in a
//! build without optimisation. The lexer extends comments and Unicode names to their ends itself.

use logos::Logos;

macro_rules! syntax_kinds {
    (
        patterns { $($(#[$rule:meta])* $pattern:ident,)* }
        keywords { $($keyword:ident $word:literal,)* }
        fixed { $($fixed:ident $text:tt,)* }
        contextual { $($contextual:ident $spelling:literal,)* }
        nodes { $($(#[$doc:meta])* $node:ident,)* }
    ) => {
        /// The kind of a token or a node in a WGSL tree.
        #[derive(Logos, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[repr(u8)]
        pub enum SyntaxKind {
            $($(#[$rule])* $pattern,)*
            $($keyword,)*
            $(#[token($text)] $fixed,)*
            $($contextual,)*
            $($(#[$doc])* $node,)*
        }

        impl SyntaxKind {
            const ALL: &[Self] = &[
                $(Self::$pattern,)* $(Self::$keyword,)* $(Self::$fixed,)* $(Self::$contextual,)*
                $(Self::$node,)*
            ];

            /// Keywords are told from names here, as in logos they would slow every name down.
            #[inline]
            pub(super) fn of_word(word: &str) -> Self {
                match word {
                    $($word => Self::$keyword,)*
                    _ if is_reserved(word) => Self::Reserved,
                    _ => Self::Ident,
                }
            }

            /// The text of a keyword or punctuation token, and otherwise nothing.
            pub fn spelling(self) -> &'static str {
                match self {
                    $(Self::$keyword => $word,)*
                    $(Self::$fixed => $text,)*
                    $(Self::$contextual => $spelling,)*
                    _ => "",
                }
            }
        }
    };
}

syntax_kinds! {
    patterns {
        #[regex(r"[ \t\n\x0B\x0C\r]+|[\u{85}\u{200E}\u{200F}\u{2028}\u{2029}]")]
        Whitespace,
        #[token("//")]
        LineComment,
        #[token("/*")]
        BlockComment,
        /// A node for `@if`, `@elif` or `@else`. It counts as trivia, being no part of what it keeps.
        Condition,
        /// A block comment with no end, cut short so that it does not hide the rest of the file.
        UnclosedComment,
        #[regex(r"[_a-zA-Z][_a-zA-Z0-9]*")]
        Ident,
        Reserved,
        #[regex(r"(0|[1-9][0-9]*|0[xX][0-9a-fA-F]+)[iu]?")]
        Int,
        #[regex(r"(0|[1-9][0-9]*)[fh]")]
        #[regex(r"([0-9]*\.[0-9]+|[0-9]+\.)([eE][+-]?[0-9]+)?[fh]?")]
        #[regex(r"[0-9]+[eE][+-]?[0-9]+[fh]?")]
        #[regex(r"0[xX]([0-9a-fA-F]*\.[0-9a-fA-F]+|[0-9a-fA-F]+\.)([pP][+-]?[0-9]+[fh]?)?")]
        #[regex(r"0[xX][0-9a-fA-F]+[pP][+-]?[0-9]+[fh]?")]
        Float,
        /// Text that starts no token.
        Unknown,
        /// An empty token where the parser expected something.
        Missing,
        Eof,
    }
    keywords {
        AliasKw "alias",
        BreakKw "break",
        CaseKw "case",
        ConstKw "const",
        ConstAssertKw "const_assert",
        ContinueKw "continue",
        ContinuingKw "continuing",
        DefaultKw "default",
        DiagnosticKw "diagnostic",
        DiscardKw "discard",
        ElseKw "else",
        EnableKw "enable",
        FalseKw "false",
        FnKw "fn",
        ForKw "for",
        IfKw "if",
        LetKw "let",
        LoopKw "loop",
        OverrideKw "override",
        RequiresKw "requires",
        ReturnKw "return",
        StructKw "struct",
        SwitchKw "switch",
        TrueKw "true",
        VarKw "var",
        WhileKw "while",
        Underscore "_",
    }
    fixed {
        At "@",
        LParen "(",
        RParen ")",
        LBracket "[",
        RBracket "]",
        LBrace "{",
        RBrace "}",
        Colon ":",
        ColonColon "::",
        Semicolon ";",
        Dot ".",
        Arrow "->",
        Plus "+",
        Minus "-",
        Star "*",
        Slash "/",
        Percent "%",
        Amp "&",
        Pipe "|",
        Caret "^",
        Tilde "~",
        Bang "!",
        AmpAmp "&&",
        PipePipe "||",
        PlusPlus "++",
        Less "<",
        LessEq "<=",
        Greater ">",
        EqEq "==",
        BangEq "!=",
        Shl "<<",
        Eq "=",
        PlusEq "+=",
        MinusEq "-=",
        StarEq "*=",
        SlashEq "/=",
        PercentEq "%=",
        AmpEq "&=",
        PipeEq "|=",
        CaretEq "^=",
        ShlEq "<<=",
        Comma ",",
    }
    contextual {
        GreaterEq ">=",
        Shr ">>",
        ShrEq ">>=",
        TemplateOpen "<",
        TemplateClose ">",
    }
    nodes {
        SourceFile,
        /// Skipped text.
        Error,
        /// A lone `;`, or the comments that end a file.
        Empty,
        Import,
        /// A path in an import, with the list, `*` or new name that ends it.
        ImportTree,
        Wildcardable,
        Visibility,
        Enable,
        Requires,
        DiagnosticDirective,
        Function,
        Struct,
        /// A `var`, `let`, `const`, `override`, `alias`, parameter or member.
        Declaration,
        ConstAssert,
        Attribute,
        ReturnType,
        Block,
        If,
        Switch,
        SwitchBody,
        Case,
        Loop,
        Continuing,
        For,
        While,
        Return,
        Break,
        BreakIf,
        Continue,
        Discard,
        Assignment,
        CallStatement,
        /// A name with a template list. A plain name or a literal is a bare token.
        Template,
        /// Names joined by `::`.
        Path,
        Call,
        Paren,
        Unary,
        /// Operands joined by operators of one precedence, kept flat so that the tree is shallow.
        Binary,
        /// An operand and all its `.name` and `[index]` suffixes.
        Access,
    }
}

impl SyntaxKind {
    #[inline]
    pub fn is_trivia(self) -> bool {
        self <= Self::UnclosedComment
    }

    pub fn is_keyword(self) -> bool {
        Self::Eof < self && self < Self::Underscore
    }

    pub fn keywords() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().filter(|it| it.is_keyword()).map(|it| it.spelling())
    }

    /// Whether every token of this kind has the same text.
    #[inline]
    pub(super) fn is_fixed(self) -> bool {
        Self::Eof < self && self < Self::SourceFile
    }
}

impl From<SyntaxKind> for rowan::SyntaxKind {
    #[inline]
    fn from(kind: SyntaxKind) -> Self {
        Self(kind as u16)
    }
}

impl From<rowan::SyntaxKind> for SyntaxKind {
    #[inline]
    fn from(raw: rowan::SyntaxKind) -> Self {
        Self::ALL[usize::from(raw.0)]
    }
}

#[rustfmt::skip]
#[inline]
fn is_reserved(word: &str) -> bool {
    word.starts_with("__") || matches!(word,
        | "NULL" | "Self" | "abstract" | "active" | "alignas" | "alignof" | "as" | "asm"
        | "asm_fragment" | "async" | "attribute" | "auto" | "await" | "become" | "cast"
        | "catch" | "class" | "co_await" | "co_return" | "co_yield" | "coherent"
        | "column_major" | "common" | "compile" | "compile_fragment" | "concept" | "const_cast"
        | "consteval" | "constexpr" | "constinit" | "crate" | "debugger" | "decltype" | "delete"
        | "demote" | "demote_to_helper" | "do" | "dynamic_cast" | "enum" | "explicit" | "export"
        | "extends" | "extern" | "external" | "fallthrough" | "filter" | "final" | "finally"
        | "friend" | "from" | "fxgroup" | "get" | "goto" | "groupshared" | "highp" | "impl"
        | "implements" | "import" | "inline" | "instanceof" | "interface" | "layout" | "lowp"
        | "macro" | "macro_rules" | "match" | "mediump" | "meta" | "mod" | "module" | "move"
        | "mut" | "mutable" | "namespace" | "new" | "nil" | "noexcept" | "noinline"
        | "nointerpolation" | "non_coherent" | "noncoherent" | "noperspective" | "null"
        | "nullptr" | "of" | "operator" | "package" | "packoffset" | "partition" | "pass"
        | "patch" | "pixelfragment" | "precise" | "precision" | "premerge" | "priv"
        | "protected" | "pub" | "public" | "readonly" | "ref" | "regardless" | "register"
        | "reinterpret_cast" | "require" | "resource" | "restrict" | "self" | "set" | "shared"
        | "sizeof" | "smooth" | "snorm" | "static" | "static_assert" | "static_cast" | "std"
        | "subroutine" | "super" | "target" | "template" | "this" | "thread_local" | "throw"
        | "trait" | "try" | "type" | "typedef" | "typeid" | "typename" | "typeof" | "union"
        | "unless" | "unorm" | "unsafe" | "unsized" | "use" | "using" | "varying" | "virtual"
        | "volatile" | "wgsl" | "where" | "with" | "writeonly" | "yield"
    )
}
