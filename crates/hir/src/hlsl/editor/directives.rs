//! The names that the preprocessor deals with: macros, their parameters and included files.

use relight_syntax::hlsl::{Kind as K, MacroUse, Origin, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use super::words::spell;
use super::{File, HlslProgram, span_of};
use crate::editor::{Details, Kind, Location, Name, Span, Wanted};

impl HlslProgram<'_> {
    pub(super) fn inactive_in(&self, file: File) -> Vec<Span> {
        self.traced().trace.inactive(file.id, file.lexed, file.text.len())
    }

    pub(super) fn names_of_directives(&self, file: File, wanted: &Wanted, out: &mut Vec<Name>) {
        let trace = &self.traced().trace;
        let is_wanted = |it: Origin| it.file == file.id && wanted.has(file.text, &span_of(it));
        for &(origin, included) in trace.includes.iter().filter(|it| is_wanted(it.0)) {
            let location = self.location(Origin::new(included, 0, 0));
            out.push(Name::new(span_of(origin), Kind::File, location));
        }
        let (mut seen, mut expanded) = (FxHashSet::default(), FxHashSet::default());
        for used in trace.uses.iter().filter(|it| is_wanted(it.name)) {
            let MacroUse { name: origin, definition, .. } = *used;
            let spelling = &file.text[span_of(origin)];
            // A name that was pasted together has the origin of its first part.
            if self.macro_name(definition).is_none_or(|it| it == spelling)
                && seen.insert((origin.start, definition.file, definition.start))
            {
                let mut name =
                    self.macro_mention(span_of(origin), spelling, Some(definition), wanted);
                name.details.expansion =
                    wanted.details.then(|| self.expansion_of(file, used)).flatten();
                expanded.insert(name.span.start);
                out.push(name);
            }
        }
        self.unexpanded_names(file, wanted, &expanded, out);
    }

    /// Those in directives, and the macros in inactive text, which another variant will read.
    fn unexpanded_names(
        &self,
        file: File,
        wanted: &Wanted,
        expanded: &FxHashSet<usize>,
        out: &mut Vec<Name>,
    ) {
        let (inactive, mut by_name) = (self.inactive_in(file), None);
        for index in file.lexed.indices(&wanted.span) {
            let (kind, span) = file.lexed.token(index);
            if kind != K::Ident || !wanted.has(file.text, &span) || expanded.contains(&span.start) {
                continue;
            }
            let (word, role) = (&file.text[span.clone()], file.lexed.role(index));
            let next = inactive.get(inactive.partition_point(|it| it.end <= span.start));
            match role {
                Role::Parameter(declared) => {
                    let declaration = file.lexed.token(declared).1;
                    let location = Location { file: file.path.to_owned(), span: declaration };
                    let location = (word != "__VA_ARGS__").then_some(location);
                    let name = Name::new(span, Kind::Parameter, location);
                    out.push(Name { declares: declared == index, ..name });
                }
                Role::Defined => {
                    let own = Origin::new(file.id, span.start as u32, span.end as u32);
                    out.push(Name {
                        declares: true,
                        ..self.macro_mention(span, word, Some(own), wanted)
                    });
                }
                Role::Command | Role::Other => {}
                Role::Code if next.is_none_or(|it| span.start < it.start) => {}
                _ if word == "defined" => {}
                Role::Code | Role::Body | Role::Tested => {
                    let all = by_name.get_or_insert_with(|| self.macros_by_name()).get(word);
                    let is_earlier =
                        |it: &&Origin| it.file != file.id || (it.start as usize) < span.start;
                    let definition =
                        all.and_then(|all| all.iter().rfind(is_earlier).or(all.first()));
                    if definition.is_some() || role == Role::Tested {
                        out.push(self.macro_mention(span, word, definition.copied(), wanted));
                    }
                }
            }
        }
    }

    fn macros_by_name(&self) -> FxHashMap<&str, Vec<Origin>> {
        let mut all = FxHashMap::<_, Vec<_>>::default();
        for (name, origin) in &self.traced().trace.definitions {
            all.entry(&**name).or_default().push(*origin);
        }
        all
    }

    fn macro_name(&self, definition: Origin) -> Option<&str> {
        Some(&self.file(definition.file)?.text[span_of(definition)])
    }

    fn macro_mention(
        &self,
        span: Span,
        word: &str,
        definition: Option<Origin>,
        wanted: &Wanted,
    ) -> Name {
        let mut name = Name::new(span, Kind::Macro, definition.and_then(|it| self.location(it)));
        if wanted.details {
            let undefined = || format!("// {word} is not defined");
            name.details =
                Details::of(definition.map_or_else(undefined, |it| self.macro_signature(it)));
        }
        name
    }

    /// Its `#define`, as it is written.
    pub(super) fn macro_signature(&self, definition: Origin) -> String {
        let Some(File { text, lexed, .. }) = self.file(definition.file) else {
            let (text, _) = self.unit.macros(self.db);
            let line = text[definition.start as usize..].lines().next().unwrap_or_default();
            return format!("#define {}", line.trim_end_matches("/**/").trim_end());
        };
        let name = lexed.indices(&(definition.start as usize + 1..definition.end as usize)).start;
        let end = lexed
            .directive_at(name)
            .map_or(span_of(definition), |it| lexed.token(it.end - 1).1)
            .end;
        format!("#define {}", text[definition.start as usize..end].replace('\r', ""))
    }

    /// The name of a macro where it is used, with its arguments if it takes any.
    fn extent_of(&self, file: File, used: &MacroUse) -> Span {
        let name = span_of(used.name);
        let defined = self.file(used.definition.file);
        if !defined.is_some_and(|it| it.text[used.definition.end as usize..].starts_with('(')) {
            return name;
        }
        let (first, mut depth) = (file.lexed.indices(&(name.start + 1..name.end)).start + 1, 0);
        let close = (first..file.lexed.tokens().len()).map(|it| file.lexed.token(it)).find(|it| {
            depth += i32::from(it.0 == K::LParen) - i32::from(it.0 == K::RParen);
            depth <= 0
        });
        name.start..close.map_or(name.end, |it| it.1.end)
    }

    /// The first run of the unit's tokens that come from a use.
    fn expansion_of(&self, file: File, used: &MacroUse) -> Option<String> {
        /// How far into the expansion of an outer macro it is looked for, and how much is shown.
        const MAX_TOKENS: usize = 4096;
        let (extent, tokens) = (self.extent_of(file, used), &self.traced().tokens);
        let is_inside = |it: Origin| it.file == file.id && extent.contains(&(it.start as usize));
        let is_from_use = |token: &usize| {
            self.origin(*token).is_some_and(|origin| {
                is_inside(origin) || self.expansion.map.trail(origin).any(|it| is_inside(it.1))
            })
        };
        let start = (used.output..tokens.token_count()).take(MAX_TOKENS).find(is_from_use)?;
        let count = (start..tokens.token_count()).take(MAX_TOKENS).take_while(is_from_use).count();
        Some(spell(tokens, start as u32..(start + count) as u32))
    }
}
