// flags: --stage compute
template<int N> static const int SIZE = N + unknown; // error: unknown-name

[numthreads(SIZE<1>, 1, 1)]
void main() {}
