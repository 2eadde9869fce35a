use std::path::{Path, PathBuf};

use relight_hir::Binding;
use relight_hir::hlsl::Config;

use crate::{Denormals, Heap, HlslVersion, Layout, RegisterClass, Stage, Target};

/// A source language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Language {
    Wgsl,
    Hlsl,
}

impl Language {
    /// HLSL for the extensions `hlsl`, `hlsli`, `fx` and `fxh`, and otherwise WGSL.
    pub fn of(path: &Path) -> Self {
        let has = |extension| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension));
        if ["hlsl", "hlsli", "fx", "fxh"].into_iter().any(has) { Self::Hlsl } else { Self::Wgsl }
    }
}

/// The stage that a name such as `x.frag.hlsl` or `x.frag` says.
fn stage_of(path: &Path) -> Option<Stage> {
    const NAMES: [&str; 14] = [
        "vert vs", "frag ps", "comp cs", "tesc hs", "tese ds", "geom gs", "task as", "mesh ms",
        "rgen", "rint", "rahit", "rchit", "rmiss", "rcall",
    ];
    let is_named = |names: &str| {
        path.file_name().and_then(|it| it.to_str()).is_some_and(|it| {
            it.split('.')
                .skip(1)
                .any(|part| names.split(' ').any(|name| part.eq_ignore_ascii_case(name)))
        })
    };
    Stage::ALL.iter().zip(NAMES).find(|it| is_named(it.1)).map(|it| *it.0)
}

/// A module as text: a stage of its compilation, or something for the host.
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
    /// The module's [`Reflection`](crate::reflection::Reflection), as JSON.
    Reflection,
    /// Rust source with the words, constants for the bindings, and structs that match the buffers.
    Rust,
    /// A C header with the words, in an array that [`Options::array_name`] names.
    C,
    /// The same as an array of bytes, which is what DXC's `-Fh` writes.
    CBytes,
}

/// How to compile. The default is every entry point, for Vulkan 1.1, with all safety checks.
///
/// ```
/// use relight::{Options, Target};
///
/// let options = Options::default().entry("main").target(Target::Vulkan1_3).strip(true);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Options {
    pub(crate) entry: Option<String>,
    pub(crate) stage: Option<Stage>,
    pub(crate) target: Target,
    pub(crate) overrides: Vec<(String, f64)>,
    pub(crate) freeze_overrides: bool,
    pub(crate) unchecked: bool,
    pub(crate) strip: bool,
    pub(crate) debug_info: bool,
    pub(crate) array_name: Option<String>,
    pub(crate) flip_y: bool,
    pub(crate) point_size: Option<bool>,
    pub(crate) clamp_depth: bool,
    pub(crate) language: Option<Language>,
    pub(crate) extensions: Vec<String>,
    pub(crate) keep_unused_resources: bool,
    pub(crate) confined_to: Vec<PathBuf>,
    pub(crate) hlsl: Config,
    /// The first include folder is only a project's default, which a `wesl.toml` overrules.
    pub(crate) has_default_root: bool,
}

impl Options {
    pub(crate) fn hlsl_config(&self, path: &Path) -> Config {
        let stage = self.stage.or_else(|| stage_of(path).filter(|_| !self.hlsl.is_library));
        Config {
            entry: self.entry.clone(),
            stage,
            spirv_version: self.target.spirv_version(),
            ..self.hlsl.clone()
        }
    }

    fn with_hlsl(mut self, change: impl FnOnce(&mut Config)) -> Self {
        change(&mut self.hlsl);
        self
    }

    /// Sets the language, which otherwise goes [by the file's extension](Language::of).
    pub fn language(self, language: Language) -> Self {
        Self { language: Some(language), ..self }
    }

    /// Allows a SPIR-V extension, or with `KHR` all of those. Once one is named, no other is allowed.
    pub fn allow_extension(mut self, name: impl Into<String>) -> Self {
        self.extensions.push(name.into());
        self
    }

    /// Compiles only the entry point of this name. For HLSL the default is `main`.
    pub fn entry(self, name: impl Into<String>) -> Self {
        Self { entry: Some(name.into()), ..self }
    }

    /// Compiles only the entry points of this stage. For HLSL, it is the stage to compile for.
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

    /// Embeds the source, and the line of each instruction. No path in it is absolute.
    pub fn debug_info(self, debug_info: bool) -> Self {
        Self { debug_info, ..self }
    }

    /// Names the array of [`View::C`]. The default for `blur.wgsl` is `blur_spv`.
    pub fn array_name(self, name: impl Into<String>) -> Self {
        Self { array_name: Some(name.into()), ..self }
    }

    /// Negates the Y of a vertex's position. Leave it off if the viewport's height is negative.
    pub fn flip_y(self, flip_y: bool) -> Self {
        Self { flip_y, ..self }
    }

    /// Whether vertex shaders write a point size of 1, which drawing points needs. By default,
    /// those in WGSL do.
    pub fn point_size(self, point_size: bool) -> Self {
        Self { point_size: Some(point_size), ..self }
    }

    /// Clamps the depth that a fragment shader writes to the range 0 to 1.
    pub fn clamp_depth(self, clamp_depth: bool) -> Self {
        Self { clamp_depth, ..self }
    }

    /// Defines a macro, or for WGSL a feature that `@if` can test: `1`, `true`, `0` or `false`.
    /// It replaces an earlier one of the same name.
    pub fn define(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        let name = name.into();
        self.hlsl.defines.retain(|it| it.0 != name);
        self.hlsl.defines.push((name, value.into()));
        self
    }

    /// Adds a folder to search for included files. For WGSL, the first is the root of `package::`.
    pub fn include_dir(mut self, path: impl Into<PathBuf>) -> Self {
        self.hlsl.include_dirs.push(path.into());
        self
    }

    /// Lets includes and imports read this folder and those below it. Once one is named, they read
    /// no other, whether by `..`, an absolute path, a link or a `wesl.toml`.
    pub fn confine_to(mut self, folder: impl Into<PathBuf>) -> Self {
        self.confined_to.push(folder.into());
        self
    }
}

/// Options that only HLSL has. The names of DXC's flags are in `docs/hlsl.md`.
impl Options {
    /// Compiles every function that has a `[shader]` attribute.
    pub fn library(self, is_library: bool) -> Self {
        self.with_hlsl(|it| it.is_library = is_library)
    }

    /// Sets the version of the language.
    pub fn hlsl_version(self, version: HlslVersion) -> Self {
        self.with_hlsl(|it| it.version = version)
    }

    /// Makes `half` and the types of minimum precision 16 bits wide, and allows `int16_t` and its like.
    pub fn types_of_16_bits(self, enable: bool) -> Self {
        self.with_hlsl(|it| it.has_16_bit_types = enable)
    }

    /// Stores matrices row by row, unless their declarations say otherwise.
    pub fn row_major(self, row_major: bool) -> Self {
        self.with_hlsl(|it| it.row_major = row_major)
    }

    /// Stores matrices row by row in byte-address buffers.
    pub fn row_major_byte_buffers(self, row_major: bool) -> Self {
        self.with_hlsl(|it| it.row_major_byte_buffers = row_major)
    }

    /// Sets how buffers are laid out.
    pub fn layout(self, layout: Layout) -> Self {
        self.with_hlsl(|it| it.layout = layout)
    }

    /// Applies the shifts to resources that have no register, too.
    pub fn shift_automatic_bindings(self, shift: bool) -> Self {
        self.with_hlsl(|it| it.shifts_automatic_bindings = shift)
    }

    /// Sets the descriptor set of resources that name none.
    pub fn default_set(self, set: u32) -> Self {
        self.with_hlsl(|it| it.default_set = set)
    }

    /// Gives each element of an array of resources a binding of its own.
    pub fn flatten_resource_arrays(self, flatten: bool) -> Self {
        self.with_hlsl(|it| it.flattens_resource_arrays = flatten)
    }

    /// Gives writable textures no format, unless they have `[[vk::image_format]]`.
    pub fn unknown_image_formats(self, unknown: bool) -> Self {
        self.with_hlsl(|it| it.unknown_image_formats = unknown)
    }

    /// Gives inputs and outputs their locations in the order of their semantics.
    pub fn alphabetical_locations(self, alphabetical: bool) -> Self {
        self.with_hlsl(|it| it.alphabetical_locations = alphabetical)
    }

    /// Gives the `w` of a pixel shader's `SV_Position` as Direct3D does, which is Vulkan's reciprocal.
    pub fn reciprocal_w(self, reciprocal: bool) -> Self {
        self.with_hlsl(|it| it.reciprocal_w = reciprocal)
    }

    /// Counts `SV_VertexID` from zero, whatever the base vertex of the draw.
    pub fn zero_based_vertex(self, zero_based: bool) -> Self {
        self.with_hlsl(|it| it.zero_based_vertex = zero_based)
    }

    /// Counts `SV_InstanceID` from zero, whatever the first instance of the draw.
    pub fn zero_based_instance(self, zero_based: bool) -> Self {
        self.with_hlsl(|it| it.zero_based_instance = zero_based)
    }

    /// Treats everything as `precise`, and keeps infinities, NaNs and signed zeros.
    pub fn strict_floats(self, strict: bool) -> Self {
        self.with_hlsl(|it| it.strict_floats = strict)
    }

    /// Sets what becomes of denormal floats.
    pub fn denormals(self, denormals: Denormals) -> Self {
        self.with_hlsl(|it| it.denormals = denormals)
    }

    /// Asks the device to keep the lanes of a wave together wherever it can.
    pub fn maximal_reconvergence(self, enable: bool) -> Self {
        self.with_hlsl(|it| it.maximal_reconvergence = enable)
    }

    /// Sets what `__SHADER_TARGET_MAJOR` and `__SHADER_TARGET_MINOR` are. The default is 6.8.
    pub fn shader_model(self, major: u8, minor: u8) -> Self {
        self.with_hlsl(|it| it.shader_model = Some((major, minor)))
    }

    /// Gives the entry point another name in the module.
    pub fn rename_entry(self, name: impl Into<String>) -> Self {
        self.with_hlsl(|it| it.entry_name = Some(name.into()))
    }

    /// Adds to the numbers of a class of registers, in one space or in all, to get their bindings.
    pub fn shift(self, class: RegisterClass, space: Option<u32>, by: u32) -> Self {
        self.with_hlsl(|it| it.shifts.push((class, space, by)))
    }

    /// Binds the register of a class, a number and a space. Once one is bound, all must be.
    pub fn bind_register(
        self,
        register: (RegisterClass, u32, u32),
        set: u32,
        binding: u32,
    ) -> Self {
        self.with_hlsl(|it| it.register_bindings.push((register, Binding { set, binding })))
    }

    /// Binds `$Globals`.
    pub fn bind_globals(self, set: u32, binding: u32) -> Self {
        self.with_hlsl(|it| it.globals_binding = Some(Binding { set, binding }))
    }

    /// Binds a descriptor heap.
    pub fn bind_heap(self, heap: Heap, set: u32, binding: u32) -> Self {
        self.with_hlsl(|it| it.heap_bindings.push((heap, Binding { set, binding })))
    }

    /// Declares every resource in the module, whether or not it is used.
    pub fn keep_unused_resources(self, keep_unused_resources: bool) -> Self {
        Self { keep_unused_resources, ..self }
    }
}
