// snapshot: ast ir spvasm dot
struct Light { direction: vec3f, steps: u32 }
@group(0) @binding(0) var<uniform> light: Light;
override ambient = 0.125;

fn falloff(distance: f32) -> f32 {
    var level = 1.0;
    for (var i = 0u; i < light.steps; i++) {
        level *= distance;
    }
    return level;
}

@fragment
fn main(@location(0) normal: vec3f) -> @location(0) vec4f {
    let facing = dot(normal, light.direction);
    var level = ambient;
    if facing > 0.0 {
        level += falloff(facing);
    }
    return vec4(level);
}
