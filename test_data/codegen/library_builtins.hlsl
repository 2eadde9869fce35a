// Stages that share a built-in need a variable each, as only a pixel shader's is flat.
// flags: --library
// targets: vulkan1.2 vulkan1.3
// count: 2 BuiltIn SubgroupLocalInvocationId
// count: 1 Flat
struct Layered { float4 position : SV_Position; uint layer : SV_RenderTargetArrayIndex; };
uint lane() { return WaveGetLaneIndex(); }

[shader("geometry")] [maxvertexcount(1)]
void spread(point float4 it[1] : P, inout PointStream<Layered> stream) { stream.Append((Layered)1); }

[shader("vertex")] Layered place() { return (Layered)lane(); }
[shader("pixel")] float4 shade() : SV_Target { return lane(); }
