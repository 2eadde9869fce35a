//! The table of macros.

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

use super::builtin::{BUILTINS, Builtin};
use super::outline::Shape;
use super::{File, Token};
use crate::hlsl::Kind;
use crate::hlsl::lexer::{Lexeme, SPACED, key_of};

const USUAL_COUNT: usize = 200;

pub(super) struct Macro<'a> {
    pub meaning: Meaning<'a>,
    /// Its expansion is being read, so its name does not expand.
    pub is_active: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Meaning<'a> {
    Defined(Definition<'a>),
    Builtin(Builtin),
}

#[derive(Clone, Copy)]
pub(super) struct Definition<'a> {
    pub file: File<'a>,
    /// The whole `#define` line.
    pub line: &'a [Lexeme],
    pub shape: &'a Shape,
}

impl<'a> Definition<'a> {
    pub fn body(&self) -> &'a [Lexeme] {
        &self.line[self.shape.body..]
    }

    /// C compares the spelling, and where in the body there is white space.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.shape == other.shape && self.spelling().eq(other.spelling())
    }

    fn spelling(&self) -> impl Iterator<Item = (&'a str, bool)> {
        self.line.iter().enumerate().map(|(at, &token)| {
            let is_spaced = at > self.shape.body && token.flags & SPACED != 0;
            (self.file.lexed.spelling(self.file.text, token), is_spaced)
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct MacroId(u32);

pub(super) struct Macros<'a> {
    /// Only grows, as a directive among a macro's arguments may undefine that macro.
    all: Vec<Macro<'a>>,
    by_name: FxHashMap<&'a str, MacroId>,
    /// One bit for each key, set if a name with that key has ever been defined.
    filter: Box<[u64; 1 << 10]>,
}

impl<'a> Macros<'a> {
    pub fn new() -> Self {
        let filter = Box::new([0; _]);
        let by_name = FxHashMap::with_capacity_and_hasher(USUAL_COUNT, Default::default());
        let mut macros = Self { all: Vec::with_capacity(USUAL_COUNT), by_name, filter };
        for (name, builtin) in BUILTINS {
            macros.define(name, key_of(name), Meaning::Builtin(builtin));
        }
        macros
    }

    /// Returns the macro that this one replaces.
    pub fn define(&mut self, name: &'a str, key: u16, meaning: Meaning<'a>) -> Option<MacroId> {
        self.filter[usize::from(key / 64)] |= 1 << (key % 64);
        self.all.push(Macro { meaning, is_active: false });
        self.by_name.insert(name, MacroId(self.all.len() as u32 - 1))
    }

    pub fn undefine(&mut self, name: &str) {
        self.by_name.remove(name);
    }

    #[inline]
    pub fn may_have(&self, kind: Kind, key: u16) -> bool {
        (kind == Kind::Ident) & (self.filter[usize::from(key / 64)] >> (key % 64) & 1 != 0)
    }

    #[inline]
    pub fn find(&self, name: &Token) -> Option<MacroId> {
        if self.may_have(name.kind, name.key) { self.by_name.get(name.text).copied() } else { None }
    }
}

impl<'a> Index<MacroId> for Macros<'a> {
    type Output = Macro<'a>;

    fn index(&self, id: MacroId) -> &Macro<'a> {
        &self.all[id.0 as usize]
    }
}

impl IndexMut<MacroId> for Macros<'_> {
    fn index_mut(&mut self, id: MacroId) -> &mut Self::Output {
        &mut self.all[id.0 as usize]
    }
}
