//! An editor's side of the connection to `relight lsp`. It panics if the server stops answering.

use std::io::{BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::{Message, Notification, Request, Response, ResponseError};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};

/// Only so that a failure ends.
const PATIENCE: Duration = Duration::from_secs(30);

pub fn uri(path: &Path) -> String {
    const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'#').add(b'?');
    let path = path.to_string_lossy().replace('\\', "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED))
}

/// Where an offset is in a text whose lines end with LF. A column counts bytes if `is_utf8`.
pub fn position(text: &str, offset: usize, is_utf8: bool) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap_or_default();
    let column = if is_utf8 { line.len() } else { line.encode_utf16().count() };
    json!({ "line": text[..offset].matches('\n').count(), "character": column })
}

/// Parameters that suit every request about a place.
pub fn params(uri: &str, position: &Value) -> Value {
    json!({
        "textDocument": { "uri": uri },
        "position": position,
        "range": { "start": position, "end": position },
        "context": { "includeDeclaration": true, "diagnostics": [], "triggerKind": 1 },
    })
}

pub struct Client {
    pub server: Child,
    input: ChildStdin,
    messages: Receiver<Message>,
    count: i32,
    /// The method and the parameters of all that the server has sent by itself, oldest first.
    pub inbox: Vec<(String, Value)>,
}

impl Client {
    pub fn start(relight: impl AsRef<Path>) -> Self {
        let mut command = Command::new(relight.as_ref());
        let mut server =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, mut output) =
            (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            // The answer to a malformed message has a null for an id, which `Message` cannot hold.
            while let Some(message) = Message::read(&mut output).transpose() {
                _ = message.map(|it| sender.send(it));
            }
        });
        Self { server, input, messages, count: 0, inbox: Vec::new() }
    }

    /// Returns what the server says of itself.
    pub fn initialize(&mut self, folder: &Path, capabilities: Value) -> Value {
        let result =
            self.ask("initialize", json!({ "rootUri": uri(folder), "capabilities": capabilities }));
        self.notify("initialized", json!({}));
        result
    }

    pub fn open(&mut self, uri: &str, text: &str) {
        let item = json!({ "uri": uri, "languageId": "", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
    }

    pub fn change(&mut self, uri: &str, version: i64, [start, end]: [Value; 2], text: &str) {
        let document = json!({ "uri": uri, "version": version });
        let change = json!({ "range": { "start": start, "end": end }, "text": text });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [change] }),
        );
    }

    /// Sends it whole, as an editor does.
    fn write(&mut self, message: Message) {
        let mut bytes = Vec::new();
        message.write(&mut bytes).unwrap();
        self.send_bytes(&bytes);
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.input.write_all(bytes).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(Notification { method: method.into(), params }.into());
    }

    /// Returns its id.
    pub fn send(&mut self, method: &str, params: Value) -> i32 {
        self.count += 1;
        let request = Request { id: self.count.into(), method: method.into(), params };
        self.write(request.into());
        self.count
    }

    /// Waits for one message.
    pub fn receive(&mut self) -> Option<Response> {
        match self.messages.recv_timeout(PATIENCE) {
            Ok(Message::Response(response)) => return Some(response),
            Ok(Message::Notification(Notification { method, params }))
            | Ok(Message::Request(Request { method, params, .. })) => {
                self.inbox.push((method, params))
            }
            Err(error) => panic!("{error}, after {}", json!(self.inbox)),
        }
        None
    }

    pub fn response(&mut self, id: i32) -> Result<Value, ResponseError> {
        loop {
            if let Some(response) = self.receive().filter(|it| it.id == id.into()) {
                return response.response_result;
            }
        }
    }

    pub fn try_ask(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        let id = self.send(method, params);
        self.response(id)
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.try_ask(method, params).unwrap()
    }

    /// Takes the oldest message of a method, when there is one.
    pub fn next(&mut self, method: &str) -> Value {
        loop {
            match self.inbox.iter().position(|it| it.0 == method) {
                Some(index) => return self.inbox.remove(index).1,
                None => _ = self.receive(),
            }
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
