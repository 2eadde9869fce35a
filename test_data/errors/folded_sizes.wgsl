// The length is known although `count` is not.
// flags: --override large=0
override large: bool;
override count = 64;
var<workgroup> tile: array<u32, select(-1, count, large)>; // error: override

@compute @workgroup_size(1)
fn main() { tile[0] = 1; }
