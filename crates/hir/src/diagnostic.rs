//! Diagnostics as values. They hold no positions, so moving code leaves them equal.

use crate::Decl;

named_enum! {
    /// Ordered from the mildest.
    pub enum Severity {
        Info = "info",
        Warning = "warning",
        Error = "error",
    }
}

named_enum! {
    /// The kinds of diagnostic. Their names are stable, and listed in `docs/diagnostics.md`.
    pub enum Code {
        Syntax = "syntax",
        Directive = "directive",
        ExtensionNotEnabled = "extension-not-enabled",
        UnknownName = "unknown-name",
        UnknownMember = "unknown-member",
        Import = "import",
        Visibility = "visibility",
        Condition = "condition",
        Redeclaration = "redeclaration",
        Recursion = "recursion",
        WrongKind = "wrong-kind",
        InvalidType = "invalid-type",
        TypeMismatch = "type-mismatch",
        NoOverload = "no-overload",
        ArgumentCount = "argument-count",
        NotConstant = "not-constant",
        Evaluation = "evaluation",
        AssertionFailed = "assertion-failed",
        InvalidDeclaration = "invalid-declaration",
        InvalidAssignment = "invalid-assignment",
        InvalidPointer = "invalid-pointer",
        UnusedResult = "unused-result",
        ControlFlow = "control-flow",
        Attribute = "attribute",
        Interface = "interface",
        WrongStage = "wrong-stage",
        Aliasing = "aliasing",
        Uniformity = "uniformity",
        UnknownRule = "unknown-rule",
        EntryPoint = "entry-point",
        Override = "override",
        Target = "target",
        Limit = "limit",
        Unsupported = "unsupported",
        Preprocessor = "preprocessor",
        MissingInclude = "missing-include",
        Binding = "binding",
        Layout = "layout",
        Truncation = "truncation",
    }
}

/// A syntax node within a declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, salsa::SalsaValue)]
pub struct Site {
    pub decl: Decl,
    pub node: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    /// `None` when it is about the options or the module as a whole.
    pub site: Option<Site>,
    pub message: String,
    pub related: Vec<(Site, String)>,
    pub help: Option<String>,
}

/// In bytes.
const MAX_MESSAGE: usize = 1000;

/// Help may be a list.
pub const MAX_HELP: usize = 8 * MAX_MESSAGE;

/// Messages quote names and types, which can be of any length. This cuts the middle out of a long one.
pub fn shortened(text: String) -> String {
    if text.len() <= MAX_MESSAGE {
        return text;
    }
    let half = (MAX_MESSAGE - "...".len()) / 2;
    let (start, end) = (text.floor_char_boundary(half), text.ceil_char_boundary(text.len() - half));
    format!("{}...{}", &text[..start], &text[end..])
}

impl Diagnostic {
    pub fn error(code: Code, site: impl Into<Option<Site>>, message: impl Into<String>) -> Self {
        let (site, message) = (site.into(), shortened(message.into()));
        Self { code, severity: Severity::Error, site, message, related: Vec::new(), help: None }
    }

    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        let mut help = help.into();
        help.truncate(help.floor_char_boundary(MAX_HELP));
        help.shrink_to_fit();
        self.help = Some(help);
        self
    }

    pub fn related(&mut self, site: Site, message: impl Into<String>) -> &mut Self {
        self.related.push((site, shortened(message.into())));
        self
    }

    /// Any number of errors may be about one struct, so only its first members are tried.
    pub fn suggest_member<S: AsRef<str>>(
        &mut self,
        name: &str,
        members: impl IntoIterator<Item = S>,
    ) -> &mut Self {
        self.suggest(name, members.into_iter().take(256))
    }

    /// Adds a "did you mean", if one of `candidates` is close to `name`.
    pub fn suggest<S: AsRef<str>>(
        &mut self,
        name: &str,
        candidates: impl IntoIterator<Item = S>,
    ) -> &mut Self {
        let allowed = (name.len() / 3).clamp(1, 3);
        let lower = name.to_lowercase();
        let near = candidates.into_iter().filter(|candidate| {
            let candidate = candidate.as_ref();
            candidate != name && candidate.len().abs_diff(name.len()) <= allowed && name.len() < 100
        });
        let scored = near.map(|it| (strsim::osa_distance(&lower, &it.as_ref().to_lowercase()), it));
        let close = scored.filter(|(distance, _)| *distance <= allowed && *distance < name.len());
        if let Some((_, best)) = close.min_by_key(|(distance, _)| *distance) {
            self.help(format!("did you mean `{}`?", best.as_ref()));
        }
        self
    }
}

/// Adds a diagnostic to a list, and returns it for more detail.
pub fn report(
    list: &mut Vec<Diagnostic>,
    code: Code,
    site: impl Into<Option<Site>>,
    message: impl Into<String>,
) -> &mut Diagnostic {
    list.push_mut(Diagnostic::error(code, site, message))
}
