//! Names that `using` brings in from a namespace or a base.

use relight_syntax::hlsl::ast::{self, DeclKind, Node};

use super::Checker;
use super::lookup::{Found, Query, Want};
use super::operand::Operand;
use super::scopes::find_member;
use crate::Code;
use crate::hlsl::Entity;
use crate::hlsl::ty::Ty;

impl<'db> Checker<'db> {
    /// What a `using A::name;` in another item stands for.
    pub(super) fn through_using(
        &mut self,
        using: Entity<'db>,
        query: Query<'db>,
        this: Option<Operand<'db>>,
    ) -> Found<'db> {
        let Some((ast, decl)) = using.syntax(self.db) else { return Found::Nothing };
        let Node::Scoped { scope, .. } = ast[decl.ty] else { return Found::Nothing };
        let namespace = match Checker::new(self.db, using).lookup(scope, Want::Scope) {
            Found::Namespace(namespace) => namespace,
            Found::Type(outer) if let Some(base) = self.as_used_base(using, outer.ty) => {
                return self.in_record(base, query, this).unwrap_or(Found::Nothing);
            }
            _ => return Found::Nothing,
        };
        let others = self
            .resolved
            .candidates(query.name)
            .iter()
            .filter(|it| it.namespace == namespace && it.kind != DeclKind::UsingName);
        self.choose(others, query, None)
            .or_else(|| self.predeclared(&namespace, query))
            .unwrap_or(Found::Nothing)
    }

    pub(super) fn check_using(&mut self, decl: &ast::Decl) {
        let path = if let (DeclKind::UsingName, Node::Scoped { scope, .. }) =
            (decl.kind, self.ast[decl.ty])
        {
            scope
        } else {
            decl.ty
        };
        if let Found::Type(outer) = self.lookup(path, Want::Scope) {
            match self.as_used_base(self.entity, outer.ty) {
                Some(base) if find_member(self.db, base, &self.ast[decl.name]).is_some() => {}
                Some(_) => {
                    _ = self.error(
                        Code::UnknownMember,
                        format!(
                            "`{}` has no member `{}`",
                            self.name(outer.ty),
                            &self.ast[decl.name]
                        ),
                    )
                }
                None => {
                    _ = self.error(
                        Code::InvalidType,
                        "`using` can name only the members of a namespace or of a base",
                    )
                }
            }
        }
    }

    /// `ty`, if it is a direct base of the struct that `using` is in.
    fn as_used_base(&self, using: Entity<'db>, ty: Ty<'db>) -> Option<Entity<'db>> {
        super::members(self.db, using.parent(self.db)?)
            .bases
            .iter()
            .copied()
            .find(|&it| Ty::Struct(it) == ty)
    }
}
