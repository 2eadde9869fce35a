#include "put.hlsli"

template<typename T> int kind(T value) { return 1; }
template<> int kind<float>(float value) { return 2; }
template<typename T, int N> int kind(vector<T, N> value) { return 10 * N + kind(value.x); }
int kind(bool value) { return 3; }

template<typename T, typename U = T> struct Pair { static const int id = 1; T first; U second; };
template<typename T> struct Pair<T, bool> { static const int id = 2; };
template<> struct Pair<uint, bool> { static const int id = 3; };

template<uint N> struct Factorial { static const uint value = N * Factorial<N - 1>::value; };
template<> struct Factorial<0> { static const uint value = 1; };

template<typename T, uint N = 2> struct Stack {
    T items[N];
    uint size;
    void push(T item) { items[size++] = item; }
    template<typename U> U sum() {
        U total = 0;
        for (uint i = 0; i < size; i++) total += (U)items[i];
        return total;
    }
};

template<typename T, int N> T last(T items[N]) { return items[N - 1]; }
template<typename T> T halved(T value) { return value / 2; }
template<typename T> void swap(inout T a, inout T b) { T kept = a; a = b; b = kept; }
template<bool IS_UP, int STEP> int moved(int x) { return IS_UP ? x + STEP : x - STEP; }
template<typename T> struct Signed { typedef T type; };
template<> struct Signed<uint> { using type = int; };
template<typename T> bool is_negative(T x) { return (typename Signed<T>::type)x < 0; }
template<int ID> int counted() { static int calls = 0; return ++calls; }

template<typename T> struct Constness { static const int id = 0; using plain = T; };
template<typename T> struct Constness<const T> { static const int id = 1; using plain = T; };
typedef const uint Fixed;

MAIN {
    put(int3(Constness<int>::id, Constness<const int>::id, Constness<Fixed>::id)); // expect: 0 1 1
    put(Constness<Constness<const int>::plain>::id); // expect: 0
    float real = 7;
    int whole = 7;
    put(int3(kind(whole), kind(real), kind(true))); // expect: 1 2 3
    put(int2(kind(real.xxx), kind(whole.xx))); // expect: 32 21
    put(kind<float>(whole)); // expect: 2
    put(int3(Pair<int>::id, Pair<int, bool>::id, Pair<uint, bool>::id)); // expect: 1 2 3
    put(Factorial<5>::value); // expect: 120

    Stack<float, 3> stack = (Stack<float, 3>)0;
    stack.push(1.5);
    stack.push(2.5);
    put(int2(stack.sum<float>(), stack.sum<int>())); // expect: 4 3
    put(int2(sizeof(Stack<int>), sizeof(Stack<Pair<int>, 3>))); // expect: 12 28

    int items[] = { 4, 5, 6 };
    put(last(items)); // expect: 6
    put(int2(10 * halved(real), 10 * halved(whole))); // expect: 35 30
    Pair<int, float> a = { 1, 2 }, b = { 3, 4 };
    swap(a, b);
    put(int2(a.first, b.second)); // expect: 3 2
    put(int2(moved<true, 3>(10), moved<(1 > 2), 2 * 2>(10))); // expect: 13 6
    put(is_negative(0xFFFFFFFFu)); // expect: 1
    put(counted<0>()); put(counted<0>()); put(counted<1>()); // expect: 1 2 1
}
