//! What each name in an item refers to.

use relight_syntax::wgsl::SyntaxKind as K;
use relight_syntax::wgsl::ast::{DeclarationId, List, Node, NodeId, Root, Sketch};

use super::details::{self, predeclared_kind};
use super::{Text, WgslProgram, kind_of};
use crate::editor::{Details, Kind, Location, Name, Span, Wanted};
use crate::wgsl::check::{Probe, Typed};
use crate::wgsl::imports::editor::{define, item_at, module_at};
use crate::wgsl::names::Definition;
use crate::wgsl::predeclared::Predeclared;
use crate::wgsl::{Item, type_name};
use crate::{Decl, Meaning, StructType, Type};

impl WgslProgram<'_> {
    pub(super) fn names_in(&self, text: &Text, chunk: usize, wanted: &Wanted, out: &mut Vec<Name>) {
        let (item, sketch) = self.sketch(text, chunk);
        let definitions = self.definitions(item, &sketch.item);
        let mut naming = Naming {
            program: self,
            text,
            item,
            sketch: &sketch,
            definitions: &definitions,
            probe: None,
            wanted,
            out,
        };
        for id in 0..sketch.item.declarations().len() as u32 {
            naming.declaration(DeclarationId(id));
        }
        sketch.nodes().for_each(|(id, node)| naming.node(id, node));
    }

    /// A name that refers to a module-level declaration.
    fn item_name(&self, span: Span, item: Item, wanted: &Wanted) -> Option<Name> {
        let declaration = item.ast(self.db).declaration()?;
        let location = self.locate(item, declaration.name);
        let mut name = Name::new(span, kind_of(declaration, false), location);
        if wanted.details {
            name.details = self.item_details(item);
        }
        Some(name)
    }

    fn member_location(&self, owner: StructType, name: &str) -> Option<Location> {
        let Decl::Wgsl(item) = owner.decl(self.db)? else { return None };
        let ast = item.ast(self.db);
        let mut members = ast.declarations().iter().filter(|it| it.keyword == K::Ident);
        self.locate(item, members.find(|it| ast.word(it.name) == name)?.name)
    }
}

struct Naming<'a> {
    program: &'a WgslProgram<'a>,
    text: &'a Text<'a>,
    item: Item,
    sketch: &'a Sketch,
    definitions: &'a [Definition],
    /// Made when a type is first needed.
    probe: Option<Probe<'a>>,
    wanted: &'a Wanted<'a>,
    out: &'a mut Vec<Name>,
}

impl<'a> Naming<'a> {
    fn probe(&mut self) -> &mut Probe<'a> {
        let Self { program, item, sketch, definitions, .. } = *self;
        self.probe.get_or_insert_with(|| Probe::new(program.db, item, &sketch.item, definitions))
    }

    fn wants(&self, span: &Span) -> bool {
        self.wanted.has(self.text.text, span)
    }

    fn wanted_word(&self, node: NodeId) -> Option<Span> {
        Some(self.sketch.word_span(node)).filter(|span| self.wants(span))
    }

    fn node(&mut self, id: NodeId, node: Node) {
        let ast = &self.sketch.item;
        match node {
            Node::Local(local) if let Some(span) = self.wanted_word(id) => {
                let name = self.local(span, local);
                self.out.push(name);
            }
            Node::Free(_) => self.free(id),
            Node::Chain { first, steps } => self.fields(first, &ast[steps]),
            Node::Segment { .. } if let Some(span) = self.wanted_word(id) => {
                self.segment(span, &ast.segments(id), true);
            }
            // A search for the old name also gives the new one, by which it can then go on.
            Node::Import { path, name }
                if matches!(ast[name], Node::Word(_))
                    && ast.word(name) != "*"
                    && (self.wanted_word(name).is_some()
                        || self.wanted.spelling.is_some() && self.wanted_word(path).is_some()) =>
            {
                self.segment(self.sketch.span(name), &ast.segments(path), true);
            }
            Node::Attribute { name, .. } if let Some(span) = self.wanted_word(name) => {
                self.out.push(Name::new(span, Kind::Attribute, None));
            }
            _ => {}
        }
    }

    fn declaration(&mut self, id: DeclarationId) {
        let (program, ast) = (self.program, &self.sketch.item);
        let Some(span) = self.wanted_word(ast[id].name) else { return };
        let is_inferred = ast[id].ty.is_none() && ast[id].initializer.is_some();
        let meaning = || program.is_sound(self.item).then(|| self.item.meaning(program.db));
        let name = if ast.declaration().is_some_and(|it| it.name == ast[id].name) {
            let inferred = meaning().filter(|_| is_inferred).and_then(details::value_type);
            let inferred = inferred.map(|ty| type_name(program.db, ty));
            program.item_name(span, self.item, self.wanted).map(|it| Name { inferred, ..it })
        } else if let Root::Struct { .. } = ast.root {
            let mut name = Name::new(span.clone(), Kind::Field, Some(self.here(span)));
            if self.wanted.details
                && let Some(Meaning::Type(written)) = meaning()
                && let Type::Struct(owner) = written.ty
            {
                name.details = details::member(program.db, owner, ast.word(ast[id].name));
            }
            Some(name)
        } else {
            let typed = is_inferred.then(|| self.probe().local(id)).flatten();
            let inferred = typed.and_then(|it| self.probe().type_name(it));
            Some(Name { inferred, ..self.local(span, id) })
        };
        self.out.extend(name.map(|it| Name { declares: true, ..it }));
    }

    fn here(&self, span: Span) -> Location {
        Location { file: self.text.path.to_owned(), span }
    }

    fn local(&mut self, span: Span, id: DeclarationId) -> Name {
        let ast = &self.sketch.item;
        let location = self.here(self.sketch.span(ast[id].name));
        let mut name = Name::new(span, kind_of(&ast[id], true), Some(location));
        if self.wanted.details {
            name.details = details::local(self.probe(), ast, id);
        }
        name
    }

    fn free(&mut self, id: NodeId) {
        let (word, whole) = (self.sketch.item.word(id), self.sketch.span(id));
        if word.contains(':') {
            let (segments, mut at): (Vec<_>, _) = (word.split("::").collect(), whole.start);
            for (index, segment) in segments.iter().enumerate() {
                at += self.text.text[at..whole.end].find(segment).unwrap_or(0) + segment.len();
                if self.wants(&(at - segment.len()..at)) {
                    self.segment(at - segment.len()..at, &segments[..=index], false);
                }
            }
        } else if self.wants(&whole) {
            let name = match define(self.program.db, self.item, word) {
                Definition::Item(item) => self.program.item_name(whole, item, self.wanted),
                Definition::Predeclared(it) => Some(self.predeclared(id, it)),
                Definition::Unknown | Definition::Unreachable => None,
            };
            self.out.extend(name);
        }
    }

    fn predeclared(&mut self, id: NodeId, it: Predeclared) -> Name {
        let ast = &self.sketch.item;
        let mut name = Name::new(self.sketch.span(id), predeclared_kind(it), None);
        if self.wanted.details {
            let args = self.sketch.nodes().find_map(|(_, node)| match node {
                Node::Call { callee, args } if callee == id => Some(args),
                _ => None,
            });
            name.details.signatures = match it {
                Predeclared::Function(builtin) => {
                    self.probe().overloads(builtin, args.unwrap_or(List::default()))
                }
                _ => vec![details::predeclared(self.program.db, ast.word(id), it)],
            };
        }
        name
    }

    /// The last of `path`, which is a declaration or a module.
    fn segment(&mut self, span: Span, path: &[&str], in_import: bool) {
        let (db, is_inner) =
            (self.program.db, self.text.text[span.end..].trim_start().starts_with("::"));
        let name = match item_at(db, self.item, path, in_import).filter(|_| !is_inner) {
            Some(item) => self.program.item_name(span, item, self.wanted),
            None => module_at(db, self.text.file, path, in_import).map(|module| {
                let location = Location { file: module.source.path(db).clone(), span: 0..0 };
                Name::new(span, Kind::File, Some(location))
            }),
        };
        self.out.extend(name);
    }

    fn fields(&mut self, first: NodeId, steps: &[NodeId]) {
        let ast = &self.sketch.item;
        let is_wanted = |this: &Self, step: NodeId| {
            matches!(ast[step], Node::Field(_)) && this.wanted_word(step).is_some()
        };
        let Some(last) = steps.iter().rposition(|&step| is_wanted(self, step)) else { return };
        let results = self.probe().chain(first, &steps[..=last]);
        for (&step, pair) in steps.iter().zip(results.windows(2)) {
            if is_wanted(self, step) && pair[1].ty() != Type::Error {
                self.field(step, pair[0], pair[1]);
            }
        }
    }

    fn field(&mut self, step: NodeId, base: Typed<'a>, result: Typed<'a>) {
        let word = self.sketch.item.word(step);
        let owner = if let Type::Struct(owner) = base.ty() { Some(owner) } else { None };
        let location = owner.and_then(|it| self.program.member_location(it, word));
        let mut name = Name::new(self.sketch.word_span(step), Kind::Field, location);
        if self.wanted.details {
            let db = self.program.db;
            let swizzle = || Details::of(format!("{word}: {}", type_name(db, result.ty())));
            name.details = owner.map_or_else(swizzle, |it| details::member(db, it, word));
            name.details.value = self.probe().value(result);
        }
        self.out.push(name);
    }
}
