// What another shader of the file does with its inputs does not concern this one.
// flags: --stage fragment
// has: Flat
// lacks: PerVertexKHR
struct Corner { nointerpolation float3 color : COLOR; float2 uv : UV; };
float4 other(Corner it) : SV_Target {
    return float4(GetAttributeAtVertex(it.color, 1), EvaluateAttributeCentroid(it.uv).x);
}

float4 main(nointerpolation float shade : SHADE) : SV_Target { return shade; }
