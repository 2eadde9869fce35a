#include "put.hlsli"

static int global = 1;
groupshared int tile[2];

int sees_global(inout int x) { x = 5; return global; }
int twice(inout int a, inout int b) { a += 1; b += 10; return a * 100 + b; }
int by_value(int items[2]) { items[0] = 9; return items[0]; }
void halve(inout float x) { x /= 2; }
void split(float x, out int whole, out float2 parts) { whole = x; parts = float2(x, -x); if (x > 0) return; whole = 0; }
int digits(int a, int b, int c = 7) { return a * 100 + b * 10 + c; }
int next() { return global++; }
void set(out int x, int value) { x = value; }
void set_first(out int2 pair) { pair.x = 1; }
struct Flags { uint low : 4; uint high : 4; };
static Flags flags;
static int2 pair;
int sees_flags(inout Flags copy) { copy.low = 9; return flags.low; }
struct Counter {
    int count;
    int add(int by) { count += by; return count; }
    int against(const Counter other) { count++; return count * 100 + other.count; }
};

MAIN {
    // The callee works on a copy, which is written back when it returns.
    put(sees_global(global)); put(global); // expect: 1 5
    int x = 1;
    put(twice(x, x)); // expect: 211
    int items[2] = { 1, 2 };
    put(by_value(items)); put(items[0]); // expect: 9 1

    int odd = 7;
    halve(odd);
    put(odd); // expect: 3
    float whole;
    int3 parts = 0;
    split(2.5, whole, parts.zx);
    put(int4(whole * 2, parts)); // expect: 4 -2 0 2

    // Arguments are evaluated once each, from left to right.
    global = 1;
    put(digits(next(), next(), next())); // expect: 123
    put(digits(global, next())); // expect: 447
    int i = 0;
    tile[1] = 0;
    twice(items[i++], tile[1]);
    put(int4(i, items[0], items[1], tile[1])); // expect: 1 2 2 10
    i = 0;
    set(items[i], ++i + 6);
    put((int2)items); // expect: 7 2
    Counter counters[2] = { 10, 20 };
    put(counters[i--].add(5)); put(int2(i, counters[1].count)); // expect: 25 0 25
    put(counters[0].against(counters[0])); // expect: 1110
    flags.low = 3;
    put(digits(flags.low, flags.low++)); // expect: 337
    put(sees_flags(flags)); // expect: 4
    int2x2 grid = { 1, 2, 3, 4 };
    put(dot(grid._m00_m11, grid._m00++)); // expect: 5
    pair = 6;
    put(dot(pair.xx, pair.x++)); // expect: 72

    set_first(pair);
    put(pair); // expect: 1 6
}
