//! Outputs made from the buffers: on request, by subscription, and in a file for any editor to show.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use gen_lsp_types as lsp;
use relight::Setting;
use relight::project::Emit;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tempfile::TempDir;

use super::{Refusal, Server, parse, uris};

pub const SHOW_COMMAND: &str = "relight.openSpirv";

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Wish {
    text_document: lsp::TextDocumentIdentifier,
    emit: Option<String>,
    variant: Option<String>,
    /// By the names that the command line has for them.
    #[serde(default)]
    settings: BTreeMap<String, String>,
}

impl Wish {
    fn kind(&self) -> Result<Emit, Refusal> {
        self.emit.as_deref().unwrap_or("spvasm").parse().map_err(Refusal::invalid)
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Output {
    Text(String),
    Base64(String),
}

impl Output {
    fn new(kind: Emit, bytes: &[u8]) -> Self {
        match kind {
            Emit::Spv => Self::Base64(BASE64_STANDARD.encode(bytes)),
            _ => Self::Text(String::from_utf8_lossy(bytes).into_owned()),
        }
    }
}

#[derive(Deserialize, Serialize)]
pub struct Ticket {
    id: u32,
}

#[derive(Serialize)]
struct Push {
    id: u32,
    #[serde(flatten)]
    output: Output,
}

struct Subscription {
    wish: Wish,
    last: Option<Vec<u8>>,
    /// Where it is written, if it is not sent.
    file: Option<PathBuf>,
}

#[derive(Default)]
pub struct Live {
    subscriptions: BTreeMap<u32, Subscription>,
    /// Those whose files may have changed.
    due: BTreeSet<u32>,
    count: u32,
    /// Made when first needed, and removed at the end.
    folder: Option<TempDir>,
}

impl Live {
    pub fn is_due(&self) -> bool {
        !self.due.is_empty()
    }

    pub fn mark_all(&mut self) {
        self.due.extend(self.subscriptions.keys());
    }

    fn add(&mut self, subscription: Subscription) -> u32 {
        self.count += 1;
        self.subscriptions.insert(self.count, subscription);
        self.due.insert(self.count);
        self.count
    }
}

impl Server {
    fn options(&mut self, wish: &Wish) -> Result<(PathBuf, relight::Options), Refusal> {
        let job = self.workspace.job(&uris::path(&wish.text_document.uri), wish.variant.as_deref());
        let job =
            job.ok_or_else(|| Refusal::invalid("the project has no such variant of this file"))?;
        let apply = |options, (name, value): (&String, &String)| {
            let setting =
                Setting::named(name).ok_or_else(|| format!("there is no setting `{name}`"))?;
            setting.apply(options, value)
        };
        Ok((
            job.source,
            wish.settings.iter().try_fold(job.options, apply).map_err(Refusal::invalid)?,
        ))
    }

    fn make(&mut self, wish: &Wish) -> Result<Vec<u8>, Refusal> {
        let (source, options) = self.options(wish)?;
        self.workspace.emit(&source, options, wish.kind()?).map_err(Refusal::failed)
    }

    pub(super) fn emit(&mut self, wish: &Wish) -> Result<Output, Refusal> {
        Ok(Output::new(wish.kind()?, &self.make(wish)?))
    }

    pub(super) fn subscribe(&mut self, wish: Wish) -> Result<Ticket, Refusal> {
        _ = (wish.kind()?, self.options(&wish)?);
        Ok(Ticket { id: self.live.add(Subscription { wish, last: None, file: None }) })
    }

    /// Returns whether there was one.
    pub(super) fn unsubscribe(&mut self, ticket: &Ticket) -> bool {
        self.live.due.remove(&ticket.id);
        self.live.subscriptions.remove(&ticket.id).is_some()
    }

    /// While a shader has errors, its last module stands.
    pub(super) fn push_module(&mut self) {
        let Some(id) = self.live.due.pop_first() else { return };
        let wish = self.live.subscriptions[&id].wish.clone();
        let (Ok(kind), Ok(bytes)) = (wish.kind(), self.make(&wish)) else { return };
        let Some(subscription) = self.live.subscriptions.get_mut(&id) else { return };
        match &subscription.file {
            _ if subscription.last.as_ref() == Some(&bytes) => {}
            Some(file) => _ = std::fs::write(file, &bytes),
            None => self
                .transport
                .notify("relight/module", &Push { id, output: Output::new(kind, &bytes) }),
        }
        subscription.last = Some(bytes);
    }

    /// Writes the SPIR-V to a file that is kept up to date, and returns that file.
    pub(super) fn execute(
        &mut self,
        params: lsp::ExecuteCommandParams,
    ) -> Result<lsp::Uri, Refusal> {
        let argument = params.arguments.into_iter().flatten().next();
        let (SHOW_COMMAND, Some(uri)) = (params.command.as_str(), argument) else {
            return Err(Refusal::invalid(format!(
                "the only command is `{SHOW_COMMAND}`, which takes a URI"
            )));
        };
        let wish: Wish = parse(json!({ "textDocument": { "uri": uri } }))?;
        let bytes = self.make(&wish)?;
        let file =
            self.shown_file(wish).and_then(|file| std::fs::write(&file, bytes).map(|()| file));
        let uri = uris::uri(
            &file.map_err(|it| Refusal::failed(format!("cannot write the SPIR-V: {it}")))?,
        );
        if self.client.shows_documents {
            self.transport
                .request("window/showDocument", &json!({ "uri": uri, "takeFocus": true }));
        } else {
            let message = format!("The SPIR-V is in {}", uris::path(&uri).display());
            self.transport.notify(
                "window/showMessage",
                &lsp::ShowMessageParams { kind: lsp::MessageType::Info, message },
            );
        }
        Ok(uri)
    }

    fn shown_file(&mut self, wish: Wish) -> std::io::Result<PathBuf> {
        let mut same = self
            .live
            .subscriptions
            .values()
            .filter(|it| it.wish.text_document == wish.text_document);
        if let Some(file) = same.find_map(|it| it.file.clone()) {
            return Ok(file);
        }
        let folder = match &self.live.folder {
            Some(folder) => folder,
            None => self.live.folder.insert(TempDir::with_prefix("relight-")?),
        };
        let source = uris::path(&wish.text_document.uri);
        let name =
            source.file_name().filter(|_| source.is_absolute()).unwrap_or("untitled".as_ref());
        let file = folder.path().join(format!("{}.{}.spvasm", name.display(), self.live.count + 1));
        self.live.add(Subscription { wish, last: None, file: Some(file.clone()) });
        Ok(file)
    }
}
