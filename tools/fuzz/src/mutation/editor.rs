//! Sends every request of the language server at many places in truncated and mutated shaders.

use std::collections::HashSet;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use fastrand::Rng;
use relight_client::{Client, params, position, uri};
use serde_json::{Value, json};

use super::edits::{Edit, Mutator};
use super::oracles::{Fault, without_panic};
use super::phrases::Donors;
use super::{Case, Seeds};
use crate::Finding;

const AT_A_PLACE: [&str; 10] = [
    "hover",
    "completion",
    "signatureHelp",
    "definition",
    "references",
    "documentHighlight",
    "prepareRename",
    "codeAction",
    "inlayHint",
    "semanticTokens/range",
];
const ON_A_FILE: [&str; 4] = ["documentSymbol", "foldingRange", "inlayHint", "semanticTokens/full"];

const STATES: usize = 8;
const PLACES: usize = 8;

struct Session {
    client: Client,
    rng: Rng,
    uri: String,
    text: String,
    version: i64,
    requests: usize,
}

/// The project in which a case has the options that it is compiled with.
fn project(case: &Case) -> String {
    let all = |name: &str| {
        json!(Vec::from_iter(case.settings.iter().filter(|it| it.0 == name).map(|it| &it.1)))
    };
    let mut text = format!("include = {}\ndefine = {}\n", all("include"), all("define"));
    for name in ["lang", "entry", "stage", "target-env", "hlsl-version"] {
        text.extend(case.setting(name).map(|value| format!("{name} = {}\n", json!(value))));
    }
    for flag in ["library", "16bit-types"].into_iter().filter(|it| case.setting(it).is_some()) {
        text += &format!("{flag} = true\n");
    }
    text + &format!("[[shader]]\nfiles = {}\n", json!(case.main))
}

impl Session {
    /// A refusal is an answer too, unless the server itself is at fault.
    fn ask(&mut self, method: &str, params: Value) -> Result<Option<Value>, Fault> {
        self.requests += 1;
        let result = self.client.try_ask(method, params.clone());
        let unasked = self.client.inbox.drain(..).map(|it| it.1.to_string());
        let mut said = unasked.chain(result.as_ref().err().map(|it| it.message.clone()));
        match said.find(|it| it.contains("internal error in relight")) {
            Some(detail) => {
                Err(Fault::new(&format!("panic in {method}"), format!("{params}\n{detail}")))
            }
            None => Ok(result.ok()),
        }
    }

    fn emit(&mut self, kind: &str) -> Result<Option<Value>, Fault> {
        self.ask("relight/emit", json!({ "textDocument": { "uri": self.uri }, "emit": kind }))
    }

    fn apply(&mut self, (range, new): Edit) {
        let ends = [range.start, range.end].map(|it| position(&self.text, it, false));
        self.text.replace_range(range, &new);
        self.version += 1;
        self.client.change(&self.uri, self.version, ends, &new);
    }

    /// Half of the places are close to `near`.
    fn ask_all(&mut self, near: usize) -> Result<(), Fault> {
        for index in 0..PLACES {
            let offset = match index {
                0 => near,
                _ if index % 2 == 0 => near.saturating_sub(self.rng.usize(..60)),
                _ => self.rng.usize(..=self.text.len()),
            };
            let offset = self.text.floor_char_boundary(offset);
            let mut params = params(&self.uri, &position(&self.text, offset, false));
            for request in AT_A_PLACE {
                self.ask(&format!("textDocument/{request}"), params.clone())?;
            }
            // It compiles everything anew.
            if index < 2 {
                params["newName"] = ["renamed", "x", "i"][self.rng.usize(..3)].into();
                self.ask("textDocument/rename", params)?;
            }
        }
        let document = json!({ "textDocument": { "uri": self.uri } });
        for request in ON_A_FILE {
            self.ask(&format!("textDocument/{request}"), document.clone())?;
        }
        self.ask("workspace/symbol", json!({ "query": "a" }))?;
        let kind =
            ["spv", "spvasm", "ast", "ir", "dot", "reflect", "rust", "c"][self.rng.usize(..8)];
        self.emit(kind).map(|_| ())
    }

    fn run(&mut self, donors: &Donors, is_hlsl: bool) -> Result<(), Fault> {
        let (original, module) = (self.text.clone(), self.emit("spv")?);
        let ticket =
            self.ask("relight/subscribe", json!({ "textDocument": { "uri": self.uri } }))?;
        self.ask(
            "workspace/executeCommand",
            json!({ "command": "relight.openSpirv", "arguments": [self.uri] }),
        )?;
        for state in 0..STATES {
            let (rng, text) = (&mut self.rng, &*self.text);
            let edits = match state % 4 {
                3 => vec![(
                    text.floor_char_boundary(rng.usize(..=text.len()))..text.len(),
                    String::new(),
                )],
                _ => Mutator { rng, text, donors, is_hlsl }.edits(),
            };
            // Of a run of keystrokes, the last may not have been typed yet.
            let (count, mut near) = (self.rng.usize(1..=edits.len().max(1)), 0);
            for edit in edits.into_iter().take(count) {
                near = edit.0.start + edit.1.len();
                self.apply(edit);
            }
            self.ask_all(near)?;
            if state % 4 == 3 {
                self.apply((0..self.text.len(), original.clone()));
            }
        }
        self.ask("relight/unsubscribe", ticket.unwrap_or_default())?;
        if self.emit("spv")? != module {
            return Err(Fault::new("the same text gave another module", ""));
        }
        // So that it removes its temporary files.
        self.client.notify("exit", Value::Null);
        _ = self.client.server.wait();
        Ok(())
    }
}

/// The files that a case reads, as far as they stay inside its folder.
fn files_of(case: &Case) -> Vec<(PathBuf, String)> {
    let compiler = case.compiler();
    _ = compiler.check(&case.main, &case.options());
    let is_inside = |path: &PathBuf| path.components().all(|it| matches!(it, Component::Normal(_)));
    // A lone CR would end a line for the server, but not for this client.
    let file = |path: PathBuf| {
        let text = case.text(&path).replace('\r', "");
        (path, text)
    };
    case.files(&compiler).into_iter().filter(is_inside).map(file).collect()
}

/// Runs sessions from the number `first` on, and reports each kind of fault once.
pub fn run(
    seeds: &[Seeds],
    first: u64,
    time: Duration,
    out: &Path,
    mut report: impl FnMut(Finding),
) -> Result<String> {
    let relight =
        std::env::current_exe()?.with_file_name(format!("relight{}", std::env::consts::EXE_SUFFIX));
    ensure!(relight.exists(), "{} has not been built", relight.display());
    let donors: Vec<_> = seeds.iter().map(Donors::of).collect();
    let (start, mut seen, mut number, mut requests) = (Instant::now(), HashSet::new(), first, 0);
    while number == first || start.elapsed() < time {
        let (mut rng, language) = (Rng::with_seed(number), number as usize % seeds.len());
        let (case, name) = (seeds[language].any(&mut rng), format!("editor-{number}"));
        number += 1;
        let mut files = files_of(case);
        files.retain(|it| !it.0.ends_with("relight.toml"));
        let shaders = files.iter().filter(|it| it.0.extension().is_none_or(|it| it != "toml"));
        let Some((path, text)) = rng.choice(Vec::from_iter(shaders)).cloned() else { continue };
        files.push(("relight.toml".into(), project(case)));
        let mut finding = Finding { name, report: String::new(), files };
        let folder = std::path::absolute(finding.save(out)?)?;
        let (mut client, uri) = (Client::start(&relight), uri(&folder.join(&path)));
        client.initialize(&folder, json!({}));
        client.open(&uri, &text);
        let mut session = Session { client, rng, uri, text, version: 0, requests: 0 };
        let result = without_panic(|| session.run(&donors[language], case.is_hlsl()));
        requests += session.requests;
        fs::remove_dir_all(folder)?;
        if let Some(fault) = result.err().filter(|it| seen.insert(it.signature.clone())) {
            finding.report = format!("{}\n{}\n", fault.signature, fault.detail);
            finding.files.push((path, session.text));
            report(finding);
        }
    }
    let states = (number - first) * STATES as u64;
    Ok(format!("sessions {first} to {}: {requests} requests, in {states} states", number - 1))
}
