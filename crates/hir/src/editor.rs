//! What an editor can ask about a shader, in terms that suit every language.
//!
//! Each front end answers on demand, with its own checker, so compiling pays nothing for this.

use std::path::{Path, PathBuf};

pub use relight_syntax::Span;

use crate::layout::Rules;
use crate::{Binding, Db, StructType};

/// A shader with its options, and all the files that it reads. Offsets count bytes.
pub trait Program {
    fn syntax(&self) -> Syntax;

    /// The shader's own file comes first.
    fn files(&self) -> Vec<&Path>;

    /// Empty for a file that it does not read.
    fn text(&self, file: &Path) -> &str;

    /// In order. They cover at least `span`, and what leads up to it in its declaration.
    fn tokens(&self, file: &Path, span: Span) -> Vec<Token>;

    /// In no order. One in a macro can be there several times, with different meanings.
    fn names(&self, file: &Path, wanted: &Wanted) -> Vec<Name>;

    /// Offers what can be written in a place, the nearest first.
    fn candidates(&self, file: &Path, slot: &Slot, offer: &mut Offer);

    /// The folders in which the last part of a path of modules, or an included file, is looked for.
    fn folders(&self, file: &Path, modules: &[&str]) -> Vec<PathBuf>;

    /// A range that holds all of the top-level declaration at an offset, and little else.
    fn around(&self, file: &Path, offset: usize) -> Option<Span>;

    /// What a file declares outside function bodies.
    fn outline(&self, file: &Path) -> Vec<Declared>;

    /// The text that conditions leave out, in order.
    fn inactive(&self, file: &Path) -> Vec<Span>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Wgsl,
    Hlsl,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub class: Class,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Word,
    Keyword,
    Number,
    String,
    Comment,
    /// A bracket that is known to enclose template arguments.
    Angle,
    Punctuation,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub file: PathBuf,
    pub span: Span,
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Local,
    Parameter,
    Field,
    Global,
    Constant,
    Enumerator,
    Function,
    Method,
    Struct,
    Enum,
    /// A block of uniform variables.
    Buffer,
    /// An alias, or a predeclared type.
    Type,
    TypeParameter,
    Namespace,
    /// A file that can be imported or included.
    File,
    Folder,
    Macro,
    /// Also a semantic.
    Attribute,
    Keyword,
}

/// Which names to look up, as doing so takes work.
#[derive(Clone, Debug)]
pub struct Wanted<'a> {
    pub span: Span,
    pub spelling: Option<&'a str>,
    pub details: bool,
}

impl<'a> Wanted<'a> {
    pub const ALL: Self = Self { span: 0..usize::MAX, spelling: None, details: false };

    pub fn spelled(spelling: &'a str) -> Self {
        Self { spelling: Some(spelling), ..Self::ALL }
    }

    pub(crate) fn has(&self, text: &str, span: &Span) -> bool {
        !span.is_empty()
            && span.start <= self.span.end
            && self.span.start <= span.end
            && self.spelling.is_none_or(|it| text.get(span.clone()) == Some(it))
    }
}

/// A name where it is written.
#[derive(Clone, Debug)]
pub struct Name {
    pub span: Span,
    pub kind: Kind,
    /// The same for all the names of one thing. What is predeclared has none.
    pub declaration: Option<Location>,
    /// It declares or defines the thing.
    pub declares: bool,
    /// For a declaration that does not spell out its type, that type.
    pub inferred: Option<String>,
    /// Empty unless they were wanted.
    pub details: Details,
}

impl Name {
    pub(crate) fn new(span: Span, kind: Kind, declaration: Option<Location>) -> Self {
        Self {
            span,
            kind,
            declaration,
            declares: false,
            inferred: None,
            details: Details::default(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Details {
    /// The declaration in the shader's language, or each overload with the chosen one first.
    pub signatures: Vec<String>,
    pub value: Option<String>,
    pub binding: Option<Binding>,
    /// Those of the struct that it is, or is a member of.
    pub layouts: Vec<Layout>,
    /// What this use of a macro gives.
    pub expansion: Option<String>,
}

impl Details {
    pub(crate) fn of(signature: impl Into<String>) -> Self {
        Self { signatures: vec![signature.into()], ..Self::default() }
    }
}

/// Where the members of a struct are in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The kind of buffer, if that matters.
    pub place: &'static str,
    pub size: u32,
    pub align: u32,
    pub members: Vec<Placed>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placed {
    pub name: String,
    pub ty: String,
    pub offset: u32,
    pub size: u32,
    /// The unused bytes after it.
    pub padding: u32,
}

impl Layout {
    /// `type_name` spells the type of the member at an index.
    pub(crate) fn of<'db>(
        db: &'db dyn Db,
        ty: StructType<'db>,
        (place, rules): (&'static str, Rules),
        type_name: impl Fn(usize) -> String,
    ) -> Self {
        let layout = rules.members(db, ty);
        let place_member = |(index, (member, &offset)): (_, (&crate::Member<'db>, _))| Placed {
            name: member.name.to_string(),
            ty: type_name(index),
            offset,
            size: rules.of_member(member).layout(db, member.ty).size,
            padding: 0,
        };
        let members = ty.members(db).iter().zip(&layout.offsets).enumerate();
        let mut members: Vec<_> = members.map(place_member).collect();
        members.sort_by_key(|it| it.offset);
        let mut next = layout.whole.size;
        for member in members.iter_mut().rev() {
            member.padding = next.saturating_sub(member.offset.saturating_add(member.size));
            next = member.offset;
        }
        Self { place, size: layout.whole.size, align: layout.whole.align, members }
    }
}

/// A place where a word is being typed. An offset is that of the start of the token before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Slot<'a> {
    /// Where any name can be.
    Scope(usize),
    /// After a dot.
    Member(usize),
    /// After `::`.
    Path(usize, Vec<&'a str>),
    Import(Vec<&'a str>),
    /// With its namespace, if one is written.
    Attribute(&'a str),
    /// Inside this attribute or directive, which takes words of its own.
    Argument(&'a str),
    Semantic,
    Directive,
    Macro,
}

/// Takes a candidate's name and kind, and a way to get its signature if it is kept.
pub type Offer<'a> = dyn FnMut(&str, Kind, &mut dyn FnMut() -> String) + 'a;

pub(crate) fn offer_words<'w>(
    offer: &mut Offer,
    kind: Kind,
    words: impl IntoIterator<Item = &'w str>,
) {
    words.into_iter().for_each(|word| offer(word, kind, &mut String::new));
}

/// Offers single lanes and the leading runs of them. `ty` spells the type for a number of lanes.
pub(crate) fn offer_swizzles(offer: &mut Offer, width: u8, ty: impl Fn(u8) -> String) {
    for letters in ["xyzw", "rgba"] {
        let single = (0..width).map(|lane| lane..lane + 1);
        for run in single.chain((2..=width).map(|end| 0..end)) {
            let name = &letters[run.start.into()..run.end.into()];
            offer(name, Kind::Field, &mut || ty(run.end - run.start));
        }
    }
}

#[derive(Clone, Debug)]
pub struct Declared {
    pub name: Span,
    pub kind: Kind,
    /// All of it.
    pub span: Span,
    pub children: Vec<Declared>,
}

/// Of the tokens that lead up to a place, the nearest first, those whose declarations it can see.
///
/// That leaves out its own statement, and each block that has ended, with the header before it.
pub(crate) fn in_open_blocks<'a, T>(
    backwards: impl Iterator<Item = (&'a str, T)>,
) -> impl Iterator<Item = T> {
    let (mut depth, mut follows_block) = (0u32, false);
    let earlier = backwards.skip_while(|(text, _)| !matches!(*text, ";" | "{" | "}"));
    earlier.filter_map(move |(text, token)| {
        let before_block = std::mem::take(&mut follows_block);
        match text {
            "}" => depth += 1,
            ")" if depth > 0 || before_block => depth += 1,
            "{" | "(" if depth > 0 => (depth, follows_block) = (depth - 1, text == "{"),
            // A method's semantic or `const` stands between its parameters and its body.
            _ if before_block && depth == 0 && !matches!(text, ";" | "{" | "else") => {
                follows_block = true;
            }
            _ => {}
        }
        (depth == 0).then_some(token)
    })
}
