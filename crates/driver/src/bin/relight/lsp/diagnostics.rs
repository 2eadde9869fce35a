//! Publishing diagnostics, and the actions that fix them.

use std::collections::HashMap;
use std::path::Path;

use gen_lsp_types::{self as lsp, CodeActionKind};
use relight::editor::ide;
use relight::{Diagnostic, Severity};

use super::lines::Mapper;
use super::live::SHOW_COMMAND;
use super::{Server, uris};

/// Editors slow down long before a reader runs out.
const MAX_PUBLISHED: usize = 1000;

/// One that is about the options or the whole shader is put at the start of the file.
fn span_in(file: &Path, diagnostic: &Diagnostic) -> ide::Span {
    diagnostic.location.as_ref().filter(|it| it.path() == file).map_or(0..0, |it| it.range())
}

impl Server {
    fn translate(&self, file: &Path, mapper: &Mapper, diagnostic: &Diagnostic) -> lsp::Diagnostic {
        let Diagnostic { message, help, related, .. } = diagnostic;
        let in_files = related.iter().filter(|it| it.0.path() == file || it.0.path().is_absolute());
        let related = in_files.map(|(location, message)| {
            let range = match location.path() {
                other if other != file => self.mapper(other).range(&location.range()),
                _ => mapper.range(&location.range()),
            };
            let location = lsp::Location { uri: self.uri(location.path()), range };
            lsp::DiagnosticRelatedInformation { location, message: message.clone() }
        });
        lsp::Diagnostic {
            range: mapper.range(&span_in(file, diagnostic)),
            severity: Some(match diagnostic.severity {
                Severity::Error => lsp::DiagnosticSeverity::Error,
                Severity::Warning => lsp::DiagnosticSeverity::Warning,
                Severity::Info => lsp::DiagnosticSeverity::Information,
            }),
            code: Some(lsp::Code::String(diagnostic.code.to_owned())),
            source: Some("relight".to_owned()),
            message: lsp::Message::String(
                help.as_ref()
                    .map_or_else(|| message.clone(), |help| format!("{message}\nhelp: {help}")),
            ),
            related_information: Some(related.collect::<Vec<_>>()).filter(|it| !it.is_empty()),
            ..lsp::Diagnostic::default()
        }
    }

    pub(super) fn publish(&mut self, file: &Path) {
        let (found, mut translated) = (self.workspace.diagnostics(file), Vec::new());
        if !found.is_empty() {
            let mapper = self.mapper(file);
            translated.extend(
                found.iter().take(MAX_PUBLISHED).map(|it| self.translate(file, &mapper, it)),
            );
        }
        self.publish_as(file, translated);
    }

    /// Each version of a buffer gets an answer, and otherwise only a change is sent.
    pub(super) fn publish_as(&mut self, file: &Path, diagnostics: Vec<lsp::Diagnostic>) {
        let document = self.documents.get_mut(file);
        let version = document.as_ref().map(|it| it.version);
        let is_reported = document.is_none_or(|it| std::mem::replace(&mut it.is_reported, true));
        if is_reported && diagnostics == self.published.get(file).map_or(&[][..], |it| it) {
            return;
        }
        let params = lsp::PublishDiagnosticsParams { uri: self.uri(file), version, diagnostics };
        self.transport.notify("textDocument/publishDiagnostics", &params);
        if params.diagnostics.is_empty() {
            self.published.remove(file);
        } else {
            self.published.insert(file.to_owned(), params.diagnostics);
        }
    }

    pub(super) fn actions(&mut self, params: lsp::CodeActionParams) -> Vec<lsp::CodeAction> {
        let (uri, only) = (params.text_document.uri, params.context.only);
        let file = uris::path(&uri);
        self.catch_up();
        let span = self.mapper(&file).span(params.range);
        let touches = |it: &ide::Span| it.start <= span.end && span.start <= it.end;
        let found = self.workspace.diagnostics(&file).into_iter();
        let found: Vec<_> = found.filter(|it| touches(&span_in(&file, it))).cloned().collect();
        let fix = |program: &dyn ide::Program, it: &Diagnostic| {
            let (message, help) = (&it.message, it.help.as_deref().unwrap_or_default());
            ide::fix(program, &file, &ide::Problem { span: span_in(&file, it), message, help })
        };
        let fix_all =
            |program: &dyn ide::Program| found.iter().map(|it| fix(program, it)).collect();
        let fixes: Option<Vec<_>> =
            (!found.is_empty()).then(|| self.workspace.inspect(&file, fix_all)).flatten();
        let mapper = self.mapper(&file);
        let action = |(fix, diagnostic): (Option<ide::Fix>, _)| {
            let ide::Fix { title, edits } = fix?;
            let edits = edits
                .into_iter()
                .map(|(span, new_text)| lsp::TextEdit { range: mapper.range(&span), new_text });
            let changes = Some(HashMap::from([(uri.clone(), edits.collect())]));
            Some(lsp::CodeAction {
                title,
                kind: Some(CodeActionKind::QuickFix),
                diagnostics: Some(vec![self.translate(&file, &mapper, diagnostic)]),
                is_preferred: Some(true),
                edit: Some(lsp::WorkspaceEdit { changes, ..Default::default() }),
                ..Default::default()
            })
        };
        let mut actions: Vec<_> =
            fixes.into_iter().flatten().zip(&found).filter_map(action).collect();
        let (title, arguments) = ("Show SPIR-V".to_owned(), Some(vec![uri.0.into()]));
        let command = lsp::Command {
            title: title.clone(),
            command: SHOW_COMMAND.to_owned(),
            arguments,
            tooltip: None,
        };
        actions.push(lsp::CodeAction {
            title,
            kind: Some(CodeActionKind::Source),
            command: Some(command),
            ..Default::default()
        });
        actions.retain(|action| {
            only.as_ref().is_none_or(|it| it.iter().any(|kind| action.kind.as_ref() == Some(kind)))
        });
        actions
    }

    /// Does the checking that would come next, for a request that needs its results.
    fn catch_up(&mut self) {
        while self.workspace.next_work() == Some(relight::editor::Work::Now) {
            self.workspace.work().iter().for_each(|file| self.publish(file));
        }
    }
}
