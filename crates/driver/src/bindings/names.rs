//! Identifiers for the host, from names that may be anything.

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

/// Only ASCII, which needs no normalizing and which every compiler takes. `$Globals` gives
/// `Globals`, `Pair<int>` gives `Pair_int`, and `é` gives `u00e9`.
pub(super) fn identifier(name: &str, is_reserved: impl Fn(&str) -> bool) -> String {
    let is_separator = |it: char| it.is_ascii() && !it.is_ascii_alphanumeric() && it != '_';
    let mut out = String::new();
    for word in name.split(is_separator).filter(|it| !it.is_empty()) {
        if !out.is_empty() {
            out.push('_');
        }
        for it in word.chars() {
            _ = if it.is_ascii() {
                out.write_char(it)
            } else {
                write!(out, "u{:04x}", u32::from(it))
            };
        }
    }
    match out.chars().next() {
        None => out.push_str("unnamed"),
        Some('0'..='9') => out.insert(0, '_'),
        _ => {}
    }
    if is_reserved(&out) { out + "_" } else { out }
}

/// Rust's keywords, and the names that generated code needs for itself.
const RUST_RESERVED: &str = "_ abstract as async await become box break const continue crate do \
    dyn else enum extern false final fn for gen if impl in let loop macro match mod move mut \
    override priv pub ref return self Self static struct super trait true try type typeof unsafe \
    unsized use virtual where while yield u8 u16 u32 u64 usize i16 i32 i64 f32 f64 Padded Trimmed";

/// The Rust identifiers of one scope.
#[derive(Default)]
pub(super) struct Scope {
    taken: FxHashSet<String>,
    /// How many times each has been wanted in vain.
    clashes: FxHashMap<String, u32>,
}

impl Scope {
    /// An identifier for each name. Those that need no change keep theirs, whatever comes first.
    pub fn declare_all<'a>(&mut self, names: impl Iterator<Item = &'a String>) -> Vec<String> {
        let is_reserved = |name: &str| RUST_RESERVED.split(' ').any(|it| it == name);
        let claim = |name: &String| {
            let wanted = identifier(name, is_reserved);
            (wanted == *name && self.taken.insert(wanted.clone()), wanted)
        };
        let wanted: Vec<_> = names.map(claim).collect();
        wanted.into_iter().map(|(has, name)| if has { name } else { self.declare(&name) }).collect()
    }

    /// `wanted` must be an identifier.
    pub fn declare(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.clone()) {
            let number = self.clashes.entry(wanted.to_owned()).or_insert(1);
            *number += 1;
            name = format!("{wanted}_{number}");
        }
        name
    }
}
