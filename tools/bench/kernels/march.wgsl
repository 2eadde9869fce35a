@group(0) @binding(0) var<storage, read_write> pixels: array<vec4f>;
struct Hit { distance: f32, shape: u32 }

fn scene(point: vec3f) -> Hit {
    let ball = length(fract(point) - 0.5) - 0.2;
    let ground = point.y + 1 + 0.1 * sin(3 * point.x);
    if ball < ground {
        return Hit(ball, 1);
    }
    return Hit(ground, 2);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let way = normalize(vec3f(vec2f(vec2u(id.x % 128, id.x / 128)) / 64 - 1, 1));
    var travelled = 0.0;
    var hit = Hit();
    for (var i = 0; i < 96; i++) {
        hit = scene(way * travelled);
        if hit.distance < 0.001 {
            break;
        }
        travelled += hit.distance;
    }
    pixels[id.x] = vec4f(way * travelled, f32(hit.shape));
}
