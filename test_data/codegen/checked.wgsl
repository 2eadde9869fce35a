// Two indices need a clamp, and only the first loop needs a counter.
// count: 2 UMin
// count: 2 OpPhi %u32 %u32_4294967295
// has: %u32_31
// has: %out Coherent
@group(0) @binding(0) var<storage, read_write> out: array<i32>;
var<workgroup> cells: array<i32, 8>;

@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) id: vec3u) {
    var n = out[id.x];
    while n != 1 { n = cells[n] >> id.y; }
    for (var i = 0u; i < id.z; i++) { n += cells[i & 7]; }
    out[0] = n;
}
