#include "put.hlsli"
// input: 2
// bind: storage 0..8

StructuredBuffer<int> input : register(t2);
RWStructuredBuffer<int4> scratch : register(u3);
groupshared int3 tile;

void swap(inout int2 pair) { pair = pair.yx; }

MAIN {
    int4 v = int4(1, 2, 3, 4);
    v.wzyx = v;
    put(v); // expect: 4 3 2 1
    v.xz += v.zx * 10;
    put(v); // expect: 24 3 42 1
    v.wzy.xz = int2(7, 8);
    v.bgr[input[0]] = 9;
    put(v); // expect: 9 8 42 7
    swap(v.wx);
    put(v.yz++); put(v); // expect: 8 42  7 9 43 9
    put(v.xy = 5); // expect: 5 5
    int scalar = 1;
    scalar.x += 2;
    put(scalar.xx); // expect: 3 3

    float2x2 m = 0;
    m._m01_m10 = float2(1, 2);
    m._22_11 = m._12_21 + 2;
    m[input[0] - 1].yx *= float2(10, 100);
    put(int4(m)); // expect: 4 1 200 30
    int i = 0;
    scratch[i++].wy -= 10;
    put(scratch[0]); put(i); // expect: 0 -9 2 -7  1
    tile = 1;
    tile.zx = int2(2, 3);
    put(tile); // expect: 3 1 2
}
