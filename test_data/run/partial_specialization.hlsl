#include "put.hlsli"

template<typename A, typename B> struct Two { static const int id = 0; };
template<typename A> struct Two<A, int> { static const int id = 1; };
template<typename A> struct Two<vector<A, 2>, int> { static const int id = 2; };
template<typename A> struct Two<A, A> { static const int id = 3; };
template<typename A> struct One { static const int id = 0; };
template<typename A, int N> struct One<A[N]> { static const int id = N; };
template<typename A, typename B> struct One<Two<A, B> > { static const int id = 10 + Two<B, A>::id; };

template<bool IS_ON> struct Enable {};
template<> struct Enable<true> { typedef int type; };
template<typename T> typename Enable<sizeof(T) == 4>::type sized(T x) { return 1; }
template<typename T> typename Enable<sizeof(T) != 4>::type sized(T x) { return 2; }

template<typename T> int late(T x) { return declared_later(x); }
struct Late { int value; };
int declared_later(Late x) { return x.value; }

MAIN {
    // The most specialized pattern that fits wins.
    put(int4(Two<int, bool>::id, Two<float, int>::id, Two<float2, int>::id, Two<bool, bool>::id)); // expect: 0 1 2 3
    put(int2(One<float[3]>::id, One<Two<int, float> >::id)); // expect: 3 11
    float2 pair = 1;
    put(int2(sized(pair.x), sized(pair))); // expect: 1 2
    Late six = { 6 };
    put(late(six)); // expect: 6
}
