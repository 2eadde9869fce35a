// snapshot: stderr
struct Light { float power; };
template<typename T> T power(T value) { return value.power; } // error: unknown-member
template<typename T> T larger(T a, T b) { return a > b ? a : b; }
template<typename T> void never_used(T value) { value.anything(); }

[shader("pixel")]
float main(float x : X, int i : I) : SV_Target {
    return power(x);
}
float mixed(float x, Light light) { return larger(x, light); } // error: no-overload
