#include "put.hlsli"

struct Fast {};
struct Exact { Fast parts[2]; };
int scale(int x, Fast) { return 2 * x; }
int scale(int x, Exact how) { return 1 + scale(x, how.parts[1]); }
Exact choose() { put(5); return (Exact)0; }

MAIN {
    put(scale(3, (Fast)0)); // expect: 6
    put(scale(4, choose())); // expect: 5 9
}
