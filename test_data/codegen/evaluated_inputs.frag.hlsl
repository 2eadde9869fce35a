// count: 2 InterpolateAtSample
// count: 2 InterpolateAtCentroid
// count: 1 InterpolateAtOffset
struct Input {
    float2 layers[2] : LAYER;
    float2x2 basis : BASIS;
    float edge : SV_ClipDistance;
    nointerpolation float flat : FLAT;
};

float4 main(Input input, uint layer : INDEX) : SV_Target {
    return float4(EvaluateAttributeAtSample(input.layers[layer], 1), EvaluateAttributeCentroid(input.basis[1]))
        + EvaluateAttributeSnapped(input.edge, int2(4, -4)) + EvaluateAttributeAtSample(input.flat, 0);
}
