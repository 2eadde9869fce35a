// input: 11 22
// has: UMin
@group(0) @binding(0) var<storage, read_write> out: array<i32>;
@group(0) @binding(2) var<storage> given: array<i32>;
const table = array(1, 2, 3);

@compute @workgroup_size(1)
fn main(@builtin(local_invocation_index) zero: u32) {
    let far = i32(zero) + 1000000;
    var local = array(4, 5, 6);
    let copy = local;
    local[far] = 9;
    var v = vec3(1, 2, 3);
    v[-far] = 7;
    let folded = 8;
    out[0] = table[far]; // expect: 3
    out[1] = local[2] * 10 + copy[far]; // expect: 96
    out[2] = v.z; // expect: 7
    out[3] = given[far]; // expect: 0
    out[4] = copy[folded]; // expect: 6
    out[far] = 1; // expect: 1
}
