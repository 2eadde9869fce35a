//! The kinds of token and node.

use logos::Logos;

macro_rules! syntax_kinds {
    (
        patterns { $($(#[$rule:meta])* $pattern:ident,)* }
        fixed { $($fixed:ident $text:tt,)* }
        contextual { $($contextual:ident $spelling:literal,)* }
        nodes { $($(#[$doc:meta])* $node:ident,)* }
    ) => {
        /// The kind of a token or a node in a WGSL tree.
        #[derive(Logos, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[repr(u8)]
        pub enum SyntaxKind {
            $($(#[$rule])* $pattern,)*
            $(#[token($text, priority = 10)] $fixed,)*
            $($contextual,)*
            $($(#[$doc])* $node,)*
        }

        impl SyntaxKind {
            const ALL: &[Self] =
                &[$(Self::$pattern,)* $(Self::$fixed,)* $(Self::$contextual,)* $(Self::$node,)*];

            /// The text of a keyword or punctuation token, and otherwise nothing.
            pub fn spelling(self) -> &'static str {
                match self {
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
        #[regex(r"[ \t\n\x0B\x0C\r\u{85}\u{200E}\u{200F}\u{2028}\u{2029}]+")]
        Whitespace,
        #[regex(r"//[^\x00\n\x0B\x0C\r\u{85}\u{2028}\u{2029}]*", allow_greedy = true)]
        LineComment,
        /// The lexer extends this to the matching `*/`.
        #[token("/*")]
        BlockComment,
        /// A block comment with no end, cut short so that it does not hide the rest of the file.
        UnclosedComment,
        #[regex(r"[_\p{XID_Start}]\p{XID_Continue}*", priority = 2)]
        Ident,
        #[regex(r"__\p{XID_Continue}*", priority = 10)]
        #[regex("NULL|Self|abstract|active|alignas|alignof|as|asm|asm_fragment", priority = 10)]
        #[regex("async|attribute|auto|await|become|cast|catch|class|co_await", priority = 10)]
        #[regex("co_return|co_yield|coherent|column_major|common|compile", priority = 10)]
        #[regex("compile_fragment|concept|const_cast|consteval|constexpr|constinit", priority = 10)]
        #[regex("crate|debugger|decltype|delete|demote|demote_to_helper|do", priority = 10)]
        #[regex("dynamic_cast|enum|explicit|export|extends|extern|external", priority = 10)]
        #[regex("fallthrough|filter|final|finally|friend|from|fxgroup|get|goto", priority = 10)]
        #[regex("groupshared|highp|impl|implements|import|inline|instanceof", priority = 10)]
        #[regex("interface|layout|lowp|macro|macro_rules|match|mediump|meta|mod", priority = 10)]
        #[regex("module|move|mut|mutable|namespace|new|nil|noexcept|noinline", priority = 10)]
        #[regex("nointerpolation|non_coherent|noncoherent|noperspective|null", priority = 10)]
        #[regex("nullptr|of|operator|package|packoffset|partition|pass|patch", priority = 10)]
        #[regex("pixelfragment|precise|precision|premerge|priv|protected|pub|public", priority = 10)]
        #[regex("readonly|ref|regardless|register|reinterpret_cast|require|resource", priority = 10)]
        #[regex("restrict|self|set|shared|sizeof|smooth|snorm|static|static_assert", priority = 10)]
        #[regex("static_cast|std|subroutine|super|target|template|this|thread_local", priority = 10)]
        #[regex("throw|trait|try|type|typedef|typeid|typename|typeof|union|unless", priority = 10)]
        #[regex("unorm|unsafe|unsized|use|using|varying|virtual|volatile|wgsl|where", priority = 10)]
        #[regex("with|writeonly|yield", priority = 10)]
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
    fixed {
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
        At "@",
        LParen "(",
        RParen ")",
        LBracket "[",
        RBracket "]",
        LBrace "{",
        RBrace "}",
        Colon ":",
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
