//! Choosing among the functions of one name.

use smallvec::SmallVec;

use super::calls::Args;
use super::lookup::Functions;
use super::operand::Operand;
use super::scopes::{definition, same_parameters};
use super::templates::{deduce, generality};
use super::{Checker, Use};
use crate::Code;
use crate::hlsl::Entity;
use crate::hlsl::conversion::{Cost, cost};
use crate::hlsl::symbol::{Parameter, Passing, Signature, Symbol};
use crate::hlsl::ty::{Element, Ty};

struct Choice<'db> {
    function: Entity<'db>,
    signature: &'db Signature<'db>,
    rank: Rank,
}

/// The lowest wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    cost: Cost,
    /// A method is `const` and its object is not, or the other way round.
    mismatches_const: bool,
    /// A template's weight and generality.
    template: Option<(usize, (usize, usize))>,
    is_predeclared: bool,
    is_later: bool,
}

fn argument_cost<'db>(
    db: &'db dyn crate::Db,
    param: &Parameter<'db>,
    arg: Ty<'db>,
) -> Option<Cost> {
    match param.passing {
        Passing::Out => cost(db, param.ty, arg),
        Passing::InOut => Some(
            cost(db, arg, param.ty)?
                + cost(db, param.ty, arg).or(matches!(arg, Ty::Struct(_)).then_some(0))?,
        ),
        _ => cost(db, arg, param.ty),
    }
}

/// Whether `second` declares `first` again, or is a base's method that `first` hides.
fn is_redeclared<'db>(db: &'db dyn crate::Db, first: Entity<'db>, second: Entity<'db>) -> bool {
    let [a, b] =
        [first, second].map(|it| it.written(db).map(|it| (it.parent, it.item.namespace(db))));
    let is_in_place = match a.zip(b) {
        _ if first == second => true,
        // A struct cannot repeat a method.
        Some(((Some(a), _), (Some(b), _))) => a != b,
        Some(((_, a), (_, b))) => a == b,
        None => true,
    };
    is_in_place && same_parameters(db, first, second)
}

impl<'db> Checker<'db> {
    pub(super) fn call_functions(
        &mut self,
        functions: &Functions<'db>,
        args: &Args<'db>,
    ) -> Operand<'db> {
        if args.named.iter().any(|arg| arg.ty == Ty::Error) {
            return self.poison();
        }
        let mut viable = self.viable(functions, &args.named);
        viable.sort_by_key(|it| it.rank);
        if let Some(intrinsic) = functions.intrinsic {
            // The user's function of the same name wins if it needs no conversion, or the intrinsic has no chance.
            let is_numeric = args.named.iter().all(|arg| arg.ty.num().is_some())
                && intrinsic.takes(args.named.len());
            if viable.first().is_none_or(|best| best.rank.cost >= 1 << 12 && is_numeric) {
                return self.intrinsic(intrinsic, functions.args, args);
            }
        }
        let Some(best) = viable.first() else { return self.no_overload(functions, &args.named) };
        let is_rival = |other: &&Choice<'db>| {
            other.rank == best.rank
                && match best.rank {
                    Rank { template: None, .. } => {
                        !is_redeclared(self.db, best.function, other.function)
                    }
                    Rank { is_predeclared: true, .. } => false,
                    _ => definition(self.db, best.function) != definition(self.db, other.function),
                }
        };
        if let Some(rival) = viable[1..].iter().find(is_rival) {
            let [first, second] = [best, rival].map(|it| it.function.name_site(self.db));
            self.error(Code::NoOverload, format!("this call to `{}` is ambiguous", functions.name))
                .related(first, "it could mean this")
                .related(second, "or this");
            return self.poison();
        }
        self.invoke(best.function, best.signature, functions, args)
    }

    fn viable(
        &mut self,
        functions: &Functions<'db>,
        args: &[Operand<'db>],
    ) -> SmallVec<Choice<'db>, 2> {
        let db = self.db;
        // A template's body sees later functions only through the types of its arguments.
        let sees_later = args.iter().any(|it| matches!(it.ty, Ty::Struct(_) | Ty::Enum(..)))
            || functions.candidates.iter().all(|it| it.is_later);
        let given =
            if functions.candidates.is_empty() { None } else { self.arguments(functions.args) };
        let mut viable = SmallVec::new();
        for candidate in functions.candidates.iter().filter(|it| {
            (sees_later || !it.is_later) && (it.is_template || functions.args.is_none())
        }) {
            let Some((function, generality)) = candidate.entity.and_then(|it| {
                if !candidate.is_template {
                    return Some((it, None));
                }
                let call = args.iter().map(|&arg| self.deducible(arg)).collect();
                let (instance, weight) = deduce(db, it, given.clone()?, call)?;
                Some((instance, Some((weight, generality(db, it)))))
            }) else {
                continue;
            };
            let Symbol::Function(signature) = function.symbol(db) else {
                // Nothing else would report what is wrong with a method of an instance.
                if !candidate.is_template {
                    self.note_use(Use::Declaration(function));
                }
                continue;
            };
            let Some(missing) = signature.params.get(args.len()..) else { continue };
            let total = signature
                .params
                .iter()
                .zip(args)
                .map(|(param, arg)| argument_cost(db, param, self.type_for_overloads(*arg)))
                .sum();
            if let Some(total) = total
                && missing.iter().all(|it| it.default.is_some())
            {
                viable.push(Choice {
                    function,
                    signature,
                    rank: Rank {
                        cost: total,
                        mismatches_const: functions
                            .this
                            .is_some_and(|it| it.is_writable == signature.is_const),
                        template: generality,
                        is_predeclared: function.is_predeclared(db),
                        is_later: candidate.is_later,
                    },
                });
            }
        }
        viable
    }

    /// An integer literal suits any integer, unless it needs 64 bits.
    fn type_for_overloads(&self, arg: Operand<'db>) -> Ty<'db> {
        let is_wide = arg.ty.element() == Some(Element::IntLiteral)
            && self.natural_element(arg) == Element::I64;
        if is_wide { arg.ty.with_element(Element::I64) } else { arg.ty }
    }

    /// An argument's type, and its turn. A literal decides only what no other argument does, and
    /// of two the one goes first whose type holds both.
    fn deducible(&self, arg: Operand<'db>) -> (Ty<'db>, u8) {
        if !arg.ty.element().is_some_and(Element::is_literal) {
            return (arg.ty, 0);
        }
        let element = self.natural_element(arg);
        let turn = match element {
            Element::F32 => 1,
            Element::I64 => 2,
            Element::U32 => 3,
            _ => 4,
        };
        (arg.ty.with_element(element), turn)
    }

    #[cold]
    fn no_overload(&mut self, functions: &Functions<'db>, args: &[Operand<'db>]) -> Operand<'db> {
        let db = self.db;
        let all = functions.candidates.iter().filter_map(|it| Some((it.entity?, it.is_template)));
        if all.clone().any(|(it, is_template)| !is_template && *it.symbol(db) == Symbol::Invalid) {
            return self.poison();
        }
        let types: Vec<_> = args.iter().map(|arg| self.name(arg.ty)).collect();
        let error = self.error(
            Code::NoOverload,
            format!("`{}` cannot take ({})", functions.name, types.join(", ")),
        );
        for (function, _) in all.filter(|it| !it.0.is_predeclared(db)).take(4) {
            error.related(function.name_site(db), "declared here");
        }
        self.poison()
    }
}
