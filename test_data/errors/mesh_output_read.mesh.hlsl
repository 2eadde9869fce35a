// flags: --target-env vulkan1.3
struct Vertex { float4 position : SV_Position; };

[outputtopology("triangle")] [numthreads(1, 1, 1)]
void main(out vertices Vertex points[3], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(3, 1);
    points[0].position.y *= -1; // error: invalid-assignment
}
