// flags: --16bit-types
float4 main(float4 position : SV_Position, half shade : SHADE) : SV_Target {
    float4 sum = EvaluateAttributeAtSample(position, 1); // error: interface
    return sum + EvaluateAttributeCentroid(shade); // error: unsupported
}
