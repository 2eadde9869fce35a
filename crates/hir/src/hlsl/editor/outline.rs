//! What a file declares, and the namespaces, which are between the items and not in them.

use relight_syntax::hlsl::ast::{DeclId, DeclKind};

use super::extents::Extents;
use super::{File, HlslProgram, is_named, kind_of, span_of};
use crate::editor::{Declared, Kind, Location, Span};

/// One opening of a namespace.
pub(super) struct Namespace {
    /// With those around it, each followed by `::`.
    pub path: String,
    /// The tokens of its name and of its `}`.
    pub name: usize,
    last: usize,
}

impl HlslProgram<'_> {
    /// In order.
    pub(super) fn namespaces(&self) -> &[Namespace] {
        self.namespaces.get_or_init(|| {
            /// Each has its whole path.
            const MAX_PATH: usize = 1024;
            let (starts, count) = (&self.expansion.starts, self.expansion.token_count);
            let lengths = self.items.iter().map(|it| it.ast(self.db).chunk.token_count());
            let ends = starts.iter().zip(lengths).map(|(start, length)| start + length);
            let gaps = [0].into_iter().chain(ends).zip(starts.iter().copied().chain([count]));
            let (mut all, mut path) = (Vec::<Namespace>::new(), String::new());
            // For each `namespace`, how long the path was before it, and the names that follow it.
            let mut open: Vec<(usize, Span)> = Vec::new();
            for token in gaps.flat_map(|(start, end)| start..end) {
                match self.traced().tokens.token(token as u32) {
                    "namespace" => open.push((path.len(), all.len()..all.len())),
                    "}" if let Some((length, names)) = open.pop() => {
                        path.truncate(length);
                        all[names].iter_mut().for_each(|it| it.last = token);
                    }
                    "{" | "}" | "::" | ";" => {}
                    name if path.len() < MAX_PATH => {
                        path.extend([name, "::"]);
                        all.push(Namespace { path: path.clone(), name: token, last: count - 1 });
                        open.last_mut().into_iter().for_each(|it| it.1.end = all.len());
                    }
                    _ => {}
                }
            }
            all
        })
    }

    /// Where it is first opened.
    pub(super) fn namespace_location(&self, path: &str) -> Option<Location> {
        self.location(self.origin(self.namespaces().iter().find(|it| it.path == path)?.name)?)
    }

    /// A declaration from its first token, its name and its last, if its name is in the file.
    fn declared(
        &self,
        file: File,
        [first, name, last]: [usize; 3],
        kind: Kind,
    ) -> Option<Declared> {
        let seen = |token| Some(self.as_seen(self.origin(token)?)).filter(|it| it.file == file.id);
        let name = span_of(seen(name)?);
        let start = seen(first).map_or(name.start, |it| name.start.min(it.start as usize));
        let end = seen(last).map_or(name.end, |it| name.end.max(it.end as usize));
        Some(Declared { name, kind, span: start..end, children: Vec::new() })
    }

    /// `start` is the item's first token.
    fn members_in(
        &self,
        file: File,
        extents: &Extents,
        start: usize,
        parent: Option<DeclId>,
    ) -> Vec<Declared> {
        let (ast, mut all, mut floor) = (extents.ast, Vec::new(), 0);
        for &(id, last) in extents.children(parent) {
            let decl = &ast[id];
            let is_lead = |at: &u32| !matches!(ast.chunk.token(*at), ";" | "{" | "}");
            let first = (floor..decl.token).rev().take_while(is_lead).last().unwrap_or(decl.token);
            floor = last + 1;
            let children = match decl.kind {
                DeclKind::Function => Vec::new(),
                _ => self.members_in(file, extents, start, Some(id)),
            };
            let tokens = [first, decl.token, last].map(|it| start + it as usize);
            match self.declared(file, tokens, kind_of(ast, id)).filter(|_| is_named(ast, decl)) {
                Some(declared) => all.push(Declared { children, ..declared }),
                None => all.extend(children),
            }
        }
        all
    }

    pub(super) fn declared_in(&self, file: File) -> Vec<Declared> {
        /// An outline is walked by recursion.
        const MAX_DEPTH: usize = 16;
        let mut indices: Vec<_> = self
            .expansion
            .map
            .runs_from(file.id, self.expansion.token_count)
            .flat_map(|(tokens, _)| {
                let index = |token| self.expansion.starts.partition_point(|&it| it <= token);
                index(tokens.start).saturating_sub(1)..index(tokens.end - 1)
            })
            .collect();
        indices.dedup();
        let mut flat = Vec::new();
        for it in self.namespaces() {
            flat.extend(self.declared(file, [it.name - 1, it.name, it.last], Kind::Namespace));
        }
        for index in indices {
            let extents = Extents::new(self.items[index].ast(self.db));
            flat.extend(self.members_in(file, &extents, self.expansion.starts[index], None));
        }
        flat.sort_by_key(|it| it.name.start);
        // A file can be included twice.
        flat.dedup_by_key(|it| it.name.start);
        let mut outline = Vec::<Declared>::new();
        for declared in flat {
            let holds =
                |it: &Declared| it.kind == Kind::Namespace && declared.span.end <= it.span.end;
            let mut siblings = &mut outline;
            for _ in 0..MAX_DEPTH {
                let Some(last) = siblings.len().checked_sub(1).filter(|&it| holds(&siblings[it]))
                else {
                    break;
                };
                siblings = &mut siblings[last].children;
            }
            siblings.push(declared);
        }
        outline
    }
}
