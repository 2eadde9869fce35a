@group(0) @binding(0) var<storage, read_write> cells: array<f32>;
const SIDE = 256u;
var<workgroup> left: array<array<f32, 8>, 8>;
var<workgroup> right: array<array<f32, 8>, 8>;

@compute @workgroup_size(8, 8)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let row = group.x / 32 * 8 + local.y;
    let column = group.x % 32 * 8 + local.x;
    var sum = 0.0;
    for (var tile = 0u; tile < SIDE; tile += 8) {
        left[local.y][local.x] = cells[row * SIDE + tile + local.x];
        right[local.y][local.x] = cells[(SIDE + tile + local.y) * SIDE + column];
        workgroupBarrier();
        for (var i = 0u; i < 8; i++) {
            sum += left[local.y][i] * right[i][local.x];
        }
        workgroupBarrier();
    }
    cells[(2 * SIDE + row) * SIDE + column] = sum;
}
