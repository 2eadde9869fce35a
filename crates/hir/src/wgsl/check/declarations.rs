//! Module-level constants, overrides, aliases, structs and assertions.

use relight_syntax::wgsl::SyntaxKind as K;
use relight_syntax::wgsl::ast::{self, List, Node, NodeId, Root};

use super::attributes::{Attr, Attributes};
use super::interface::MEMBER_ATTRIBUTES;
use super::operand::Operand;
use super::{Checker, Meaning};
use crate::layout::Rules;
use crate::{Code, Decl, Length, MAX_MEMBERS, Member, Override, Setting, Type};

impl<'db> Checker<'db> {
    pub(super) fn item(&mut self) -> Meaning<'db> {
        let ast = self.ast;
        match ast.root {
            Root::Declaration(id) => match ast[id].keyword {
                K::VarKw => self.global(&ast[id]),
                K::OverrideKw => self.override_declaration(&ast[id]),
                K::AliasKw => match self.written_type(ast[id].ty.unwrap_or_default()) {
                    written if written.ty == Type::Error => Meaning::Invalid,
                    written => Meaning::Type(written),
                },
                _ => {
                    let constant = self.const_declaration(&ast[id]);
                    let value = self.known(&constant).filter(|_| !constant.is_error());
                    value.map_or(Meaning::Invalid, |value| {
                        Meaning::Const(constant.ty, value.clone())
                    })
                }
            },
            Root::Struct { declaration, members } => self.structure(&ast[declaration], members),
            Root::Function { declaration, params, result_attributes, .. } if !ast.broken_header => {
                self.signature(&ast[declaration], params, result_attributes)
            }
            Root::ConstAssert(condition) => {
                self.const_assert(condition);
                Meaning::Invalid
            }
            _ => Meaning::Invalid,
        }
    }

    pub(super) fn const_assert(&mut self, node: NodeId) {
        let condition = self.constant_expression(node);
        let condition = self.coerce(condition, Type::BOOL);
        if !condition.is_error() && self.known(&condition).is_some_and(|it| !it.first().is_true()) {
            self.error(Code::AssertionFailed, node, "this assertion is false");
        }
    }

    pub(super) fn const_declaration(&mut self, declaration: &ast::Declaration) -> Operand<'db> {
        let ty = declaration.ty.map(|node| self.plain_type(node));
        let value = self.constant_expression(declaration.initializer.unwrap_or_default());
        ty.map_or(value, |ty| self.coerce(value, ty))
    }

    /// The type and the initializer of an override or a module-level variable.
    pub(super) fn typed_setting(
        &mut self,
        declaration: &ast::Declaration,
    ) -> (Type<'db>, Option<Setting<'db>>) {
        let declared = declaration.ty.map(|node| self.plain_type(node));
        let Some(node) = declaration.initializer else {
            return (declared.unwrap_or_else(|| self.untyped(declaration)), None);
        };
        let (ty, setting) = self.setting(node, |this, value| match declared {
            Some(ty) => this.coerce(value, ty),
            None => this.concretize(value),
        });
        (declared.unwrap_or(ty), Some(setting))
    }

    pub(super) fn untyped(&mut self, declaration: &ast::Declaration) -> Type<'db> {
        let message =
            format!("`{}` needs a type or an initializer", self.ast.word(declaration.name));
        self.error(Code::InvalidDeclaration, declaration.name, message);
        Type::Error
    }

    pub(super) fn check_redeclaration(&mut self, declaration: &ast::Declaration) {
        if let Some(earlier) = declaration.redeclares {
            let (first, name) = (self.item.site(earlier), self.ast.word(declaration.name));
            self.error(
                Code::Redeclaration,
                declaration.name,
                format!("`{name}` is declared twice"),
            )
            .related(first, "first declared here");
        }
    }

    fn override_declaration(&mut self, declaration: &ast::Declaration) -> Meaning<'db> {
        let attributes = self.attributes(declaration.attributes, &[Attr::Id], "an override");
        let id = attributes.get(Attr::Id).and_then(|id| self.attribute_number(id, 0..=65_535));
        match self.typed_setting(declaration) {
            (Type::Scalar(scalar), default) => Meaning::Override(Override {
                name: self.ast.word(declaration.name).into(),
                scalar,
                id,
                default,
            }),
            (Type::Error, _) => Meaning::Invalid,
            (ty, _) => {
                self.invalid_type(
                    declaration.name,
                    format!("an override must be a scalar, not `{}`", self.name(ty)),
                );
                Meaning::Invalid
            }
        }
    }

    /// The declarations in a list of parameters or members.
    pub(super) fn declarations(
        &self,
        list: List,
    ) -> impl Iterator<Item = &'db ast::Declaration> + use<'db> {
        let ast = self.ast;
        ast[list].iter().filter_map(move |&node| {
            if let Node::Declaration(id) = ast[node] { Some(&ast[id]) } else { None }
        })
    }

    fn structure(&mut self, declaration: &ast::Declaration, list: List) -> Meaning<'db> {
        let mut members = Vec::with_capacity(list.len());
        for member in self.declarations(list) {
            let is_last = members.len() + 1 == list.len();
            members.push(self.member(member, is_last));
        }
        if members.len() > MAX_MEMBERS {
            self.error(
                Code::Limit,
                declaration.name,
                format!("a struct has at most {MAX_MEMBERS} members"),
            );
        }
        self.check_member_locations(&members, list);
        // With any error, users of the struct would only report what follows from it.
        if self.ast.broken || self.out.incomplete {
            return Meaning::Invalid;
        }
        let (name, decl) = (self.ast.word(declaration.name).into(), Decl::Wgsl(self.item));
        match self
            .within_limits(Type::structure(self.db, name, Some(decl), members), declaration.name)
        {
            Type::Error => Meaning::Invalid,
            ty => Meaning::Type(ty.into()),
        }
    }

    fn member(&mut self, declaration: &ast::Declaration, is_last: bool) -> Member<'db> {
        self.check_redeclaration(declaration);
        let node = declaration.ty.unwrap_or_default();
        let mut ty = self.plain_type(node);
        let traits = ty.traits(self.db);
        let is_runtime_array =
            ty.elements(self.db).is_some_and(|(_, length)| length == Length::Runtime);
        if is_runtime_array && !is_last {
            ty =
                self.invalid_type(node, "a runtime-sized array must be the last member".to_owned());
        } else if traits.opaque || !traits.is_fixed() && !is_runtime_array {
            ty = self.invalid_type(node, format!("a struct cannot hold `{}`", self.name(ty)));
        }
        let mut member = Member::new(self.ast.word(declaration.name), ty);
        if !declaration.attributes.is_empty() {
            let attributes = self.attributes(declaration.attributes, MEMBER_ATTRIBUTES, "a member");
            member.io = self.io_attributes(&attributes, ty);
            self.layout_attributes(&attributes, &mut member);
        }
        member
    }

    fn layout_attributes(&mut self, attributes: &Attributes, member: &mut Member<'db>) {
        let db = self.db;
        let natural = || Rules::STD430.layout(db, member.ty);
        if let Some(given) = attributes.get(Attr::Align) {
            member.align = self.attribute_number(given, 1..=u32::MAX);
            if member.align.is_some_and(|align| !align.is_power_of_two() || align < natural().align)
            {
                let message =
                    format!("`@align` must be a power of two, and at least {}", natural().align);
                self.error(Code::Attribute, given.node, message);
            }
        }
        if let Some(given) = attributes.get(Attr::Size) {
            member.size = self.attribute_number(given, natural().size.max(1)..=u32::MAX);
            if !member.ty.traits(db).is_fixed() {
                self.error(
                    Code::Attribute,
                    given.node,
                    "a runtime-sized array cannot have `@size`",
                );
            }
        }
    }
}
