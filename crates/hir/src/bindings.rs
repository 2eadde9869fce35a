//! Bindings that depend on the whole module, and so are settled when it is linked.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Binding, Decl};

/// A resource's claim to a binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Claim {
    pub owner: Decl,
    pub set: u32,
    /// `None` for the lowest free one from `lowest`.
    pub binding: Option<u32>,
    pub lowest: u32,
    pub run: Run,
    /// It takes a binding only if the module uses it, or uses its `companion`.
    pub is_lazy: bool,
    pub companion: Option<Decl>,
}

/// Resources that were declared as one get consecutive bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Run {
    /// It is the first, and they need this many in all.
    First(u32),
    /// It is this far after the first.
    After(u32),
}

impl Claim {
    pub fn new(owner: Decl, set: u32, binding: Option<u32>) -> Self {
        Self { owner, set, binding, lowest: 0, run: Run::First(1), is_lazy: false, companion: None }
    }
}

/// Serves the claims that name a binding, and then the others in order.
pub fn settle(claims: &[Claim], is_used: impl Fn(Decl) -> bool) -> FxHashMap<Decl, Binding> {
    let claims: Vec<_> = claims
        .iter()
        .filter(|claim| {
            !claim.is_lazy || is_used(claim.owner) || claim.companion.is_some_and(&is_used)
        })
        .collect();
    let mut taken: FxHashSet<_> =
        claims.iter().filter_map(|it| Some((it.set, it.binding?))).collect();
    let (mut cursors, mut first) = (FxHashMap::default(), 0u32);
    let serve = |claim: &Claim| {
        let binding = claim.binding.unwrap_or_else(|| match claim.run {
            Run::After(distance) => first.wrapping_add(distance),
            Run::First(count) => {
                let run =
                    |start: u32| (0..count).map(move |it| (claim.set, start.wrapping_add(it)));
                let lowest_free = cursors.entry((claim.set, claim.lowest)).or_insert(claim.lowest);
                while taken.contains(&(claim.set, *lowest_free)) {
                    *lowest_free = lowest_free.wrapping_add(1);
                }
                first = *lowest_free;
                while let Some(clash) = run(first).rfind(|it| taken.contains(it)) {
                    first = clash.1.wrapping_add(1);
                }
                taken.extend(run(first));
                first
            }
        });
        (claim.owner, Binding { set: claim.set, binding })
    };
    claims.into_iter().map(serve).collect()
}
