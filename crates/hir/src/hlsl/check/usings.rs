//! Names that `using` brings in from a namespace or a base.

use relight_syntax::hlsl::ast::{self, DeclKind, Node};
use smol_str::SmolStr;

use super::Checker;
use super::limits::within_limits;
use super::lookup::{Found, Query, Want};
use super::operand::Operand;
use super::scopes::find_member;
use crate::hlsl::Entity;
use crate::hlsl::resolved::resolve;
use crate::hlsl::ty::Ty;
use crate::{Code, Db};

#[derive(PartialEq, Eq, salsa::SalsaValue)]
enum UsedScope<'db> {
    Namespace(SmolStr),
    Type(Ty<'db>),
}

/// The `A` of `using A::name;`. It is a query because it can mention another `using`, or this one.
#[salsa::tracked(cycle_result = |_, _, _| None)]
fn used_scope<'db>(db: &'db dyn Db, using: Entity<'db>) -> Option<UsedScope<'db>> {
    let (ast, decl) = using.syntax(db)?;
    let Node::Scoped { scope, .. } = ast[decl.ty] else { return None };
    match within_limits(db, || Checker::new(db, using).lookup(scope, Want::Scope))? {
        Found::Namespace(namespace) => Some(UsedScope::Namespace(namespace)),
        Found::Type(outer) => Some(UsedScope::Type(outer.ty)),
        _ => None,
    }
}

impl<'db> Checker<'db> {
    /// What a `using A::name;` in another item stands for.
    pub(super) fn through_using(
        &mut self,
        using: Entity<'db>,
        query: Query<'db>,
        this: Option<Operand<'db>>,
    ) -> Found<'db> {
        let namespace = match used_scope(self.db, using) {
            Some(UsedScope::Namespace(namespace)) => namespace,
            &Some(UsedScope::Type(outer)) if let Some(base) = self.as_used_base(using, outer) => {
                return self.in_record(base, query, this).unwrap_or(Found::Nothing);
            }
            _ => return Found::Nothing,
        };
        let Some((home, (_, decl))) = using.written(self.db).zip(using.syntax(self.db)) else {
            return Found::Nothing;
        };
        // It sees only what is before it, so a chain of them has no cycle.
        let earlier = resolve(self.db, home.item).inside(namespace, decl.name);
        let others = earlier.filter(|it| !it.is_later && it.entity != Some(using));
        let Some(found) = within_limits(self.db, || self.choose(others, query, None)) else {
            self.past_limits();
            return Found::Nothing;
        };
        found.or_else(|| self.predeclared(namespace, query)).unwrap_or(Found::Nothing)
    }

    /// What `through_using` has found, once it is known that the name means this `using`.
    pub(super) fn settle_using(&mut self, using: Entity<'db>, found: Found<'db>) -> Found<'db> {
        if let Found::Nothing = found {
            let message = format!("the `using` of `{}` leads to nothing here", using.name(self.db));
            let site = using.name_site(self.db);
            self.error(Code::UnknownName, message).related(site, "it is here");
        }
        found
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
