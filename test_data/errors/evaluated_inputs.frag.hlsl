// flags: --16bit-types
float4 main(float4 position : SV_Position, half shade : SHADE, float a : A, float b : B) : SV_Target {
    float4 sum = EvaluateAttributeAtSample(position, 1); // error: interface
    float chosen = a;
    chosen = b;
    sum += EvaluateAttributeCentroid(chosen); // error: unsupported
    return sum + EvaluateAttributeCentroid(shade); // error: unsupported
}
