//! What an entry point exchanges with the rest of the pipeline, as plain data.

use salsa::SalsaValue;
use smol_str::SmolStr;

use crate::{Setting, Type};

named_enum! {
    pub enum Stage {
        Vertex = "vertex",
        Fragment = "fragment",
        Compute = "compute",
    }
}

named_enum! {
    pub enum Builtin {
        VertexIndex = "vertex_index",
        InstanceIndex = "instance_index",
        Position = "position",
        PointSize = "point_size",
        ClipDistances = "clip_distances",
        FragCoord = "frag_coord",
        FrontFacing = "front_facing",
        FragDepth = "frag_depth",
        PrimitiveIndex = "primitive_index",
        SampleIndex = "sample_index",
        SampleMask = "sample_mask",
        LocalInvocationId = "local_invocation_id",
        LocalInvocationIndex = "local_invocation_index",
        GlobalInvocationId = "global_invocation_id",
        GlobalInvocationIndex = "global_invocation_index",
        WorkgroupId = "workgroup_id",
        WorkgroupIndex = "workgroup_index",
        NumWorkgroups = "num_workgroups",
        SubgroupInvocationId = "subgroup_invocation_id",
        SubgroupSize = "subgroup_size",
        SubgroupId = "subgroup_id",
        NumSubgroups = "num_subgroups",
    }
}

named_enum! {
    pub enum Interpolation {
        Perspective = "perspective",
        Linear = "linear",
        Flat = "flat",
    }
}

named_enum! {
    pub enum Sampling {
        Center = "center",
        Centroid = "centroid",
        Sample = "sample",
    }
}

named_enum! {
    /// How a written depth compares with the fragment's own.
    pub enum DepthBound {
        Less = "less",
        Greater = "greater",
    }
}

/// What the source says about a parameter, result or member as a stage input or output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct IoAttributes {
    pub builtin: Option<Builtin>,
    pub location: Option<u32>,
    /// Which input of dual-source blending an output is.
    pub blend_source: Option<u8>,
    pub interpolation: Option<Interpolation>,
    pub sampling: Option<Sampling>,
    pub depth_bound: Option<DepthBound>,
    pub invariant: bool,
}

/// One input or output. It has either a built-in meaning or a location.
#[derive(Clone, Debug, PartialEq, Eq, Hash, SalsaValue)]
pub struct Varying<'db> {
    pub name: SmolStr,
    pub ty: Type<'db>,
    pub io: IoAttributes,
}

#[derive(Clone, Debug, PartialEq, Eq, SalsaValue)]
pub struct EntryPoint<'db> {
    pub stage: Stage,
    /// The parameters in order, with structs flattened.
    pub inputs: Vec<Varying<'db>>,
    /// The result, flattened likewise.
    pub outputs: Vec<Varying<'db>>,
    pub workgroup_size: Option<[Setting<'db>; 3]>,
    /// The subgroup size that the pipeline must be created with.
    pub subgroup_size: Option<Setting<'db>>,
}

impl EntryPoint<'_> {
    pub fn depth_output(&self) -> Option<IoAttributes> {
        self.outputs.iter().map(|it| it.io).find(|io| io.builtin == Some(Builtin::FragDepth))
    }
}

impl std::fmt::Display for IoAttributes {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let words = [
            self.builtin.map(|builtin| format!("builtin {}", builtin.name())),
            self.location.map(|location| format!("location {location}")),
            self.blend_source.map(|index| format!("blend source {index}")),
            self.interpolation.map(|it| it.name().to_owned()),
            self.sampling.map(|it| it.name().to_owned()),
            self.depth_bound.map(|it| it.name().to_owned()),
            self.invariant.then(|| "invariant".to_owned()),
        ];
        f.write_str(&words.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
