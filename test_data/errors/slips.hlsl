float result();
int result() { return 1; } // error: redeclaration
template<typename T> int tie(T a, int b) { return 1; }
template<typename T> int tie(int a, T b) { return 2; }
void tied(int i) { tie(i, i); } // error: no-overload
[[vk::bindng(3)]] Texture2D misspelt; // warning: attribute
float falls(float x) { if (x > 0) return 1; } // warning: control-flow
void list() { float2 v = (1, 2); } // warning: unused-result
struct Alone { int a; };
struct Stranger { using Alone::a; }; // error: invalid-type
