#include "put.hlsli"
// flags: --16bit-types
// input: 0x00020001 0xFFFC0003 5 6 0x40003C00 0 0 0x40080000
// bind: storage 0..12

ByteAddressBuffer input : register(t2);
RWByteAddressBuffer scratch : register(u3);

// At 0, 2, 8 and 16, and 24 bytes in all.
struct Mixed { uint16_t small; int16_t3 triple; uint64_t big; half2 pair; };
// At 0, 8 and 24, as in a structured buffer.
struct Nested { int first; int2 pairs[2]; bool flag; };
// The triples have no padding between them, and the matrix, at 32, is stored by column.
struct Tight { int3 triples[2]; row_major int2x2 grid; };

MAIN {
    put(input.Load2(8)); // expect: 5 6
    put(int2(input.Load<uint16_t>(2), input.Load<int16_t>(6))); // expect: 2 -4
    put(input.Load<double>(24)); // expect: 3
    Mixed mixed = input.Load<Mixed>(0);
    put(int4(mixed.small, mixed.triple)); // expect: 1 2 3 -4
    put(int4(mixed.big, mixed.big >> 32, mixed.pair)); // expect: 5 6 1 2
    put(sizeof(Mixed)); // expect: 24
    Nested nested = scratch.Load<Nested>(4);
    put(int4(nested.first, nested.pairs[1], nested.flag)); // expect: 1 5 6 1
    Tight tight = scratch.Load<Tight>(0);
    put(tight.triples[1]); put(tight.grid[0]); // expect: 3 4 5 8 10
    put(scratch.Load<int2x3>(0)[1]); // expect: 1 3 5

    // A narrow store leaves its neighbour alone.
    scratch.Store<uint16_t>(6, 0xABCD);
    scratch.Store<int16_t3>(10, int16_t3(-1, 1, 2));
    put(scratch.Load3(4)); // expect: 0xABCD0001 0xFFFF0002 0x00020001
    scratch.Store(16, mixed);
    put(scratch.Load4(16)); // expect: 0x00020001 0xFFFC0003 5 6
    scratch.Store<int64_t>(40, -2);
    put(scratch.Load2(40)); // expect: -2 -1
    uint old, size;
    scratch.InterlockedOr(24, 2, old);
    scratch.GetDimensions(size);
    put(int3(old, scratch.Load(24), size)); // expect: 5 7 48
}
