#include "put.hlsli"
// input: 1 2
// bind: storage 10 11 | 20 21 | 30 31
// bind: float-texture 1.0 2.0 | 3.0 4.0 | 5.0 6.0 | 7.0 8.0
// bind: sampler
// bind: uniform 40..44 | 50..54

StructuredBuffer<uint> input : register(t2);
// Arrays of two types share one binding, as in a bindless engine.
[[vk::binding(3)]] StructuredBuffer<int> words[];
[[vk::binding(3)]] ByteAddressBuffer bytes[];
Texture2D<float> textures[4] : register(t4);
SamplerState nearest : register(s5);
struct Material { int4 color; };
ConstantBuffer<Material> materials[2] : register(b6);

struct Handle {
    uint index;
    ByteAddressBuffer buffer() { return bytes[NonUniformResourceIndex(index)]; }
    template<typename T> T load(uint at) { return buffer().Load<T>(at); }
};
template<typename T> struct Table {};
template<> struct Table<int> { StructuredBuffer<int> operator[](uint index) { return words[index]; } };
static const Table<int> table;

float second(Texture2D<float> all[4], uint index) { return all[index][uint2(1, 0)]; }

MAIN {
    put(words[input[0]][1]); // expect: 21
    put(bytes[input[1]].Load(0)); // expect: 30
    Handle handle = { input[1] };
    put(handle.load<int2>(0)); // expect: 30 31
    put(table[input[0]][0]); // expect: 20
    for (uint i = 0; i < 4; i++) put(textures[i].SampleLevel(nearest, 0.25, 0)); // expect: 1 3 5 7
    put(second(textures, input[1])); // expect: 6
    put(materials[input[0]].color.wx); // expect: 53 50
}
