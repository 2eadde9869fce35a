#include "put.hlsli"

struct Complex {
    int re, im;
    Complex operator+(Complex other) { Complex sum = { re + other.re, im + other.im }; return sum; }
    Complex operator*(Complex other) {
        Complex product = { re * other.re - im * other.im, re * other.im + im * other.re };
        return product;
    }
    Complex operator*(int by) { Complex scaled = { re * by, im * by }; return scaled; }
    Complex operator-() { return this * -1; }
    Complex operator-(Complex other) { return this + -other; }
    bool operator==(Complex other) { return re == other.re && im == other.im; }
    bool operator<(Complex other) { return re < other.re; }
    int operator[](uint index) { return index == 0 ? re : im; }
    int operator()(int a, int b = 100) { return a * re + b * im; }
};

template<typename T> struct Log {
    T total;
    template<typename U> Log<T> operator<<(U digit) { Log<T> next = { total * 10 + digit }; return next; }
};

template<typename T> T squared(T value) { return value * value; }
void show(Complex value) { put(int2(value.re, value.im)); }

MAIN {
    Complex a = { 1, 2 }, b = { 3, 4 };
    show(a + b * a); // expect: -4 12
    show((a + b) * 3); // expect: 12 18
    show(a - b - a); // expect: -3 -4
    show(squared(b)); // expect: -7 24
    put(int4(a == b, a + a == a * 2, a < b, b < a)); // expect: 0 1 1 0
    put(int2(b[0], (a + b)[1])); // expect: 3 6
    put(int2(a(10), a(1, 1))); // expect: 210 3
    Log<int> log = { 0 };
    put((log << 1 << true << 3u).total); // expect: 113
}
