//! After any edits, a compiler that has been kept gives what a fresh one does.
//!
//! `RELIGHT_EDIT_SHADERS` names another folder of shaders, and `RELIGHT_EDIT_STEPS` another length.
//! With such a folder, run only the test of its language.

use std::collections::BTreeMap;
use std::mem::replace;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{env, fs};

use fastrand::Rng;

use crate::{Compiler, ErrorKind, Language, Options};

const SNIPPETS: &[&str] = &[
    "{", "}", "/*", "*/", "//", "\n", ";", "(", ")", "<", ">", "@", "é", "\0", "struct ", "\n}\n",
];

const WGSL_SNIPPETS: &[&str] = &[
    "fn ",
    "\nconst k = 1;\n",
    "let x = 1.5;",
    "if true { return; }",
    "\nfn added() {}\n",
    "loop { break; }",
    "enable f16;",
    "discard;",
    "array<f32, 2>",
];

const HLSL_SNIPPETS: &[&str] = &[
    "\\\n",
    "\"",
    "\n#if 0\n",
    "\n#endif\n",
    "\n#define float int\n",
    "\n#pragma pack_matrix(row_major)\n",
    "\nstatic int k = 1;\n",
    "\nfloat g;\n",
    "\nTexture2D t;\n",
    "\nvoid put(bool b) {}\n",
    "template<class T> ",
    "namespace n {",
    "if (true) return;",
    "inout ",
    "::",
];

struct Editor {
    rng: Rng,
    compiler: Compiler,
    main: PathBuf,
    options: Options,
    /// The files that have been edited, and are not being edited now.
    others: BTreeMap<PathBuf, String>,
    path: PathBuf,
    text: String,
    /// The edits that take the text back, the latest last.
    undo: Vec<(Range<usize>, String)>,
    steps: usize,
    valid_steps: usize,
    is_valid: bool,
}

impl Editor {
    /// Edits a shader and the files that it includes. Returns how many edits there were, and how
    /// many of them compiled.
    fn run(main: &Path, options: Options, seed: u64, steps: usize) -> (usize, usize) {
        let compiler = Compiler::new();
        let files = compiler.compile(main, &options).map_or(vec![main.to_owned()], |it| it.files);
        let mut editor = Self {
            rng: Rng::with_seed(seed),
            main: main.to_owned(),
            options,
            others: BTreeMap::new(),
            path: main.to_owned(),
            text: compiler.shared.files.read(main).unwrap(),
            compiler,
            undo: Vec::new(),
            steps: 0,
            valid_steps: 0,
            is_valid: false,
        };
        while editor.steps < steps {
            // A file is left only while the shader compiles, or few later states would.
            if editor.undo.is_empty() || editor.is_valid {
                let path = editor.rng.choice(&files).unwrap();
                editor.open(path);
            }
            editor.act();
        }
        (editor.steps, editor.valid_steps)
    }

    fn open(&mut self, path: &Path) {
        if path != self.path {
            let text = self
                .others
                .remove(path)
                .unwrap_or_else(|| self.compiler.shared.files.read(path).unwrap());
            self.others
                .insert(replace(&mut self.path, path.to_owned()), replace(&mut self.text, text));
            self.undo.clear();
        }
    }

    fn is_hlsl(&self) -> bool {
        Language::of(&self.main) == Language::Hlsl
    }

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
                let own = if self.is_hlsl() { HLSL_SNIPPETS } else { WGSL_SNIPPETS };
                let (mut at, snippet) =
                    (self.position(), self.rng.choice([SNIPPETS, own].concat()).unwrap());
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
            self.compiler.edit_file(&self.path, range, text).unwrap();
        } else {
            self.compiler.set_file(&self.path, self.text.as_str());
        }
        self.steps += 1;
        self.compare();
    }

    fn context(&self) -> String {
        format!(
            "{} at step {}, in {}:\n{}",
            self.main.display(),
            self.steps,
            self.path.display(),
            self.text
        )
    }

    fn compare_trees(&self, fresh: &Compiler) {
        let context = || self.context();
        let parse = |it: &Compiler| {
            let file = it.shared.files.get(&self.path).unwrap();
            file.document().parse().clone()
        };
        let kept = parse(&self.compiler);
        for (kept, fresh) in kept.chunks().iter().zip(parse(fresh).chunks()) {
            assert!(kept == fresh, "`{}` is not `{}` in {}", kept.node, fresh.node, context());
        }
        assert!(kept == parse(fresh), "the trees differ in {}", context());
        assert!(kept.tree().to_string() == self.text, "the tree is not the text in {}", context());
    }

    fn compare(&mut self) {
        let mut fresh = Compiler::new();
        for (path, text) in self.others.iter().chain([(&self.path, &self.text)]) {
            fresh.set_file(path, text.as_str());
        }
        if !self.is_hlsl() {
            self.compare_trees(&fresh);
        }
        let context = || self.context();
        let options = self.options.clone().freeze_overrides(self.steps.is_multiple_of(3));
        let outcome = |compiler: &Compiler| match compiler.compile(&self.main, &options) {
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
        self.is_valid = !warm.0.is_empty();
        self.valid_steps += usize::from(self.is_valid);
    }
}

fn shaders(folder: &Path, extension: &str, found: &mut Vec<PathBuf>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            shaders(&path, extension, found);
        } else if path.extension().is_some_and(|it| it == extension) {
            found.push(path);
        }
    }
}

fn edit_shaders(extension: &str, steps: usize) {
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../test_data");
    let steps = env::var("RELIGHT_EDIT_STEPS").map_or(steps, |steps| steps.parse().unwrap());
    let mut paths = Vec::new();
    shaders(&env::var_os("RELIGHT_EDIT_SHADERS").map_or(own, PathBuf::from), extension, &mut paths);
    paths.sort();
    let (mut total, mut valid) = (0, 0);
    for (seed, path) in (0..).zip(&paths) {
        let (steps, valid_steps) = Editor::run(path, Options::default(), seed, steps);
        (total, valid) = (total + steps, valid + valid_steps);
    }
    println!("{total} edits to {} shaders, of which {valid} compiled", paths.len());
    assert!(
        valid * 20 > total && valid < total,
        "the edits must reach both valid and invalid states"
    );
}

#[test]
fn warm_equals_cold_in_wgsl() {
    edit_shaders("wgsl", 300);
}

#[test]
fn warm_equals_cold_in_hlsl() {
    edit_shaders("hlsl", 100);
}
