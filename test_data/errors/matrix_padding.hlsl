// flags: --stage compute --layout dx
// Direct3D puts `after` at byte 44, but to Vulkan three rows take 48.
struct Frame { row_major float3x3 turns[1]; };
struct Tight { Frame frame; float after; };
struct Wide { row_major float3x4 turn; float after; };
struct ByColumns { float3x3 turn; float after; };
ConstantBuffer<Tight> tight; // error: layout
ConstantBuffer<Tight> unused;
ConstantBuffer<Wide> wide;
ConstantBuffer<ByColumns> by_columns;
RWStructuredBuffer<float> sums;

[numthreads(1, 1, 1)] void main() { sums[0] = tight.after + wide.after + by_columns.after; }
