// expect: 2.0 3.0 7.0 6.0
// has: %width SpecId 5
// has: %gain SpecId 0
// has: BuiltIn WorkgroupSize
@id(5) override width: u32 = 2;
override gain = 1.5;
override doubled = gain * 2.0;
override count = width * 3;
override is_wide = width > 3;
var<private> start = vec2(gain, doubled);
var<workgroup> cells: array<f32, max(count, 4)>;
@group(0) @binding(0) var<storage, read_write> out: array<f32>;

@compute @workgroup_size(width)
fn main(@builtin(local_invocation_index) lane: u32) {
    cells[lane + 1000] = 7.0;
    workgroupBarrier();
    if lane == width - 1 {
        out[0] = f32(lane + 1);
        out[1] = start.y;
        out[2] = cells[count - 1] + cells[0];
        out[3] = f32(count) + select(0.0, 0.5, is_wide);
    }
}
