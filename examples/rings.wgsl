override rings = 6.0;

fn palette(t: f32) -> vec3f {
    const tau = 6.2831853;
    return 0.5 + 0.5 * cos(tau * (t + vec3(0.0, 0.15, 0.3)));
}

@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    let radius = length(uv - 0.5);
    let fade = 1.0 - smoothstep(0.4, 0.5, radius);
    return vec4(palette(radius * rings) * fade, 1.0);
}
