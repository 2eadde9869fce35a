@group(0) @binding(0) var<storage, read_write> out: array<i32>;

fn find(limit: i32, wanted: i32) -> i32 {
    for (var i = 0; i < limit; i++) {
        for (var j = 0; j <= i; j++) {
            switch i * j {
                case 0: { continue; }
                case 4: { break; }
                default: { if i * j == wanted { return 10 * i + j; } }
            }
        }
    }
    return -1;
}

fn grade(x: i32) -> i32 {
    var result = 0;
    if x < 0 { return 9; } else if x < 10 { result = 1; } else if x < 100 { result = 2; } else { result += 3; }
    return result;
}

var<private> calls: i32;
fn counted(result: bool) -> bool { calls++; return result; }

@compute @workgroup_size(1)
fn main(@builtin(local_invocation_index) zero: u32) {
    let z = i32(zero);
    out[0] = find(z + 5, 6); // expect: 32
    out[1] = find(z + 3, 4); // expect: -1
    out[2] = grade(z - 1) * 1000 + grade(z) * 100 + grade(z + 50) * 10 + grade(z + 500); // expect: 9123

    var a = z;
    var b = 1;
    var rounds = 0;
    loop {
        var step = 1;
        if a % 2 == 1 { step = 2; continue; }
        continuing {
            let next = a + b;
            a = b;
            b = next;
            rounds += step;
            break if a > 20;
        }
    }
    out[3] = a; // expect: 21
    out[4] = rounds; // expect: 13

    var sum = 0;
    for (var i = z; i < 3; i++) {
        var fresh: array<i32, 2>;
        fresh[i % 2] += 5;
        sum += fresh[0];
    }
    out[5] = sum; // expect: 10

    _ = counted(z == 1) && counted(true);
    _ = counted(z == 0) || counted(true);
    _ = counted(z == 0) && counted(true);
    out[6] = calls; // expect: 4
}
