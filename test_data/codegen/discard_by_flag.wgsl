// targets: vulkan1.1 vulkan1.0 vulkan1.2
// count: 1 OpKill
// lacks: Demote
// lacks: OpExtension
@group(0) @binding(0) var<storage, read_write> out: array<i32>;

fn cut(x: f32) { if x < 0.0 { discard; } }

@fragment
fn main(@location(0) x: f32) -> @location(0) f32 {
    cut(x);
    out[0] = 1;
    return dpdx(x);
}
