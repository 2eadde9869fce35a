RWStructuredBuffer<float4> pixels : register(u0);
struct Hit { float distance; uint shape; };

Hit scene(float3 place) {
    Hit ball = { length(frac(place) - 0.5) - 0.2, 1 };
    Hit ground = { place.y + 1 + 0.1 * sin(3 * place.x), 2 };
    if (ball.distance < ground.distance) return ball;
    return ground;
}

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    float3 way = normalize(float3(float2(id.x % 128, id.x / 128) / 64 - 1, 1));
    float travelled = 0;
    Hit hit = (Hit)0;
    for (int i = 0; i < 96; i++) {
        hit = scene(way * travelled);
        if (hit.distance < 0.001) break;
        travelled += hit.distance;
    }
    pixels[id.x] = float4(way * travelled, hit.shape);
}
