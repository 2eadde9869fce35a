// count: 4 ConstOffset
Texture2D image;
SamplerState nearest;
static const int2 across[2] = { int2(-1, 0), int2(1, 0) };

float4 main(float2 uv : TEXCOORD) : SV_Target {
    int2 down[2] = { int2(0, -1), int2(0, 1) };
    float4 sum = 0;
    [unroll] for (int i = 0; i < 2; i++) {
        sum += image.Sample(nearest, uv, across[i]) + image.Sample(nearest, uv, down[i]);
    }
    return sum;
}
