// Whole stores leave padding as it was.
struct Cell { a: i32, @align(8) b: i32 }
struct Sheet { cells: array<Cell, 2>, m: mat2x3f }
@group(0) @binding(0) var<storage, read_write> out: Sheet;

@compute @workgroup_size(1)
fn main(@builtin(local_invocation_index) zero: u32) {
    let z = i32(zero);
    out = Sheet(array(Cell(z + 1, 2), Cell(3, 4)), mat2x3(1.0, 2.0, 3.0, 4.0, 5.0, 6.0));
    // expect: 1 0xCDCDCDCD 2 0xCDCDCDCD 3 0xCDCDCDCD 4 0xCDCDCDCD
    // expect: 1.0 2.0 3.0 0xCDCDCDCD 4.0 5.0 6.0 0xCDCDCDCD
}
