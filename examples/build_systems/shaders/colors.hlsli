static const float3 ZENITH = float3(0.1, 0.3, 0.7);
static const float3 HORIZON = float3(0.9, 0.7, 0.5);
