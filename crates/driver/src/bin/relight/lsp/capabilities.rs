//! What the two sides tell each other at the start.

use gen_lsp_types::Uri;
use relight::editor::EXTENSIONS;
use serde_json::{Value, json};

use super::lines::Encoding;
use super::live::SHOW_COMMAND;
use super::tables::{TOKEN_MODIFIERS, TOKEN_TYPES};
use super::transport::Json;
use super::{Phase, Server, uris};

/// What the editor can do.
#[derive(Default)]
pub struct Client {
    pub encoding: Encoding,
    pub watches_files: bool,
    pub shows_documents: bool,
    pub nests_symbols: bool,
}

impl Server {
    /// Reads only what it needs, so that an editor's odd capability cannot keep it from starting.
    pub(super) fn initialize(&mut self, params: &Value) -> Json {
        let capability = |path: &str| params["capabilities"].pointer(path);
        let has = |path: &str| capability(path) == Some(&Value::Bool(true));
        let encodings = capability("/general/positionEncodings").and_then(Value::as_array);
        let has_utf8 = encodings.is_some_and(|all| all.iter().any(|it| it == "utf-8"));
        self.client = Client {
            encoding: if has_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            shows_documents: has("/window/showDocument/support"),
            nests_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
        };
        let folders: Vec<_> = match params["workspaceFolders"].as_array() {
            Some(folders) => folders.iter().map(|it| &it["uri"]).collect(),
            None => vec![&params["rootUri"]],
        };
        for uri in folders.into_iter().filter_map(Value::as_str) {
            self.workspace.add_folder(uris::path(&Uri::from(uri)));
        }
        self.phase = Phase::Serving;
        Json::of(&json!({
            "serverInfo": { "name": "relight", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": if has_utf8 { "utf-8" } else { "utf-16" },
                "textDocumentSync": { "openClose": true, "change": 2, "save": true },
                "hoverProvider": true,
                "completionProvider": { "triggerCharacters": [".", ":", "@", "#", "[", "\"", "<", "/"] },
                "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
                "definitionProvider": true,
                "referencesProvider": true,
                "documentHighlightProvider": true,
                "renameProvider": { "prepareProvider": true },
                "documentSymbolProvider": true,
                "workspaceSymbolProvider": true,
                "semanticTokensProvider": {
                    "legend": { "tokenTypes": TOKEN_TYPES, "tokenModifiers": TOKEN_MODIFIERS },
                    "full": true,
                    "range": true,
                },
                "inlayHintProvider": true,
                "foldingRangeProvider": true,
                "codeActionProvider": { "codeActionKinds": ["quickfix", "source"] },
                "executeCommandProvider": { "commands": [SHOW_COMMAND] },
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        }))
    }

    pub(super) fn watch_files(&self) {
        const DELETED: u8 = 4;
        let registration = json!({
            "id": "files",
            "method": "workspace/didChangeWatchedFiles",
            "registerOptions": { "watchers": [
                { "globPattern": format!("**/*.{{{}}}", EXTENSIONS.join(",")) },
                { "globPattern": "**/{relight,wesl}.toml" },
                // When a folder is removed, some editors name only the folder.
                { "globPattern": "**/*", "kind": DELETED },
            ] },
        });
        if self.client.watches_files {
            self.transport
                .request("client/registerCapability", &json!({ "registrations": [registration] }));
        }
    }
}
