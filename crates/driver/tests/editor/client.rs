//! The connection to a server.

use std::io::{BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::{Message, Notification, Request, Response, ResponseError};
use serde_json::Value;

use crate::folder::RELIGHT;

/// Only so that a failure ends.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Client {
    pub server: Child,
    input: ChildStdin,
    messages: Receiver<Message>,
    count: i32,
    /// The method and the parameters of all that the server has sent by itself, oldest first.
    pub inbox: Vec<(String, Value)>,
}

impl Client {
    pub fn start() -> Self {
        let mut command = Command::new(RELIGHT);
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

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.input.write_all(bytes).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification { method: method.into(), params })
            .write(&mut self.input)
            .unwrap();
    }

    /// Returns its id.
    pub fn send(&mut self, method: &str, params: Value) -> i32 {
        self.count += 1;
        let request = Request { id: self.count.into(), method: method.into(), params };
        Message::from(request).write(&mut self.input).unwrap();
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
            Err(error) => panic!("{error}, after {:#?}", self.inbox),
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
