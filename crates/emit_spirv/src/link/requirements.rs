//! Capabilities and extensions.

use relight_hir::{Code, Decl, Requirements};
use rspirv::spirv::Capability;

use super::Linker;
use crate::enumerants::{extension, first_target};

impl Linker<'_> {
    #[inline]
    pub(super) fn require(&mut self, capability: Capability, user: Option<Decl>) {
        if self.state.capabilities.contains(&capability) {
            return;
        }
        let (needed, target) = (first_target(capability), self.request.target);
        if let Some((first, feature)) = needed
            && target < first
            && !self.state.capabilities.iter().any(|&it| first_target(it) == needed)
        {
            let message = format!("this uses {feature}, which the target `{target}` lacks");
            self.error(Code::Target, user.map(|decl| decl.site(self.db)), message)
                .help(format!("compile for `{first}` or later"));
        }
        self.state.capabilities.push(capability);
    }

    /// For what inline SPIR-V uses without saying what it needs. It is settled when all else is.
    pub(super) fn require_one_of(&mut self, capabilities: &[Capability]) {
        self.state.alternatives.extend((!capabilities.is_empty()).then(|| capabilities.to_vec()));
    }

    pub(super) fn extension(&mut self, name: &str) {
        if !self.state.extensions.iter().any(|it| it == name) {
            self.state.extensions.push(name.into());
        }
    }

    pub(super) fn require_all(&mut self, requires: &Requirements, user: Decl) {
        for &number in &requires.capabilities {
            match Capability::from_u32(number) {
                Some(capability) => self.require(capability, Some(user)),
                None => {
                    _ = self.error(
                        Code::Unsupported,
                        user.site(self.db),
                        format!("capability {number} is not known"),
                    )
                }
            }
        }
        requires.extensions.iter().for_each(|name| self.extension(name));
    }

    /// Adds those that the capabilities need, and checks all against the ones that are allowed.
    pub(super) fn add_extensions(&mut self) {
        for alternatives in std::mem::take(&mut self.state.alternatives) {
            if !alternatives.iter().any(|it| self.state.capabilities.contains(it)) {
                let known =
                    alternatives.iter().find(|&&it| extension(it, self.request.target).is_some());
                self.require(*known.unwrap_or(&alternatives[0]), None);
            }
        }
        let explicit = self.state.extensions.len();
        for index in 0..self.state.capabilities.len() {
            extension(self.state.capabilities[index], self.request.target)
                .inspect(|name| self.extension(name));
        }
        let allowed = &self.request.extensions;
        let is_allowed = |name: &str| {
            allowed.is_empty()
                || allowed
                    .iter()
                    .any(|it| it == name || it == "KHR" && name.starts_with("SPV_KHR_"))
        };
        for name in
            self.state.extensions[explicit..].to_vec().iter().filter(|name| !is_allowed(name))
        {
            self.error(
                Code::Target,
                None,
                format!("the module needs `{name}`, which is not among the allowed extensions"),
            );
        }
    }
}
