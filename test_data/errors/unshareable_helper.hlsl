// flags: --library
struct Surface { float2 uv : UV; };
float4 centered(Surface it) { return EvaluateAttributeCentroid(it.uv).xyxy; } // error: unsupported

[shader("pixel")] float4 plain(Surface it) : SV_Target { return centered(it); }
[shader("pixel")] float4 faded(float fade : FADE, Surface it) : SV_Target { return centered(it) * fade; }
