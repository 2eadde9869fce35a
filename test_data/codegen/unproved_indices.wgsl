// Each index here can be out of range, and three of the loops are not known to end.
// count: 10 UMin
// count: 6 OpPhi %u32 %u32_4294967295
@group(0) @binding(0) var<storage, read_write> out: array<i32, 4>;

@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) id: vec3u) {
    for (var i = 0u; i <= 4; i++) { out[i] = 1; }
    for (var i = 0u; i < 4; i++) { out[i + 1] = 2; }
    for (var i = 0u; i < 4; i++) { out[i - 1] = 3; }
    for (var i = -1; i < 4; i++) { out[i] = 4; }
    for (var i = i32(id.x); i < 4; i++) { out[i] = 5; }
    for (var i = 3; i < 4; i += 2147483647) { out[i] = 6; }
    for (var i = 0; i < 4 && i > -9; i--) { out[i] = 7; }
    for (var i = 0; i < 4; i++) { out[i] = 0; i -= 2; }
    var last = 0u;
    for (; last < 4; last++) {}
    out[last] = 8;
    for (var i = 0u; i < 4 || id.y == 0; i++) { out[i] = 9; }
}
