#include "put.hlsli"

namespace first { static const int k = 1; int twice(int x) { return 2 * x; } }
namespace second { using first::twice; using first::k; }
namespace third { using second::twice; using second::k; }
// It leads back to where it began.
namespace first { using third::twice; }

// A namespace's own name hides one that it uses, whichever is declared later.
namespace own { static const int depth = 1; }
namespace used { static const int depth = 2; }
namespace own { using namespace used; }

namespace left { static const int side = 1; int pick(int) { return 1; } }
namespace right { static const int side = 2; int pick(int) { return 2; } }
struct Sides {
    int get_left() { using namespace left; return side; }
    int get_right() { using namespace right; return side; }
};

// What a directive brings in competes with the global names, and loses to nearer ones.
int pick(float) { return 3; }
namespace outer {
    static const int side = 4;
    namespace left { static const int side = 5; }
    namespace inner { using namespace right; int2 both() { return int2(pick(0.5f), side); } }
    int global_left() { using namespace ::left; return pick(0); }
}
namespace hiding { using namespace left; int pick(float) { return 6; } }

// The namespace of an argument's base is searched, beside what is in sight, and no other is.
namespace shapes { struct Shape { int n; }; int kind(Shape) { return 7; } int area(Shape) { return 8; } }
struct Square : shapes::Shape {};
namespace unrelated { int area(Square) { return 0; } }
template<typename T> int kind(T) { return 0; }

namespace extra { int corners(shapes::Shape) { return 4; } }
namespace shapes { using extra::corners; }

// A later function does not make the call in a template ambiguous.
struct Plain {};
namespace early {
    int which(Plain) { return 1; }
    template<typename T> int ask(T) { Plain plain; return which(plain); }
}
int which(Plain) { return 2; }

static const int n = 0;
template<typename T> struct Tag { T tag; };
template<typename T> struct Tagged : shapes::Shape, Tag<T> { int get() { return n; } };

struct Digits { int operator()(int tens, int ones) { return 10 * tens + ones; } };

MAIN {
    put(int3(third::twice(4), first::twice(5), third::k)); // expect: 8 10 1
    put(own::depth); // expect: 1
    Sides sides;
    put(int2(sides.get_left(), sides.get_right())); // expect: 1 2
    { using namespace left; put(pick(0)); } // expect: 1
    { using namespace right; put(pick(0)); } // expect: 2
    put(pick(0)); // expect: 3
    put(int4(outer::inner::both(), outer::global_left(), hiding::pick(0))); // expect: 3 4 1 6
    put(int2(kind((shapes::Shape)0), area((Square)0))); // expect: 7 8
    put(int2(corners((Square)0), early::ask(0))); // expect: 4 1
    put(((Tagged<int>)9).get()); // expect: 9
    Digits digits;
    int n = 3;
    put(digits(n, n++)); // expect: 33
}
