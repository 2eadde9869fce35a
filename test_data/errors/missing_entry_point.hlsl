// flags: --stage fragment
// snapshot: stderr
// file error: entry-point
float helper(float x) { return x; }
float4 VSMain(float4 position : POSITION) : SV_Position { return position; }
float4 PSMain() : SV_Target { return helper(1); }
