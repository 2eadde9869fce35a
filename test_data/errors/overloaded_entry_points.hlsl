// flags: --target-env vulkan1.1
[shader("pixel")] float4 shade() : SV_Target { return 1; }
[shader("pixel")] float4 shade(float4 tint : TINT) : SV_Target { return tint; } // error: entry-point
