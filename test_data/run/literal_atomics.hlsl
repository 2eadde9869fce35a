#include "put.hlsli"
// bind: storage -1 -1 3

RWByteAddressBuffer words : register(u3);

// A literal compares as unsigned, unless it is negative.
MAIN {
    words.InterlockedMin(0, 5);
    words.InterlockedMax(4, 5);
    words.InterlockedMin(8, -2);
    put(words.Load3(0)); // expect: 5 -1 -2
}
