// targets: vulkan1.3 vulkan1.4
// has: OpExecutionModeId %wide LocalSizeId
// has: OpExecutionMode %narrow LocalSize 1 1 1
// lacks: BuiltIn WorkgroupSize
override width = 8;
override empty = 0u;
var<workgroup> cells: array<i32, empty>;
@compute @workgroup_size(width, 2) fn wide() { cells[0] = 1; }
@compute @workgroup_size(1) fn narrow() {}
