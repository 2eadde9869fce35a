#include "put.hlsli"
// input: 3

cbuffer Uniforms : register(b1) { int given; };
static int calls;
int count() { return ++calls; }

// Initializers run once, in order, before the entry point, whether or not they are used.
static int first = given * 10 + count();
static int unused = count();
static const int second = first + count();
static const int table[] = { 4, 5, given };
static int zeros[2];
struct Config { static int shared_value; static const int LIMIT = 8; int own; };
int Config::shared_value = 6;
namespace space { static int first = ::first + 1; }

int remember(int x) { static int kept = x; static int visits; return kept * 10 + ++visits; }

MAIN {
    put(int3(first, second, calls)); // expect: 31 34 3
    put(int2(table[given - 1], zeros[1])); // expect: 3 0
    Config::shared_value += Config::LIMIT;
    put(int2(Config::shared_value, space::first)); // expect: 14 32
    put(remember(4)); put(remember(9)); // expect: 41 42
}
