enable f61; // error: directive
diagnostic(off, derivative_uniformty); // warning: unknown-rule
const twice = 1;
const twice = 2; // error: redeclaration
const first = second; // error: recursion
const second = first;
const uses_the_cycle = second + 1;
var no_space: f32; // error: invalid-declaration
var<uniform> unbound: f32; // error: attribute
@group(0) @binding(0) var<uniform> flag: bool; // error: invalid-type
var<private> late: array<f32, count>; // error: invalid-type
override count: u32;
@id(1) override a = 1;
@id(1) override b = 2; // error: attribute
const from_override = count; // error: not-constant
const_assert 1 + 1 == 3; // error: assertion-failed
const overflow = 1e38f * 10.0; // error: evaluation
const skipped = false && 1 / 0 == 0;
struct Loose { @align(2147483648) x: f32 } // error: evaluation
alias Huge = array<mat4x4f, 100000000>; // error: limit
requires buffer_view; // error: directive
