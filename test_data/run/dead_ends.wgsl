// Constructs whose ends cannot be reached, also inside a continuing block.
@group(0) @binding(0) var<storage, read_write> out: array<i32>;

fn only_returns(start: i32) -> i32 {
    var x = start;
    loop {
        loop {
            x += 3;
            if x > 10 { return x; }
        }
        let late = x;
        continuing { x = late; }
    }
}

@compute @workgroup_size(1)
fn main(@builtin(local_invocation_index) zero: u32) {
    var n = i32(zero);
    loop {
        continuing {
            switch n {
                default: { if n > 1 { n += 2; break; } else { n += 1; break; } }
            }
            loop {
                if n > 100 { break; } else { break; }
                let never = 1;
                continuing { n += never; }
            }
            break if n > 5;
        }
    }
    out[0] = n; // expect: 6
    out[1] = only_returns(n); // expect: 12
    const chosen = 2;
    switch chosen { case 1: { n = 1; } case 2, 3: { n = 20; } default: { n = 0; } }
    out[2] = n; // expect: 20
}
