#include "put.hlsli"
// push: 0..24
// constants: 4=9 5=1

// Push constants are laid out as storage buffers are.
struct Inner { int2 pair; bool flag; };
struct Push {
    int first;
    int several[3];
    float2x2 columns;
    Inner inner;
    [[vk::offset(64)]] row_major float2x3 rows;
};
[[vk::push_constant]] Push push;
[[vk::constant_id(4)]] const int SET = 1;
[[vk::constant_id(5)]] const bool IS_ON = false;
[[vk::constant_id(6)]] const float KEPT = 2.5;
static const int DERIVED = SET * 2;

int sum(Inner inner) { return inner.pair.x + inner.pair.y + inner.flag; }

MAIN {
    put(push.several[push.first + 2]); // expect: 3
    put(asint(float4(push.columns))); // expect: 4 6 5 7
    put(sum(push.inner)); // expect: 18
    put(asint(push.rows[push.several[0]])); // expect: 20 21 22
    put(int4(SET, IS_ON, KEPT * 2, DERIVED)); // expect: 9 1 5 18
}
