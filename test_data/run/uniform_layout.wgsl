// Vulkan's core rules cannot lay this buffer out, yet it needs no device feature.
// input: 1.0 2.0 3.0 4.0 5.0 6.0  7.0 8.0 9.0  0x40003C00  10.0 11.0 12.0 13.0 14.0 15.0 16.0 17.0
// lacks: 16BitAccess
enable f16;
struct Packed { m: mat3x2f, list: array<f32, 3>, halves: vec2h, more: array<mat2x2f, 2> }
@group(0) @binding(0) var<storage, read_write> out: array<f32>;
@group(0) @binding(1) var<uniform> packed: Packed;

fn corner(m: ptr<uniform, mat2x2f>) -> f32 { return m[1].y; }

@compute @workgroup_size(1)
fn main(@builtin(local_invocation_index) zero: u32) {
    out[0] = packed.m[zero + 2].x; // expect: 5.0
    out[1] = (packed.m * vec3(1.0, 1.0, 1.0)).y; // expect: 12.0
    out[2] = packed.list[zero + 1]; // expect: 8.0
    out[3] = f32(packed.halves[zero + 1]); // expect: 2.0
    out[4] = corner(&packed.more[zero + 1]); // expect: 17.0
    let whole = packed;
    out[5] = whole.more[zero][0].y + f32(whole.halves.x); // expect: 12.0
}
