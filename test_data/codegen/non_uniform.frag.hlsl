// The pointer, the image and the sampled image are marked, even after a call.
Texture2D textures[] : register(t0);
SamplerState nearest : register(s1);

float4 shade(Texture2D texture) { return texture.Sample(nearest, 0.5); }

float4 main(nointerpolation uint index : INDEX) : SV_Target {
    return shade(textures[NonUniformResourceIndex(index)]);
}
// has: OpCapability ShaderNonUniform
// has: OpCapability SampledImageArrayNonUniformIndexing
// has: OpCapability RuntimeDescriptorArray
// snapshot: spvasm
