struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

// One triangle that covers the picture, with `uv` from 0 at the top left to 1.
@vertex
fn main(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = vec2f(f32(index & 1) * 2, f32(index & 2));
    return Varyings(vec4(uv * 2 - 1, 0, 1), uv);
}
