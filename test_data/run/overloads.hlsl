#include "put.hlsli"

int of(bool x) { return 1; }
int of(int x) { return 2; }
int of(uint x) { return 3; }
int of(float x) { return 4; }
int of(double x) { return 5; }
int of(int64_t x) { return 6; }
int shape(float x) { return 1; }
int shape(float3 x) { return 3; }
int shape(float2x2 x) { return 4; }
int near(uint x) { return 1; }
int near(float2 x) { return 2; }
int wide(int x) { return 1; }
int wide(double x) { return 2; }
namespace inner { int of(float x) { return 7; } int call(int x) { return of(x) * 10 + ::of(x); } }
enum Color { RED, GREEN = 5, BLUE };

MAIN {
    int i = -7;
    uint u = 2;
    float f = 0.5;
    bool b = true;
    put(int4(of(true), of(1), of(1u), of(1.0f))); // expect: 1 2 3 4
    put(int2(of(1.0L), of(1ll))); // expect: 5 6
    put(int4(of(i + u), of(i * f), of(b + b), of(i < u))); // expect: 3 4 2 1
    // A literal takes the type of the other operand.
    put(int4(of(u + 1), of(f * 2.0), of(i * 2.0), of(i << u))); // expect: 3 4 4 2
    put(int2(of(b ? i : f), of(-b))); // expect: 4 2
    put(int3(shape(i), shape(i.xxx), shape((int2x2)i))); // expect: 1 3 4
    // A splat and a promotion each beat a conversion.
    put(int2(near(f), wide(f))); // expect: 2 2
    put(inner::call(1)); // expect: 72

    put(int4(i / 2, i % 2, i >> 1, i / u)); // expect: -3 -1 -4 2147483644
    put(int3(1 / 2 * 4.0, 1 / 2.0 * 4, 10 * (-5.5 * f % 2))); // expect: 0 2 -7
    put(int3(i < u, u << 33, BLUE)); // expect: 0 4 6
    put(int3(010, 0x10, 'a')); // expect: 8 16 97
    put(int2(max(i, u), max(i, 2))); // expect: -7 2
    i *= 0.5;
    u -= 3;
    put(int2(i, u / 2)); // expect: -3 0x7FFFFFFF
}
