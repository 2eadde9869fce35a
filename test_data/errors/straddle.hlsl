// flags: --stage compute
// Each struct is sound alone, but the second `b` would take bytes 28 to 35.
struct Part { int a; int2 b; int c[3]; };
struct Whole { Part parts[2]; };
RWStructuredBuffer<Whole> wholes; // error: layout

[numthreads(1, 1, 1)] void main() { wholes[0].parts[0].a = 1; }
