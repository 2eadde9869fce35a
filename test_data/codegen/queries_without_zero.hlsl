// A query has no zero, so it has no initializer, even if it is `static` or in an array.
// flags: --stage compute
// lacks: OpConstantNull
// count: 4 OpRayQueryInitializeKHR
RaytracingAccelerationStructure scene;
static RayQuery<0> outer;
static RayQuery<0> pair[2];

void trace(RayQuery<0> queries[2], RayDesc ray) { queries[1].TraceRayInline(scene, 0, 1, ray); }

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    static RayQuery<0> inner;
    RayDesc ray = { float3(1, 2, 3), 1, float3(0, 0, 1), 9 };
    outer.TraceRayInline(scene, 0, 1, ray);
    pair[id.x].TraceRayInline(scene, 0, 1, ray);
    RayQuery<0> local[2] = (RayQuery<0>[2])0;
    trace(local, ray);
    inner.TraceRayInline(scene, 0, 1, ray);
}
