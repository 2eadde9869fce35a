//! `lsp`: translates between the Language Server Protocol and the library's workspace.
//!
//! One thread reads messages, so that a cancellation is seen while a request runs. The other answers
//! them in order, and checks shaders whenever none is waiting.

mod capabilities;
mod diagnostics;
mod documents;
mod lines;
mod live;
mod overviews;
mod requests;
mod tables;
mod transport;
mod uris;

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use gen_lsp_types as lsp;
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId};
use relight::editor::{Work, Workspace};
use serde::de::DeserializeOwned;
use serde_json::Value;

use self::capabilities::Client;
use self::documents::Document;
use self::transport::Transport;
use crate::{Failure, Status};

/// How long typing must stop before the work that can wait is taken up.
const PAUSE: Duration = Duration::from_millis(25);

/// Why a request has no result.
struct Refusal(ErrorCode, String);

impl Refusal {
    fn failed(message: impl ToString) -> Self {
        Self(ErrorCode::RequestFailed, message.to_string())
    }

    fn invalid(message: impl ToString) -> Self {
        Self(ErrorCode::InvalidParams, message.to_string())
    }
}

fn parse<T: DeserializeOwned>(params: Value) -> Result<T, Refusal> {
    serde_json::from_value(params).map_err(Refusal::invalid)
}

/// No fault of the compiler's stops the server. The panic has been printed to standard error.
fn guarded<T>(work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        let message = "internal error in relight; the server's standard error says more";
        Err(Refusal(ErrorCode::InternalError, message.to_owned()))
    })
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Starting,
    Serving,
    ShutDown,
}

struct Server {
    transport: Transport,
    phase: Phase,
    client: Client,
    workspace: Workspace,
    documents: HashMap<PathBuf, Document>,
    /// What was last published for each file, unless that was nothing.
    published: HashMap<PathBuf, Vec<lsp::Diagnostic>>,
    live: live::Live,
    last_change: Instant,
}

pub fn serve() -> Result<Status, Failure> {
    let mut server = Server {
        transport: Transport::start(),
        phase: Phase::default(),
        client: Client::default(),
        workspace: Workspace::default(),
        documents: HashMap::new(),
        published: HashMap::new(),
        live: live::Live::default(),
        last_change: Instant::now(),
    };
    while let Some(message) = server.next_message() {
        match message {
            Message::Request(request) => server.request(request),
            Message::Notification(it) if it.method == "exit" => break,
            Message::Notification(it) if server.phase == Phase::Serving => server.notification(it),
            Message::Notification(_) | Message::Response(_) => {}
        }
    }
    // Freeing the database would only delay the exit.
    std::mem::forget(server.workspace);
    // The protocol asks for 1 if the editor leaves without shutting the server down.
    Ok(if server.phase == Phase::ShutDown { Status::Success } else { Status::Shader })
}

impl Server {
    /// Works until there is one. There is none once the editor has gone.
    fn next_message(&mut self) -> Option<Message> {
        loop {
            let pending =
                self.workspace.next_work().or(self.live.is_due().then_some(Work::AfterPause));
            let wait = match pending.filter(|_| self.phase == Phase::Serving) {
                Some(Work::Now) => Duration::ZERO,
                Some(Work::AfterPause) => PAUSE.saturating_sub(self.last_change.elapsed()),
                None => return self.transport.messages.recv().ok(),
            };
            match self.transport.messages.recv_timeout(wait) {
                Ok(message) => return Some(message),
                Err(RecvTimeoutError::Disconnected) => return None,
                Err(RecvTimeoutError::Timeout) => {}
            }
            let step = guarded(|| {
                match pending {
                    Some(Work::AfterPause) if self.live.is_due() => self.push_module(),
                    _ => self.workspace.work().iter().for_each(|file| self.publish(file)),
                }
                Ok(())
            });
            self.log(step);
        }
    }

    fn request(&mut self, Request { id, method, params }: Request) {
        let result = match (self.phase, method.as_str()) {
            (Phase::Starting, "initialize") => Ok(self.initialize(&params)),
            (Phase::Starting, _) => {
                Err(Refusal(ErrorCode::ServerNotInitialized, "expected `initialize`".to_owned()))
            }
            (Phase::ShutDown, _) | (_, "initialize") => {
                Err(Refusal(ErrorCode::InvalidRequest, format!("it is too late for `{method}`")))
            }
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(transport::Json::of(&()))
            }
            _ => self.unless_cancelled(&id, |this| guarded(|| this.answer(&id, &method, params))),
        };
        self.transport.respond(&id, result);
    }

    fn unless_cancelled<T>(
        &mut self,
        id: &RequestId,
        work: impl FnOnce(&mut Self) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let result = (!self.transport.is_cancelled(id)).then(|| work(self));
        let cancelled = || Err(Refusal(ErrorCode::RequestCanceled, "cancelled".to_owned()));
        result.filter(|_| !self.transport.is_cancelled(id)).unwrap_or_else(cancelled)
    }

    fn notification(&mut self, Notification { method, params }: Notification) {
        let result = guarded(|| {
            match method.as_str() {
                "initialized" => self.watch_files(),
                "textDocument/didOpen" => self.open(parse(params)?),
                "textDocument/didChange" => self.change(parse(params)?)?,
                "textDocument/didClose" => self.close(parse(params)?),
                "textDocument/didSave" => self.look_again(),
                "workspace/didChangeWatchedFiles" => self.change_on_disk(parse(params)?),
                "workspace/didChangeWorkspaceFolders" => self.change_folders(parse(params)?),
                _ => return Ok(()),
            }
            self.last_change = Instant::now();
            self.live.mark_all();
            Ok(())
        });
        self.log(result);
    }

    fn log(&self, result: Result<(), Refusal>) {
        if let Err(Refusal(_, message)) = result {
            let params = lsp::LogMessageParams { kind: lsp::MessageType::Error, message };
            self.transport.notify("window/logMessage", &params);
        }
    }
}
