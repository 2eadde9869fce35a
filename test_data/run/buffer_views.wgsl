// input: 1 2 3 4 5 6 7 8
enable f16;
struct Tail { head: i32, rest: array<vec2i> }
@group(0) @binding(0) var<storage, read_write> out: buffer;
@group(0) @binding(1) var<uniform> fixed: buffer<32>;
@group(0) @binding(2) var<storage> given: buffer;

fn put(index: u32, value: i32) { *bufferView<i32>(&out, 4 * index) = value; }
fn size(bytes: ptr<uniform, buffer>) -> i32 { return i32(bufferLength(bytes)); }
fn shortened(bytes: ptr<uniform, buffer<16>>) -> i32 { return size(bytes); }
fn last(list: ptr<storage, array<vec2i>>) -> i32 { return list[arrayLength(list) - 1].y; }

@compute @workgroup_size(1)
fn main(@builtin(local_invocation_index) zero: u32) {
    put(0, i32(bufferLength(&given))); // expect: 48
    put(1, size(&fixed) * 100 + shortened(&fixed)); // expect: 3216
    put(2, bufferView<vec2i>(&fixed, zero + 20).y); // expect: 6
    put(3, last(&bufferArrayView<Tail>(&given, 8, zero + 27).rest)); // expect: 8
    put(4, *bufferView<i32>(&fixed, zero + 4000)); // expect: 8
    *bufferView<f16>(&out, zero + 22) = 1.0; // expect: 0x3C00CDCD
    put(6, i32(arrayLength(bufferView<array<u32>>(&fixed, zero + 40)))); // expect: 0
}
