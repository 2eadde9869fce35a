// snapshot: ast
struct Point { float3 position : POSITION; float2 uv : TEXCOORD; };
struct Patch {
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
    float3 center : CENTER;
};
cbuffer Detail : register(b2) { float level; };

Patch constants(InputPatch<Point, 3> points) {
    Patch patch = { level, 2, 3, 4, points[0].position };
    return patch;
}

[domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("constants")]
Point main(InputPatch<Point, 3> points, uint id : SV_OutputControlPointID) {
    return points[id];
}
