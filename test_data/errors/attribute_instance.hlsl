// flags: --stage compute
template<int N> static const int SIZE = N + unknown;

[numthreads(SIZE<1>, 1, 1)] // error: attribute
void main() {}
