// Ray tracing. Each section starts with the names that it declares. Numbers are SPIR-V's.

//@ RayDesc BuiltInTriangleIntersectionAttributes RAY_FLAG COMMITTED_STATUS CANDIDATE_TYPE
//+ RAY_FLAG_NONE RAY_FLAG_FORCE_OPAQUE RAY_FLAG_FORCE_NON_OPAQUE
//+ RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH RAY_FLAG_SKIP_CLOSEST_HIT_SHADER
//+ RAY_FLAG_CULL_BACK_FACING_TRIANGLES RAY_FLAG_CULL_FRONT_FACING_TRIANGLES RAY_FLAG_CULL_OPAQUE
//+ RAY_FLAG_CULL_NON_OPAQUE RAY_FLAG_SKIP_TRIANGLES RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES
//+ RAYQUERY_FLAG_NONE COMMITTED_NOTHING COMMITTED_TRIANGLE_HIT COMMITTED_PROCEDURAL_PRIMITIVE_HIT
//+ CANDIDATE_NON_OPAQUE_TRIANGLE CANDIDATE_PROCEDURAL_PRIMITIVE HIT_KIND_NONE
//+ HIT_KIND_TRIANGLE_FRONT_FACE HIT_KIND_TRIANGLE_BACK_FACE
struct RayDesc { float3 Origin; float TMin; float3 Direction; float TMax; };
struct BuiltInTriangleIntersectionAttributes { float2 barycentrics; };
typedef uint RAY_FLAG, COMMITTED_STATUS, CANDIDATE_TYPE;
static const uint RAY_FLAG_NONE = 0;
static const uint RAY_FLAG_FORCE_OPAQUE = 1;
static const uint RAY_FLAG_FORCE_NON_OPAQUE = 2;
static const uint RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH = 4;
static const uint RAY_FLAG_SKIP_CLOSEST_HIT_SHADER = 8;
static const uint RAY_FLAG_CULL_BACK_FACING_TRIANGLES = 0x10;
static const uint RAY_FLAG_CULL_FRONT_FACING_TRIANGLES = 0x20;
static const uint RAY_FLAG_CULL_OPAQUE = 0x40;
static const uint RAY_FLAG_CULL_NON_OPAQUE = 0x80;
static const uint RAY_FLAG_SKIP_TRIANGLES = 0x100;
static const uint RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES = 0x200;
static const uint RAYQUERY_FLAG_NONE = 0;
static const uint COMMITTED_NOTHING = 0;
static const uint COMMITTED_TRIANGLE_HIT = 1;
static const uint COMMITTED_PROCEDURAL_PRIMITIVE_HIT = 2;
static const uint CANDIDATE_NON_OPAQUE_TRIANGLE = 0;
static const uint CANDIDATE_PROCEDURAL_PRIMITIVE = 1;
static const uint HIT_KIND_NONE = 0;
static const uint HIT_KIND_TRIANGLE_FRONT_FACE = 0xFE;
static const uint HIT_KIND_TRIANGLE_BACK_FACE = 0xFF;

//@ DispatchRaysIndex DispatchRaysDimensions WorldRayOrigin WorldRayDirection RayTMin RayTCurrent
//+ RayFlags ObjectRayOrigin ObjectRayDirection InstanceIndex InstanceID GeometryIndex
//+ PrimitiveIndex ObjectToWorld4x3 WorldToObject4x3 HitKind __DispatchRaysIndex
//+ __DispatchRaysDimensions __WorldRayOrigin __WorldRayDirection __RayTMin __RayTCurrent __RayFlags
//+ __ObjectRayOrigin __ObjectRayDirection __InstanceIndex __InstanceID __GeometryIndex
//+ __PrimitiveIndex __ObjectToWorld4x3 __WorldToObject4x3 __HitKind ObjectToWorld ObjectToWorld3x4
//+ WorldToObject WorldToObject3x4
#define WITH_OBJECT "intersection any-hit closest-hit"
#define WITH_RAY WITH_OBJECT " miss"
#define EVERY WITH_RAY " raygen callable"
#define VALUE(T, name, builtin, where) \
    [[vk::ext_builtin_input(builtin)]] static const T __##name; \
    [stages(where)] T name() { return __##name; }
VALUE(uint3, DispatchRaysIndex, 5319, EVERY)
VALUE(uint3, DispatchRaysDimensions, 5320, EVERY)
VALUE(float3, WorldRayOrigin, 5321, WITH_RAY)
VALUE(float3, WorldRayDirection, 5322, WITH_RAY)
VALUE(float, RayTMin, 5325, WITH_RAY)
VALUE(float, RayTCurrent, 5326, WITH_RAY)
VALUE(uint, RayFlags, 5351, WITH_RAY)
VALUE(float3, ObjectRayOrigin, 5323, WITH_OBJECT)
VALUE(float3, ObjectRayDirection, 5324, WITH_OBJECT)
VALUE(uint, InstanceIndex, 6, WITH_OBJECT)
VALUE(uint, InstanceID, 5327, WITH_OBJECT)
VALUE(uint, GeometryIndex, 5352, WITH_OBJECT)
VALUE(uint, PrimitiveIndex, 7, WITH_OBJECT)
VALUE(float4x3, ObjectToWorld4x3, 5330, WITH_OBJECT)
VALUE(float4x3, WorldToObject4x3, 5331, WITH_OBJECT)
VALUE(uint, HitKind, 5333, "any-hit closest-hit")
float3x4 ObjectToWorld3x4() { return transpose(ObjectToWorld4x3()); }
float3x4 WorldToObject3x4() { return transpose(WorldToObject4x3()); }
float3x4 ObjectToWorld() { return ObjectToWorld3x4(); }
float3x4 WorldToObject() { return WorldToObject3x4(); }

//@ TraceRay __TraceRay
template <typename T> [[vk::ext_instruction(/* OpTraceRayKHR */ 4445)]]
void __TraceRay(RaytracingAccelerationStructure scene, uint flags, uint mask, uint offset, uint stride,
    uint miss, float3 origin, float from, float3 direction, float to, [[vk::ext_reference]] T data);
template <typename T> [stages("raygen closest-hit miss")]
void TraceRay(RaytracingAccelerationStructure scene, uint flags, uint mask, uint offset, uint stride,
    uint miss, RayDesc ray, inout T data) {
    [[vk::ext_storage_class(/* RayPayloadKHR */ 5338)]] static T sent;
    sent = data;
    __TraceRay(scene, flags, mask, offset, stride, miss, ray.Origin, ray.TMin, ray.Direction, ray.TMax, sent);
    data = sent;
}

//@ CallShader __ExecuteCallable
template <typename T> [[vk::ext_instruction(/* OpExecuteCallableKHR */ 4446)]]
void __ExecuteCallable(uint index, [[vk::ext_reference]] T data);
template <typename T> [stages("raygen closest-hit miss callable")]
void CallShader(uint index, inout T data) {
    [[vk::ext_storage_class(/* CallableDataKHR */ 5328)]] static T sent;
    sent = data;
    __ExecuteCallable(index, sent);
    data = sent;
}

//@ ReportHit __ReportIntersection IgnoreHit AcceptHitAndEndSearch
[[vk::ext_instruction(/* OpReportIntersectionKHR */ 5334)]] bool __ReportIntersection(float t, uint kind);
template <typename T> [stages("intersection")] bool ReportHit(float t, uint kind, T attributes) {
    [[vk::ext_storage_class(/* HitAttributeKHR */ 5339)]] static T sent;
    sent = attributes;
    return __ReportIntersection(t, kind);
}
[[vk::ext_instruction(/* OpIgnoreIntersectionKHR */ 4448)]] [stages("any-hit")] void IgnoreHit();
[[vk::ext_instruction(/* OpTerminateRayKHR */ 4449)]] [stages("any-hit")] void AcceptHitAndEndSearch();

//@ __RayQuery::
namespace __RayQuery {
#define OP(opcode) [[vk::ext_instruction(opcode)]]
OP(4473) void Initialize(RayQuery query, RaytracingAccelerationStructure scene, uint flags, uint mask,
    float3 origin, float from, float3 direction, float to);
void TraceRayInline(RayQuery query, uint fixed, RaytracingAccelerationStructure scene, uint flags, uint mask, RayDesc ray) {
    Initialize(query, scene, fixed | flags, mask, ray.Origin, ray.TMin, ray.Direction, ray.TMax);
}
OP(4474) void Abort(RayQuery query);
OP(4475) void CommitProceduralPrimitiveHit(RayQuery query, float t);
OP(4476) void CommitNonOpaqueTriangleHit(RayQuery query);
OP(4477) bool Proceed(RayQuery query);
OP(6016) float RayTMin(RayQuery query);
OP(6017) uint RayFlags(RayQuery query);
OP(6029) float3 WorldRayDirection(RayQuery query);
OP(6030) float3 WorldRayOrigin(RayQuery query);
OP(6026) bool IsOpaque(RayQuery query);
bool CandidateProceduralPrimitiveNonOpaque(RayQuery query) { return !IsOpaque(query); }

// The last operand says which of the two intersections is meant.
#define NAMED(T, candidate, committed, opcode) \
    OP(opcode) T candidate(RayQuery query, uint which = 0); \
    OP(opcode) T committed(RayQuery query, uint which = 1);
#define BOTH(T, name, opcode) NAMED(T, Candidate##name, Committed##name, opcode)
NAMED(uint, CandidateType, CommittedStatus, 4479)
NAMED(float, CandidateTriangleRayT, CommittedRayT, 6018)
BOTH(uint, InstanceIndex, 6020)
BOTH(uint, InstanceID, 6019)
BOTH(uint, InstanceContributionToHitGroupIndex, 6021)
BOTH(uint, GeometryIndex, 6022)
BOTH(uint, PrimitiveIndex, 6023)
BOTH(float2, TriangleBarycentrics, 6024)
BOTH(bool, TriangleFrontFace, 6025)
BOTH(float3, ObjectRayDirection, 6027)
BOTH(float3, ObjectRayOrigin, 6028)
BOTH(float4x3, ObjectToWorld4x3, 6031)
BOTH(float4x3, WorldToObject4x3, 6032)
#define TRANSPOSED(name) float3x4 name##3x4(RayQuery query) { return transpose(name##4x3(query)); }
TRANSPOSED(CandidateObjectToWorld)
TRANSPOSED(CommittedObjectToWorld)
TRANSPOSED(CandidateWorldToObject)
TRANSPOSED(CommittedWorldToObject)
}
