#include "put.hlsli"

static int calls;
bool call(int digit, bool result) { calls = calls * 10 + digit; return result; }
void report(int result) { put(int2(calls, result)); calls = 0; }

MAIN {
    report(call(1, false) && call(2, true));
    report(call(1, true) || call(2, false));
    report(call(1, false) ? call(2, false) : call(3, true));
    bool2 mask = bool2(true, false);
#if __HLSL_VERSION >= 2021
    report(or(call(1, true), call(2, false)));
    put(select(and(mask, true), int2(1, 2), int2(3, 4)));
#else
    put(mask && true ? int2(1, 2) : int2(3, 4));
#endif
}
