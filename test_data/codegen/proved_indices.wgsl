// No index here needs a clamp, and no loop a counter.
// lacks: UMin
// lacks: %u32_4294967295
@group(0) @binding(0) var<storage, read_write> out: array<i32, 16>;

@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) id: vec3u) {
    for (var row = 0; row < 4; row++) {
        for (var column = id.x; column <= 3; column++) {
            out[u32(row) * 4 + column] = out[column / 2];
        }
    }
    var at = id.y;
    while at > 0 && out[at & 15] != 0 && at < 16 {
        out[at] = 0;
        at--;
    }
}
