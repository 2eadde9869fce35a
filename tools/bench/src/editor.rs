//! The language server, timed from an editor's side of its pipes.

use std::ops::Range;

use anyhow::{Result, ensure};
use relight_client::{Client, params, position, uri};
use serde_json::{Value, json};

use crate::inputs::{generated, generated_hlsl};
use crate::{median, peer, processes, time};

const FUNCTIONS: usize = 500;

/// How many functions are typed in, and asked about.
const PLACES: usize = 101;

/// Each with the text of a function in which the cursor is at `$`.
const AT_A_PLACE: [(&str, &str); 11] = [
    ("hover", "sin($along)"),
    ("hover", "$normalize("),
    ("completion", "max(sum.$w"),
    ("completion", "sin(al$ong)"),
    ("completion", "sin($along)"),
    ("signatureHelp", "max(sum.w, $"),
    ("definition", "$points[id.x] = p"),
    ("documentHighlight", "sin($along)"),
    ("codeAction", "sin($along)"),
    ("references", "sin($along)"),
    ("rename", "sin($along)"),
];

/// Each with whether it is for the lines on a screen, and not for the whole file.
const OVERVIEWS: [(&str, bool); 5] = [
    ("inlayHint", true),
    ("semanticTokens/range", true),
    ("semanticTokens/full", false),
    ("documentSymbol", false),
    ("foldingRange", false),
];

struct Editor {
    client: Client,
    uri: String,
    text: String,
    version: i64,
    /// Where each function that is typed in starts.
    places: Vec<usize>,
}

impl Editor {
    fn find(&self, from: usize, place: &str) -> usize {
        let start = self.text[from..].find(&place.replace('$', "")).expect("text of the module");
        from + start + place.find('$').unwrap_or(0)
    }

    fn position(&self, offset: usize) -> Value {
        position(&self.text, offset, false)
    }

    /// The time until the new version's diagnostics have come, of which there must be `errors`.
    fn keystroke(&mut self, range: Range<usize>, new: &str, errors: usize) -> Result<f64> {
        let ends = [range.start, range.end].map(|it| self.position(it));
        self.text.replace_range(range, new);
        self.version += 1;
        let mut published = Value::Null;
        let elapsed = time(|| {
            self.client.change(&self.uri, self.version, ends, new);
            while published["version"] != self.version {
                published = self.client.next("textDocument/publishDiagnostics");
            }
        });
        ensure!(published["diagnostics"].as_array().map(Vec::len) == Some(errors), "{published}");
        Ok(elapsed)
    }

    fn change_literal(&mut self, place: usize) -> Result<f64> {
        let at = self.find(place, "along > 1$");
        let digit = if self.text[at..].starts_with('2') { "3" } else { "2" };
        self.keystroke(at..at + 1, digit, 0)
    }

    /// Types a character that is a mistake, and takes it back.
    fn mistype(&mut self, place: usize, character: &str) -> Result<f64> {
        let at = self.find(place, "sin(along$)");
        let elapsed = self.keystroke(at..at, character, 1)?;
        self.keystroke(at..at + 1, "", 0).and(Ok(elapsed))
    }

    fn median(
        &mut self,
        count: usize,
        mut each: impl FnMut(&mut Self, usize) -> Result<f64>,
    ) -> Result<f64> {
        let places = self.places.clone().into_iter().take(count);
        Ok(median(places.map(|place| each(self, place)).collect::<Result<_>>()?))
    }

    /// It follows a keystroke, so that nothing is left over from the request before.
    fn request(
        &mut self,
        count: usize,
        method: &str,
        params: impl Fn(&Self, usize) -> Value,
    ) -> Result<f64> {
        self.median(count, |this, place| {
            this.change_literal(place)?;
            let (params, mut result) = (params(this, place), Value::Null);
            let elapsed = time(|| result = this.client.ask(method, params));
            ensure!(!result.is_null(), "`{method}` has no answer");
            Ok(elapsed)
        })
    }
}

/// The median time of each kind of keystroke and request.
fn measure(name: &str, text: String, runs: usize) -> Result<Vec<(String, f64)>> {
    let folder = tempfile::tempdir()?;
    processes::write(&folder.path().join(name), &text)?;
    let (mut client, uri) = (Client::start(processes::relight()?), uri(&folder.path().join(name)));
    client.initialize(folder.path(), json!({ "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } } }));
    let opening = time(|| {
        client.open(&uri, &text);
        client.next("textDocument/publishDiagnostics")
    });
    let mut places: Vec<_> = text.match_indices(" shade").map(|it| it.0).take(FUNCTIONS).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut places);
    let mut editor = Editor { client, uri, text, version: 0, places };
    let mut rows = vec![
        ("keystroke to diagnostics".to_owned(), editor.median(PLACES, Editor::change_literal)?),
        (
            "  that makes an unknown name".to_owned(),
            editor.median(PLACES, |it, at| it.mistype(at, "x"))?,
        ),
        (
            "  that makes a syntax error".to_owned(),
            editor.median(PLACES, |it, at| it.mistype(at, "+"))?,
        ),
        ("opening to diagnostics, once".to_owned(), opening),
    ];
    for (method, cursor) in AT_A_PLACE {
        let at = |this: &Editor, place| {
            let mut params = params(&this.uri, &this.position(this.find(place, cursor)));
            params["newName"] = "across".into();
            params
        };
        let count = if method == "rename" { runs } else { PLACES };
        rows.push((
            format!("{method} at {cursor}"),
            editor.request(count, &format!("textDocument/{method}"), at)?,
        ));
    }
    for (method, is_screen) in OVERVIEWS {
        let over = |this: &Editor, place: usize| {
            let [start, end] =
                [place, this.text.len().min(place + 2000)].map(|it| this.position(it));
            let range = is_screen.then(|| json!({ "start": start, "end": end }));
            json!({ "textDocument": { "uri": this.uri }, "range": range })
        };
        rows.push((
            method.to_owned(),
            editor.request(runs, &format!("textDocument/{method}"), over)?,
        ));
    }
    let search = editor.request(runs, "workspace/symbol", |_, _| json!({ "query": "shade12" }))?;
    let module = |this: &Editor, _| json!({ "textDocument": { "uri": this.uri }, "emit": "spv" });
    rows.extend([
        ("workspace/symbol".to_owned(), search),
        ("relight/emit of spv".to_owned(), editor.request(runs, "relight/emit", module)?),
    ]);
    Ok(rows)
}

pub fn report(runs: u32) -> Result<()> {
    let text = generated(FUNCTIONS).text;
    let theirs = median((0..runs).map(|_| time(|| peer::validate(&text))).collect());
    let wgsl = measure("shader.wgsl", text, runs as usize)?;
    let hlsl = measure("shader.hlsl", generated_hlsl(FUNCTIONS), runs as usize)?;
    println!("{:<44} {:>11} {:>11}", format!("{FUNCTIONS} generated functions"), "WGSL", "HLSL");
    for ((title, wgsl), (_, hlsl)) in wgsl.iter().zip(hlsl) {
        println!("{title:<44} {wgsl:>8.0} us {hlsl:>8.0} us");
    }
    let keystroke = wgsl[0].1;
    println!(
        "naga parses and validates it in {theirs:.0} us, which is {:.1}x the keystroke",
        theirs / keystroke
    );
    for request in ["hover", "completion"] {
        let slowest =
            wgsl.iter().filter(|it| it.0.starts_with(request)).fold(0.0, |most, it| it.1.max(most));
        println!(
            "the keystroke takes {:.2}x the time of the slower {request}",
            keystroke / slowest
        );
    }
    Ok(())
}
