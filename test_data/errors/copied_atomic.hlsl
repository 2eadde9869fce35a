// flags: --stage compute
RWStructuredBuffer<uint> totals;
RWTexture2D<uint> picture;

void add(inout uint total) { InterlockedAdd(total, 1); }
void count(inout uint total) { add(total); }

[numthreads(64, 1, 1)]
void main() {
    count(totals[0]);
    count(picture[uint2(0, 0)]); // error: unsupported
}
