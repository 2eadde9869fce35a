#include "put.hlsli"
// bind: address 0..16

struct Node { int4 values; int2 pair; int count; };
cbuffer Addresses : register(b3) { uint64_t address; };

MAIN {
    put(vk::RawBufferLoad<int>(address + 8)); // expect: 2
    put(vk::RawBufferLoad<int3>(address + 16, 16)); // expect: 4 5 6
    vk::RawBufferStore<int2>(address + 4, int2(-1, -2));
    vk::BufferPointer<Node> node = vk::BufferPointer<Node>(address);
    put(node.Get().values); // expect: 0 -1 -2 3
    node.Get().pair.y += 10;
    int old;
    InterlockedAdd(node.Get().count, 20, old);
    Node copy = vk::RawBufferLoad<Node>(address);
    put(int4(copy.pair, copy.count, old)); // expect: 4 15 26 6
    put(vk::BufferPointer<Node>((uint64_t)node + 32).Get().pair); // expect: 12 13
}
