// Returns from branches need no construct to break from.
// lacks: OpSwitch
@group(0) @binding(0) var<storage, read_write> out: array<i32>;

fn grade(x: i32) -> i32 {
    var y = 1;
    if x < 0 {
        y = 5;
        if x < -9 { return y; } else { return -y; }
    } else if x == 0 {
        y = 6;
        return 0;
    } else {
        y += 10;
    }
    if false { return 3; }
    y += 100;
    if x > 9 { return y + 1000; }
    return y;
}

fn note(x: i32) {
    if x == 0 { return; }
    out[5] += x;
    if x > 1 { out[5] *= 2; return; }
}

@compute @workgroup_size(1)
fn main(@builtin(local_invocation_index) index: u32) {
    let zero = i32(index);
    out[0] = grade(zero - 10); // expect: 5
    out[1] = grade(zero - 1); // expect: -5
    out[2] = grade(zero); // expect: 0
    out[3] = grade(zero + 1); // expect: 111
    out[4] = grade(zero + 10); // expect: 1111
    out[5] = 0;
    note(zero); note(zero + 1); note(zero + 2); // expect: 6
}
