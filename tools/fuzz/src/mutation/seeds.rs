//! The shaders that mutation starts from.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use fastrand::Rng;
use liblzma::read::XzDecoder;
use relight::{Compiler, Options, Setting, Takes};
use serde_json::Value;

type Files = BTreeMap<PathBuf, String>;

/// All that a compile depends on.
#[derive(Clone, Default)]
pub struct Case {
    pub main: PathBuf,
    /// By the names of [`Setting`].
    pub settings: Vec<(String, String)>,
    /// Those of its suite.
    shared: Arc<Files>,
    /// They hide those of the suite.
    pub own: Files,
}

impl Case {
    /// Some suites were written where case does not matter.
    fn find(&self, path: &Path) -> Option<&String> {
        let respelled =
            || self.shared.iter().find(|it| it.0.as_os_str().eq_ignore_ascii_case(path));
        self.own.get(path).or_else(|| self.shared.get(path)).or_else(|| Some(respelled()?.1))
    }

    pub fn text(&self, path: &Path) -> &str {
        self.find(path).map_or("", |it| it)
    }

    pub fn is_hlsl(&self) -> bool {
        self.settings.iter().any(|it| it.0 == "lang" && it.1 == "hlsl")
    }

    fn set(&mut self, name: &str, value: &str) {
        self.settings.push((name.to_owned(), value.to_owned()));
    }

    pub fn options(&self) -> Options {
        self.settings.iter().fold(Options::default(), |options, (name, value)| {
            let applied = Setting::named(name).and_then(|it| it.apply(options.clone(), value).ok());
            applied.unwrap_or(options)
        })
    }

    /// The last value that a setting is given.
    pub fn setting(&self, name: &str) -> Option<&str> {
        self.settings.iter().rfind(|it| it.0 == name).map(|it| &*it.1)
    }

    /// It never reads the disk, whatever a mutated `#include` names.
    pub fn compiler(&self) -> Compiler {
        let case = self.clone();
        Compiler::with_loader(move |path| {
            Ok(case.find(path).ok_or(io::ErrorKind::NotFound)?.clone().into_bytes())
        })
    }

    /// The files that a compiler has read.
    pub fn files(&self, compiler: &Compiler) -> Vec<PathBuf> {
        compiler.paths().into_iter().filter(|it| self.find(it).is_some()).collect()
    }

    pub fn command(&self) -> String {
        let argument = |(name, value): &(String, String)| match Setting::named(name) {
            Some(Setting { takes: Takes::Flag, .. }) => format!(" --{name}"),
            _ => format!(" '--{name}={value}'"),
        };
        let arguments: String = self.settings.iter().map(argument).collect();
        format!("relight compile {}{arguments}", self.main.display())
    }

    /// Adds some options that any shader can be given.
    pub fn vary_options(&mut self, rng: &mut Rng) {
        for setting in Setting::all().filter(|it| it.takes == Takes::Flag) {
            let applies =
                self.is_hlsl() || Setting::GROUPS[0].1.iter().any(|it| it.name == setting.name);
            if applies && rng.u8(..16) == 0 {
                self.set(setting.name, "true");
            }
        }
        let targets = relight::Target::ALL.map(relight::Target::name);
        let choices: [(_, &[_]); _] = [
            ("target-env", &targets),
            ("layout", &["gl", "dx", "scalar"]),
            ("hlsl-version", &["2016", "2018", "202x"]),
        ];
        for (name, values) in choices {
            if rng.u8(..5) == 0 {
                self.set(name, values[rng.usize(..values.len())]);
            }
        }
    }
}

/// Suites of cases in one language. The first is `test_data`.
pub struct Seeds(pub Vec<Vec<Case>>);

impl Seeds {
    pub fn load(language: &str, corpus: Option<&Path>) -> Result<Self> {
        let mut suites = vec![test_data(language)?];
        let entries = corpus.into_iter().flat_map(fs::read_dir).flatten().flatten();
        let mut paths: Vec<_> = entries.map(|it| it.path()).collect();
        paths.sort();
        for stem in paths.iter().filter_map(|it| it.to_str()?.strip_suffix(".jsonl.xz")) {
            suites.push(suite(stem, language).with_context(|| format!("in the suite {stem}"))?);
        }
        suites.retain(|it| !it.is_empty());
        Ok(Self(suites))
    }

    /// Suites are equally likely, so that a large one does not drown the rest.
    pub fn any(&self, rng: &mut Rng) -> &Case {
        let suite = &self.0[rng.usize(..self.0.len())];
        &suite[rng.usize(..suite.len())]
    }
}

fn test_data(language: &str) -> Result<Vec<Case>> {
    let (root, mut files) = (crate::workspace().join("test_data"), Files::new());
    for entry in walkdir::WalkDir::new(&root) {
        let path = entry?.into_path();
        if path.is_file() {
            files.insert(path.strip_prefix(&root)?.to_owned(), relight::decode(&fs::read(&path)?));
        }
    }
    let shared = Arc::new(files);
    let case = |(main, text): (&PathBuf, &String)| {
        let mut case = Case { main: main.clone(), shared: shared.clone(), ..Case::default() };
        case.set("lang", language);
        let flags = text.lines().filter_map(|it| Some(it.split_once("// flags:")?.1));
        for flag in flags.flat_map(|it| it.split(" --").skip(1)) {
            let (name, value) = flag.split_once(' ').unwrap_or((flag, "true"));
            case.set(name, value);
        }
        case
    };
    Ok(shared
        .iter()
        .filter(|it| it.0.extension().is_some_and(|it| it == language))
        .map(case)
        .collect())
}

fn suite(stem: &str, language: &str) -> Result<Vec<Case>> {
    let open = |extension| {
        File::open(format!("{stem}.{extension}.xz")).map(XzDecoder::new).map(BufReader::new)
    };
    let shared = Arc::new(open("files.json").map_or(Ok(Files::new()), serde_json::from_reader)?);
    let mut cases = Vec::new();
    // A first look at the text spares parsing the other language's cases.
    let tag = format!("\"{language}\"");
    for line in open("jsonl")?.lines() {
        let line = line?;
        // Some have lone surrogates, which no file can.
        if line.contains(&tag)
            && let Ok(json) = serde_json::from_str::<Value>(&line)
            && json["lang"] == language
        {
            cases.push(Case { shared: Arc::clone(&shared), ..case_of(&json, language) });
        }
    }
    Ok(cases)
}

fn case_of(json: &Value, language: &str) -> Case {
    let main = json["main"].as_str().map_or(format!("shader.{language}"), str::to_owned);
    let mut case = Case { main: main.into(), ..Case::default() };
    case.own.extend(json["source"].as_str().map(|it| (case.main.clone(), it.to_owned())));
    case.set("lang", language);
    for (key, name) in [("entry", "entry"), ("stage", "stage"), ("target_env", "target-env")] {
        json[key].as_str().into_iter().for_each(|value| case.set(name, value));
    }
    let texts = |key: &str| json[key].as_array().into_iter().flatten().filter_map(Value::as_str);
    texts("includes").for_each(|it| case.set("include", it));
    for (name, value) in json["defines"].as_object().into_iter().flatten() {
        case.set("define", &format!("{name}={}", value.as_str().unwrap_or("1")));
    }
    if json["profile"].as_str().is_some_and(|it| it.starts_with("lib")) {
        case.set("library", "true");
    }
    let mut arguments = texts("args");
    while let Some(argument) = arguments.next() {
        match argument {
            "-HV" => case.set("hlsl-version", arguments.next().unwrap_or_default()),
            "-enable-16bit-types" => case.set("16bit-types", "true"),
            _ => {}
        }
    }
    case
}
