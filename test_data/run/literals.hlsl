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

    // Spread over several components, it takes a type that holds every literal.
    bool2x2 which = { yes, no, no, yes };
    int2x2 spread = which ? (no ? 1 : 2) : 7;
    put(spread[0]); put(spread[1]); // expect: 2 7 7 2
    put(int2((which[0] ? (no ? 1 : 2) : 1.5) * 2)); // expect: 4 3
    put(int2((which[0] ? (no ? 1 : 2) : 0x300000000) >> 32)); // expect: 0 3
    put(int2(((no ? 1 : 2) + (0x300000000).xx) >> 32)); // expect: 3 3

    put(0x80000000 >> (uint)input[2]); // expect: 0x08000000
    put(0x80000000 >> input[2]); // warning: truncation
    // expect: 0xF8000000
}
