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

struct Digits { int operator()(int tens, int ones) { return 10 * tens + ones; } };

MAIN {
    put(int3(third::twice(4), first::twice(5), third::k)); // expect: 8 10 1
    put(own::depth); // expect: 1
    Digits digits;
    int n = 3;
    put(digits(n, n++)); // expect: 33
}
