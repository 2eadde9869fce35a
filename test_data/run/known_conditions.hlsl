// A condition that is found to be constant only in SSA chooses every lane.
#include "put.hlsli"

MAIN {
    bool yes = true, no = false;
    put(yes ? int3(1, 2, 3) : int3(4, 5, 6)); // expect: 1 2 3
    put(select(yes, int2(1, 2), int2(4, 5))); // expect: 1 2
    put(select(no, int2(1, 2), int2(4, 5))); // expect: 4 5
}
