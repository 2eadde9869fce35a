@group(0) @binding(0) var<storage, read_write> keys: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var run: array<f32, 16>;
    for (var i = 0u; i < 16; i++) {
        let key = keys[id.x * 16 + i];
        var at = i;
        while at > 0 && run[at - 1] > key {
            run[at] = run[at - 1];
            at--;
        }
        run[at] = key;
    }
    for (var i = 0u; i < 16; i++) {
        keys[id.x * 16 + i] = run[i];
    }
}
