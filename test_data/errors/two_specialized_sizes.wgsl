// flags: --target-env vulkan1.2
override width = 8;
@compute @workgroup_size(width) fn wide() {} // error: target
@compute @workgroup_size(1) fn narrow() {}
