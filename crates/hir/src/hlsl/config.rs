//! The options that change what a unit means.

use std::fmt::Write;
use std::path::PathBuf;

use super::objects::ObjectKind;
use crate::layout::Rules;
use crate::{Binding, Stage};

/// The version of HLSL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Version {
    /// As 2018, but for `__HLSL_VERSION`.
    V2016,
    /// As 2018, but for `__HLSL_VERSION`.
    V2017,
    /// `&&`, `||` and `?:` evaluate both sides, and a `for` variable outlives its loop.
    V2018,
    /// They short-circuit, and it does not.
    #[default]
    V2021,
    /// As 2021, and a literal has a type of its own, as in C.
    V202x,
}

/// How buffers are laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// `std140` and `std430`, with vectors packed as tightly as Vulkan 1.1 allows.
    #[default]
    Relaxed,
    /// Strict `std140` and `std430`.
    Gl,
    /// As in Direct3D. The device needs `scalarBlockLayout`.
    Dx,
    /// As in C. The device needs `scalarBlockLayout`.
    Scalar,
}

/// The letter of a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RegisterClass {
    /// Constant buffers.
    B,
    /// Samplers.
    S,
    /// Read-only resources.
    T,
    /// Writable resources.
    U,
}

impl RegisterClass {
    /// The class of `b`, `s`, `t` or `u`, in either case.
    pub fn from_letter(letter: char) -> Option<Self> {
        let index = "bstu".find(letter.to_ascii_lowercase())?;
        Some([Self::B, Self::S, Self::T, Self::U][index])
    }
}

/// A descriptor heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Heap {
    /// `ResourceDescriptorHeap`.
    Resources,
    /// `SamplerDescriptorHeap`.
    Samplers,
    /// The counters of the buffers in `ResourceDescriptorHeap`.
    Counters,
}

/// What becomes of 32-bit floats that are too small to be normal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Denormals {
    /// The device decides.
    #[default]
    Any,
    /// They keep their values.
    Preserve,
    /// They become zero.
    Flush,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Config {
    pub entry: Option<String>,
    /// The entry point's name in the module, if not its own.
    pub entry_name: Option<String>,
    pub stage: Option<Stage>,
    /// Every function with a `[shader]` attribute is an entry point.
    pub is_library: bool,
    pub shader_model: Option<(u8, u8)>,
    pub spirv_version: (u8, u8),
    pub defines: Vec<(String, String)>,
    pub include_dirs: Vec<PathBuf>,
    pub version: Version,
    pub has_16_bit_types: bool,
    pub row_major: bool,
    pub row_major_byte_buffers: bool,
    pub layout: Layout,
    /// A class, a space or all of them, and what to add to the numbers of those registers.
    pub shifts: Vec<(RegisterClass, Option<u32>, u32)>,
    pub shifts_automatic_bindings: bool,
    pub default_set: u32,
    /// If there are any, every resource must have one. A class, a number and a space.
    pub register_bindings: Vec<((RegisterClass, u32, u32), Binding)>,
    pub globals_binding: Option<Binding>,
    pub heap_bindings: Vec<(Heap, Binding)>,
    pub flattens_resource_arrays: bool,
    pub unknown_image_formats: bool,
    pub alphabetical_locations: bool,
    pub reciprocal_w: bool,
    pub zero_based_vertex: bool,
    pub zero_based_instance: bool,
    pub strict_floats: bool,
    pub denormals: Denormals,
    pub maximal_reconvergence: bool,
}

impl Config {
    /// A texture buffer is stored in a storage buffer, but Direct3D packs it as constants.
    pub(super) fn rules_of(&self, kind: ObjectKind) -> Rules {
        self.rules(
            kind == ObjectKind::ConstantBuffer
                || kind == ObjectKind::TextureBuffer && self.layout == Layout::Dx,
        )
    }

    pub(super) fn rules(&self, is_uniform: bool) -> Rules {
        let [storage, uniform] = match self.layout {
            Layout::Relaxed => [Rules::RELAXED_430, Rules::RELAXED_140],
            Layout::Gl => [Rules::STD430, Rules::STD140],
            Layout::Dx => [Rules::SCALAR, Rules::REGISTERS],
            Layout::Scalar => [Rules::SCALAR; 2],
        };
        if is_uniform { uniform } else { storage }
    }

    /// The predefined macros and the user's, as source text.
    pub(super) fn macros(&self) -> String {
        const STAGES: [(&str, Option<Stage>, u8); 9] = [
            ("PIXEL", Some(Stage::Fragment), 0),
            ("VERTEX", Some(Stage::Vertex), 1),
            ("GEOMETRY", Some(Stage::Geometry), 2),
            ("HULL", Some(Stage::TessControl), 3),
            ("DOMAIN", Some(Stage::TessEval), 4),
            ("COMPUTE", Some(Stage::Compute), 5),
            ("LIBRARY", None, 6),
            ("MESH", Some(Stage::Mesh), 13),
            ("AMPLIFICATION", Some(Stage::Task), 14),
        ];
        let mut text = String::with_capacity(1024);
        let mut define = |name: &dyn std::fmt::Display, value: &dyn std::fmt::Display| {
            _ = writeln!(text, "#define {name} {value}");
        };
        for (name, _, number) in STAGES {
            define(&format_args!("__SHADER_STAGE_{name}"), &number);
        }
        let (major, minor) = self.shader_model.unwrap_or((6, 8));
        let numbers = [
            ("__hlsl_dx_compiler", 1),
            ("__spirv__", 1),
            ("__relight__", 1),
            ("__HLSL_VERSION", [2016, 2017, 2018, 2021, 2028][self.version as usize]),
            (
                "__SHADER_TARGET_STAGE",
                STAGES.iter().find(|it| it.1 == self.stage).map_or(6, |it| it.2.into()),
            ),
            ("__SHADER_TARGET_MAJOR", major.into()),
            ("__SHADER_TARGET_MINOR", minor.into()),
            ("__SPIRV_MAJOR_VERSION__", self.spirv_version.0.into()),
            ("__SPIRV_MINOR_VERSION__", self.spirv_version.1.into()),
            ("__DXC_VERSION_MAJOR", 1),
            ("__DXC_VERSION_MINOR", 9),
            ("__DXC_VERSION_RELEASE", 0),
            ("__DXC_VERSION_COMMITS", 0),
        ];
        let optional = self.has_16_bit_types.then_some(("__HLSL_ENABLE_16_BIT", 1u32));
        numbers.iter().chain(&optional).for_each(|(name, number)| define(name, number));
        for (name, value) in &self.defines {
            // The comment keeps a final backslash from joining the next line.
            define(name, &format_args!("{}/**/", value.replace(['\n', '\r'], " ") + " "));
        }
        text
    }
}
