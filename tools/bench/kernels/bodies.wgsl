@group(0) @binding(0) var<storage, read_write> bodies: array<vec4f>;
const COUNT = 2048u;

fn pull(on: vec3f, other: vec4f) -> vec3f {
    let way = other.xyz - on;
    let nearness = inverseSqrt(dot(way, way) + 0.01);
    return way * (other.w * nearness * nearness * nearness);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let place = bodies[id.x].xyz;
    var force = vec3f();
    for (var i = 0u; i < COUNT; i++) {
        force += pull(place, bodies[i]);
    }
    bodies[COUNT + id.x] = vec4f(force, 0);
}
