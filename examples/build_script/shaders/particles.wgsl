struct Particle {
    position: vec3f,
    velocity: vec3f,
}

@group(0) @binding(1) var<storage, read_write> particles: array<Particle>;

@compute @workgroup_size(64)
fn advance(@builtin(global_invocation_id) id: vec3u) {
    particles[id.x].position += particles[id.x].velocity;
}
