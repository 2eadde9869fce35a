// Turns three control points into four, and covers the target with a quad.
cbuffer Uniforms { float level; };

struct Corner { float weight : WEIGHT; };
struct Point { float2 position : POSITION; float weight : WEIGHT; };
struct Patch {
    float sums[2] : SUMS;
    float edges[4] : SV_TessFactor;
    float inside[2] : SV_InsideTessFactor;
};
struct Varyings { float4 position : SV_Position; float4 color : COLOR; };

Corner vertex(uint id : SV_VertexID) {
    Corner corner = { id + 1 };
    return corner;
}

Patch constants(InputPatch<Corner, 3> corners, const OutputPatch<Point, 4> points) {
    Patch patch;
    patch.sums[0] = corners[0].weight + corners[1].weight + corners[2].weight;
    patch.sums[1] = points[2].weight;
    for (int i = 0; i < 4; i++) patch.edges[i] = level;
    patch.inside[0] = patch.inside[1] = level;
    return patch;
}

[domain("quad")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(4)] [patchconstantfunc("constants")]
Point hull(InputPatch<Corner, 3> corners, uint id : SV_OutputControlPointID) {
    Point result = { float2(id & 1, id >> 1) * 2 - 1, id < 3 ? 2 * corners[id % 3].weight : 3 };
    return result;
}

[domain("quad")]
Varyings domain(Patch patch, float2 uv : SV_DomainLocation, const OutputPatch<Point, 4> points) {
    float2 top = lerp(points[0].position, points[1].position, uv.x);
    float2 bottom = lerp(points[2].position, points[3].position, uv.x);
    Varyings result;
    result.position = float4(lerp(top, bottom, uv.y), 0, 1);
    result.color.r = uv.x * uv.x;
    result.color.g = points[0].weight + points[1].weight + points[2].weight + 100 * points[3].weight;
    result.color.b = patch.sums[0] + 10 * patch.sums[1];
    result.color.a = (patch.edges[3] + patch.inside[1]) / 2;
    return result;
}

float4 pixel(Varyings input) : SV_Target { return input.color; }
