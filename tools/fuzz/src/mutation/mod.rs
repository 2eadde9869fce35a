//! Edits shaders at random in one compiler, and checks each state that they pass through.

pub mod editor;
mod edits;
mod minimize;
mod oracles;
mod phrases;
mod seeds;

use std::collections::HashSet;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use fastrand::Rng;
use relight::Compiler;
use relight_syntax::wgsl::Parse;

use self::edits::{Edit, Mutator};
use self::oracles::{Fault, Oracles, without_panic};
use self::phrases::Donors;
use self::seeds::Case;
pub use self::seeds::Seeds;
use crate::Finding;
use crate::watchdog::Watchdog;

/// What the library promises to fit in.
const STACK: usize = 1 << 20;

struct Fuzzer<'a> {
    donors: Donors<'a>,
    oracles: Oracles,
    states: usize,
    valid_states: usize,
}

/// One shader, and the compiler that has seen all of its edits.
struct Session<'a, 'b> {
    fuzzer: &'b mut Fuzzer<'a>,
    rng: Rng,
    case: Case,
    compiler: Compiler,
    /// The file that is being edited, with its text before the last edit, and its tree if it is WGSL.
    path: PathBuf,
    previous: String,
    parse: Option<Parse>,
    /// The edits that take it back, the latest last.
    undo: Vec<Edit>,
    compiles: bool,
}

impl Session<'_, '_> {
    fn run(&mut self, states: usize) -> Result<(), Fault> {
        let end = self.fuzzer.states + states;
        self.check()?;
        let mut files = self.case.files(&self.compiler);
        files.retain(|it| it.extension().is_none_or(|it| it != "toml"));
        while self.fuzzer.states < end {
            // A file is left only while the shader compiles, or few later states would.
            if self.undo.is_empty() || self.compiles {
                let other = self.rng.choice(&files).filter(|_| self.rng.bool());
                self.open(other.unwrap_or(&self.case.main).clone());
            }
            let (text, donors) = (self.case.text(&self.path), &self.fuzzer.donors);
            let edits =
                Mutator { rng: &mut self.rng, text, donors, is_hlsl: self.case.is_hlsl() }.edits();
            self.fuzzer.states += usize::from(edits.is_empty());
            for edit in edits {
                let undo = self.apply(edit);
                self.undo.push(undo?);
                self.check()?;
            }
            // Most mistakes are taken back at once, so that valid changes pile up.
            if !self.compiles && self.rng.u8(..8) != 0 {
                while let Some(edit) = self.undo.pop() {
                    self.apply(edit)?;
                }
                // A host need not compile between edits.
                if self.rng.u8(..4) == 0 {
                    self.check()?;
                }
            }
        }
        Ok(())
    }

    fn open(&mut self, path: PathBuf) {
        if path != self.path {
            self.parse = (!self.case.is_hlsl()).then(|| Parse::new(self.case.text(&path)));
        }
        self.path = path;
        self.undo.clear();
    }

    /// Returns the edit that takes it back.
    fn apply(&mut self, (range, new): Edit) -> Result<Edit, Fault> {
        self.previous = self.case.text(&self.path).to_owned();
        let mut text = self.previous.clone();
        text.replace_range(range.clone(), &new);
        self.case.own.insert(self.path.clone(), text.clone());
        if let Some(parse) = &mut self.parse {
            oracles::reparse(parse, &text, range.clone())?;
        }
        if self.rng.bool() {
            self.compiler.edit_file(&self.path, range.clone(), &new).expect("a range of the file");
        } else {
            self.compiler.set_file(&self.path, text);
        }
        Ok((range.start..range.start + new.len(), self.previous[range].to_owned()))
    }

    fn check(&mut self) -> Result<(), Fault> {
        self.compiles = self.fuzzer.oracles.warm(&self.case, &self.compiler)?;
        self.fuzzer.states += 1;
        self.fuzzer.valid_states += usize::from(self.compiles);
        Ok(())
    }

    /// A fault that needs the history of edits is not minimized, and has the text before the last.
    fn finding(mut self, name: String, mut fault: Fault) -> Finding {
        for path in self.case.files(&self.compiler) {
            self.case.own.insert(path.clone(), self.case.text(&path).to_owned());
        }
        let mut is_cold = false;
        let mut fails = |case: &Case| {
            let found = without_panic(|| self.fuzzer.oracles.cold(case)).err();
            let same = found.filter(|it| it.signature == fault.signature);
            same.map(|it| (fault, is_cold) = (it, true)).is_some()
        };
        if fails(&self.case) {
            minimize::minimize(&mut self.case, fails);
        }
        let report = format!("{}\n{}\n{}\n", fault.signature, self.case.command(), fault.detail);
        let before = (!is_cold).then(|| (self.path.with_added_extension("before"), self.previous));
        Finding { name, report, files: self.case.own.into_iter().chain(before).collect() }
    }
}

impl<'a> Fuzzer<'a> {
    fn new(seeds: &'a Seeds) -> Self {
        Self { donors: Donors::of(seeds), oracles: Oracles::default(), states: 0, valid_states: 0 }
    }

    fn session(&mut self, mut case: Case, mut rng: Rng) -> Session<'a, '_> {
        case.vary_options(&mut rng);
        let (compiler, path, previous) = (case.compiler(), PathBuf::new(), String::new());
        let (parse, undo) = (None, Vec::new());
        Session { fuzzer: self, rng, case, compiler, path, previous, parse, undo, compiles: false }
    }
}

/// Runs sessions from the number `first` on, and reports each kind of fault once.
pub fn run(
    seeds: &Seeds,
    first: u64,
    time: Duration,
    watchdog: &Watchdog,
    mut report: impl FnMut(Finding) + Send,
) -> Result<String> {
    let language = if seeds.0[0][0].is_hlsl() { "hlsl" } else { "wgsl" };
    let work = move || {
        let (mut fuzzer, mut seen, mut number) = (Fuzzer::new(seeds), HashSet::new(), first);
        oracles::record_panics();
        let start = Instant::now();
        while number == first || start.elapsed() < time {
            watchdog.begin(number)?;
            let mut rng = Rng::with_seed(number);
            let mut session = fuzzer.session(seeds.any(&mut rng).clone(), rng);
            let size = session.case.text(&session.case.main).len();
            if let Err(fault) = without_panic(|| session.run(if size > 20_000 { 20 } else { 80 }))
                && seen.insert(fault.signature.clone())
            {
                report(session.finding(format!("{language}-{number}"), fault));
            }
            number += 1;
        }
        let Fuzzer { states, valid_states, oracles, .. } = fuzzer;
        Ok(format!(
            "sessions {first} to {}: {states} states, of which {valid_states} compiled, to {} modules",
            number - 1,
            oracles.valid.len()
        ))
    };
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work)?;
        worker.join().expect("the fuzzer itself panicked")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edit_test_data(language: &str, states: usize) {
        let seeds = Seeds::load(language, None).unwrap();
        let mut fuzzer = Fuzzer::new(&seeds);
        for (number, case) in (0..).zip(&seeds.0[0]) {
            let mut session = fuzzer.session(case.clone(), Rng::with_seed(number));
            if let Err(fault) = without_panic(|| session.run(states)) {
                panic!("{}", session.finding(language.to_owned(), fault));
            }
        }
        let Fuzzer { states, valid_states, .. } = fuzzer;
        assert!(
            valid_states * 10 > states && valid_states < states,
            "{valid_states} of {states} compiled"
        );
    }

    #[test]
    fn edited_wgsl_satisfies_the_oracles() {
        edit_test_data("wgsl", 150);
    }

    #[test]
    fn edited_hlsl_satisfies_the_oracles() {
        edit_test_data("hlsl", 100);
    }
}
