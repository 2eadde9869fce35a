// push: 0.0 0.0 2.5 -3.5
enable f16;
@group(0) @binding(0) var<storage, read_write> out: array<f32>;
var<immediate> given: vec4f;

@compute @workgroup_size(1)
fn main(@builtin(local_invocation_index) zero: u32) {
    let parts = modf(given[zero + 3]);
    out[0] = parts.whole; // expect: -3.0
    out[1] = parts.fract; // expect: -0.5
    let split = frexp(given.zw);
    out[2] = split.fract.x; // expect: 0.625
    out[3] = f32(split.exp.y); // expect: 2.0
    out[4] = round(given.z); // expect: 2.0
    out[5] = given.w % 2.0; // expect: -1.5
    out[6] = smoothstep(given.x + 4.0, given.x, 1.0); // expect: 0.84375
    let m = mat2x2h(mat2x2(given.zw, vec2(1.0, 2.0)));
    out[7] = f32((transpose(m + m) * vec2(1.0h, 0.5h)).x); // expect: 1.5
    out[8] = f32(f16(given.x) + 0.1h); // expect: 0.0999755859375
    var v = given;
    v.wx += vec2(1.0, 2.0);
    v.zw[zero] = 9.0;
    out[9] = dot(v, vec4(1.0, 10.0, 100.0, 1000.0)); // expect: -1598.0
}
