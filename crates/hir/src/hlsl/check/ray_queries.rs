//! A `RayQuery` is a variable that cannot be copied, so a function returns one in its caller's.

use super::Checker;
use super::operand::{Operand, Source};
use crate::hlsl::ty::Ty;

/// The variable that the caller passed for the result.
#[derive(Clone, Copy)]
pub(super) struct ResultQuery {
    pub place: Source,
    pub is_taken: bool,
}

impl<'db> Checker<'db> {
    /// In a function that returns a query, the first of that type is the result.
    pub(super) fn new_ray_query(&mut self, name: &str, ty: Ty<'db>) -> Operand<'db> {
        match self.flow.result_query {
            Some(ResultQuery { place, is_taken: false }) if self.flow.result == Some(ty) => {
                self.flow.result_query = Some(ResultQuery { place, is_taken: true });
                Operand { is_writable: true, ..self.operand(ty, place) }
            }
            _ => self.declare(name, ty, None),
        }
    }

    pub(super) fn return_ray_query(&mut self, query: Operand<'db>) {
        if self.flow.result_query.is_none_or(|result| result.place != query.source) {
            self.unsupported("returning a `RayQuery` other than the first that a function makes");
        }
    }
}
