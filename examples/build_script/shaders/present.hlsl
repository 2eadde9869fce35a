Texture2D<float3> frame : register(t0);

float4 main(float4 position : SV_Position) : SV_Target {
    float3 color = frame[uint2(position.xy)];
#if GAMMA
    color = pow(color, 1 / 2.2);
#endif
    return float4(color, 1);
}
