struct S { int m; };
namespace n { static const int k = 1; }

template <int N> struct Base { static const int k = N; };
struct Derived : Base<1> {
    using Base<k>::k; // error: unknown-name
};

void f() {
    S s = (s)0; // error: unknown-name
    S t;
    t.::m; // error: wrong-kind
    t.n::m; // error: wrong-kind
}
