// snapshot: stderr
@group(0) @binding(0) var<storage> items: array<f32>;

@fragment
fn main() -> vec4f { // error: interface
    float x = 1.0; // error: syntax
    let count = arrayLength(items); // error: type-mismatch
    return vec4(mod(3.0, 2.0)); // error: syntax
}
