//! The requests about a position: each calls one function of `ide`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use gen_lsp_types::{self as lsp, TextDocumentPositionParams as At};
use lsp_server::{ErrorCode, RequestId};
use relight::editor::{ide, list};
use serde_json::Value;

use super::transport::Json;
use super::{Refusal, Server, parse, tables, uris};

impl Server {
    pub(super) fn answer(
        &mut self,
        id: &RequestId,
        method: &str,
        params: Value,
    ) -> Result<Json, Refusal> {
        Ok(match method {
            "textDocument/hover" => Json::of(&self.hover(&parse(params)?)),
            "textDocument/completion" => Json::of(&self.completion(&parse(params)?)),
            "textDocument/signatureHelp" => Json::of(&self.signature_help(&parse(params)?)),
            "textDocument/definition" => Json::of(&self.definition(&parse(params)?)),
            "textDocument/references" => Json::of(&self.references(id, &parse(params)?)),
            "textDocument/documentHighlight" => Json::of(&self.highlights(&parse(params)?)),
            "textDocument/prepareRename" => Json::of(&self.prepare_rename(&parse(params)?)?),
            "textDocument/rename" => Json::of(&self.rename(id, &parse(params)?)?),
            "textDocument/codeAction" => Json::of(&self.actions(parse(params)?)),
            "textDocument/documentSymbol" => self.document_symbols(&parse(params)?),
            "textDocument/semanticTokens/full" | "textDocument/semanticTokens/range" => {
                Json::of(&self.semantic_tokens(&parse(params)?))
            }
            "textDocument/inlayHint" => Json::of(&self.inlay_hints(&parse(params)?)),
            "textDocument/foldingRange" => Json::of(&self.folding_ranges(&parse(params)?)),
            "workspace/symbol" => Json::of(&self.workspace_symbols(id, &parse(params)?)),
            "workspace/executeCommand" => Json::of(&self.execute(parse(params)?)?),
            "relight/emit" => Json::of(&self.emit(&parse(params)?)?),
            "relight/subscribe" => Json::of(&self.subscribe(parse(params)?)?),
            "relight/unsubscribe" => Json::of(&self.unsubscribe(&parse(params)?)),
            _ => return Err(Refusal(ErrorCode::MethodNotFound, format!("there is no `{method}`"))),
        })
    }

    /// Runs a feature at a position, and also returns the file.
    fn at<T>(
        &mut self,
        at: &At,
        feature: impl FnOnce(&dyn ide::Program, &Path, usize) -> Option<T>,
    ) -> Option<(PathBuf, T)> {
        let file = uris::path(&at.text_document.uri);
        let offset = self.mapper(&file).offset(at.position);
        let result = self.workspace.inspect(&file, |program| feature(program, &file, offset))??;
        Some((file, result))
    }

    pub(super) fn in_all<T>(
        &mut self,
        id: &RequestId,
        feature: impl FnOnce(&dyn ide::Shaders) -> T,
    ) -> T {
        feature(&self.workspace.all_shaders(&|| self.transport.is_cancelled(id)))
    }

    fn hover(&mut self, at: &At) -> Option<lsp::Hover> {
        let (file, (span, value)) = self.at(at, ide::hover)?;
        let contents = lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value };
        let range = Some(self.mapper(&file).range(&span));
        Some(lsp::Hover { contents: lsp::Contents::MarkupContent(contents), range })
    }

    fn completion(&mut self, params: &lsp::CompletionParams) -> Option<lsp::CompletionList> {
        let is_automatic = params.context.as_ref().is_some_and(|it| it.trigger_character.is_some());
        let (file, found) =
            self.at(&params.text_document_position_params, |program, file, offset| {
                ide::complete(program, &ide::Typing { file, offset, is_automatic, list: &list })
            })?;
        let mapper = self.mapper(&file);
        let (range, is_word) =
            (mapper.range(&found.typed), |it: char| it.is_alphanumeric() || it == '_');
        let item = |(index, ide::Candidate { name, kind, detail })| lsp::CompletionItem {
            kind: Some(tables::names(kind).1),
            detail: Some(detail).filter(|it| !it.is_empty()),
            sort_text: Some(format!("{index:04}")),
            // An editor finds where a word starts by itself, but not where a file's name does.
            text_edit: (!name.chars().all(is_word)).then(|| {
                lsp::CompletionItemTextEdit::TextEdit(lsp::TextEdit {
                    range,
                    new_text: name.clone(),
                })
            }),
            label: name,
            ..Default::default()
        };
        let items = found.candidates.into_iter().enumerate().map(item).collect();
        Some(lsp::CompletionList { is_incomplete: found.is_cut, items, ..Default::default() })
    }

    fn signature_help(&mut self, at: &At) -> Option<lsp::SignatureHelp> {
        let (_, call) = self.at(at, ide::call_at)?;
        let documentation = call.documentation.map(lsp::Documentation::String);
        let signature = |ide::Signature { label, parameters }| {
            let length = |end: usize| self.client.encoding.length(&label[..end]);
            let parameter = |it: &ide::Span| lsp::ParameterInformation {
                label: lsp::ParameterInformationLabel::Tuple((length(it.start), length(it.end))),
                documentation: None,
            };
            let parameters = Some(parameters.iter().map(parameter).collect());
            lsp::SignatureInformation { label, parameters, ..Default::default() }
        };
        let mut signatures: Vec<_> = call.signatures.into_iter().map(signature).collect();
        signatures[0].documentation = documentation;
        Some(lsp::SignatureHelp {
            signatures,
            active_signature: Some(call.signature as u32),
            active_parameter: Some(lsp::ActiveParameter::Int(call.argument as u32)),
        })
    }

    fn definition(&mut self, at: &At) -> Option<lsp::Location> {
        let (_, place) = self.at(at, ide::definition)?;
        self.locations(&[place]).pop()
    }

    fn references(
        &mut self,
        id: &RequestId,
        params: &lsp::ReferenceParams,
    ) -> Option<Vec<lsp::Location>> {
        let symbol = self.symbol_among_all(id, &params.text_document_position_params)?;
        let mentions = self.in_all(id, |all| ide::references(all, &symbol)).into_iter();
        let wanted = mentions.filter(|it| params.context.include_declaration || !it.declares);
        Some(self.locations(&wanted.map(|it| it.location).collect::<Vec<_>>()))
    }

    /// Looking at all the shaders first may give the file a better context.
    fn symbol_among_all(&mut self, id: &RequestId, at: &At) -> Option<ide::Symbol> {
        self.in_all(id, |_| ());
        Some(self.at(at, ide::symbol_at)?.1)
    }

    fn highlights(&mut self, at: &At) -> Option<Vec<lsp::DocumentHighlight>> {
        let (file, mentions) = self.at(at, |program, file, offset| {
            Some(ide::mentions(program, file, &ide::symbol_at(program, file, offset)?))
        })?;
        let mapper = self.mapper(&file);
        let highlight = |it: &ide::Mention| lsp::DocumentHighlight {
            range: mapper.range(&it.location.span),
            kind: it.declares.then_some(lsp::DocumentHighlightKind::Write),
        };
        Some(mentions.iter().map(highlight).collect())
    }

    fn prepare_rename(&mut self, at: &At) -> Result<Option<lsp::Range>, Refusal> {
        let Some((file, symbol)) = self.at(at, ide::symbol_at) else { return Ok(None) };
        ide::can_rename(&symbol).map_err(Refusal::failed)?;
        Ok(Some(self.mapper(&file).range(&symbol.location.span)))
    }

    fn rename(
        &mut self,
        id: &RequestId,
        params: &lsp::RenameParams,
    ) -> Result<lsp::WorkspaceEdit, Refusal> {
        let symbol = self.symbol_among_all(id, &params.text_document_position_params);
        let symbol =
            symbol.ok_or_else(|| Refusal::failed("there is no name here that is declared"))?;
        let places = self.in_all(id, |all| ide::rename(all, &symbol, &params.new_name));
        let mut changes = HashMap::<_, Vec<_>>::new();
        for lsp::Location { uri, range } in self.locations(&places.map_err(Refusal::failed)?) {
            changes
                .entry(uri)
                .or_default()
                .push(lsp::TextEdit { range, new_text: params.new_name.clone() });
        }
        Ok(lsp::WorkspaceEdit { changes: Some(changes), ..Default::default() })
    }
}
