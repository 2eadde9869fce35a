#include "put.hlsli"

template<typename T> void products() {
    matrix<T, 2, 3> a = { 1, 2, 3, 4, 5, 6 };
    matrix<T, 1, 3> row = { 1, 10, 100 };
    put(mul(a, vector<T, 3>(1, 10, 100)));
    put(mul(vector<T, 2>(1, 10), a));
    put(int4(mul(a, transpose(a))));
    put(int2(mul(row, transpose(a))));
    put(mul(transpose(row), row)[1]);
    put((a * a - 1)[1]);
    put(int4((matrix<T, 2, 2>)a));
}

MAIN {
    products<float>(); // expect: 321 654  41 52 63  14 32 32 77  321 654  10 100 1000  15 24 35  1 2 4 5
    products<int>(); // expect: 321 654  41 52 63  14 32 32 77  321 654  10 100 1000  15 24 35  1 2 4 5
    float2x2 m = { 1, 2, 3, 4 };
    put(determinant(m)); // expect: -2
    put(int4(m > 2)); // expect: 0 0 1 1
}
