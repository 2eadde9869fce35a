#include "put.hlsli"

enum Mode { Off, On };
enum class Kind : uint { Plain };
int which(int) { return 1; }
int which(Mode) { return 2; }
template <typename T> int general(T) { return 3; }
int general(uint) { return 4; }

MAIN {
    put(int4(which(1), which(On), general(Kind::Plain), general(1u))); // expect: 1 2 3 4
}
