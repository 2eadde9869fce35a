//! After any edits, a compiler that has been kept gives what a fresh one does.
//!
//! `RELIGHT_EDIT_SHADERS` names another folder of shaders, and `RELIGHT_EDIT_STEPS` another length.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{env, fs};

use fastrand::Rng;

use super::{FILE, source_file};
use crate::{Compiler, ErrorKind, Options};

const SNIPPETS: &[&str] = &[
    "{",
    "}",
    "/*",
    "*/",
    "//",
    "\n",
    ";",
    "(",
    ")",
    "<",
    ">",
    "@",
    "é",
    "\0",
    "fn ",
    "struct ",
    "\n}\n",
    "\nconst k = 1;\n",
    "let x = 1.5;",
    "if true { return; }",
    "\nfn added() {}\n",
    "loop { break; }",
    "enable f16;",
    "discard;",
    "array<f32, 2>",
];

struct Editor {
    rng: Rng,
    compiler: Compiler,
    text: String,
    /// The edits that take the text back, the latest last.
    undo: Vec<(Range<usize>, String)>,
    name: String,
    steps: usize,
    valid_steps: usize,
}

impl Editor {
    fn position(&mut self) -> usize {
        self.text.floor_char_boundary(self.rng.usize(..=self.text.len()))
    }

    fn range(&mut self, longest: usize) -> Range<usize> {
        let start = self.position();
        start..self.text.ceil_char_boundary(start + self.rng.usize(..=longest))
    }

    /// Whole lines, which more often leave the shader valid.
    fn lines(&mut self, longest: usize) -> Range<usize> {
        let Range { start, end } = self.range(longest);
        self.text[..start].rfind('\n').map_or(0, |it| it + 1)
            ..self.text[end..].find('\n').map_or(self.text.len(), |it| end + it + 1)
    }

    fn act(&mut self) {
        match self.rng.u8(..10) {
            0 => {
                let (mut at, snippet) =
                    (self.position(), SNIPPETS[self.rng.usize(..SNIPPETS.len())]);
                for character in snippet.chars() {
                    self.edit(at..at, &character.to_string());
                    at += character.len_utf8();
                }
            }
            1 => {
                let range = self.range(3);
                self.edit(range, "");
            }
            2 => {
                let range = self.lines(200);
                self.edit(range, "");
            }
            3 => {
                let (from, to) = (self.lines(600), self.lines(0).start);
                self.edit(to..to, &self.text.clone()[from]);
            }
            4 => {
                let (from, to) = (self.range(30), self.range(5));
                self.edit(to, &self.text.clone()[from]);
            }
            5 | 6 => {
                let start = self.position();
                if let Some(at) =
                    self.text[start..].find(|it: char| it.is_ascii_digit()).map(|it| start + it)
                {
                    let digit = self.rng.digit(10);
                    self.edit(at..at + 1, &digit.to_string());
                }
            }
            _ => {
                let keep = if self.rng.bool() { 0 } else { self.rng.usize(..=self.undo.len()) };
                for (range, text) in self.undo.split_off(keep).into_iter().rev() {
                    self.apply(range, &text);
                }
            }
        }
    }

    fn edit(&mut self, range: Range<usize>, text: &str) {
        self.undo
            .push((range.start..range.start + text.len(), self.text[range.clone()].to_owned()));
        self.apply(range, text);
    }

    fn apply(&mut self, range: Range<usize>, text: &str) {
        self.text.replace_range(range.clone(), text);
        if self.rng.bool() {
            self.compiler.edit_file(FILE, range, text).unwrap();
        } else {
            self.compiler.set_file(FILE, self.text.as_str());
        }
        self.steps += 1;
        self.compare();
    }

    fn compare(&mut self) {
        let mut fresh = Compiler::new();
        fresh.set_file(FILE, self.text.as_str());
        let context = || format!("{} at step {}:\n{}", self.name, self.steps, self.text);
        let parse = |it: &Compiler| {
            let file = source_file(it);
            file.document(&*it.shared.lock()).parse().clone()
        };
        let kept = parse(&self.compiler);
        for (kept, fresh) in kept.chunks().iter().zip(parse(&fresh).chunks()) {
            assert!(kept == fresh, "`{}` is not `{}` in {}", kept.node, fresh.node, context());
        }
        assert!(kept == parse(&fresh), "the trees differ in {}", context());
        assert!(kept.tree().to_string() == self.text, "the tree is not the text in {}", context());

        let options = Options::default().freeze_overrides(self.steps.is_multiple_of(3));
        let outcome = |compiler: &Compiler| match compiler.compile(FILE, &options) {
            Ok(output) => {
                (output.words().to_vec(), output.linked.interface, output.warnings().to_vec())
            }
            Err(error) => {
                assert_eq!(error.kind(), ErrorKind::Shader, "{error} in {}", context());
                assert!(!error.to_string().is_empty());
                (Vec::new(), 0, error.diagnostics().to_vec())
            }
        };
        let warm = outcome(&self.compiler);
        assert!(warm == outcome(&fresh), "the results differ in {}", context());
        self.valid_steps += usize::from(!warm.0.is_empty());
    }
}

fn shaders(folder: &Path, found: &mut Vec<PathBuf>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            shaders(&path, found);
        } else if path.extension().is_some_and(|it| it == "wgsl") {
            found.push(path);
        }
    }
}

#[test]
fn warm_equals_cold() {
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../test_data");
    let steps = env::var("RELIGHT_EDIT_STEPS").map_or(300, |steps| steps.parse().unwrap());
    let mut paths = Vec::new();
    shaders(&env::var_os("RELIGHT_EDIT_SHADERS").map_or(own, PathBuf::from), &mut paths);
    paths.sort();
    let (mut total, mut valid) = (0, 0);
    for (seed, path) in (0..).zip(&paths) {
        let (text, name) = (fs::read_to_string(path).unwrap(), path.display().to_string());
        let mut editor = Editor {
            rng: Rng::with_seed(seed),
            compiler: Compiler::new(),
            text,
            undo: Vec::new(),
            name,
            steps: 0,
            valid_steps: 0,
        };
        editor.compiler.set_file(FILE, editor.text.as_str());
        while editor.steps < steps {
            editor.act();
        }
        (total, valid) = (total + editor.steps, valid + editor.valid_steps);
    }
    println!("{total} edits to {} shaders, of which {valid} compiled", paths.len());
    assert!(
        valid * 20 > total && valid < total,
        "the edits must reach both valid and invalid states"
    );
}
