// One return to a function, one chain to an access, whole uniform vectors, no texture arguments.
// count: 1 OpReturnValue
// count: 1 OpAccessChain
// has: OpLoad %vec4_f32
// has: OpIsNan
// lacks: OpBitcast
// lacks: OpFunctionParameter %image
struct Scene { colors: array<vec4f, 2> }
@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var sky: texture_cube<f32>;
@group(0) @binding(2) var blend: sampler;

fn pick(image: texture_cube<f32>, direction: vec3f) -> f32 {
    let color = &scene.colors[1];
    if direction.z < 0.0 { return color.w; }
    return textureSampleLevel(image, blend, direction, 0.0).x;
}

@fragment
fn main(@location(0) direction: vec3f) -> @location(0) f32 {
    return bitcast<f32>(pick(sky, direction));
}
