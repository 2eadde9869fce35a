//! Expressions that are evaluated only under a condition.

use super::Checker;
use super::operand::{Operand, Source, Special};
use crate::hlsl::ty::Ty;
use crate::{ExprId, ExprKind, Op, Type};

impl<'db> Checker<'db> {
    /// Evaluates `inside` only if `condition` equals `when`. Otherwise its result is zero.
    pub(super) fn guarded(
        &mut self,
        condition: ExprId,
        when: bool,
        inside: impl FnOnce(&mut Self) -> Operand<'db>,
    ) -> Operand<'db> {
        let guard =
            self.push(ExprKind::Guard { condition, when, join: condition }, Type::Void, None);
        let result = inside(self);
        let result = self.load(result);
        if self.next_id().0 == guard.0 + 1 {
            self.body.exprs.nodes.pop();
            return result;
        }
        let is_known = matches!(result.source, Source::Constant(_) | Source::Nothing);
        // A choice between literals stays a literal, so only its conditions leave the branch.
        let conditions = self.conditions_of(result);
        let passed = match conditions[..] {
            _ if is_known => result,
            [] => self.concrete(result),
            [only] => only,
            _ => {
                let ty = Ty::array(self.db, Ty::BOOL, Some(conditions.len() as u32));
                self.op(Op::Construct, &conditions, ty)
            }
        };
        let (value, ty) =
            if is_known { (condition, Ty::Void) } else { (self.id(passed), passed.ty) };
        let join = self.next_id();
        let joined = self.push_value(ExprKind::Guarded { guard, value }, ty);
        self.body.exprs.nodes[guard.index()].kind = ExprKind::Guard { condition, when, join };
        if conditions.is_empty() {
            return if is_known { result } else { joined };
        }
        let conditions = self.parts(joined).unwrap_or_else(|| vec![joined]);
        self.with_conditions(result, &mut conditions.into_iter())
    }

    /// Those of a choice between literals, outermost first.
    fn conditions_of(&self, choice: Operand<'db>) -> Vec<Operand<'db>> {
        let Some(&Special::Choice { condition, yes, no }) = self.as_special(choice) else {
            return Vec::new();
        };
        [vec![condition], self.conditions_of(yes), self.conditions_of(no)].concat()
    }

    fn with_conditions(
        &mut self,
        choice: Operand<'db>,
        conditions: &mut std::vec::IntoIter<Operand<'db>>,
    ) -> Operand<'db> {
        let Some(&Special::Choice { condition, yes, no }) = self.as_special(choice) else {
            return choice;
        };
        let condition = conditions.next().unwrap_or(condition);
        let [yes, no] = [yes, no].map(|it| self.with_conditions(it, conditions));
        self.special(choice.ty, Special::Choice { condition, yes, no }, false)
    }
}
