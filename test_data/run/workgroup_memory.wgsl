struct Tally { hits: atomic<i32>, bins: array<array<i32, 40>, 3> }
@group(0) @binding(0) var<storage, read_write> out: array<i32>;
var<workgroup> tally: Tally;
var<workgroup> flag: i32;
var<workgroup> raw: buffer<32>;

@compute @workgroup_size(4, 2)
fn main(@builtin(local_invocation_index) lane: u32, @builtin(global_invocation_index) linear: u32) {
    atomicMax(&tally.hits, -i32(lane) - 1);
    workgroupBarrier();
    atomicAdd(&tally.hits, i32(linear));
    let total = workgroupUniformLoad(&tally.hits);
    if lane == 7 {
        var dirt = flag;
        for (var i = 0; i < 120; i++) { dirt |= tally.bins[i / 40][i % 40]; }
        out[0] = dirt | (*bufferView<array<i32>>(&raw, 0))[7]; // expect: 0
        out[1] = total; // expect: 28
        let miss = atomicCompareExchangeWeak(&tally.hits, 1, 5);
        let hit = atomicCompareExchangeWeak(&tally.hits, 28, 5);
        out[2] = i32(miss.exchanged) * 100 + i32(hit.exchanged) * 10 + atomicLoad(&tally.hits); // expect: 15
    }
}
