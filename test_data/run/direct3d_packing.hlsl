#include "put.hlsli"
// flags: --layout dx
// validator: --scalar-block-layout
// input: 0..52
// bind: uniform 0..32

struct Inner { int x; int2 y; };
cbuffer Packed : register(b1) {
    int first, several[2], after_array;
    Inner inner;
    int after_struct;
    Inner inners[2];
    int3 triple;
    int2 pair;
    int64_t wide;
    int3x1 column;
    row_major int3x1 rows;
    int last;
};
cbuffer Placed : register(b3) {
    int single : packoffset(c2.y);
    int2 early : packoffset(c0.z);
    row_major int2x2 square : packoffset(c6);
};

MAIN {
    put(int4(first, several[0], several[1], after_array)); // expect: 0 4 8 9
    put(int4(inner.x, inner.y, after_struct)); // expect: 12 13 14 15
    put(inners[1].y); put(triple); put(pair); put((int)wide); // expect: 21 22  24 25 26  28 29  30
    put((int3)column); put((int3)rows); put(last); // expect: 32 33 34  36 40 44  45
    put(single); put(early); put(square[1]); // expect: 9  2 3  28 29
}
