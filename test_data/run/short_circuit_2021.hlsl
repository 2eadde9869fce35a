#include "short_circuit.hlsli"
// expect: 1 0  1 1  13 1  12 1  1 4
