#include "put.hlsli"
// input: 1..9

struct Base {
    int a;
    int name() { return 1; }
    int ask() { return name() * 100 + a; }
    void grow() { a *= 2; }
};
struct Middle : Base { int b; int name() { return 2; } };
struct Leaf : Middle { int a; int both() { return Base::name() * 10 + name(); } int later(); };
int Leaf::later() { return a + b; }
template<typename T> struct Tagged : T { int tag; };
StructuredBuffer<Leaf> input : register(t2);

int take(Base base) { return base.a; }
void clear(inout Base base) { base.a = 0; }

MAIN {
    Leaf leaf = input[1];
    put(int3(take(leaf), leaf.b, leaf.a)); // expect: 4 5 6
    // No method is virtual.
    put(int4(leaf.name(), leaf.ask(), leaf.both(), leaf.later())); // expect: 2 104 12 11
    leaf.grow();
    put(int2(((Base)leaf).a, leaf.a)); // expect: 8 6
    clear(leaf);
    put((int3)leaf); // expect: 0 5 6
    Tagged<Middle> tagged = { 7, 8, 9 };
    put(int3(tagged.ask(), tagged.b, tagged.tag)); // expect: 107 8 9
}
