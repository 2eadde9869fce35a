// flags: -e main
// snapshot: stderr
override radius = 2.5;
var<workgroup> cells: array<f32, u32(ceil(radius))>; // error: override
@compute @workgroup_size(1) fn main() { cells[0] = 1.0; }
