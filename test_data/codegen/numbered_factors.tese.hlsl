// Each field is its own element of the built-in array.
// flags: --stage tess-eval
// count: 1 BuiltIn TessLevelOuter
// has: OpCompositeExtract %f32 %5 2
struct Edges { float first : SV_TessFactor0; float third : SV_TessFactor2; };

[domain("tri")]
float4 main(Edges edges) : SV_Position { return float4(edges.first, edges.third, 0, 1); }
