use super::Parser;
use crate::hlsl::Kind;
use crate::hlsl::ast::{Decl, DeclId, DeclKind, List, Modifiers, Name, Node, NodeId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    Global,
    Member,
    Local,
}

/// Whether a word starts what only Direct3D's effects and state objects have a use for.
fn is_for_direct3d(word: &str) -> bool {
    matches!(
        word,
        "technique"
            | "technique10"
            | "technique11"
            | "fxgroup"
            | "BlendState"
            | "DepthStencilState"
            | "RasterizerState"
    ) || matches!(
        word,
        "VertexShader"
            | "PixelShader"
            | "GeometryShader"
            | "HullShader"
            | "DomainShader"
            | "ComputeShader"
    ) || matches!(
        word,
        "GlobalRootSignature"
            | "LocalRootSignature"
            | "SubobjectToExportsAssociation"
            | "StateObjectConfig"
    ) || matches!(
        word,
        "RaytracingShaderConfig"
            | "RaytracingPipelineConfig"
            | "RaytracingPipelineConfig1"
            | "TriangleHitGroup"
            | "ProceduralPrimitiveHitGroup"
    )
}

impl Parser<'_> {
    pub(super) fn top_level(&mut self) {
        if is_for_direct3d(self.text()) {
            return;
        }
        let mut roots = Vec::new();
        while self.kind() != Kind::End
            && self.any_declaration(Context::Global, &mut roots).is_some()
        {}
        self.item.roots = roots;
    }

    fn any_declaration(&mut self, context: Context, out: &mut Vec<DeclId>) -> Option<()> {
        let attributes = self.attributes()?;
        if self.eat(Kind::Semicolon) {
            return Some(());
        }
        if self.text() != "template" {
            return self.nested(|p| p.declaration(attributes, context, out));
        }
        if self.parent.is_none() && self.kind_at(self.at + 1) == Kind::Ident {
            // An explicit instantiation makes only what each use would make anyway.
            self.at = self.chunk.token_count() as u32 - 1;
            return self.expect_semicolon();
        }
        self.item.looks_ahead = true;
        self.scoped(|p| {
            let mut lists = Vec::new();
            while p.eat_word("template") {
                lists.push(p.template_parameters()?);
            }
            let (attributes, first) = (p.annotations(attributes, false)?, out.len());
            if matches!(p.text(), "cbuffer" | "tbuffer" | "enum") {
                return p.expected("something that can be a template");
            }
            let result = p.nested(|p| p.declaration(attributes, context, out));
            let parameters = lists.concat();
            let &id = out.get(first)?;
            parameters.iter().for_each(|&it| p.decl(it).parent = Some(id));
            p.decl(id).parameters = Some(parameters);
            if let Some(&second) = out.get(first + 1).filter(|_| result.is_some()) {
                let token = p.decl(second).token;
                return p.fail(token, "a template declares only one name".to_owned());
            }
            result
        })
    }

    fn template_parameters(&mut self) -> Option<Vec<DeclId>> {
        self.expect(Kind::Less, "`<`")?;
        let mut parameters = Vec::new();
        while self.kind() != Kind::Greater {
            let is_type = matches!(self.text(), "typename" | "class")
                && !matches!(self.kind_at(self.at + 2), Kind::ColonColon | Kind::Less);
            let (kind, ty) = if is_type {
                self.bump();
                (DeclKind::TypeParameter, NodeId::NONE)
            } else {
                (DeclKind::ValueParameter, self.abstract_type()?)
            };
            let (token, name) = (self.at, self.optional_name()?);
            self.in_arguments = true;
            let value =
                if self.eat(Kind::Eq) { self.type_or_expression() } else { Some(NodeId::NONE) };
            self.in_arguments = false;
            let id = self.add(Decl { kind, name, token, ty, value: value?, ..Decl::default() });
            self.bind(id);
            parameters.push(id);
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.close_angle().map(|()| parameters)
    }

    /// Adds what it declares to `out`, and binds the names if they are local.
    pub(super) fn declaration(
        &mut self,
        attributes: List,
        context: Context,
        out: &mut Vec<DeclId>,
    ) -> Option<()> {
        let mut modifiers = self.modifiers();
        match self.text() {
            "cbuffer" | "tbuffer" => return self.constant_buffer(attributes, out),
            "using" => return self.using(context, out),
            "_Static_assert" | "static_assert" => {
                let value = self.expression()?;
                out.push(self.add(Decl {
                    kind: DeclKind::Assertion,
                    value,
                    token: self.item.token(value),
                    ..Decl::default()
                }));
                return self.expect_semicolon();
            }
            _ => {}
        }
        let is_alias = self.eat_word("typedef");
        modifiers |= self.modifiers();
        let attributes = if self.kind() == Kind::LBracket {
            self.annotations(attributes, false)?
        } else {
            attributes
        };
        modifiers |= self.modifiers();
        let ty = self.specifier(attributes, context, out)?;
        modifiers |= self.modifiers();
        if matches!(self.item[ty], Node::Decl(_)) && self.eat(Kind::Semicolon) {
            return Some(());
        }
        let kind = if is_alias { DeclKind::Alias } else { DeclKind::Variable };
        loop {
            let mut decl = Decl { kind, attributes, modifiers, ty, ..Decl::default() };
            if context == Context::Member && self.kind() == Kind::Colon {
                // A bit field that is only padding.
                decl.token = self.at;
            } else {
                self.declarator_name(&mut decl)?;
            }
            if self.kind() == Kind::LParen {
                return self.function(decl, out);
            }
            let id = self.variable(decl, context)?;
            out.push(id);
            if !self.eat(Kind::Comma) {
                // A sampler's state may end in a brace alone.
                let is_closed =
                    self.kind() == Kind::End && self.kind_at(self.at - 1) == Kind::RBrace;
                return if is_closed { Some(()) } else { self.expect_semicolon() };
            }
        }
    }

    fn specifier(
        &mut self,
        attributes: List,
        context: Context,
        out: &mut Vec<DeclId>,
    ) -> Option<NodeId> {
        let token = self.at;
        let id = match self.text() {
            "struct" | "class" | "enum"
                if [1, 2].map(|it| self.kind_at(token + it)) == [Kind::Ident; 2]
                    && !matches!(self.chunk.token(token + 1), "class" | "struct") =>
            {
                // It may be the first mention of a struct that is defined later.
                self.item.looks_ahead = true;
                self.bump();
                return self.path(true);
            }
            "struct" | "class" | "interface" => self.structure(attributes, context, out)?,
            "enum" => self.enumeration(context, out)?,
            _ if self.is_at_name() => return self.path(true),
            _ => return self.expected("a declaration"),
        };
        Some(self.node(Node::Decl(id), token))
    }

    fn declarator_name(&mut self, decl: &mut Decl) -> Option<()> {
        let next = self.kind_at(self.at + 1);
        let has_arguments = next == Kind::Less
            && self.chunk.kinds[self.at as usize] != Kind::Ident
            && self.item.looks_ahead;
        if next != Kind::ColonColon && !has_arguments && self.text() != "operator" {
            (decl.token, decl.name) = (self.at, self.name()?);
            return Some(());
        }
        let path = self.path(true)?;
        decl.token = self.item.token(path);
        match self.item[path] {
            Node::Name { name, args, .. } => (decl.name, decl.arguments) = (name, args),
            Node::Scoped { scope, name, args } => {
                (decl.scope, decl.name, decl.arguments) = (scope, name, args)
            }
            _ => {}
        }
        Some(())
    }

    fn variable(&mut self, mut decl: Decl, context: Context) -> Option<DeclId> {
        decl.dimensions = self.dimensions()?;
        decl.attributes = self.annotations(decl.attributes, context == Context::Member)?;
        self.item.looks_ahead |= context == Context::Member
            && decl.modifiers.contains(Modifiers::STATIC)
            && self.kind() != Kind::Eq;
        let id = self.add(decl);
        if self.chunk.tokens(self.at, self.at + 2) == "=sampler_state" {
            self.at += 2;
        }
        if self.kind() == Kind::LBrace && context == Context::Global {
            self.at = self.after_brackets(self.at);
        } else if self.eat(Kind::Eq) {
            self.decl(id).value = self.assignment()?;
        }
        // Bound only now, so that `float x = x;` reads an outer `x`, as it does in FXC.
        if context == Context::Local {
            self.bind(id);
        }
        Some(id)
    }

    pub(super) fn parameter(&mut self) -> Option<DeclId> {
        let mut attributes = self.attributes()?;
        let mut modifiers = self.modifiers();
        if self.kind() == Kind::LBracket {
            attributes = self.annotations(attributes, false)?;
            modifiers |= self.modifiers();
        }
        self.eat_word("struct");
        let ty = self.path(true)?;
        modifiers |= self.modifiers();
        let token = if self.kind() == Kind::Ident { self.at } else { self.item.token(ty) };
        let name = self.optional_name()?;
        self.variable(
            Decl { name, token, attributes, modifiers, ty, ..Decl::default() },
            Context::Local,
        )
    }

    fn function(&mut self, decl: Decl, out: &mut Vec<DeclId>) -> Option<()> {
        if matches!(
            self.chunk.token(decl.token),
            "bool" | "int" | "uint" | "half" | "float" | "double"
        ) {
            return self.fail(decl.token, "a function cannot have the name of a type".to_owned());
        }
        let id = self.add(Decl { kind: DeclKind::Function, ..decl });
        out.push(id);
        let (outer, in_body) = (self.parent.replace(id), self.in_body);
        let result = self.scoped(|p| {
            let start = p.bump();
            p.at += u32::from(p.chunk.tokens(p.at, p.at + 2) == "void)");
            while p.kind() != Kind::RParen {
                let parameter = p.parameter()?;
                p.decl(id).children.push(parameter);
                if !p.eat(Kind::Comma) {
                    break;
                }
            }
            p.expect(Kind::RParen, "`)`")?;
            if outer.is_none() {
                p.item.signature = (start, p.at);
            }
            p.decl(id).dimensions = p.dimensions()?;
            p.decl(id).is_const_method = p.eat_word("const");
            p.decl(id).attributes = p.annotations(p.item[id].attributes, false)?;
            if p.kind() != Kind::LBrace {
                p.item.looks_ahead = true;
                return p.expect_semicolon();
            }
            p.in_body = true;
            // Compilers for Direct3D let a local hide a parameter.
            let (token, body) = (p.at, p.scoped(Self::statements)?);
            p.decl(id).value = p.node(Node::Block(body), token);
            Some(())
        });
        (self.parent, self.in_body) = (outer, in_body);
        result
    }

    /// Starts a declaration that has others inside it.
    fn open(&mut self, decl: Decl, context: Context, out: &mut Vec<DeclId>) -> DeclId {
        let id = self.add(decl);
        out.push(id);
        if context == Context::Local {
            self.bind(id);
        }
        id
    }

    fn members(&mut self, id: DeclId, context: Context) -> Option<()> {
        self.expect(Kind::LBrace, "`{`")?;
        let (outer, mut members) = (self.parent.replace(id), Vec::new());
        let result = self.until_brace(|p| {
            if matches!(p.chunk.tokens(p.at, p.at + 2), "public:" | "private:" | "protected:") {
                p.at += 2;
                return Some(());
            }
            p.any_declaration(context, &mut members)
        });
        self.parent = outer;
        (self.decl(id).children, self.decl(id).is_complete) = (members, true);
        result
    }

    fn structure(
        &mut self,
        attributes: List,
        context: Context,
        out: &mut Vec<DeclId>,
    ) -> Option<DeclId> {
        let keyword = self.bump();
        self.attributes()?;
        let mut decl =
            Decl { kind: DeclKind::Struct, token: keyword, attributes, ..Decl::default() };
        if self.kind() == Kind::Ident {
            self.declarator_name(&mut decl)?;
        }
        if self.kind() == Kind::Less {
            decl.arguments = Some(self.template_arguments()?);
        }
        let id = self.open(decl, context, out);
        self.decl(id).bases = self.list(|p| {
            while p.eat(Kind::Colon) || p.eat(Kind::Comma) {
                p.eat_word("public");
                let base = p.path(true)?;
                p.pending.push(base);
            }
            Some(())
        })?;
        if self.kind() == Kind::Semicolon {
            self.item.looks_ahead = true;
            return Some(id);
        }
        self.members(id, Context::Member).map(|()| id)
    }

    fn constant_buffer(&mut self, attributes: List, out: &mut Vec<DeclId>) -> Option<()> {
        let kind = if self.text() == "cbuffer" {
            DeclKind::ConstantBuffer
        } else {
            DeclKind::TextureBuffer
        };
        let keyword = self.bump();
        if self.parent.is_some() {
            return self.fail(keyword, "a buffer cannot be inside another declaration".to_owned());
        }
        let (token, name) =
            (if self.kind() == Kind::Ident { self.at } else { keyword }, self.optional_name()?);
        let attributes = self.annotations(attributes, false)?;
        let id = self.open(
            Decl { kind, name, token, attributes, ..Decl::default() },
            Context::Global,
            out,
        );
        self.members(id, Context::Global)
    }

    fn enumeration(&mut self, context: Context, out: &mut Vec<DeclId>) -> Option<DeclId> {
        let keyword = self.bump();
        let is_scoped = self.eat_word("class") || self.eat_word("struct");
        let (token, name) =
            (if self.kind() == Kind::Ident { self.at } else { keyword }, self.optional_name()?);
        let ty = if self.eat(Kind::Colon) { self.abstract_type()? } else { NodeId::NONE };
        let id = self.open(
            Decl {
                kind: DeclKind::Enum,
                name,
                token,
                ty,
                is_complete: is_scoped,
                ..Decl::default()
            },
            context,
            out,
        );
        self.expect(Kind::LBrace, "`{`")?;
        while self.kind() != Kind::RBrace {
            let (token, name) = (self.at, self.name()?);
            let value = if self.eat(Kind::Eq) { self.conditional()? } else { NodeId::NONE };
            let enumerator = self.add(Decl {
                kind: DeclKind::Enumerator,
                name,
                token,
                value,
                ..Decl::default()
            });
            self.decl(enumerator).parent = Some(id);
            self.decl(id).children.push(enumerator);
            if context == Context::Local && !is_scoped {
                self.bind(enumerator);
            }
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(Kind::RBrace, "`}`").map(|()| id)
    }

    fn using(&mut self, context: Context, out: &mut Vec<DeclId>) -> Option<()> {
        let (token, mut attributes) = (self.bump() + 1, List::default());
        let (kind, name, ty) = if self.eat_word("namespace") {
            (DeclKind::UsingNamespace, Name::default(), self.path(true)?)
        } else if matches!(self.kind_at(token + 1), Kind::Eq | Kind::LBracket) {
            let name = self.name()?;
            attributes = self.attributes()?;
            self.expect(Kind::Eq, "`=`")?;
            (DeclKind::Alias, name, self.abstract_type()?)
        } else {
            let path = self.path(true)?;
            let Node::Scoped { name, .. } = self.item[path] else { return self.expected("`::`") };
            (DeclKind::UsingName, name, path)
        };
        let id =
            self.open(Decl { kind, name, token, ty, attributes, ..Decl::default() }, context, out);
        self.item.directives.extend((kind == DeclKind::UsingNamespace).then_some((id, u32::MAX)));
        self.expect_semicolon()
    }
}
