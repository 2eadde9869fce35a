#include "put.hlsli"
// input: 0 1 4
StructuredBuffer<int> input : register(t2);

MAIN {
    // A choice between literals has no width until it is used.
    bool no = input[0], yes = input[1];
    int64_t wide = yes ? -1 : (input[1] ? 2 : 0x80000000);
    put(int2(wide, wide >> 32)); // expect: -1 -1
    double tenth = no ? 0.5 : input[0] ? 0.4 : input[1] ? (input[0] ? 0.3 : 0.1) : 0.2;
    put(tenth == 0.1l); // expect: 1
    int steps = 0;
    put(yes ? 1 : steps++ ? 2 : 3); put(no ? 1 : steps++ ? 2 : 3); put(steps); // expect: 1 3 1

    put(0x80000000 >> (uint)input[2]); // expect: 0x08000000
    put(0x80000000 >> input[2]); // warning: truncation
    // expect: 0xF8000000
}
