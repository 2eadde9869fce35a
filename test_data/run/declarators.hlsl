#include "put.hlsli"

struct Pair { static const int count = 2; float2 both; };
static Pair pair;
typedef __decltype(pair.both) Both;
template <typename T> int size() { return sizeof(T); }
template int size<float>();
int both(int first)[2] { int all[2] = { first, first + 1 }; return all; }
__decltype(1u + 1) halve(__decltype(1u) value) { return value / 2; }

MAIN {
    int i = 7;
    __decltype(i++ / 2.0) half_of = 3.5;
    put(int2(i, half_of * 2)); // expect: 7 7
    put((__decltype(i))(half_of) + __decltype(i)(1.9)); // expect: 4
    put(int3(size<__decltype(pair.both.x)>(), sizeof(Both), __decltype(pair)::count)); // expect: 4 8 2
    put(both(5)[1]); // expect: 6
    put(halve(-2)); // expect: 2147483647
}
