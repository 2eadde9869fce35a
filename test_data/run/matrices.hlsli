// Each word of the input holds its own index, so what is put is where each element was found.
#include "put.hlsli"

struct Matrices {
    float first;
    float2x3 columns;
    row_major float2x3 rows;
    row_major int3x2 int_rows;
    column_major int2x3 int_columns;
    float after_columns;
    float1x3 thin;
    float last;
};
ConstantBuffer<Matrices> uniforms : register(b1);
StructuredBuffer<Matrices> storage : register(t2);
RWStructuredBuffer<Matrices> scratch : register(u3);

void show(Matrices m) {
    put(asint(m.columns[0])); put(asint(m.columns[1]));
    put(asint(m.rows[0])); put(asint(m.rows[1]));
    put(m.int_rows[2]);
    put(m.int_columns[0]); put(m.int_columns[1]); put(asint(m.after_columns));
    put(asint(m.thin[0])); put(asint(m.last));
}

// Parts that are reached in the buffer must be those of a whole copy.
#define AGREES(m, copy, one) ( \
    all(asint(m.columns[one]) == asint(copy.columns[1])) && \
    asint(m.rows[one][one + 1]) == asint(copy.rows._m12) && \
    all(m.int_rows._m21_m00 == int2(copy.int_rows[2].y, copy.int_rows[0].x)) && \
    all(m.int_columns[one] == copy.int_columns[1]) && \
    m.int_columns[one - 1][one] == copy.int_columns._12 && \
    asint(m.thin[0][one]) == asint(copy.thin._m01))

MAIN {
    Matrices a = uniforms, b = storage[0];
    show(a);
    show(b);
    put(asint(storage[1].first));

    int one = asint(storage[0].first) + 1;
    scratch[0] = a;
    scratch[0].columns[one] = a.columns[1] = float3(7, 8, 9);
    scratch[0].rows._m12_m00 = a.rows._m12_m00 = float2(5, 6);
    scratch[0].int_columns[one] = a.int_columns[1] = int3(-1, -2, -3);
    DeviceMemoryBarrier();
    Matrices original = uniforms;
    put(int3(AGREES(uniforms, original, one), AGREES(storage[0], b, one), AGREES(scratch[0], a, one)));
}
