// The value is undefined, but the module must be valid.
// flags: --stage compute
RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)]
void main() { results[0] = (3).xx[2]; } // warning: evaluation
