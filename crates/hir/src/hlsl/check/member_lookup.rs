//! What a name means inside a struct or an enum.

use relight_syntax::hlsl::ast::{Node, NodeId};

use super::Checker;
use super::lookup::{Found, Query, Want};
use super::operand::Operand;
use super::scopes::{Member, find_member};
use crate::Code;
use crate::hlsl::Entity;
use crate::hlsl::symbol::{Qualified, Symbol};
use crate::hlsl::ty::Ty;

impl<'db> Checker<'db> {
    pub(super) fn in_type(&mut self, ty: Ty<'db>, query: Query<'db>) -> Option<Found<'db>> {
        match ty {
            Ty::Struct(entity) => self.in_record(entity, query, None),
            Ty::Enum(entity, _) => {
                let Symbol::Enum(_, values) = entity.symbol(self.db) else {
                    return Some(Found::Nothing);
                };
                Some(Found::Value(self.number(ty, *values.get(query.text)?)))
            }
            _ => (ty == Ty::Error).then_some(Found::Nothing),
        }
    }

    /// A member of a struct or of its bases. Without `object`, fields and methods are those of `this`.
    pub(super) fn in_record(
        &mut self,
        record: Entity<'db>,
        query: Query<'db>,
        object: Option<Operand<'db>>,
    ) -> Option<Found<'db>> {
        let (owner, member) = find_member(self.db, record, query.text)?;
        let object = object.or(self.this).map(|it| Operand { token: self.token, ..it });
        match member {
            Member::Field if query.want != Want::Any => None,
            Member::Field => {
                Some(match object.and_then(|it| self.as_base(it, Ty::Struct(owner))) {
                    Some(object) => Found::Value(self.named_field(object, query.text)?),
                    None => Found::Value(self.fail(
                        Code::WrongKind,
                        format!("`{}` is a field, and there is no object here", query.text),
                    )),
                })
            }
            Member::Declared(indices) => {
                let declared = &super::members(self.db, owner).declared;
                self.choose(
                    indices.iter().map(|&index| declared[index as usize].1.clone()),
                    query,
                    object,
                )
            }
        }
    }

    /// What follows the dot in `object.member`, where the object is a struct.
    pub(super) fn lookup_member(
        &mut self,
        object: Operand<'db>,
        record: Entity<'db>,
        member: NodeId,
        want: Want,
    ) -> Found<'db> {
        let (record, name, args) = match self.ast[member] {
            Node::Name { name, args, .. } => (record, name, args),
            Node::Scoped { scope, name, args } => {
                match scope.get().map(|it| self.lookup(it, Want::Scope)) {
                    Some(Found::Type(Qualified { ty: Ty::Struct(base), .. })) => (base, name, args),
                    Some(Found::Nothing | Found::Type(Qualified { ty: Ty::Error, .. })) => {
                        return Found::Nothing;
                    }
                    _ => {
                        self.error(
                            Code::WrongKind,
                            "only a struct can come before the `::` in a member's name",
                        );
                        return Found::Nothing;
                    }
                }
            }
            _ => return Found::Nothing,
        };
        let query = Query { name, text: &self.ast[name], args, want };
        self.in_record(record, query, Some(object)).unwrap_or_else(|| {
            let fields = object
                .ty
                .record(self.db)
                .into_iter()
                .flat_map(|it| &it.fields)
                .map(|it| it.name.as_str());
            let others = super::members(self.db, record).declared.iter().map(|it| it.0.as_str());
            self.error(
                Code::UnknownMember,
                format!("`{}` has no member `{}`", self.name(object.ty), query.text),
            )
            .suggest_member(query.text, fields.chain(others));
            Found::Nothing
        })
    }
}
