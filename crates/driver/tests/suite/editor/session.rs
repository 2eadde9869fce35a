//! An editor with a folder of files. A place is given by the text around it, with `$` at the cursor.

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;
use relight_client::Client;
use serde_json::{Value, json};

use crate::folder::{Folder, RELIGHT};

pub struct Editor {
    pub client: Client,
    pub folder: Folder,
    /// The result of `initialize`.
    pub server: Value,
    /// Each with its version.
    buffers: BTreeMap<String, (String, i64)>,
    /// The file that places are in.
    file: String,
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], |it| it)
}

pub fn text_of(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

impl Editor {
    /// Opens the first file.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let capabilities = json!({
            "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } },
            "window": { "showDocument": { "support": true } },
            "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } },
        });
        Self::capable(files, capabilities)
    }

    pub fn capable(files: &[(&str, &str)], capabilities: Value) -> Self {
        let (client, folder, buffers) =
            (Client::start(RELIGHT), Folder::of(files), BTreeMap::new());
        let mut editor = Self { client, folder, server: Value::Null, buffers, file: String::new() };
        editor.server = editor.client.initialize(&editor.folder.path(""), capabilities);
        editor.open(files[0].0);
        editor
    }

    pub fn uri(&self, file: &str) -> String {
        relight_client::uri(&self.folder.path(file))
    }

    fn name(&self, uri: &Value) -> String {
        let [uri, root] = [text_of(uri), self.uri("")]
            .map(|it| percent_decode_str(&it).decode_utf8().unwrap().into_owned());
        uri.strip_prefix(&root).unwrap().to_owned()
    }

    pub fn text(&self, file: &str) -> String {
        self.buffers
            .get(file)
            .map_or_else(|| relight::decode(&self.folder.read(file)), |it| it.0.clone())
    }

    pub fn document(&self) -> Value {
        json!({ "uri": self.uri(&self.file) })
    }

    /// Also makes it the current file.
    pub fn open(&mut self, file: &str) -> &mut Self {
        self.file = file.to_owned();
        if !self.buffers.contains_key(file) {
            let text = self.text(file);
            self.client.open(&self.uri(file), &text);
            self.buffers.insert(file.to_owned(), (text, 0));
        }
        self
    }

    pub fn close(&mut self) {
        self.client.notify("textDocument/didClose", json!({ "textDocument": self.document() }));
        self.buffers.remove(&self.file);
    }

    /// Writes or removes a file behind the editor's back, and tells the server.
    pub fn on_disk(&mut self, file: &str, text: Option<&str>) {
        match text {
            Some(text) => self.folder.write(file, text),
            None => std::fs::remove_file(self.folder.path(file)).unwrap(),
        }
        let change = json!({ "uri": self.uri(file), "type": if text.is_some() { 2 } else { 3 } });
        self.client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [change] }));
    }

    fn is_utf8(&self) -> bool {
        self.server["capabilities"]["positionEncoding"] == "utf-8"
    }

    pub fn position(&self, offset: usize) -> Value {
        relight_client::position(&self.text(&self.file), offset, self.is_utf8())
    }

    pub fn offset(&self, file: &str, position: &Value) -> usize {
        let ([line, column], text) = (
            ["line", "character"].map(|it| position[it].as_u64().unwrap() as usize),
            self.text(file),
        );
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        let mut ends = (start..=text.len()).filter(|&end| text.is_char_boundary(end));
        ends.find(|&end| {
            relight_client::position(&text[start..], end - start, self.is_utf8())["character"]
                == column
        })
        .unwrap()
    }

    pub fn span(&self, file: &str, range: &Value) -> std::ops::Range<usize> {
        self.offset(file, &range["start"])..self.offset(file, &range["end"])
    }

    fn find(&self, place: &str) -> usize {
        let start = self.text(&self.file).find(&place.replace('$', ""));
        start.unwrap_or_else(|| panic!("there is no `{place}`")) + place.find('$').unwrap_or(0)
    }

    pub fn splice(&mut self, span: std::ops::Range<usize>, new: &str) {
        let ends = [span.start, span.end].map(|it| self.position(it));
        let (uri, (text, version)) =
            (self.uri(&self.file), self.buffers.get_mut(&self.file).unwrap());
        text.replace_range(span, new);
        *version += 1;
        self.client.change(&uri, *version, ends, new);
    }

    pub fn replace(&mut self, old: &str, new: &str) {
        let start = self.find(old);
        self.splice(start..start + old.len(), new);
    }

    /// Parameters that suit every request about a place.
    pub fn params(&self, offset: usize) -> Value {
        relight_client::params(&self.uri(&self.file), &self.position(offset))
    }

    pub fn ask_at(&mut self, request: &str, place: &str) -> Value {
        self.client.ask(&format!("textDocument/{request}"), self.params(self.find(place)))
    }

    pub fn ask_whole(&mut self, request: &str) -> Value {
        self.client
            .ask(&format!("textDocument/{request}"), json!({ "textDocument": self.document() }))
    }

    /// Asks while `typed`, which has the cursor, stands in for the comment `/*here*/`.
    fn while_typing(&mut self, request: &str, typed: &str) -> Value {
        let (start, text) = (self.find("/*here*/"), typed.replace('$', ""));
        self.replace("/*here*/", &text);
        let params = self.params(start + typed.find('$').unwrap());
        let result = self.client.ask(&format!("textDocument/{request}"), params);
        self.splice(start..start + text.len(), "/*here*/");
        result
    }

    pub fn completions(&mut self, typed: &str) -> Vec<String> {
        items(&self.while_typing("completion", typed)["items"])
            .iter()
            .map(|it| text_of(&it["label"]))
            .collect()
    }

    /// The active signature, with its active parameter in «».
    pub fn signature(&mut self, typed: &str) -> String {
        let help = self.while_typing("signatureHelp", typed);
        let Some(index) = help["activeSignature"].as_u64() else { return String::new() };
        let signature = &help["signatures"][index as usize];
        let mut label = text_of(&signature["label"]);
        if let [start, end] = items(
            &signature["parameters"][help["activeParameter"].as_u64().unwrap() as usize]["label"],
        ) {
            label.insert(end.as_u64().unwrap() as usize, '»');
            label.insert(start.as_u64().unwrap() as usize, '«');
        }
        label
    }

    /// Without its fences and empty lines.
    pub fn hover(&mut self, place: &str) -> String {
        let text = text_of(&self.ask_at("hover", place)["contents"]["value"]);
        let lines: Vec<_> =
            text.lines().filter(|it| !it.is_empty() && !it.starts_with("```")).collect();
        lines.join("\n")
    }

    /// As in `a.wgsl:3 name`.
    pub fn show(&self, location: &Value) -> String {
        let (file, range) = (self.name(&location["uri"]), &location["range"]);
        format!(
            "{file}:{} {}",
            range["start"]["line"].as_u64().unwrap() + 1,
            &self.text(&file)[self.span(&file, range)]
        )
    }

    pub fn definition(&mut self, place: &str) -> String {
        Some(self.ask_at("definition", place))
            .filter(|it| !it.is_null())
            .map_or(String::new(), |it| self.show(&it))
    }

    pub fn references(&mut self, place: &str) -> Vec<String> {
        items(&self.ask_at("references", place)).iter().map(|it| self.show(it)).collect()
    }

    /// The texts that the files would have after an edit.
    fn after(&self, edit: &Value) -> BTreeMap<String, String> {
        let edited = |(uri, edits): (&String, &Value)| {
            let file = self.name(&json!(uri));
            let mut text = self.text(&file);
            for edit in items(edits).iter().rev() {
                text.replace_range(self.span(&file, &edit["range"]), &text_of(&edit["newText"]));
            }
            (file, text)
        };
        edit["changes"].as_object().unwrap().iter().map(edited).collect()
    }

    /// The lines that would change, without their indentation, or else the refusal.
    pub fn rename(&mut self, place: &str, name: &str) -> Result<Vec<String>, String> {
        let mut params = self.params(self.find(place));
        params["newName"] = name.into();
        let edit = self.client.try_ask("textDocument/rename", params).map_err(|it| it.message)?;
        let mut changed = Vec::new();
        for (file, new) in self.after(&edit) {
            let old = self.text(&file);
            changed.extend(
                new.lines()
                    .zip(old.lines())
                    .filter(|it| it.0 != it.1)
                    .map(|it| it.0.trim().to_owned()),
            );
        }
        Ok(changed)
    }

    /// Applies the one quick fix that is offered there, and returns its title.
    pub fn fix(&mut self, place: &str) -> String {
        let actions = self.ask_at("codeAction", place);
        let fixes: Vec<_> = items(&actions).iter().filter(|it| it["kind"] == "quickfix").collect();
        let [fix] = fixes[..] else { panic!("at `{place}`: {actions:#}") };
        let text = self.after(&fix["edit"]).remove(&self.file).unwrap();
        self.splice(0..self.text(&self.file).len(), &text);
        text_of(&fix["title"])
    }

    /// Waits until a file's latest diagnostics are these, each given as its code and its text.
    pub fn expect(&mut self, file: &str, expected: &[&str]) -> Value {
        loop {
            let is_about = |it: &&(String, Value)| {
                it.0.ends_with("Diagnostics") && self.name(&it.1["uri"]) == file
            };
            let latest = self.client.inbox.iter().rfind(is_about).map(|it| &it.1);
            let version = self.buffers.get(file).map(|it| it.1);
            if let Some(latest) =
                latest.filter(|it| version.is_none() || it["version"].as_i64() == version)
            {
                let show = |it| {
                    format!(
                        "{} {}",
                        text_of(&Value::clone(it)["code"]),
                        &self.text(file)[self.span(file, &it["range"])]
                    )
                };
                let diagnostics = items(&latest["diagnostics"]);
                if diagnostics.len() == expected.len()
                    && diagnostics.iter().map(show).eq(expected.iter().copied())
                {
                    return latest["diagnostics"].clone();
                }
            }
            self.client.receive();
        }
    }

    /// Each as its text, its type and its modifiers.
    pub fn tokens(&mut self) -> Vec<String> {
        let (data, text) = (self.ask_whole("semanticTokens/full"), self.text(&self.file));
        let legend = &self.server["capabilities"]["semanticTokensProvider"]["legend"];
        let (mut line, mut column) = (0, 0);
        let token = |five: &[Value]| {
            let [lines, columns, length, ty, bits] =
                [0, 1, 2, 3, 4].map(|it| five[it].as_u64().unwrap());
            (line, column) = (line + lines, if lines == 0 { column } else { 0 } + columns);
            let [start, end] = [column, column + length]
                .map(|it| self.offset(&self.file, &json!({ "line": line, "character": it })));
            let modifiers = items(&legend["tokenModifiers"])
                .iter()
                .enumerate()
                .filter(|it| bits >> it.0 & 1 == 1);
            let modifiers: String = modifiers.map(|it| format!(".{}", text_of(it.1))).collect();
            format!(
                "{} {}{modifiers}",
                &text[start..end],
                text_of(&legend["tokenTypes"][ty as usize])
            )
        };
        items(&data["data"]).chunks(5).map(token).collect()
    }

    /// Each as the word before it and its label.
    pub fn hints(&mut self) -> Vec<String> {
        let (hints, text) = (self.ask_whole("inlayHint"), self.text(&self.file));
        let word = |it: &Value| {
            text[..self.offset(&self.file, &it["position"])].rsplit(' ').next().unwrap()
        };
        items(&hints).iter().map(|it| format!("{}{}", word(it), text_of(&it["label"]))).collect()
    }

    /// The first and last line of each, from 1.
    pub fn folds(&mut self) -> Vec<(u64, u64)> {
        let lines =
            |it: &Value| ["startLine", "endLine"].map(|key| it[key].as_u64().unwrap() + 1).into();
        items(&self.ask_whole("foldingRange")).iter().map(lines).collect()
    }

    /// As in `S(a b) f`.
    pub fn outline(&mut self) -> String {
        fn spell(symbols: &Value) -> String {
            let one = |it: &Value| match spell(&it["children"]) {
                inner if inner.is_empty() => text_of(&it["name"]),
                inner => format!("{}({inner})", text_of(&it["name"])),
            };
            items(symbols).iter().map(one).collect::<Vec<_>>().join(" ")
        }
        spell(&self.ask_whole("documentSymbol"))
    }

    /// Takes the text away from its end, and asks about what is left each time.
    pub fn ask_at_each_cut(&mut self) {
        const REQUESTS: &str = "hover completion signatureHelp definition documentHighlight codeAction \
            documentSymbol foldingRange semanticTokens/full";
        for end in (0..self.text(&self.file).len()).rev().step_by(5) {
            self.splice(end..self.text(&self.file).len(), "");
            for request in REQUESTS.split(' ') {
                let mut params = self.params(end);
                params["range"]["start"] = self.position(0);
                let result = self.client.try_ask(&format!("textDocument/{request}"), params);
                assert!(result.is_ok(), "{request} after {}", self.text(&self.file));
            }
        }
        assert!(!json!(self.client.inbox).to_string().contains("internal error"));
    }

    pub fn search(&mut self, query: &str) -> Vec<String> {
        let found = self.client.ask("workspace/symbol", json!({ "query": query }));
        items(&found).iter().map(|it| self.show(&it["location"])).collect()
    }
}

/// Asserts that a list has all of some entries, and none of some others.
#[track_caller]
pub fn has(list: &[String], all: &[&str], none: &[&str]) {
    let is_there = |it: &&str| list.iter().any(|other| other == it);
    assert!(all.iter().all(is_there) && !none.iter().any(is_there), "{list:#?}");
}
