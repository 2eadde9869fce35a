//! Gives a stage's variables their locations, and packs clip and cull distances.

use rustc_hash::{FxHashMap, FxHashSet};

use super::leaves::{Flattener, spelled};
use crate::hlsl::ty::Ty;
use crate::{Builtin, Code, Db, report};

pub(super) fn location_count<'db>(db: &'db dyn Db, ty: Ty<'db>) -> u32 {
    let lowered = ty.innermost(db).lowered(db);
    let (count, vector) = if let crate::Type::Matrix { columns, .. } = lowered {
        (columns, lowered.part(db, 0))
    } else {
        (1, lowered)
    };
    let is_wide = vector.lanes() > 2 && vector.scalar().is_some_and(|it| it.bits() == 64);
    (ty.leaves(db) / ty.innermost(db).leaves(db).max(1))
        .saturating_mul(u32::from(count) << u32::from(is_wide))
}

impl Flattener<'_> {
    /// Gives a location to each leaf on one side that is no built-in.
    pub(super) fn assign_locations(&mut self, is_output: bool) {
        let db = self.db;
        let mut side: Vec<_> = self
            .pending
            .iter_mut()
            .filter(|it| it.point.is_output == is_output && it.io.builtin.is_none())
            .collect();
        if self.config.alphabetical_locations {
            side.sort_by_cached_key(|it| spelled(it));
        }
        // The two tessellation stages list their values in different orders, and must still agree.
        side.sort_by_key(|it| {
            (it.io.location.is_none(), it.io.patch && !self.config.alphabetical_locations)
        });
        let (mut taken, mut names, mut next) = (FxHashSet::default(), FxHashSet::default(), 0);
        for leaf in side {
            let (count, index) = (location_count(db, leaf.ty), leaf.io.blend_source.unwrap_or(0));
            let start = *leaf.io.location.get_or_insert_with(|| {
                while (next..next + count).any(|it| taken.contains(&(it, index))) {
                    next += 1;
                }
                next
            });
            let name = (
                leaf.semantic.0.to_ascii_uppercase(),
                leaf.semantic.1,
                leaf.point.count.is_some(),
                leaf.point.stream,
                index,
            );
            if !(start..start.saturating_add(count)).all(|it| taken.insert((it, index))) {
                report(
                    &mut self.diagnostics,
                    Code::Interface,
                    leaf.source.site,
                    format!("location {start} is taken already"),
                );
            } else if leaf.semantic.1 != u32::MAX
                && !name.0.starts_with("SV_")
                && !names.insert(name)
                && leaf.source.location.is_none()
            {
                report(
                    &mut self.diagnostics,
                    Code::Interface,
                    leaf.source.site,
                    format!("the semantic `{}` is used twice", spelled(leaf)),
                );
            }
        }
    }

    /// For each leaf that is a distance, where it starts in its array, and the length of that.
    pub(super) fn pack_distances(&self) -> FxHashMap<usize, (u32, u32)> {
        let mut packed = FxHashMap::default();
        for key in [Builtin::ClipDistances, Builtin::CullDistances]
            .into_iter()
            .flat_map(|it| [(Some(it), false), (Some(it), true)])
        {
            let mut group: Vec<_> = self
                .pending
                .iter()
                .enumerate()
                .filter(|(_, it)| (it.io.builtin, it.point.is_output) == key)
                .collect();
            group.sort_by_key(|(_, it)| it.semantic.1);
            let (total, mut next) = (group.iter().map(|(_, it)| it.ty.leaves(self.db)).sum(), 0);
            for (index, leaf) in group {
                packed.insert(index, (next, total));
                next += leaf.ty.leaves(self.db);
            }
        }
        packed
    }
}
