#include "put.hlsli"

// Each of these reinterprets a constant of more than 128 bits.
MAIN {
    const double infinity = asdouble(0u, 0x7FF00000u);
    put((int4)isfinite(double4(1, 2, infinity, 4))); // expect: 1 1 0 1
    uint3 low, high;
    asuint(double3(1, 2, -2), low, high);
    put(high >> 20); // expect: 1023 1024 3072
    put(low); // expect: 0 0 0
}
