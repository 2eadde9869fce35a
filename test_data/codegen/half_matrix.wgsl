// has: MatrixStride 4
// has: OpCapability StorageBuffer16BitAccess
// lacks: UniformAndStorageBuffer16BitAccess
// lacks: StorageInputOutput16
enable f16;
@group(0) @binding(0) var<storage, read_write> m: mat2x2<f16>;

@fragment
fn main(@location(0) scale: f16) -> @location(0) vec2h {
    m = transpose(m) * 0x1p-24h;
    return m[0] * scale * -65504.0h;
}
