struct Light { float power; };
struct Twice { int a; int a; }; // error: redeclaration
Texture2D colors;
cbuffer Uniforms { float gain; };
static const int LIMIT = 4;
void pick(int a, float b) {}
void pick(float a, int b) {}
void set(out float x) { x = 1; }

void unknown() { float x = gian; } // error: unknown-name
void too_early() { later(); } // error: unknown-name
void later() {}
void member(Light light) { light.powr = 1; } // error: unknown-member
void swizzle(float2 v) { v.z; } // error: unknown-member
void widened(float2 v) { float3 w = v; } // error: type-mismatch
void narrowed(float3 v) { float2 w = v; } // warning: truncation
void not_a_number(Light light) { float x = light; } // error: type-mismatch
void short_list() { float3 v = { 1, 2 }; } // error: argument-count
void ambiguous(int i) { pick(i, i); } // error: no-overload
void constant() { LIMIT = 5; } // error: invalid-assignment
void uniform_target() { gain = 5; } // error: invalid-assignment
void read_only() { colors[uint2(0, 0)] = 1; } // error: invalid-assignment
void repeated(float2 v) { v.xx = 1; } // error: invalid-assignment
void not_a_place() { set(1.0); } // error: invalid-assignment
void length(int n) { float items[n]; } // error: not-constant
void stray() { break; } // error: control-flow
void cases(int i) { switch (i) { case 1: case 1: break; } } // error: control-flow
_Static_assert(LIMIT == 5, "the limit moved"); // error: assertion-failed
