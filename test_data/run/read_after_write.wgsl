// The buffers differ only in access, and a driver must not take the second for read-only.
// count: 2 OpTypeStruct
// input: 0 6
// expect: 6 7 8
@group(0) @binding(2) var<storage> input: array<u32>;
@group(0) @binding(0) var<storage, read_write> results: array<u32>;

@compute @workgroup_size(1)
fn main() {
    results[input[0]] = input[1];
    results[1] = results[0] + 1;
    results[2] = results[1] + 1;
}
