#include "put.hlsli"
// bind: storage 10
// bind: storage 20
// bind: storage 30
// bind: storage 40
// bind: storage 50

struct Pair { StructuredBuffer<int> low, high; int sum() { return low[0] + high[0]; } };
struct Nothing {};
struct Material { StructuredBuffer<int> first; Nothing gap; Pair pairs[2]; };
Material material : register(t3);

int high_of(Pair pair) { return pair.high[0]; }

MAIN {
    put(int3(material.first[0], material.pairs[0].high[0], material.pairs[1].low[0])); // expect: 10 30 40
    put(int2(material.pairs[1].sum(), high_of(material.pairs[0]))); // expect: 90 30
    put(material.pairs[written - 4].high[0]); // expect: 50
}
