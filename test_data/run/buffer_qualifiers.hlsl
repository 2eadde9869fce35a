#include "put.hlsli"
// bind: storage 0..16
// bind: storage 0..16
// bind: storage 0 0 0 0
// count: 1 Coherent

// By rows, each matrix is two vectors of 16 bytes. By columns it would be three of 8.
row_major StructuredBuffer<int2x3> plain : register(t3) : register(vs, t9);
struct Buffers { row_major StructuredBuffer<int2x3> matrices; globallycoherent RWByteAddressBuffer bytes; };
Buffers buffers : register(t4);

int stride(StructuredBuffer<int2x3> buffer) { uint count, bytes; buffer.GetDimensions(count, bytes); return bytes; }

MAIN {
    put(int2(plain[1][0][1], buffers.matrices[1][0][1])); // expect: 9 9
    put(int2(stride(plain), stride(buffers.matrices))); // expect: 32 32
    buffers.bytes.Store(0, 7.xxx);
    put(buffers.bytes.Load4(0)); // expect: 7 7 7 0
}
