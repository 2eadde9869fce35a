#include "put.hlsli"
// flags: --row-major
// input: 0..64
// bind: storage 1 0 9 1  0 0 1 0
// bind: storage 0..16

cbuffer Uniforms : register(b1) {
    int2x2 by_flag;
#pragma pack_matrix(column_major)
    int2x2 by_pragma;
    row_major int2x2 by_keyword;
    float2x2 several[2];
};
typedef row_major float2x2 Rows;
struct Aliased { Rows rows; float2x2 columns; };
StructuredBuffer<Aliased> aliased : register(t2);
struct Masks { column_major bool2x2 columns; row_major bool2x2 rows; };
RWStructuredBuffer<Masks> masks : register(u3);
StructuredBuffer<column_major float2x2> bare : register(t4);

MAIN {
    put(int4(by_flag)); // expect: 0 1 4 5
    put(int4(by_pragma)); // expect: 8 12 9 13
    put(int4(by_keyword)); // expect: 16 17 20 21
    put(asint(float4(several[by_flag._m01]))); // expect: 32 36 33 37
    put(asint(float4(aliased[1].rows))); // expect: 8 9 10 11
    put(asint(float4(aliased[1].columns))); // expect: 12 14 13 15
    put(asint(float4(bare[1]))); // expect: 4 6 5 7
    put(int4(masks[0].columns)); // expect: 1 1 0 1
    put(int4(masks[0].rows)); // expect: 0 0 1 0
    masks[0].columns = masks[0].rows;
    masks[0].columns[0].x = 5;
    put(int4(masks[0].columns)); // expect: 1 0 1 0
}
