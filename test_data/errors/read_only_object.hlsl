// flags: --stage compute
struct Counter { int n; void reset() { n = 0; } int get() { return n; } };
StructuredBuffer<Counter> counters;
RWStructuredBuffer<int> numbers;

void update(uint index) {
    numbers[0] = counters[index].get();
    counters[index].reset(); // error: invalid-assignment
}

[numthreads(1, 1, 1)]
void main(uint index : SV_GroupIndex) { update(index); }
