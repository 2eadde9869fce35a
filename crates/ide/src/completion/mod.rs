//! What can be typed at the cursor, the likeliest first.

mod place;

use std::path::Path;

use relight_hir::editor::{Kind, Program, Slot, Span, Syntax};
use rustc_hash::FxHashSet;

use self::place::Place;
use crate::words::{Fit, before, fit, is_word_part};

/// More would not be read, and the editor asks again at the next letter.
const MAX_CANDIDATES: usize = 50;

#[derive(Debug)]
pub struct Candidate {
    pub name: String,
    pub kind: Kind,
    /// Its type or its signature. It can be empty.
    pub detail: String,
}

#[derive(Debug, Default)]
pub struct Completion {
    /// What has been typed of the word.
    pub typed: Span,
    pub candidates: Vec<Candidate>,
    /// There are more, which further letters would bring up.
    pub is_cut: bool,
}

pub struct Typing<'a> {
    pub file: &'a Path,
    pub offset: usize,
    /// The editor asks only because of some punctuation, which may be an operator.
    pub is_automatic: bool,
    /// Lists a folder.
    pub list: &'a dyn Fn(&Path) -> Vec<Entry>,
}

pub struct Entry {
    pub name: String,
    pub is_folder: bool,
}

struct Shortlist<'a> {
    typed: &'a str,
    /// In the order in which they were offered, for each [`Fit`].
    tiers: [Vec<Candidate>; 4],
    /// The first of a name hides the others.
    names: FxHashSet<String>,
    limit: usize,
    is_cut: bool,
}

impl Shortlist<'_> {
    fn offer(&mut self, name: &str, kind: Kind, detail: &mut dyn FnMut() -> String) {
        let Some(fit) = fit(self.typed, name).filter(|_| !name.is_empty()) else { return };
        let as_good: usize = self.tiers[..=fit as usize].iter().map(Vec::len).sum();
        if fit != Fit::Exact && as_good >= self.limit {
            self.is_cut = true;
        } else if self.names.insert(name.to_owned()) {
            self.tiers[fit as usize].push(Candidate {
                name: name.to_owned(),
                kind,
                detail: detail(),
            });
        }
    }
}

pub fn complete(program: &dyn Program, typing: &Typing) -> Option<Completion> {
    let Typing { file, offset, .. } = *typing;
    let (text, mut words) = (program.text(file), before(program, file, offset)?);
    let mut start = text[..offset].trim_end_matches(is_word_part).len();
    words.retain(|it| it.span.start < start);
    let place = place::find(program.syntax(), &text[..offset], start, &words)?;
    if let Place::Include { name, .. } = place {
        start = offset - name.len();
    }
    // Every member of a struct is worth scrolling to.
    let limit = if matches!(place, Place::In(Slot::Member(_))) { 20 } else { 1 } * MAX_CANDIDATES;
    let (typed, tiers, names) = (&text[start..offset], Default::default(), FxHashSet::default());
    let mut list = Shortlist { typed, tiers, names, limit, is_cut: false };
    let entries = |modules: &[&str], inner: &str| {
        let folders = program.folders(file, modules);
        folders.iter().flat_map(|it| (typing.list)(&it.join(inner))).collect::<Vec<_>>()
    };
    match &place {
        Place::In(Slot::Scope(_)) if typing.is_automatic => return None,
        Place::In(slot) => {
            program
                .candidates(file, slot, &mut |name, kind, detail| list.offer(name, kind, detail));
            if let Slot::Import(path) | Slot::Path(_, path) = slot
                && program.syntax() == Syntax::Wgsl
            {
                for entry in entries(path, "") {
                    let stem =
                        entry.name.strip_suffix(".wesl").or(entry.name.strip_suffix(".wgsl"));
                    let name = if entry.is_folder { Some(&*entry.name) } else { stem };
                    let name = name.filter(|it| *it != "package" && it.chars().all(is_word_part));
                    list.offer(name.unwrap_or_default(), entry.kind(), &mut String::new);
                }
            }
        }
        Place::Include { folder, .. } => {
            for entry in entries(&[], &folder.replace('\\', "/")) {
                list.offer(&entry.name, entry.kind(), &mut String::new);
            }
        }
    }
    let mut candidates: Vec<_> = list.tiers.into_iter().flatten().collect();
    let is_cut = list.is_cut || candidates.len() > limit;
    candidates.truncate(limit);
    Some(Completion { typed: start..offset, candidates, is_cut })
}

impl Entry {
    fn kind(&self) -> Kind {
        if self.is_folder { Kind::Folder } else { Kind::File }
    }
}
