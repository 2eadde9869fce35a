// flags: --hlsl-version 2018
#include "short_circuit.hlsli"
// expect: 12 0  12 1  123 1  1 4
