// A query has no zero, so a `static` one has no initializer.
// flags: --stage compute
// lacks: OpConstantNull
// count: 3 OpRayQueryInitializeKHR
RaytracingAccelerationStructure scene;
static RayQuery<0> outer;
static RayQuery<0> pair[2];

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    static RayQuery<0> inner;
    RayDesc ray = { float3(1, 2, 3), 1, float3(0, 0, 1), 9 };
    outer.TraceRayInline(scene, 0, 1, ray);
    pair[id.x].TraceRayInline(scene, 0, 1, ray);
    inner.TraceRayInline(scene, 0, 1, ray);
}
