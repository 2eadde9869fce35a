// flags: --freeze-overrides
override few = 4u;
override odd = 6u;
override many = 1000000000u;
var<workgroup> cells: array<u32, few>;
var<workgroup> small: buffer<few>;
var<workgroup> ragged: buffer<odd>; // error: override
var<workgroup> huge: array<mat4x4f, many>; // error: override

fn names_no_override() {
    cells[3] = 1;
    cells[4] = 1; // error: override
    *bufferView<vec4u>(&small, 0) = vec4(1); // error: override
}

@compute @workgroup_size(1)
fn main() {
    names_no_override();
    _ = &ragged;
    _ = &huge;
}
