// has: %sample Flat
// has: %id Flat
// has: %shade NoPerspective
// has: %shade Centroid
// has: %second Index 1
// has: %position Invariant
// has: BuiltIn PointSize
// has: BuiltIn ClipDistance
// has: DepthReplacing
// has: DepthGreater
// has: OpVariable %ptr_Input_array_u32_u32_1 Input
enable clip_distances, dual_source_blending, primitive_index;

struct Vertex {
    @builtin(position) @invariant position: vec4f,
    @builtin(clip_distances) planes: array<f32, 2>,
    @location(0) @interpolate(linear, centroid) shade: f32,
}
struct Pixel {
    @location(0) @blend_src(0) first: vec4f,
    @location(0) @blend_src(1) second: vec4f,
    @builtin(frag_depth, greater) depth: f32,
    @builtin(sample_mask) mask: u32,
}

@vertex fn vertex() -> Vertex { return Vertex(); }

@fragment
fn fragment(@builtin(sample_index) sample: u32, @builtin(primitive_index) id: u32, @builtin(sample_mask) mask: u32) -> Pixel {
    return Pixel(vec4f(), vec4f(), 1.0, mask & id & sample);
}
