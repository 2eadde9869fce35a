#include "put.hlsli"
// input: 0.0..8.0

typedef row_major float2x2 Written;
#pragma pack_matrix(row_major)
typedef float2x2 Captured;
#pragma pack_matrix(column_major)

cbuffer Block : register(b1) { Captured captured; };
StructuredBuffer<Written> stored : register(t2);

MAIN {
    put(captured[0]); // expect: 0 1
    put(stored[1][0]); // expect: 4 5
}
