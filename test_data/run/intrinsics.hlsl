#include "put.hlsli"
// input: -7 2

// Those whose meaning is not that of the instruction with the nearest name.
StructuredBuffer<int> input : register(t2);

MAIN {
    int i = input[0];
    uint u = input[1];
    float f = i * 0.5, whole, exponent;
    put(int4(round(f), round(f + 6), trunc(f), sign(f))); // expect: -4 2 -3 -1
    put(int3(frac(f) * 10, fmod(f, 2) * 10, ldexp(f, 2))); // expect: 5 -15 -14
    put(modf(f, whole) * 10); put(whole); // expect: -5 -3
    put(frexp(8.0 * u, exponent) * 10); put(exponent); // expect: 5 5
    put(int3(firstbithigh(i), firstbithigh(u), firstbithigh(u - 2))); // expect: 2 1 -1
    put(int2(f32tof16(f), f16tof32(0xABCD4000))); // expect: 0xC300 2
    put(int3(dot(int2(i, 1), int2(2, 3)), any(int2(0, i)), all(float2(0, f)))); // expect: -11 1 0
    put(dot4add_i8packed(0x01FF0203, 0x02020202, i)); // expect: 3
    put(D3DCOLORtoUBYTE4(float4(0, 0, 0.5 * u, 1))); // expect: 255 0 0 255
    put(unpack_s8s32(pack_clamp_s8(int4(i * 100, 200, i, 1)))); // expect: -128 127 -7 1
}
