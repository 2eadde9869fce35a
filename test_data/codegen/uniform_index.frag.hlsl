Texture2D textures[4];
uint index;

float4 main() : SV_Target { return textures[index].Load(0); }
// lacks: NonUniform
