// flags: --entry main
// snapshot: stderr
cbuffer Uniforms : register(b0) { float2 uv; }; // warning: binding
Texture2D colors : register(t0);
SamplerState nearest : register(s1);
Texture2D unused : register(t1);

float4 main() : SV_Target { return colors.Sample(nearest, uv); }
