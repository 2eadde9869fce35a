// flags: --stage fragment
float4 main(float3 a : SV_Barycentrics0, centroid float3 b : SV_Barycentrics1) : SV_Target { // error: interface
    return float4(a + b, 1);
}
