// flags: --stage compute
[[vk::image_format("unknown")]] RWTexture2D<uint> any_format;
[[vk::image_format("r8ui")]] RWTexture2D<uint> narrow;

void a() { InterlockedAdd(any_format[uint2(0, 0)], 1); } // error: type-mismatch
void b() { InterlockedAdd(narrow[uint2(0, 0)], 1); } // error: type-mismatch
[numthreads(1, 1, 1)] void main() { a(); b(); }
