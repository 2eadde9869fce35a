// What belongs to one stage. Each section starts with the names that it declares.

//@ __EmitVertex __EndPrimitive
[[vk::ext_instruction(/* OpEmitVertex */ 218)]] void __EmitVertex();
[[vk::ext_instruction(/* OpEndPrimitive */ 219)]] void __EndPrimitive();
[[vk::ext_instruction(/* OpEmitStreamVertex */ 220), vk::ext_capability(/* GeometryStreams */ 54)]]
void __EmitVertex(uint stream);
[[vk::ext_instruction(/* OpEndStreamPrimitive */ 221), vk::ext_capability(/* GeometryStreams */ 54)]]
void __EndPrimitive(uint stream);

//@ SetMeshOutputCounts __EmitMeshTasks
[[vk::ext_instruction(/* OpSetMeshOutputsEXT */ 5295)]] [stages("mesh")]
void SetMeshOutputCounts(uint vertex_count, uint primitive_count);
template <typename T> [[vk::ext_instruction(/* OpEmitMeshTasksEXT */ 5294)]]
void __EmitMeshTasks(uint x, uint y, uint z, [[vk::ext_reference]] T data);

//@ IsHelperLane
[[vk::ext_instruction(/* OpIsHelperInvocationEXT */ 5381), vk::ext_capability(/* DemoteToHelperInvocation */ 5379)]]
[[vk::ext_extension("SPV_EXT_demote_to_helper_invocation")]] [stages("fragment")]
bool IsHelperLane();

//@ __BeginInterlock __EndInterlock
[[vk::ext_instruction(/* OpBeginInvocationInterlockEXT */ 5364)]] void __BeginInterlock();
[[vk::ext_instruction(/* OpEndInvocationInterlockEXT */ 5365)]] void __EndInterlock();

//@ __InterpolateAtCentroid __InterpolateAtSample __InterpolateAtOffset __SnappedOffset
#define INTERPOLATE(number) template <typename T> \
    [[vk::ext_instruction(number, "GLSL.std.450"), vk::ext_capability(/* InterpolationFunction */ 52)]]
INTERPOLATE(76) T __InterpolateAtCentroid([[vk::ext_reference]] T input);
INTERPOLATE(77) T __InterpolateAtSample([[vk::ext_reference]] T input, uint index);
INTERPOLATE(78) T __InterpolateAtOffset([[vk::ext_reference]] T input, float2 offset);
// Four signed bits, in sixteenths of a pixel.
float2 __SnappedOffset(int2 offset) { return (offset << 28 >> 28) / 16.0; }

//@ vk::CrossDeviceScope vk::DeviceScope vk::WorkgroupScope vk::SubgroupScope vk::InvocationScope
//+ vk::QueueFamilyScope vk::ReadClock
namespace vk {
static const uint CrossDeviceScope = 0, DeviceScope = 1, WorkgroupScope = 2;
static const uint SubgroupScope = 3, InvocationScope = 4, QueueFamilyScope = 5;
[[vk::ext_instruction(/* OpReadClockKHR */ 5056), vk::ext_capability(/* ShaderClockKHR */ 5055)]]
uint64_t ReadClock(uint scope);
}

//@ vk::integral_constant vk::Literal
// What the operands of a `vk::SpirvType` are written with.
namespace vk {
template <typename T, T V> struct integral_constant { static const T value = V; };
template <typename T> struct Literal {};
}

//@ DebugBreak
[[vk::ext_instruction(1, "NonSemantic.DebugBreak"), vk::ext_extension("SPV_KHR_non_semantic_info")]]
void DebugBreak();

//@ UAV_MEMORY GROUP_SHARED_MEMORY ALL_MEMORY GROUP_SYNC GROUP_SCOPE DEVICE_SCOPE
static const uint UAV_MEMORY = 1, GROUP_SHARED_MEMORY = 2, ALL_MEMORY = 15;
static const uint GROUP_SYNC = 1, GROUP_SCOPE = 2, DEVICE_SCOPE = 4;
