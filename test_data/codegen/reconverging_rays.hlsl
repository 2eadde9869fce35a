// flags: --maximal-reconvergence --target-env vulkan1.2
// targets: vulkan1.2
// lacks: MaximallyReconverges
RaytracingAccelerationStructure scene;
struct Payload { float distance; };

[shader("raygeneration")] void main() {
    Payload payload = { 0 };
    TraceRay(scene, 0, 255, 0, 0, 0, (RayDesc)0, payload);
}
