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
    /// It takes a binding only if the module uses it.
    pub is_lazy: bool,
}

/// Serves the claims that name a binding, and then the others in order.
pub fn settle(claims: &[Claim], is_used: impl Fn(Decl) -> bool) -> FxHashMap<Decl, Binding> {
    let mut taken: FxHashSet<_> =
        claims.iter().filter_map(|it| Some((it.set, it.binding?))).collect();
    let mut cursors = FxHashMap::default();
    let serve = |claim: &Claim| {
        let binding = claim.binding.unwrap_or_else(|| {
            let next = cursors.entry((claim.set, claim.lowest)).or_insert(claim.lowest);
            while !taken.insert((claim.set, *next)) {
                *next = next.wrapping_add(1);
            }
            *next
        });
        (claim.owner, Binding { set: claim.set, binding })
    };
    claims.iter().filter(|claim| !claim.is_lazy || is_used(claim.owner)).map(serve).collect()
}
