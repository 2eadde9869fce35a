// Two groups each put a triangle over each of two pixels.
cbuffer Uniforms { float first; };

struct Payload { float values[2]; };
struct Vertex { float4 position : SV_Position; [[vk::location(0)]] float value : VALUE; };
struct Primitive { [[vk::location(1)]] float tag : TAG; };

groupshared Payload shared_payload;

[numthreads(2, 1, 1)]
void task(uint thread : SV_GroupIndex) {
    shared_payload.values[thread] = first + thread;
    DispatchMesh(2, 1, 1, shared_payload);
}

[numthreads(6, 1, 1)] [outputtopology("triangle")]
void mesh(uint thread : SV_GroupIndex, uint3 group : SV_GroupID, in payload Payload given,
          out vertices Vertex corners[6], out indices uint3 triangles[2],
          out primitives Primitive faces[2]) {
    SetMeshOutputCounts(6, 2);
    float left = group.x + 0.5 * (thread / 3) - 1;
    const float2 shape[3] = { 0, -1, 0.5, -1, 0.25, 3 };
    corners[thread].position = float4(shape[thread % 3] + float2(left, 0), 0, 1);
    corners[thread].value = given.values[group.x];
    if (thread < 2) {
        triangles[thread] = 3 * thread + uint3(0, 1, 2);
        Primitive face = { 10 * group.x + thread };
        faces[thread] = face;
    }
}

float4 pixel(Vertex input, [[vk::location(1)]] nointerpolation float tag : TAG) : SV_Target {
    return float4(input.value, tag, 0, 1);
}
