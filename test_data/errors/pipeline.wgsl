// flags: --freeze-overrides --override divisor=0
override divisor: i32 = 2;
override slot = 7;
var<workgroup> cells: array<i32, divisor + 4>;

@compute @workgroup_size(1)
fn main() {
    cells[0] = cells[1] / divisor; // error: override
    cells[slot] = 1; // error: override
    _ = divisor != 0 && 8 / divisor > 1;
}
