// lacks: OpSRem
@group(0) @binding(0) var<storage, read_write> out: array<i32>;

@compute @workgroup_size(1)
fn main(@builtin(local_invocation_index) zero: u32) {
    let z = i32(zero);
    let lowest = z - 2147483647 - 1;
    out[0] = (z + 7) / z; // expect: 7
    out[1] = (z + 7) % z; // expect: 0
    out[2] = lowest / (z - 1); // expect: -2147483648
    out[3] = lowest % (z - 1); // expect: 0
    out[4] = (z - 17) % 5; // expect: -2
    out[5] = (z + 1) << (zero + 35); // expect: 8
    out[6] = abs(lowest); // expect: -2147483648
    out[7] = i32(f32(z) + 3e10); // expect: 2147483520
    out[8] = i32(u32(f32(z) - 4.0)); // expect: 0
    out[9] = clamp(z + 5, z + 9, z + 2); // expect: 2
    out[10] = extractBits(z - 1, zero + 30, zero + 9); // expect: -1
    out[11] = countLeadingZeros(z) + countTrailingZeros(z + 8); // expect: 35
    out[12] = dot4I8Packed(zero + 0xFF020180u, 0x03040501u); // expect: -118
    out[13] = i32(pack4xI8Clamp(vec4(z + 300, -300, 1, -1))); // expect: 0xFF01807F
    out[14] = i32(ldexp(1.5, i32(4))); // expect: 24
}
