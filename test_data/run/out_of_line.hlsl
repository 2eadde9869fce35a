#include "put.hlsli"

struct A { struct Inner { int id(); }; };
struct B { struct Inner { int id(); }; };
struct Inner { int id(); };
int B::Inner::id() { return 2; }
int Inner::id() { return 3; }
int A::Inner::id() { return 1; }

template<typename T> struct Box {
    static const int tag = 1;
    T value;
    T get();
    int size() { return 4; }
};
template<> float Box<float>::get() { return -1; }
template<typename T> T Box<T>::get() { return value; }
template<> int Box<uint>::size() { return 5; }
template<> const int Box<uint>::tag = 2;

namespace space { template<typename T> struct Id { static const int value = 1; }; }
template<> struct space::Id<int> { static const int value = 2; };

MAIN {
    A::Inner a; B::Inner b; Inner c;
    put(int3(a.id(), b.id(), c.id())); // expect: 1 2 3
    Box<float> real = { 7 };
    Box<uint> whole = { 8 };
    put(int4(real.get(), whole.get(), real.size(), whole.size())); // expect: -1 8 4 5
    put(int2(Box<float>::tag, Box<uint>::tag)); // expect: 1 2
    put(int2(space::Id<uint>::value, space::Id<int>::value)); // expect: 1 2
}
