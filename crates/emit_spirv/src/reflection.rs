//! What a host must know to use a module, as plain data.
//!
//! Items refer to each other by their indices in the lists of [`Reflection`]. Sizes, offsets and
//! strides are in bytes. Serializing it gives the JSON of `--emit reflect`.

#![warn(missing_docs)]

pub use relight_hir::{Access, Interpolation, Sampling, Scalar, Stage};
use serde::{Serialize, Serializer};

use crate::Target;

/// The version of the JSON. It goes up when a field is removed or changes its meaning.
pub const VERSION: u32 = 1;

/// A module. It lists what the module declares, which leaves out what no entry point uses.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reflection {
    /// [`VERSION`].
    pub version: u32,
    /// The version of Vulkan that it is for.
    #[serde(serialize_with = "by_name")]
    pub target: Target,
    /// In the order of the source.
    pub entry_points: Vec<EntryPoint>,
    /// In the order of their sets and bindings.
    pub bindings: Vec<Binding>,
    /// Each entry point uses at most one.
    pub push_constants: Vec<Block>,
    /// What ray tracing stages read from the shader binding table.
    pub shader_records: Vec<Block>,
    /// In the order of their ids.
    pub specialization_constants: Vec<SpecializationConstant>,
    /// Each comes after those that it contains. A struct with two layouts is here twice.
    pub structs: Vec<Struct>,
    /// What the device must have.
    pub requirements: Requirements,
}

/// A function that a pipeline can start at.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its name in the module.
    pub name: String,
    /// Its stage.
    #[serde(serialize_with = "by_name")]
    pub stage: Stage,
    /// Set for compute, task and mesh shaders.
    pub workgroup_size: Option<[Size; 3]>,
    /// The subgroup size that the pipeline must be created with.
    pub subgroup_size: Option<Size>,
    /// Its execution modes, but for the workgroup size.
    pub modes: Vec<Mode>,
    /// Built-in values first, and then by location.
    pub inputs: Vec<Varying>,
    /// Likewise.
    pub outputs: Vec<Varying>,
    /// The [`Reflection::bindings`] that it uses.
    pub bindings: Vec<usize>,
    /// Which of [`Reflection::push_constants`] it uses.
    pub push_constants: Option<usize>,
    /// The [`Reflection::shader_records`] that it uses.
    pub shader_records: Vec<usize>,
}

/// A number that a pipeline may be able to change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Size {
    /// The value of the specialization constant with this id.
    Constant(u32),
    /// Computed from specialization constants. Fix those to know it.
    Computed,
    /// This number.
    #[serde(untagged)]
    Fixed(u32),
}

/// An execution mode.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mode {
    /// SPIR-V's name, such as `OutputVertices`.
    pub name: String,
    /// Its numbers.
    pub operands: Vec<u32>,
}

/// An input or output of a stage.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Varying {
    /// Its name.
    pub name: String,
    /// SPIR-V's name for it, such as `FragCoord`, if it is built in.
    pub builtin: Option<String>,
    /// Its first location, unless it is built in.
    pub location: Option<u32>,
    /// Its first component in that location.
    pub component: u32,
    /// Which input of dual-source blending it is.
    pub blend_source: Option<u32>,
    /// Its type, with the outer array of a stage that sees several vertices. Strides mean nothing.
    #[serde(rename = "type")]
    pub ty: Type,
    /// How it is interpolated, which matters for a fragment's input.
    #[serde(serialize_with = "by_name")]
    pub interpolation: Interpolation,
    /// Where it is interpolated.
    #[serde(serialize_with = "by_name")]
    pub sampling: Sampling,
    /// What it has one value for.
    pub rate: Rate,
    /// Which of a geometry shader's streams it is in.
    pub stream: u32,
}

/// What an input or output has one value for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Rate {
    /// Each vertex or fragment.
    Normal,
    /// A whole patch.
    Patch,
    /// Each primitive of a mesh.
    Primitive,
    /// Each vertex of a fragment's primitive, without interpolation.
    Vertex,
}

/// A resource that is bound through a descriptor set. Several may share one binding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Binding {
    /// Its name.
    pub name: String,
    /// Its descriptor set.
    pub set: u32,
    /// Its binding in that set.
    pub binding: u32,
    /// Its type of descriptor.
    pub descriptor: Descriptor,
    /// How many descriptors it has, or `None` if the host chooses.
    pub count: Option<u32>,
    /// What the shader is allowed to do to it.
    #[serde(serialize_with = "by_name")]
    pub access: Access,
    /// Set for uniform and storage buffers.
    pub contents: Option<Contents>,
    /// Set for images, texel buffers and input attachments.
    pub image: Option<Image>,
    /// Whether it is a sampler that compares.
    pub comparison: bool,
    /// The index of an input attachment.
    pub input_attachment: Option<u32>,
    /// Which of [`Reflection::bindings`] holds a structured buffer's counter.
    pub counter: Option<usize>,
}

/// A `VkDescriptorType`. Casting it to `i32` gives Vulkan's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Descriptor {
    Sampler = 0,
    CombinedImageSampler = 1,
    SampledImage = 2,
    StorageImage = 3,
    UniformTexelBuffer = 4,
    StorageTexelBuffer = 5,
    UniformBuffer = 6,
    StorageBuffer = 7,
    InputAttachment = 10,
    AccelerationStructure = 1_000_150_000,
}

/// The image that a binding expects.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Image {
    /// Its shape.
    pub dimension: Dimension,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether it has several samples.
    pub multisampled: bool,
    /// Whether it is declared as a depth texture, which only WGSL says.
    pub depth: bool,
    /// What the shader sees each channel as.
    #[serde(serialize_with = "by_name")]
    pub scalar: Scalar,
    /// A storage image's format by its name in WebGPU, such as `rgba8unorm`, unless any will do.
    pub format: Option<&'static str>,
}

/// The shape of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Dimension {
    #[serde(rename = "1d")]
    D1,
    #[serde(rename = "2d")]
    D2,
    #[serde(rename = "3d")]
    D3,
    Cube,
    Buffer,
    Subpass,
}

/// Memory that has no descriptor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Block {
    /// Its name.
    pub name: String,
    /// What it holds.
    pub contents: Contents,
}

/// What a buffer holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Contents {
    /// Its type.
    #[serde(rename = "type")]
    pub ty: Type,
    /// The fewest bytes to bind. That counts one element of an array whose length the buffer sets.
    pub minimum_size: u32,
}

/// A type, with its layout.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Type {
    /// An atomic is its scalar. A `bool` takes four bytes.
    Scalar {
        #[serde(serialize_with = "by_name")]
        scalar: Scalar,
    },
    Vector {
        #[serde(serialize_with = "by_name")]
        scalar: Scalar,
        length: u32,
    },
    /// Rows and columns are those of the source language.
    Matrix {
        #[serde(serialize_with = "by_name")]
        scalar: Scalar,
        rows: u32,
        columns: u32,
        /// Whether it is stored a row at a time, and not a column at a time.
        row_major: bool,
        /// From one of those to the next.
        stride: u32,
    },
    Array {
        element: Box<Type>,
        /// `None` if the size of the buffer sets it.
        length: Option<u32>,
        stride: u32,
    },
    /// One of [`Reflection::structs`].
    Struct { index: usize },
    /// Memory without a type, such as a byte-address buffer.
    Bytes {
        /// `None` if the size of the buffer sets it.
        size: Option<u32>,
    },
}

/// A struct, in one layout.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Struct {
    /// Its name, which others may have too.
    pub name: String,
    /// Its size. If it ends in an array whose length the buffer sets, the offset of that.
    pub size: u32,
    /// In the order of the source, which explicit offsets can make differ from that in memory.
    pub members: Vec<Member>,
}

/// A member of a struct.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Member {
    /// Its name.
    pub name: String,
    /// From the start of the struct.
    pub offset: u32,
    /// Its size, which is 0 for an array whose length the buffer sets.
    pub size: u32,
    /// Its type.
    #[serde(rename = "type")]
    pub ty: Type,
}

/// A constant that the pipeline can set.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SpecializationConstant {
    /// Its name.
    pub name: String,
    /// Its `constantID`.
    pub id: u32,
    /// Its type. A `bool` takes four bytes.
    #[serde(serialize_with = "by_name")]
    pub scalar: Scalar,
    /// Its value if it is not set, unless it has none or that is computed from other constants.
    pub default: Option<Number>,
    /// Whether it has no default, so that the pipeline must set it.
    pub required: bool,
}

/// The value of a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[allow(missing_docs)]
pub enum Number {
    Bool(bool),
    Integer(i128),
    Float(f64),
}

/// What a device needs beyond the target's version of Vulkan. Each list is sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Requirements {
    /// The features to enable, by the names of their members, such as `shaderFloat16`.
    pub features: Vec<String>,
    /// The device extensions to enable, without those that they depend on.
    pub extensions: Vec<String>,
    /// The properties that must be true, and the subgroup operations that must be supported.
    pub properties: Vec<String>,
    /// The module's SPIR-V capabilities.
    pub spirv_capabilities: Vec<String>,
    /// The module's SPIR-V extensions.
    pub spirv_extensions: Vec<String>,
    /// Those of both, from inline SPIR-V, whose needs are not known and so are not listed.
    pub unknown: Vec<String>,
}

trait Named: Copy {
    fn text(self) -> &'static str;
}

macro_rules! named {
    ($($name:ty),*) => {
        $(impl Named for $name {
            fn text(self) -> &'static str {
                self.name()
            }
        })*
    };
}

named!(Access, Interpolation, Sampling, Scalar, Stage, Target);

fn by_name<S: Serializer>(value: &impl Named, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(value.text())
}
