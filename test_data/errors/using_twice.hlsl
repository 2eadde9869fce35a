namespace left { int pick(int) { return 1; } }
namespace right { int pick(float) { return 2; } }
int both() { using left::pick; using right::pick; return pick(0); } // error: syntax
