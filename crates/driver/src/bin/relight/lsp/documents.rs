//! The editor's buffers, and its news of the disk.

use std::borrow::Cow;
use std::path::Path;

use gen_lsp_types::{self as lsp, TextDocumentContentChangeEvent as Change, Uri};
use relight::Language;
use relight::editor::ide;

use super::lines::{Lines, Mapper};
use super::{Refusal, Server, uris};

pub struct Document {
    /// As the editor spells it.
    uri: Uri,
    pub version: i32,
    /// Whether diagnostics have been published for this version.
    pub is_reported: bool,
    lines: Lines,
}

impl Server {
    pub(super) fn uri(&self, file: &Path) -> Uri {
        self.documents.get(file).map_or_else(|| uris::uri(file), |it| it.uri.clone())
    }

    pub(super) fn mapper(&self, file: &Path) -> Mapper<'_> {
        let text = self.workspace.text(file).unwrap_or_default();
        let open = self.documents.get(file).map(|it| Cow::Borrowed(&it.lines));
        let lines = open.unwrap_or_else(|| Cow::Owned(Lines::new(&text)));
        Mapper { text, lines, encoding: self.client.encoding }
    }

    /// Those of one file should be together.
    pub(super) fn locations(&self, places: &[ide::Location]) -> Vec<lsp::Location> {
        let mut locations = Vec::with_capacity(places.len());
        for group in places.chunk_by(|a, b| a.file == b.file) {
            let (uri, mapper) = (self.uri(&group[0].file), self.mapper(&group[0].file));
            let locate = |it: &ide::Location| lsp::Location {
                uri: uri.clone(),
                range: mapper.range(&it.span),
            };
            locations.extend(group.iter().map(locate));
        }
        locations
    }

    pub(super) fn open(&mut self, params: lsp::DidOpenTextDocumentParams) {
        let lsp::TextDocumentItem { uri, language_id, version, text } = params.text_document;
        let is_wgsl =
            matches!(language_id, lsp::LanguageKind::Custom(it) if it == "wgsl" || it == "wesl");
        let (file, lines) = (uris::path(&uri), Lines::new(&text));
        self.workspace.open(&file, text, is_wgsl.then_some(Language::Wgsl));
        self.documents.insert(file, Document { uri, version, is_reported: false, lines });
        self.look_again();
    }

    pub(super) fn change(
        &mut self,
        params: lsp::DidChangeTextDocumentParams,
    ) -> Result<(), Refusal> {
        let file = uris::path(&params.text_document.text_document_identifier.uri);
        let not_open = || Refusal::invalid(format!("{} is not open", file.display()));
        let document = self.documents.get_mut(&file).ok_or_else(not_open)?;
        (document.version, document.is_reported) = (params.text_document.version, false);
        for change in params.content_changes {
            match change {
                Change::TextDocumentContentChangePartial(it) => {
                    let text = self.workspace.text(&file).unwrap_or_default();
                    let (lines, encoding) = (Cow::Borrowed(&document.lines), self.client.encoding);
                    let span = Mapper { text, lines, encoding }.span(it.range);
                    self.workspace.edit(&file, span.clone(), &it.text).map_err(Refusal::failed)?;
                    let text = self.workspace.text(&file).unwrap_or_default();
                    document.lines.edit(&text, span, it.text.len());
                }
                Change::TextDocumentContentChangeWholeDocument(it) => {
                    document.lines = Lines::new(&it.text);
                    self.workspace.replace(&file, it.text);
                }
            }
        }
        Ok(())
    }

    pub(super) fn close(&mut self, params: lsp::DidCloseTextDocumentParams) {
        let file = uris::path(&params.text_document.uri);
        self.workspace.close(&file);
        // While its URI is still known.
        self.publish_as(&file, Vec::new());
        self.documents.remove(&file);
    }

    pub(super) fn look_again(&mut self) {
        if !self.client.watches_files {
            self.workspace.look_again();
        }
    }

    pub(super) fn change_on_disk(&mut self, params: lsp::DidChangeWatchedFilesParams) {
        params.changes.iter().for_each(|it| self.workspace.changed_on_disk(&uris::path(&it.uri)));
    }

    pub(super) fn change_folders(&mut self, params: lsp::DidChangeWorkspaceFoldersParams) {
        params
            .event
            .removed
            .iter()
            .for_each(|it| self.workspace.remove_folder(&uris::path(&it.uri)));
        params.event.added.iter().for_each(|it| self.workspace.add_folder(uris::path(&it.uri)));
    }
}
