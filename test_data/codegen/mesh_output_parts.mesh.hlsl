// flags: --target-env vulkan1.3
// targets: vulkan1.3
// has: ClipDistance
struct Vertex { float4 position : SV_Position; float2 near : SV_ClipDistance0; float3 far : SV_ClipDistance1; };

void place(out float4 position, uint index) { position = index; }

[outputtopology("triangle")] [numthreads(3, 1, 1)]
void main(uint index : SV_GroupIndex, out vertices Vertex points[3], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(3, 1);
    place(points[index].position, index);
    for (int plane = 0; plane < 3; plane++) points[index].far[plane] = plane;
}
