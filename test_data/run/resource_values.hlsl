#include "put.hlsli"
// input: 0 1
// bind: storage 10 11
// bind: storage 20 21
// bind: float-texture 1.0 2.0
// bind: float-texture 3.0 4.0

StructuredBuffer<uint> input : register(t2);
RWStructuredBuffer<int> a : register(u3);
RWStructuredBuffer<int> b : register(u4);
Texture2D<float> dark : register(t5);
Texture2D<float> light : register(t6);

struct Cursor {
    RWStructuredBuffer<int> buffer;
    uint at;
    int next() { return buffer[at++]; }
};
struct Layers { Texture2D<float> each[2]; };
static RWStructuredBuffer<int> current = b;

Cursor start(RWStructuredBuffer<int> buffer) { Cursor cursor = { buffer, 0 }; return cursor; }
Texture2D<float> choose(bool is_light) { if (is_light) return light; return dark; }
void fetch(out Texture2D<float> texture) { texture = light; }
float refetch(Texture2D<float> texture) { fetch(texture); return texture[uint2(0, 0)]; }
int head() { return current[0]; }

MAIN {
    RWStructuredBuffer<int> local = a;
    put(local[1]); // expect: 11
    local = b;
    put(local[1]); // expect: 21
    Cursor cursor = start(a), copy = cursor;
    copy.buffer = b;
    put(cursor.next()); put(cursor.next()); put(copy.next()); // expect: 10 11 20
    put(head()); // expect: 20
    current = a;
    put(head()); // expect: 10
    Texture2D<float> fetched;
    fetch(fetched);
    put(fetched[uint2(0, 0)]); // expect: 3
    Texture2D<float> replaced = dark;
    put(replaced[uint2(1, 0)]); // expect: 2
    fetch(replaced);
    put(int2(replaced[uint2(1, 0)], refetch(dark))); // expect: 4 3

    // From here on, the input decides which resource it is.
    put(int2(choose(input[0])[uint2(1, 0)], choose(input[1])[uint2(1, 0)])); // expect: 2 4
    Layers layers = { light, dark };
    put(layers.each[input[1]].Load(0)); // expect: 1
    for (uint i = 0; i <= input[1]; i++) {
        local[0] += 100 * (i + 1);
        local = a;
    }
    put(int2(a[0], b[0])); // expect: 210 120
    if (input[1]) current = b;
    int old;
    InterlockedAdd(current[1], 5, old);
    put(int3(old, a[1], b[1])); // expect: 21 11 26
}
