RWStructuredBuffer<float4> bodies : register(u0);
static const uint COUNT = 2048;

float3 pull(float3 on, float4 other) {
    float3 way = other.xyz - on;
    float nearness = rsqrt(dot(way, way) + 0.01);
    return way * (other.w * nearness * nearness * nearness);
}

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    float3 place = bodies[id.x].xyz;
    float3 force = 0;
    for (uint i = 0; i < COUNT; i++) force += pull(place, bodies[i]);
    bodies[COUNT + id.x] = float4(force, 0);
}
