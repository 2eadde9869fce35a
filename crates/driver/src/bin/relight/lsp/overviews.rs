//! The requests about a whole file, or the whole workspace.

use std::path::{Path, PathBuf};

use gen_lsp_types as lsp;
use lsp_server::RequestId;
use relight::editor::ide;
use serde::Deserialize;

use super::lines::Mapper;
use super::transport::Json;
use super::{Server, tables, uris};

/// What these requests have in common.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Part {
    text_document: lsp::TextDocumentIdentifier,
    range: Option<lsp::Range>,
}

#[allow(deprecated)]
fn nested(mapper: &Mapper, declared: &ide::Declared) -> lsp::DocumentSymbol {
    lsp::DocumentSymbol {
        name: mapper.text[declared.name.clone()].to_owned(),
        kind: tables::names(declared.kind).0,
        range: mapper.range(&declared.span),
        selection_range: mapper.range(&declared.name),
        children: Some(declared.children.iter().map(|it| nested(mapper, it)).collect()),
        detail: None,
        tags: None,
        deprecated: None,
    }
}

#[allow(deprecated)]
fn flat(
    name: String,
    kind: lsp::SymbolKind,
    location: lsp::Location,
    container_name: Option<String>,
) -> lsp::SymbolInformation {
    let base_symbol_information =
        lsp::BaseSymbolInformation { name, kind, tags: None, container_name };
    lsp::SymbolInformation { deprecated: None, location, base_symbol_information }
}

impl Server {
    fn over<T>(
        &mut self,
        part: &Part,
        feature: impl FnOnce(&dyn ide::Program, &Path, ide::Span) -> Vec<T>,
    ) -> (PathBuf, Vec<T>) {
        let file = uris::path(&part.text_document.uri);
        let mapper = self.mapper(&file);
        let span = part.range.map_or(0..mapper.text.len(), |range| mapper.span(range));
        let found = self.workspace.inspect(&file, |program| feature(program, &file, span));
        (file, found.unwrap_or_default())
    }

    pub(super) fn document_symbols(&mut self, part: &Part) -> Json {
        let (file, outline) = self.over(part, |program, file, _| program.outline(file));
        let mapper = self.mapper(&file);
        let symbols = outline.iter().map(|it| nested(&mapper, it));
        if self.client.nests_symbols {
            return Json::of(&symbols.collect::<Vec<_>>());
        }
        let (mut pending, mut all) =
            (Vec::from_iter(symbols.rev().map(|it| (it, None))), Vec::new());
        while let Some((symbol, container)) = pending.pop() {
            let children = symbol.children.into_iter().flatten().rev();
            pending.extend(children.map(|it| (it, Some(symbol.name.clone()))));
            let location =
                lsp::Location { uri: part.text_document.uri.clone(), range: symbol.range };
            all.push(flat(symbol.name, symbol.kind, location, container));
        }
        Json::of(&all)
    }

    pub(super) fn workspace_symbols(
        &mut self,
        id: &RequestId,
        params: &lsp::WorkspaceSymbolParams,
    ) -> Vec<lsp::SymbolInformation> {
        let matches = self.in_all(id, |all| ide::search(all, &params.query));
        let locations =
            self.locations(&Vec::from_iter(matches.iter().map(|it| it.location.clone())));
        let symbol = |(it, location): (ide::Match, _)| {
            flat(it.name, tables::names(it.kind).0, location, it.container)
        };
        matches.into_iter().zip(locations).map(symbol).collect()
    }

    pub(super) fn semantic_tokens(&mut self, part: &Part) -> lsp::SemanticTokens {
        let (file, colors) = self.over(part, ide::colors);
        let (mapper, mut data) = (self.mapper(&file), Vec::with_capacity(colors.len()));
        // The line and the offset of the last token.
        let (mut last_line, mut last) = (0, 0);
        for (span, color) in colors {
            let (token_type, token_modifiers_bitset) = tables::token(color);
            // Few editors take a token of several lines.
            for index in mapper.line_at(span.start)..=mapper.line_at(span.end) {
                let line = mapper.line(index);
                let (start, end) = (span.start.max(line.start), span.end.min(line.end));
                if start < end {
                    data.push(lsp::SemanticToken {
                        delta_line: (index - last_line) as u32,
                        delta_start: mapper
                            .encoding
                            .length(&mapper.text[last.max(line.start)..start]),
                        length: mapper.encoding.length(&mapper.text[start..end]),
                        token_type,
                        token_modifiers_bitset,
                    });
                    (last_line, last) = (index, start);
                }
            }
        }
        lsp::SemanticTokens { result_id: None, data }
    }

    pub(super) fn inlay_hints(&mut self, part: &Part) -> Vec<lsp::InlayHint> {
        let (file, hints) = self.over(part, ide::hints);
        let mapper = self.mapper(&file);
        let hint = |ide::Hint { offset, label, is_code }| {
            let range = mapper.range(&(offset..offset));
            lsp::InlayHint {
                position: range.start,
                kind: Some(lsp::InlayHintKind::Type),
                text_edits: is_code.then(|| vec![lsp::TextEdit { range, new_text: label.clone() }]),
                label: lsp::Label::String(label),
                tooltip: None,
                padding_left: None,
                padding_right: None,
                data: None,
            }
        };
        hints.into_iter().map(hint).collect()
    }

    pub(super) fn folding_ranges(&mut self, part: &Part) -> Vec<lsp::FoldingRange> {
        let (file, folds) = self.over(part, |program, file, _| ide::folds(program, file));
        let mapper = self.mapper(&file);
        let range = |(span, fold): (ide::Span, ide::Fold)| {
            let [start_line, last] = [span.start, span.end].map(|it| mapper.line_at(it) as u32);
            // The line that ends a block stays in view, as it may start the next.
            let (end_line, kind) = match fold {
                ide::Fold::Brackets => (last.saturating_sub(1), None),
                ide::Fold::Branch => (last.saturating_sub(1), Some(lsp::FoldingRangeKind::Region)),
                ide::Fold::Comment => (last, Some(lsp::FoldingRangeKind::Comment)),
            };
            (start_line < end_line).then(|| lsp::FoldingRange {
                start_line,
                end_line,
                kind,
                ..Default::default()
            })
        };
        folds.into_iter().filter_map(range).collect()
    }
}
