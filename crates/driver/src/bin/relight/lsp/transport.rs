//! Messages on standard input and output.
//!
//! lsp-server's own threads end at the first malformed message, and hand each one on twice more.

use std::cell::Cell;
use std::collections::HashMap;
use std::io::{self, ErrorKind, Write};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use lsp_server::{ErrorCode, Message, RequestId};
use serde::Serialize;
use serde_json::json;

use super::Refusal;

/// A value as JSON text. Going through a tree of values would cost more than most answers do.
pub struct Json(String);

impl Json {
    pub fn of(value: &impl Serialize) -> Self {
        Self(serde_json::to_string(value).expect("the protocol's types are JSON"))
    }
}

/// The requests that have no response yet, and whether each has been cancelled.
#[derive(Clone, Default)]
struct Pending(Arc<Mutex<HashMap<RequestId, bool>>>);

impl Pending {
    fn lock(&self) -> MutexGuard<'_, HashMap<RequestId, bool>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Transport {
    pub messages: Receiver<Message>,
    pending: Pending,
    sent_requests: Cell<i32>,
}

/// If this fails the editor has gone, which the reader will find too.
fn send(fields: &[(&str, &Json)]) {
    let fields = fields.iter().flat_map(|(name, value)| [",\"", name, "\":", &value.0]);
    let body: String = [r#"{"jsonrpc":"2.0""#].into_iter().chain(fields).chain(["}"]).collect();
    let message = format!("Content-Length: {}\r\n\r\n{body}", body.len());
    let mut output = OUTPUT.lock().unwrap_or_else(PoisonError::into_inner);
    _ = output.write_all(message.as_bytes()).and_then(|()| output.flush());
}

/// Standard output would send the header, which ends a line, apart from the body.
static OUTPUT: LazyLock<Mutex<Box<dyn Write + Send>>> = LazyLock::new(|| {
    #[cfg(unix)]
    let own = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let own = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    Mutex::new(match own {
        Ok(own) => Box::new(std::fs::File::from(own)),
        Err(_) => Box::new(io::stdout()),
    })
});

fn error(code: ErrorCode, message: &str) -> Json {
    Json::of(&json!({ "code": code as i32, "message": message }))
}

fn read(sender: &Sender<Message>, pending: &Pending) {
    let mut input = io::stdin().lock();
    loop {
        let message = match Message::read(&mut input) {
            Ok(Some(message)) => message,
            Err(failure) if failure.kind() == ErrorKind::InvalidData => {
                let error = error(ErrorCode::ParseError, "this is not a message of the protocol");
                send(&[("id", &Json::of(&())), ("error", &error)]);
                continue;
            }
            Ok(None) | Err(_) => return,
        };
        match &message {
            Message::Request(request) => _ = pending.lock().insert(request.id.clone(), false),
            Message::Notification(it) if it.method == "$/cancelRequest" => {
                if let Ok(id) = serde_json::from_value(it.params["id"].clone()) {
                    pending.lock().entry(id).and_modify(|is_cancelled| *is_cancelled = true);
                }
                continue;
            }
            _ => {}
        }
        if sender.send(message).is_err() {
            return;
        }
    }
}

impl Transport {
    pub fn start() -> Self {
        let ((sender, messages), pending) = (channel(), Pending::default());
        let shared = pending.clone();
        std::thread::spawn(move || read(&sender, &shared));
        Self { messages, pending, sent_requests: Cell::new(0) }
    }

    pub fn is_cancelled(&self, id: &RequestId) -> bool {
        self.pending.lock().get(id) == Some(&true)
    }

    pub fn respond(&self, id: &RequestId, result: Result<Json, Refusal>) {
        self.pending.lock().remove(id);
        let (name, value) = match result {
            Ok(result) => ("result", result),
            Err(Refusal(code, message)) => ("error", error(code, &message)),
        };
        send(&[("id", &Json::of(id)), (name, &value)]);
    }

    pub fn notify(&self, method: &str, params: &impl Serialize) {
        send(&[("method", &Json::of(&method)), ("params", &Json::of(params))]);
    }

    /// Nothing that the server asks needs the editor's response.
    pub fn request(&self, method: &str, params: &impl Serialize) {
        let id = Json::of(&self.sent_requests.replace(self.sent_requests.get().wrapping_add(1)));
        send(&[("id", &id), ("method", &Json::of(&method)), ("params", &Json::of(params))]);
    }
}
