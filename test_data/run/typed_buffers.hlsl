#include "put.hlsli"
// bind: float4-buffer 0.0..12.0
// bind: int-rw-buffer 10..14
// bind: float2-rw-buffer 20.0..24.0
// bind: int-rw-texture 30..33

Buffer<float4> wide : register(t3);
Buffer<float2> narrow : register(t3);
RWBuffer<int> integers : register(u4);
RWBuffer<float2> pairs : register(u5);
RWTexture2D<int> image : register(u6);

void negate(inout int x) { x = -x; }

MAIN {
    put(wide[1]); // expect: 4 5 6 7
    put(narrow.Load(2)); // expect: 8 9
    uint size;
    wide.GetDimensions(size);
    put(size); // expect: 3

    int old;
    integers[0] += 5;
    put(integers[1]++); // expect: 11
    negate(integers[2]);
    InterlockedMin(integers[3], -1, old);
    put(int4(integers[0], integers[1], integers[2], integers[3])); // expect: 15 12 -12 -1
    put(old); // expect: 13

    pairs[0].y = 7;
    pairs[1].yx = pairs[0];
    put(int4(pairs[0], pairs[1])); // expect: 20 7 7 20
    InterlockedCompareExchange(image[uint2(1, 0)], 31, 5, old);
    image[uint2(2, 0)] *= 2;
    put(int3(old, image[uint2(1, 0)], image.Load(int2(2, 0)))); // expect: 31 5 64
}
