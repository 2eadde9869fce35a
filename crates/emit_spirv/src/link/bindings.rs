//! The bindings that come from claims.

use relight_hir::bindings::settle;
use relight_hir::{Binding, Code, Decl, Dimension, Global, Severity, Space, Type, report};
use rspirv::spirv::Decoration;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Linker;

impl<'db> Linker<'db> {
    pub(super) fn bind(&mut self, id: u32, global: &Global<'db>, binding: Binding) {
        self.state.annotations.decorate(id, Decoration::DescriptorSet, &[binding.set]);
        self.state.annotations.decorate(id, Decoration::Binding, &[binding.binding]);
        self.add_to_interface((&global.name, binding));
    }

    pub(super) fn settle_bindings(&mut self) {
        let request = self.request;
        for claim in request.claims.iter().filter(|it| request.keep_unused_resources && !it.is_lazy)
        {
            claim
                .owner
                .as_global(self.db)
                .inspect(|global| _ = self.global(claim.owner, None, global.ty));
        }
        let (db, unbound) = (self.db, std::mem::take(&mut self.state.unbound));
        let owner = |decl: Decl| decl.global(db).claimant.unwrap_or(decl);
        let used: FxHashSet<_> = unbound.iter().map(|&(decl, _)| owner(decl)).collect();
        let bindings = settle(&self.request.claims, |it| used.contains(&it));
        let mut users = FxHashMap::<_, Vec<Decl>>::default();
        for &(decl, id) in &unbound {
            let global = decl.global(db);
            let Some(&binding) = bindings.get(&owner(decl)) else {
                self.error(
                    Code::Binding,
                    decl.site(db),
                    format!("`{}` has not been given a binding", global.name),
                );
                continue;
            };
            self.bind(id, global, binding);
            let others = users.entry(binding).or_default();
            let clashes = |&&other: &&Decl| {
                owner(other) != owner(decl) && !self.can_share(global, other.global(db))
            };
            match others.iter().take(2).find(clashes) {
                Some(&other) => self.warn_of_clash(decl, other, binding),
                None => others.push(decl),
            }
        }
    }

    /// One descriptor may be seen as several types of one kind, or as a texture and its sampler.
    fn can_share(&self, a: &Global<'db>, b: &Global<'db>) -> bool {
        let kind = |global: &Global<'db>| match global.contents(self.db) {
            Type::Image(image) => match (image.dimension, image.access()) {
                (Dimension::Subpass, _) => "attachment",
                (Dimension::Buffer, None) => "texel buffer",
                (Dimension::Buffer, Some(_)) => "storage texel buffer",
                (_, None) => "texture",
                (_, Some(_)) => "storage image",
            },
            Type::Sampler { .. } => "sampler",
            _ => global.memory.space.name(),
        };
        match (kind(a), kind(b)) {
            ("texture", "sampler") | ("sampler", "texture") => true,
            // Direct3D gives a read-only buffer and a writable one registers of different kinds.
            _ if a.memory.space == Space::Storage && a.descriptor_levels == 0 => {
                a.memory == b.memory
            }
            (a, b) => a == b,
        }
    }

    fn warn_of_clash(&mut self, decl: Decl, other: Decl, Binding { set, binding }: Binding) {
        let [name, other_name] = [decl, other].map(|it| &it.global(self.db).name);
        let message = format!(
            "`{name}` and `{other_name}` cannot share a descriptor, but both are at set {set}, binding {binding}"
        );
        report(&mut self.state.warnings, Code::Binding, decl.site(self.db), message)
            .related(other.site(self.db), "this is the other")
            .help("give one another binding with `[[vk::binding]]`, or keep the kinds of register apart with `-fvk-t-shift` and its like (`--shift`)")
            .severity = Severity::Warning;
    }
}
