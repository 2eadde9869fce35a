// flags: --target-env vulkan1.0
enable subgroups;
@group(0) @binding(0) var<storage, read_write> out: array<i32>;
@compute @workgroup_size(4) fn main() { out[0] = subgroupAdd(1); } // error: target
