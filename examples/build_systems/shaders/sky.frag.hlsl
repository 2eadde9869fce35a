#include "colors.hlsli"

float4 main(float2 uv : TEXCOORD0) : SV_Target {
    return float4(lerp(ZENITH, HORIZON, uv.y), 1);
}
