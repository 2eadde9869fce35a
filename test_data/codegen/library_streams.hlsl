// Each geometry shader emits its own vertices, also through a helper, which two of them share.
// flags: --library
// count: 2 OpEmitVertex
// count: 1 Location 0
// has: OpStore %out_var_COLOR
struct Plain { float4 position : SV_Position; };
struct Colored { float4 position : SV_Position; float color : COLOR; };

void emit(inout PointStream<Colored> stream) { stream.Append((Colored)1); }

[shader("geometry")] [maxvertexcount(1)]
void plain(point Plain it[1], inout PointStream<Plain> stream) { stream.Append(it[0]); }

[shader("geometry")] [maxvertexcount(1)]
void once(point Plain it[1], inout PointStream<Colored> stream) { emit(stream); }

[shader("geometry")] [maxvertexcount(2)]
void twice(point Plain it[1], inout PointStream<Colored> stream) { emit(stream); emit(stream); }
