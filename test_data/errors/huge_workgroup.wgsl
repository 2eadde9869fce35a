// flags: --target-env vulkan1.1
@compute @workgroup_size(65536, 65536) fn wraps_to_zero() {} // error: limit
@compute @workgroup_size(65536, 65535) fn fits() {}
