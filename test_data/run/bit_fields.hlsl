#include "put.hlsli"
// input: 0xABCD12F5 7 9
// bind: storage 0 0 0

enum Mode : uint { OFF, ON, AUTO };
// The third field does not fit the first word.
struct Packed { uint low : 4; uint middle : 12; uint high : 20; uint whole; };
struct Signed { int a : 3; int b : 5; };
struct Flags { Mode mode : 2; uint rest : 30; };
struct Gaps { uint a : 4; uint : 4; uint b : 4; uint : 0; uint c : 4; };
StructuredBuffer<Packed> input : register(t2);
RWByteAddressBuffer scratch : register(u3);

void increase(inout uint x) { x += 2; }

MAIN {
    Packed packed = input[0];
    put(int4(packed.low, input[0].middle, packed.high, packed.whole)); // expect: 5 0x12F 7 9
    packed.low = 0x1F;
    packed.low++;
    packed.middle -= 0x130;
    put(int3(packed.low, packed.middle, sizeof(Packed))); // expect: 0 0xFFF 12
    put(packed.low = 18); // expect: 2
    scratch.Store(0, packed);
    put(scratch.Load(0) & 0xFFFF); // expect: 0xFFF2

    Gaps gaps = { 1, 2, 3 };
    scratch.Store(0, gaps);
    put(scratch.Load2(0)); // expect: 0x201 3

    Signed s = { 3, -16 };
    s.a += 1;
    put(int2(s.a, s.b)); // expect: -4 -16
    Flags flags = (Flags)0;
    flags.mode = AUTO;
    flags.rest = 1;
    increase(flags.rest);
    put(int2(flags.mode == AUTO, flags.rest)); // expect: 1 3
}
