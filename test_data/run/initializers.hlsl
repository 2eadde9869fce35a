#include "put.hlsli"

struct Inner { float x; int2 pair; };
struct Outer { Inner inners[2]; bool flag; };
struct Flat { int a, b, c; };
static int calls;
int2 next() { calls++; return int2(calls, -calls); }

MAIN {
    // Braces say nothing: a list is its scalars in order, each converted on its own.
    Inner inner = { 1.5, 2.5, 3 };
    Outer outer = { inner, { float2(4, 5) }, { 6, 7 } };
    put(int4(outer.inners[0].x * 2, outer.inners[0].pair, outer.flag)); // expect: 3 2 3 1
    put((int3)outer.inners[1]); // expect: 4 5 6
    int2 sized[] = { inner, next(), 9 };
    put(int4(sized[1], sized[2])); put(int2(calls, sizeof(sized))); // expect: 3 1 -1 9  1 24
    int2x3 m = { next(), next(), inner.pair };
    put(m[0]); put(m[1]); // expect: 2 -2 3  -3 2 3

    Outer filled = (Outer)2.5;
    put(int3(filled.inners[1].x * 2, filled.inners[1].pair.y, filled.flag)); // expect: 5 2 1
    Flat once = (Flat)next().x;
    put(int4(once.a, once.b, once.c, calls)); // expect: 4 4 4 4
    Flat cut = (Flat)outer;
    put(int3(cut.a, cut.b, cut.c)); // expect: 1 2 3
    int grid[2][2] = (int[2][2])int4(1, 2, 3, 4);
    put(grid[1][0]); // expect: 3
    float2 pairs[2] = (float2[2])grid;
    put(pairs[1]); // expect: 3 4
    put((int2)float3(-1.9, 1.9, 5)); // expect: -1 1
    put((bool3)float3(0, 0.25, -0.0)); // expect: 0 1 0
}
