namespace left { int pick(int) { return 1; } }
namespace right { int pick(int) { return 2; } }
struct Cell { int get() { return 1; } int get() { return 2; } };

int both() { using namespace left; using namespace right; return pick(0); } // error: no-overload
int either(Cell cell) { return cell.get(); } // error: no-overload
float distance_of(RayQuery<0> query) { return query.CommittedRayT(1); } // error: unknown-member
