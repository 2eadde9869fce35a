// snapshot: stderr
@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var blend: sampler;
@group(0) @binding(2) var<uniform> enabled: u32;

fn fetch(uv: vec2f) -> vec4f {
    return textureSample(image, blend, uv);
}

@fragment
fn diverges(@location(0) uv: vec2f) {
    var edge = 0.0;
    edge = uv.x;
    if edge > 0.5 {
        _ = fetch(uv); // error: uniformity
    }
}

@fragment
fn stays_uniform(@location(0) uv: vec2f) {
    var edge = uv.x;
    edge = f32(enabled);
    if uv.y > 0.5 {
        discard;
    }
    if edge > 0.5 {
        _ = fetch(uv);
    }
}

@fragment
fn filtered(@location(0) uv: vec2f) {
    @diagnostic(off, derivative_uniformity) if uv.x > 0.5 { _ = dpdx(uv); }
    @diagnostic(warning, derivative_uniformity) if uv.x > 0.5 { _ = dpdy(uv); } // warning: uniformity
}

@compute @workgroup_size(8)
fn leaves_early(@builtin(local_invocation_index) lane: u32) {
    for (var i = 0u; i < 4u; i++) {
        workgroupBarrier(); // error: uniformity
        if i == lane { break; }
    }
}

@fragment
fn swizzles(@location(0) uv: vec2f) {
    var whole = uv;
    whole.yx = vec2f(1, 2);
    if whole.x > 0.5 { _ = dpdx(uv); }
    var part = uv.xyx;
    part.yx = vec2f(1, 2);
    if part.x > 0.5 { _ = dpdx(uv); } // error: uniformity
}
