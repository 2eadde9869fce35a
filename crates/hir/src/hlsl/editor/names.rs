//! What each name in the unit's code refers to.

use relight_syntax::hlsl::ast::{self, DeclId, DeclKind, Node, NodeId};

use super::extents::Inside;
use super::{File, HlslProgram, details, is_named, kind_of};
use crate::editor::{Details, Kind, Name, Span, Wanted};
use crate::hlsl::Entity;
use crate::hlsl::check::{Setting, Target};
use crate::hlsl::names::path_text;
use crate::hlsl::ty::Ty;

/// What the parser made of a token.
#[derive(Clone, Copy)]
enum Parsed {
    Declaration(DeclId),
    Reference(NodeId),
    Attribute,
}

/// By the indices of the tokens.
fn parsed_tokens(ast: &ast::Item) -> Vec<Option<Parsed>> {
    let mut all = vec![None; ast.chunk.token_count() + 1];
    let mut set = |token: u32, parsed| all.get_mut(token as usize).map(|it| *it = Some(parsed));
    for (node, id) in ast.nodes().zip((0..).map(NodeId)) {
        match node {
            Node::Name { .. } | Node::Scoped { .. } => set(ast.token(id), Parsed::Reference(id)),
            Node::Attribute { .. } | Node::Semantic(_) => set(ast.token(id), Parsed::Attribute),
            _ => None,
        };
    }
    for id in ast.decl_ids().filter(|&it| is_named(ast, &ast[it])) {
        set(ast[id].token, Parsed::Declaration(id));
    }
    all
}

/// By the indices of the nodes.
fn settings(ast: &ast::Item) -> Vec<Setting> {
    // The call or the path around a name may not have parsed.
    let by_next_token = |(_, id)| {
        let next = ast.chunk.token(ast.token(id) + 1);
        Setting { is_called: next == "(", is_scope: next == "::", ..Setting::default() }
    };
    let mut all: Vec<_> = ast.nodes().zip((0..).map(NodeId)).map(by_next_token).collect();
    for node in ast.nodes() {
        match node {
            Node::Scoped { scope, .. } => all[scope.0 as usize].is_scope = true,
            Node::Type { base: ty, .. } | Node::Cast { ty, .. } => {
                all[ty.0 as usize].is_type = true
            }
            Node::Member { base, member } => all[member.0 as usize].object = Some(base),
            Node::Call { callee, args } => {
                let name =
                    if let Node::Member { member, .. } = ast[callee] { member } else { callee };
                let setting = &mut all[name.0 as usize];
                (setting.is_called, setting.args) = (true, Some(args));
            }
            _ => {}
        }
    }
    for decl in ast.decls() {
        match decl.kind {
            DeclKind::UsingName => {}
            DeclKind::UsingNamespace => all[decl.ty.0 as usize].is_scope = true,
            _ => all[decl.ty.0 as usize].is_type = true,
        }
        ast[decl.bases].iter().for_each(|it| all[it.0 as usize].is_type = true);
    }
    all
}

struct Naming<'a, 'db> {
    program: &'a HlslProgram<'db>,
    inside: Inside<'db>,
    settings: Vec<Setting>,
    wants_details: bool,
}

impl<'db> HlslProgram<'db> {
    pub(super) fn names_in_code(&self, file: File, wanted: &Wanted, out: &mut Vec<Name>) {
        let starts_name = |it: char| it.is_alphabetic() || it == '_';
        let is_wanted = |span: &Span| {
            file.text[span.clone()].starts_with(starts_name) && wanted.has(file.text, span)
        };
        let mut tokens =
            self.tokens_from(file, &wanted.span).filter(|it| is_wanted(&it.1)).peekable();
        while let Some((first, span)) = tokens.peek().cloned() {
            let Some((index, own)) = self.item_at(first) else {
                tokens.next();
                let opened = self.namespaces().binary_search_by_key(&first, |it| it.name).ok();
                let name = opened.map(|it| self.namespace_name(span, &self.namespaces()[it].path));
                out.extend(name.map(|it| Name { declares: true, ..it }));
                continue;
            };
            let (inside, start) = (self.inside(index), first - own as usize);
            let ast = inside.extents.ast;
            let (parsed, settings) = (parsed_tokens(ast), settings(ast));
            let mut naming =
                Naming { program: self, inside, settings, wants_details: wanted.details };
            while let Some((token, span)) =
                tokens.next_if(|it| it.0 - start < ast.chunk.token_count())
            {
                // A name that was pasted together has the origin of its first part.
                let is_written =
                    ast.chunk.token((token - start) as u32) == &file.text[span.clone()];
                match parsed[token - start].filter(|_| is_written) {
                    Some(Parsed::Declaration(id)) => out.extend(naming.declaration(span, id)),
                    Some(Parsed::Reference(node)) => naming.reference(&span, node, out),
                    Some(Parsed::Attribute) => out.push(Name::new(span, Kind::Attribute, None)),
                    None => {}
                }
            }
        }
    }

    fn namespace_name(&self, span: Span, path: &str) -> Name {
        let details = Details::of(format!("namespace {}", path.trim_end_matches(':')));
        Name { details, ..Name::new(span, Kind::Namespace, self.namespace_location(path)) }
    }
}

impl<'db> Naming<'_, 'db> {
    fn declaration(&mut self, span: Span, id: DeclId) -> Option<Name> {
        let ast = self.inside.extents.ast;
        let is_local = matches!(kind_of(ast, id), Kind::Local | Kind::Parameter)
            || matches!(ast[id].kind, DeclKind::TypeParameter | DeclKind::ValueParameter);
        let mut name = match is_local {
            true => self.local(span, id)?,
            false => self.entity(span, *self.inside.entities(id).first()?)?,
        };
        let is_unsized = ast[ast[id].dimensions].first() == Some(&NodeId::NONE);
        let is_auto = ast[id].ty.get().is_some_and(|it| ast.text(it) == "auto");
        if ast[id].value.get().is_some() && (is_unsized || is_auto) {
            let ty = match is_local {
                true => self.local_type(id).map(|it| it.0),
                false => {
                    details::variable_type(self.program.db, *self.inside.entities(id).first()?)
                }
            };
            name.inferred = ty.map(|it| it.display(self.program.db));
        }
        Some(Name { declares: true, ..name })
    }

    /// With its value, if that is a constant. In a template, neither is one thing.
    fn local_type(&mut self, id: DeclId) -> Option<(Ty<'db>, Option<String>)> {
        let (db, function) = (self.program.db, self.inside.extents.ast[id].parent?);
        self.inside.entities(function).iter().all(|it| !it.is_instance(db)).then_some(())?;
        let (ty, value) = self.inside.probes(function).first()?.local(id)?;
        (ty != Ty::Error).then(|| (ty, value.map(|it| it.display(db, ty.lowered(db)))))
    }

    fn local(&mut self, span: Span, id: DeclId) -> Option<Name> {
        let (db, ast) = (self.program.db, self.inside.extents.ast);
        let any = Entity::root(db, self.inside.item, self.inside.extents.children(None).first()?.0);
        let mut name = Name::new(span, kind_of(ast, id), self.program.locate(any, ast[id].token));
        if self.wants_details {
            let (ty, value) = self.local_type(id).unzip();
            let signature = details::variable(ast, &ast[id], ty.map(|it| it.display(db)));
            name.details = Details { value: value.flatten(), ..Details::of(signature) };
        }
        Some(name)
    }

    fn entity(&self, span: Span, entity: Entity<'db>) -> Option<Name> {
        let (program, db) = (self.program, self.program.db);
        let ((ast, _), principal) = (entity.syntax(db)?, entity.principal(db));
        let kind = match kind_of(ast, entity.written(db)?.decl) {
            Kind::Function if entity.parent(db).is_some_and(|it| details::is_struct(db, it)) => {
                Kind::Method
            }
            kind => kind,
        };
        let mut name =
            Name::new(span, kind, program.locate(principal, principal.syntax(db)?.1.token));
        if self.wants_details {
            name.details = program.details(if entity.is_instance(db) { entity } else { principal });
        }
        Some(name)
    }

    /// In a template, it may mean something else in each instance.
    fn reference(&mut self, span: &Span, node: NodeId, out: &mut Vec<Name>) {
        let (ast, setting) = (self.inside.extents.ast, self.settings[node.0 as usize]);
        let Some(owner) = self.inside.extents.owner(ast.token(node)) else { return };
        let probes = self.inside.probes(owner).iter_mut();
        let targets: Vec<_> = probes.filter_map(|it| it.resolve(node, setting)).collect();
        let first = out.len();
        for name in targets.into_iter().filter_map(|it| self.target(span.clone(), node, it)) {
            if out[first..].iter().all(|it| it.declaration != name.declaration) {
                out.push(name);
            }
        }
    }

    fn target(&mut self, span: Span, node: NodeId, target: Target<'db>) -> Option<Name> {
        let (program, db, ast) = (self.program, self.program.db, self.inside.extents.ast);
        let (word, wants_details) = (ast.text(node), self.wants_details);
        let predeclared = |kind, signatures: &dyn Fn() -> Vec<String>| {
            let signatures = if wants_details { signatures() } else { Vec::new() };
            Name {
                details: Details { signatures, ..Details::default() },
                ..Name::new(span.clone(), kind, None)
            }
        };
        Some(match target {
            Target::Local(id) => self.local(span, id)?,
            Target::Declared(entity) => self.entity(span, entity)?,
            Target::Namespace(path) => program.namespace_name(span, &path),
            Target::Type(Ty::Error | Ty::Untyped) => {
                predeclared(Kind::Type, &|| vec![word.to_owned()])
            }
            Target::Type(ty) => predeclared(Kind::Type, &|| vec![ty.display(db)]),
            Target::Value(ty) => {
                let is_member = self.settings[node.0 as usize].object.is_some();
                let kind = if is_member { Kind::Field } else { Kind::Global };
                let ty = if ty == Ty::Untyped { String::new() } else { ty.display(db) + " " };
                predeclared(kind, &|| vec![format!("{ty}{word}")])
            }
            Target::Method(object) => predeclared(Kind::Method, &|| {
                program
                    .methods(object)
                    .into_iter()
                    .filter(|it| it.0 == word)
                    .map(|it| it.1)
                    .collect()
            }),
            Target::Functions { chosen, all } => {
                let mut name = match chosen {
                    Some(chosen) => self.entity(span, chosen)?,
                    None => Name::new(span, Kind::Function, None),
                };
                if wants_details {
                    let path = path_text(ast, node);
                    name.details.signatures =
                        details::overloads(db, path.trim_end_matches(':'), chosen, &all);
                }
                name
            }
        })
    }
}
