// The query that is traced is the one that `main` reads.
// targets: vulkan1.2
// count: 1 OpVariable %ptr_Function_
// count: 1 OpRayQueryInitializeKHR
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float> distances;

template <typename Query> Query start(RayDesc ray) {
    Query query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xFF, ray);
    return query;
}

typedef RayQuery<RAY_FLAG_FORCE_OPAQUE> Opaque;

Opaque finish(RayDesc ray) {
    Opaque query = start<Opaque>(ray);
    while (query.Proceed()) {}
    return query;
}

Opaque trace(RayDesc ray) { return finish(ray); }

[numthreads(1, 1, 1)]
void main() {
    RayDesc ray = { 0, 0, 0, 0, 0, 0, 1, 100 };
    Opaque query = trace(ray);
    distances[0] = query.CommittedRayT();
}
