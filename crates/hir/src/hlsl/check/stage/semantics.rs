//! What each system value means in each place.

use crate::hlsl::ty::{Element, Ty};
use crate::{Builtin, Db, DepthBound, Stage};

/// Where an input or an output is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Point {
    pub stage: Stage,
    pub is_output: bool,
    /// It is an array, with an element for each of this many vertices or primitives.
    pub count: Option<u32>,
    pub per_primitive: bool,
    pub stream: Option<u8>,
}

impl Point {
    pub fn is_patch(self) -> bool {
        self.count.is_none()
            && matches!(
                (self.stage, self.is_output),
                (Stage::TessControl, true) | (Stage::TessEval, false)
            )
    }

    fn is_fragment_input(self) -> bool {
        self.stage == Stage::Fragment && !self.is_output
    }

    /// Whether it carries a vertex between the stages before rasterization.
    fn is_vertex(self) -> bool {
        match self.stage {
            Stage::Vertex | Stage::Mesh => self.is_output && !self.per_primitive,
            Stage::TessControl => self.count.is_some(),
            Stage::TessEval | Stage::Geometry => self.is_output || self.count.is_some(),
            _ => false,
        }
    }

    /// Whether it can say something of a whole primitive.
    fn feeds_rasterizer(self) -> bool {
        self.is_output
            && (self.per_primitive
                || matches!(self.stage, Stage::Vertex | Stage::TessEval | Stage::Geometry))
    }

    /// Whether it can hold values of the user's own.
    pub fn has_locations(self) -> bool {
        self.is_output
            || self.count.is_some()
            || matches!(self.stage, Stage::Vertex | Stage::Fragment | Stage::TessEval)
    }
}

pub(super) enum Role {
    Builtin(Builtin, Option<DepthBound>),
    /// A render target.
    Target,
    /// It is passed on at a location, like any value of the user's own.
    Plain,
    /// It always reads as zero.
    Zero,
    Invalid,
}

/// `name` is in upper case, without its index.
pub(super) fn role(name: &str, point: Point) -> Role {
    use {Builtin as B, Stage as S};
    let Point { stage, is_output, .. } = point;
    let is_input_of =
        |stages: &[Stage]| !is_output && point.count.is_none() && stages.contains(&stage);
    let (in_pixel, out_of_pixel) = (point.is_fragment_input(), stage == S::Fragment && is_output);
    let in_group = is_input_of(&[S::Compute, S::Task, S::Mesh]);
    let builtin = match name {
        "SV_POSITION" if in_pixel => B::FragCoord,
        "SV_POSITION" if point.is_vertex() => B::Position,
        "SV_CLIPDISTANCE" if in_pixel || point.is_vertex() => B::ClipDistances,
        "SV_CULLDISTANCE" if in_pixel || point.is_vertex() => B::CullDistances,
        "SV_VERTEXID" if is_input_of(&[S::Vertex]) => B::VertexIndex,
        "SV_INSTANCEID" if is_input_of(&[S::Vertex]) => B::InstanceIndex,
        "SV_STARTVERTEXLOCATION" if is_input_of(&[S::Vertex]) => B::BaseVertex,
        "SV_STARTINSTANCELOCATION" if is_input_of(&[S::Vertex]) => B::BaseInstance,
        "SV_RENDERTARGETARRAYINDEX" if in_pixel || point.feeds_rasterizer() => B::Layer,
        "SV_VIEWPORTARRAYINDEX" if in_pixel || point.feeds_rasterizer() => B::ViewportIndex,
        "SV_SHADINGRATE" if in_pixel => B::ShadingRate,
        "SV_SHADINGRATE" if point.feeds_rasterizer() && stage != S::TessEval => {
            B::PrimitiveShadingRate
        }
        "SV_PRIMITIVEID"
            if is_input_of(&[S::TessControl, S::TessEval, S::Geometry, S::Fragment]) =>
        {
            B::PrimitiveIndex
        }
        "SV_PRIMITIVEID" if point.feeds_rasterizer() && matches!(stage, S::Geometry | S::Mesh) => {
            B::PrimitiveIndex
        }
        "SV_OUTPUTCONTROLPOINTID" if is_input_of(&[S::TessControl]) => B::InvocationId,
        "SV_GSINSTANCEID" if is_input_of(&[S::Geometry]) => B::InvocationId,
        "SV_DOMAINLOCATION" if is_input_of(&[S::TessEval]) => B::TessCoord,
        "SV_TESSFACTOR" if point.is_patch() => B::TessLevelOuter,
        "SV_INSIDETESSFACTOR" if point.is_patch() => B::TessLevelInner,
        "SV_VIEWID"
            if !is_output && point.count.is_none() && !matches!(stage, S::Compute | S::Task) =>
        {
            B::ViewIndex
        }
        "SV_ISFRONTFACE" if in_pixel => B::FrontFacing,
        "SV_SAMPLEINDEX" if in_pixel => B::SampleIndex,
        "SV_COVERAGE" if stage == S::Fragment => B::SampleMask,
        "SV_INNERCOVERAGE" if in_pixel => B::FullyCovered,
        "SV_BARYCENTRICS" if in_pixel => B::Barycentrics,
        "SV_CULLPRIMITIVE" if point.per_primitive => B::CullPrimitive,
        "SV_CULLPRIMITIVE" if in_pixel => return Role::Zero,
        "SV_TARGET" | "COLOR" if out_of_pixel => return Role::Target,
        "SV_DEPTH" | "DEPTH" if out_of_pixel => B::FragDepth,
        "SV_DEPTHLESSEQUAL" if out_of_pixel => {
            return Role::Builtin(B::FragDepth, Some(DepthBound::Less));
        }
        "SV_DEPTHGREATEREQUAL" if out_of_pixel => {
            return Role::Builtin(B::FragDepth, Some(DepthBound::Greater));
        }
        "SV_STENCILREF" if out_of_pixel => B::StencilReference,
        "SV_DISPATCHTHREADID" if in_group => B::GlobalInvocationId,
        "SV_GROUPID" if in_group => B::WorkgroupId,
        "SV_GROUPTHREADID" if in_group => B::LocalInvocationId,
        "SV_GROUPINDEX" if in_group => B::LocalInvocationIndex,
        "SV_POSITION"
        | "SV_CLIPDISTANCE"
        | "SV_CULLDISTANCE"
        | "SV_INSTANCEID"
        | "SV_RENDERTARGETARRAYINDEX"
        | "SV_VIEWPORTARRAYINDEX"
        | "SV_SHADINGRATE"
        | "SV_ISFRONTFACE"
            if !out_of_pixel =>
        {
            return Role::Plain;
        }
        "SV_TARGET" if is_output => return Role::Plain,
        _ if name.starts_with("SV_") => return Role::Invalid,
        _ => return Role::Plain,
    };
    Role::Builtin(builtin, None)
}

/// What `[[vk::builtin(name)]]` means.
pub(super) fn vulkan_role(name: &str, point: Point) -> Role {
    let is_input_of = |stages: &[Stage]| {
        !point.is_output && point.count.is_none() && stages.contains(&point.stage)
    };
    let builtin = match name {
        "PointSize" if point.is_vertex() => Builtin::PointSize,
        "PointSize" if point.is_fragment_input() => return Role::Zero,
        "HelperInvocation" if point.is_fragment_input() => Builtin::HelperInvocation,
        "BaseVertex" if is_input_of(&[Stage::Vertex]) => Builtin::BaseVertex,
        "BaseInstance" if is_input_of(&[Stage::Vertex]) => Builtin::BaseInstance,
        "DrawIndex" if is_input_of(&[Stage::Vertex, Stage::Task, Stage::Mesh]) => {
            Builtin::DrawIndex
        }
        "DeviceIndex" if !point.is_output && point.count.is_none() => Builtin::DeviceIndex,
        _ => return Role::Invalid,
    };
    Role::Builtin(builtin, None)
}

/// The type that Vulkan gives a built-in. That of the distances depends on how many there are.
pub(super) fn builtin_type(db: &dyn Db, builtin: Builtin) -> Ty<'_> {
    use Builtin as B;
    match builtin {
        B::Position | B::FragCoord => Ty::lanes(Element::F32, 4),
        B::TessCoord | B::Barycentrics | B::LinearBarycentrics => Ty::lanes(Element::F32, 3),
        B::PointSize | B::FragDepth => Ty::FLOAT,
        B::FrontFacing | B::HelperInvocation | B::FullyCovered | B::CullPrimitive => Ty::BOOL,
        B::GlobalInvocationId | B::WorkgroupId | B::LocalInvocationId | B::TriangleIndices => {
            Ty::lanes(Element::U32, 3)
        }
        B::LineIndices => Ty::lanes(Element::U32, 2),
        B::TessLevelOuter => Ty::array(db, Ty::FLOAT, Some(4)),
        B::TessLevelInner => Ty::array(db, Ty::FLOAT, Some(2)),
        B::SampleMask => Ty::array(db, Ty::UINT, Some(1)),
        B::ClipDistances | B::CullDistances => Ty::array(db, Ty::FLOAT, None),
        _ => Ty::UINT,
    }
}
