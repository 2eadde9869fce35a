// flags: --target-env vulkan1.2
// targets: vulkan1.2
// count: 1 Volatile
struct Hit { float before; };

[shader("intersection")] void main() {
    Hit hit = { RayTCurrent() };
    ReportHit(1, 0, hit);
    ReportHit(RayTCurrent() / 2, 0, hit);
}
