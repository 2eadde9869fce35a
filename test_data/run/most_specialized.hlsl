#include "put.hlsli"

template<typename T> struct Box { T value; };

template<typename T> struct Rank { static const int value = 0; };
template<typename T> struct Rank<Box<T> > { static const int value = 1; };
template<typename T> struct Rank<Box<Box<T> > > { static const int value = 2; };
template<typename T, int N> struct Rank<Box<vector<T, N> > > { static const int value = 3; };
template<typename T, int N> struct Rank<T[N]> { static const int value = N; };
template<typename T, int N, int M> struct Rank<T[N][M]> { static const int value = 10 * N + M; };

// A specialization belongs to the template before it, and not to a later overload.
template<typename T> int open(T it) { return 1; }
template<> int open(Box<int> it) { return 2; }
template<typename T> int open(Box<T> it) { return 3; }

template<typename T, int N> int levels(T list[N]) { return 1; }
template<typename T, int N, int M> int levels(T list[N][M]) { return 2; }

// An argument is converted to its parameter's type before it is compared.
template<uint N> struct Mask { static const int is_full = 0; };
template<> struct Mask<0xffffffff> { static const int is_full = 1; };
template<bool B> int flag() { return 0; }
template<> int flag<true>() { return 1; }

template<typename T> T same(T value) { return value; }
template<typename T> T halve(T value, uint mask) { return value / 2; }
template<typename T> T sum(T a, T b) { return a + b; }

struct Cell { int n; int get() const; int get(); };
int Cell::get() { return 1; }
int Cell::get() const { return 2; }

int high(int value) { return 0; }
int high(int64_t value) { return value >> 32; }

MAIN {
    put(int3(Rank<Box<int> >::value, Rank<Box<Box<int> > >::value, Rank<Box<int2> >::value)); // expect: 1 2 3
    put(int3(Rank<int[4]>::value, Rank<int[2][3]>::value, open((Box<int>)0))); // expect: 4 23 3
    int grid[2][2] = { 1, 2, 3, 4 };
    put(int2(levels(grid[0]), levels(grid))); // expect: 1 2
    put(int3(Mask<~0>::is_full, Mask<7>::is_full, flag<(6 & 4)>())); // expect: 1 0 1
    put(int3(same(0x80000000) >> 31, same(0x300000000) >> 32, high(0x500000000))); // expect: 1 3 5
    put(int2(halve(-4, 0xffffffff), sum(1, 0x100000000) >> 32)); // expect: -2 1
    Cell cell = { 0 };
    const Cell fixed = cell;
    put(int2(cell.get(), fixed.get())); // expect: 1 2
}
