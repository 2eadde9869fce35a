//! What an entry point exchanges with the rest of the pipeline, as plain data.

use salsa::SalsaValue;
use smol_str::SmolStr;

use crate::{Requirements, Setting, Type};

named_enum! {
    pub enum Stage {
        Vertex = "vertex",
        Fragment = "fragment",
        Compute = "compute",
        TessControl = "tess-control",
        TessEval = "tess-eval",
        Geometry = "geometry",
        Task = "task",
        Mesh = "mesh",
        RayGeneration = "raygen",
        Intersection = "intersection",
        AnyHit = "any-hit",
        ClosestHit = "closest-hit",
        Miss = "miss",
        Callable = "callable",
    }
}

impl Stage {
    pub fn has_workgroups(self) -> bool {
        matches!(self, Self::Compute | Self::Task | Self::Mesh)
    }

    pub fn traces_rays(self) -> bool {
        self >= Self::RayGeneration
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
        CullDistances = "cull_distances",
        InvocationId = "invocation_id",
        TessLevelOuter = "tess_level_outer",
        TessLevelInner = "tess_level_inner",
        TessCoord = "tess_coord",
        Layer = "layer",
        ViewportIndex = "viewport_index",
        ViewIndex = "view_index",
        BaseVertex = "base_vertex",
        BaseInstance = "base_instance",
        DrawIndex = "draw_index",
        DeviceIndex = "device_index",
        HelperInvocation = "helper_invocation",
        StencilReference = "stencil_reference",
        Barycentrics = "barycentrics",
        LinearBarycentrics = "linear_barycentrics",
        FullyCovered = "fully_covered",
        ShadingRate = "shading_rate",
        PrimitiveShadingRate = "primitive_shading_rate",
        PointIndices = "point_indices",
        LineIndices = "line_indices",
        TriangleIndices = "triangle_indices",
        CullPrimitive = "cull_primitive",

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
    /// One value for a whole patch.
    pub patch: bool,
    /// One value for each primitive of a mesh.
    pub per_primitive: bool,
    /// A fragment's input that is not interpolated, but has a value for each vertex.
    pub per_vertex: bool,
    /// Which of a geometry shader's streams an output is in.
    pub stream: Option<u8>,
}

/// One input or output. It has either a built-in meaning or a location.
#[derive(Clone, Debug, PartialEq, Eq, Hash, SalsaValue)]
pub struct Varying<'db> {
    pub name: SmolStr,
    pub ty: Type<'db>,
    pub io: IoAttributes,
}

named_enum! {
    /// How a stage runs.
    pub enum ModeKind {
        Invocations = "invocations",
        OutputVertices = "output vertices",
        OutputPrimitives = "output primitives",
        Triangles = "triangles",
        Quads = "quads",
        Isolines = "isolines",
        SpacingEqual = "spacing equal",
        SpacingFractionalEven = "spacing fractional even",
        SpacingFractionalOdd = "spacing fractional odd",
        Clockwise = "clockwise",
        Counterclockwise = "counterclockwise",
        PointMode = "point mode",
        InputPoints = "input points",
        InputLines = "input lines",
        InputLinesAdjacency = "input lines adjacency",
        InputTrianglesAdjacency = "input triangles adjacency",
        OutputPoints = "output points",
        OutputLines = "output lines",
        OutputTriangles = "output triangles",
        OutputLineStrip = "output line strip",
        OutputTriangleStrip = "output triangle strip",
        EarlyFragmentTests = "early fragment tests",
        EarlyAndLateFragmentTests = "early and late fragment tests",
        PostDepthCoverage = "post depth coverage",
        DepthReplacing = "depth replacing",
        DepthGreater = "depth greater",
        DepthLess = "depth less",
        DepthUnchanged = "depth unchanged",
        StencilReplacing = "stencil replacing",
        StencilUnchangedFront = "stencil unchanged front",
        StencilGreaterFront = "stencil greater front",
        StencilLessFront = "stencil less front",
        StencilUnchangedBack = "stencil unchanged back",
        StencilGreaterBack = "stencil greater back",
        StencilLessBack = "stencil less back",
        PixelInterlock = "pixel interlock",
        SampleInterlock = "sample interlock",
        ShadingRateInterlock = "shading rate interlock",
        DerivativeQuads = "derivative quads",
        DerivativeLinear = "derivative linear",
        MaximalReconvergence = "maximal reconvergence",
        FullQuads = "full quads",
        PreserveDenormals = "preserve denormals",
        FlushDenormals = "flush denormals",
        PreserveSpecialFloats = "preserve special floats",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mode {
    Named(ModeKind, Option<u32>),
    /// One that the source gives by its number in the target.
    Native {
        mode: u32,
        operands: Vec<u32>,
        are_ids: bool,
    },
}

/// A function exchanges its parameters and its result, or else globals that have `io`.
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
    pub modes: Vec<Mode>,
    pub requires: Requirements,
}

impl EntryPoint<'_> {
    pub fn new(stage: Stage) -> Self {
        Self {
            stage,
            inputs: Vec::new(),
            outputs: Vec::new(),
            workgroup_size: None,
            subgroup_size: None,
            modes: Vec::new(),
            requires: Requirements::default(),
        }
    }
}

impl IoAttributes {
    /// The modes that a stage with this output must declare.
    pub fn output_modes(self) -> impl Iterator<Item = Mode> {
        let replaced = match self.builtin {
            Some(Builtin::FragDepth) => Some(ModeKind::DepthReplacing),
            Some(Builtin::StencilReference) => Some(ModeKind::StencilReplacing),
            _ => None,
        };
        let bound = self.depth_bound.map(|bound| match bound {
            DepthBound::Less => ModeKind::DepthLess,
            DepthBound::Greater => ModeKind::DepthGreater,
        });
        replaced.into_iter().chain(bound).map(|kind| Mode::Named(kind, None))
    }
}

impl std::fmt::Display for Mode {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Named(kind, None) => f.write_str(kind.name()),
            Self::Named(kind, Some(number)) => write!(f, "{} {number}", kind.name()),
            Self::Native { mode, operands, .. } => write!(f, "{mode} {operands:?}"),
        }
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
            self.patch.then(|| "patch".to_owned()),
            self.per_primitive.then(|| "per primitive".to_owned()),
            self.per_vertex.then(|| "per vertex".to_owned()),
            self.stream.map(|stream| format!("stream {stream}")),
        ];
        f.write_str(&words.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
