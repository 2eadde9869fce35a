//! Which global variables each entry point reaches.

use relight_hir::Decl;
use rustc_hash::FxHashMap;

use super::Linker;
use crate::fragment::Need;

/// A global variable and its id. The discard flag has no declaration.
pub(super) type Used = (Option<Decl>, u32);

#[derive(Default)]
struct Graph {
    globals: Vec<Used>,
    /// The index of a global, and a function that names it.
    uses: Vec<(usize, usize)>,
    /// A caller and its callee, after all the calls that the callee makes.
    calls: Vec<(usize, usize)>,
}

impl Linker<'_> {
    /// For each entry point, the global variables that it and its callees use.
    ///
    /// Globals flow up the calls 64 at a time, so what entry points share is not walked for each.
    pub(super) fn globals_used(&self) -> Vec<Vec<Used>> {
        let Graph { globals, mut uses, calls } = self.graph();
        uses.sort_unstable();
        let mut used = vec![Vec::new(); self.request.entries.len()];
        for (uses, globals) in uses.chunk_by(|a, b| a.0 / 64 == b.0 / 64).zip(globals.chunks(64)) {
            let mut masks = vec![0u64; self.state.functions.len()];
            uses.iter().for_each(|&(global, function)| masks[function] |= 1 << (global % 64));
            calls.iter().for_each(|&(caller, callee)| masks[caller] |= masks[callee]);
            for (used, mut mask) in used.iter_mut().zip(masks) {
                while mask != 0 {
                    used.push(globals[mask.trailing_zeros() as usize]);
                    mask &= mask - 1;
                }
            }
        }
        used
    }

    fn graph(&self) -> Graph {
        let state = &self.state;
        let (mut graph, mut indices) = (Graph::default(), FxHashMap::default());
        let mut is_seen = vec![false; state.functions.len()];
        // Each function with the next of its references. Nothing calls an entry point.
        let mut stack: Vec<_> = (0..self.request.entries.len()).rev().map(|it| (it, 0)).collect();
        while let Some((function, next)) = stack.pop() {
            let placed = state.functions[function];
            let Some(&position) = placed.fragment.references.get(next) else { continue };
            match &placed.fragment.needs[position as usize] {
                Need::Function(callee) => {
                    let callee = state.function_indices[callee];
                    if !std::mem::replace(&mut is_seen[callee], true) {
                        stack.extend([(function, next), (callee, 0)]);
                        continue;
                    }
                    graph.calls.push((function, callee));
                }
                need => {
                    let id = state.resolved[placed.needs + position as usize];
                    let index = *indices.entry(id).or_insert_with(|| {
                        let decl =
                            if let Need::Global(decl, _) = *need { Some(decl) } else { None };
                        graph.globals.push((decl, id));
                        graph.globals.len() - 1
                    });
                    graph.uses.push((index, function));
                }
            }
            stack.push((function, next + 1));
        }
        graph
    }
}
