#include "put.hlsli"
// The buffers differ only in access, and a driver must not take the second for read-only.
// count: 3 OpTypeStruct
// input: 5 6
// bind: storage 1 2
StructuredBuffer<uint> input : register(t2);
RWStructuredBuffer<uint> scratch : register(u3);

MAIN {
    put((int)scratch[0]); // expect: 1
    scratch[input[0] - 5] = input[1];
    put((int)scratch[0]); // expect: 6
}
