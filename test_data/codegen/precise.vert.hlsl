// What flows into a precise value is not fused, even in a callee. Other functions are left alone.
float scaled(float x, float by) { return x * by; }
float loose(float3 v) { return v.x * v.y + v.z; }

float4 placed(float4 v) {
    float product = v.x * v.y;
    precise float sum = product + scaled(v.z, v.w);
    return sum;
}

float4 main(float4 v : V, out float color : COLOR) : SV_Position {
    color = loose(v.xyz);
    return placed(v);
}
// count: 3 NoContraction
