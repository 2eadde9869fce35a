use std::path::PathBuf;
use std::sync::Arc;

use relight_emit_spirv::Linked;

use crate::Diagnostic;

/// A SPIR-V module. It owns its data, and is cheap to clone.
#[derive(Clone, Debug)]
pub struct Output {
    pub(crate) linked: Linked,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) files: Vec<PathBuf>,
}

impl Output {
    /// The module, as `vkCreateShaderModule` takes it.
    pub fn words(&self) -> &[u32] {
        &self.linked.words
    }

    /// The module, as a `.spv` file holds it.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.words().iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    /// The diagnostics that are not errors.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The file that was compiled, and then each that it includes.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Whether the words are the same, so that a pipeline made from `other` can stay.
    ///
    /// This is one pointer comparison when no edit reached the module.
    pub fn same_code(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.linked.words, &other.linked.words) || self.words() == other.words()
    }

    /// Whether the layouts and descriptor sets that were made for `other` still fit.
    ///
    /// It compares a 64-bit hash of the entry points with their workgroup sizes, inputs, outputs and
    /// the resources that each uses; of each resource's name, binding, type and layout; and of the
    /// specialization constants.
    pub fn same_interface(&self, other: &Self) -> bool {
        self.linked.interface == other.linked.interface
    }
}
