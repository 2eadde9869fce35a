// flags: --library --target-env vulkan1.2
struct Payload { int tries; };

[shader("anyhit")]
void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes at) { // error: unsupported
    for (; payload.tries > 0; IgnoreHit()) {}
}
