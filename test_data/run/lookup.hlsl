#include "put.hlsli"

int origin() { return 1; }
template<typename T> struct Base {
    T value;
    int origin() { return 2; }
    T get() { return value; }
    int add(int a) { return a + value; }
};
template<typename T> struct Derived : Base<T> {
    using Base<T>::get;
    using Base<T>::add;
    int add(int a, int b) { return add(a) + b; }
    int2 both() { return int2(origin(), get()); }
};

struct Light { int power; };
template<typename T> struct Handle { T target; };
struct Scene { Handle<Light> Light; };

template<typename T> int power(T light = (Light)1) { return light.power; }
struct Lamp { int power; int color; };

MAIN {
    Derived<int> derived = { 5 };
    put(derived.both()); // expect: 1 5
    put(int2(derived.add(1), derived.add(1, 2))); // expect: 6 8
    Scene scene = { 3 };
    Lamp lamp = { 4, 0 };
    put(int2(scene.Light.target.power, power(lamp))); // expect: 3 4
    int twice = twice = 9;
    put(twice); // expect: 9
    put(int2(0x1.8p+3f, 64 * 0x1.ap-1)); // expect: 12 52
}
