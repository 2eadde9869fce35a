// Locals become values, and what nothing uses is gone.
// has: OpPhi
// lacks: OpVariable %ptr_Function
// lacks: unused
// lacks: Sin
// has: %f32_6_0
// count: 1 OpCapability
@group(0) @binding(0) var<storage, read_write> unused_buffer: f32;
fn unused_function() -> f32 { return unused_buffer; }

@fragment
fn main(@location(0) x: f32) -> @location(0) vec2f {
    var factor = 2.0;
    factor *= 3.0;
    var result = vec2(x, 1e-42);
    let wasted = sin(x);
    if factor < 0.0 { result.x = unused_function(); }
    if x > 0.0 { result.y = x * factor; }
    return result;
}
