use std::path::PathBuf;

use crate::Target;

/// A stage of the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Stage {
    Vertex,
    Fragment,
    Compute,
}

/// A stage of compilation as text, for people who are debugging a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum View {
    /// The checked tree, with lines and types, and then each entry point's interface.
    Ast,
    /// The SSA.
    Ir,
    /// The SSA as a Graphviz graph.
    Dot,
    /// The module, in the syntax that `spirv-as` reads.
    Assembly,
}

/// How to compile. The default is every entry point, for Vulkan 1.1, with all safety checks.
///
/// ```
/// use relight::{Options, Target};
///
/// let options = Options::default().entry("main").target(Target::Vulkan1_3).strip(true);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Options {
    pub(crate) entry: Option<String>,
    pub(crate) stage: Option<Stage>,
    pub(crate) target: Target,
    pub(crate) overrides: Vec<(String, f64)>,
    pub(crate) freeze_overrides: bool,
    pub(crate) unchecked: bool,
    pub(crate) strip: bool,
    pub(crate) flip_y: bool,
    pub(crate) point_size: bool,
    pub(crate) clamp_depth: bool,
    defines: Vec<(String, String)>,
    include_dirs: Vec<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            entry: None,
            stage: None,
            target: Target::default(),
            overrides: Vec::new(),
            freeze_overrides: false,
            unchecked: false,
            strip: false,
            flip_y: false,
            point_size: true,
            clamp_depth: false,
            defines: Vec::new(),
            include_dirs: Vec::new(),
        }
    }
}

impl Options {
    /// Compiles only the entry point of this name.
    pub fn entry(self, name: impl Into<String>) -> Self {
        Self { entry: Some(name.into()), ..self }
    }

    /// Compiles only the entry points of this stage.
    pub fn stage(self, stage: Stage) -> Self {
        Self { stage: Some(stage), ..self }
    }

    /// Sets the version of Vulkan.
    pub fn target(self, target: Target) -> Self {
        Self { target, ..self }
    }

    /// Fixes an `override`, given by name or by `@id`. For a `bool`, anything but zero is true.
    pub fn override_value(mut self, key: impl Into<String>, value: impl Into<f64>) -> Self {
        self.overrides.push((key.into(), value.into()));
        self
    }

    /// Fixes the other overrides at their defaults, and reports every pipeline-creation error.
    pub fn freeze_overrides(self, freeze_overrides: bool) -> Self {
        Self { freeze_overrides, ..self }
    }

    /// Leaves out the clamping of indices and the bounding of loops.
    pub fn unchecked(self, unchecked: bool) -> Self {
        Self { unchecked, ..self }
    }

    /// Leaves out names.
    pub fn strip(self, strip: bool) -> Self {
        Self { strip, ..self }
    }

    /// Negates the Y of a vertex's position. Leave it off if the viewport's height is negative.
    pub fn flip_y(self, flip_y: bool) -> Self {
        Self { flip_y, ..self }
    }

    /// Whether vertex shaders write a point size of 1, which drawing points needs. On by default.
    pub fn point_size(self, point_size: bool) -> Self {
        Self { point_size, ..self }
    }

    /// Clamps the depth that a fragment shader writes to the range 0 to 1.
    pub fn clamp_depth(self, clamp_depth: bool) -> Self {
        Self { clamp_depth, ..self }
    }

    /// Defines a macro. WGSL has none, so it is not affected.
    pub fn define(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.defines.push((name.into(), value.into()));
        self
    }

    /// Adds a folder to search for included files. WGSL includes none, so it is not affected.
    pub fn include_dir(mut self, path: impl Into<PathBuf>) -> Self {
        self.include_dirs.push(path.into());
        self
    }
}
