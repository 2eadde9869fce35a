#include "put.hlsli"

static int ticket;
int next() { return ++ticket; }

// Members are set where they are defined, among the other variables, and even if they are unused.
struct Queue { static int late, early, unused; struct Inner { static int last; }; };
int Queue::early = next();
static int between = next();
int Queue::unused = next();
int Queue::late = next();
int Queue::Inner::last = next();

// The value is a constant, but the code that gives it still has to run.
static float whole, local_whole;
static const float fraction = modf(2.5, whole);
static int five = (ticket += 10, 5); // warning: unused-result

// Only the declaration inside the struct says which overload is static.
struct Scale { int factor; static int of(int x); int of(float x); };
int Scale::of(float x) { return factor * (int)x; }
int Scale::of(int x) { return -x; }

MAIN {
    put(int4(Queue::Inner::last, Queue::late, between, Queue::early)); // expect: 5 4 2 1
    put(int2(ticket, whole)); // expect: 15 2
    static float local_fraction = modf(7.25, local_whole);
    put(local_whole); // expect: 7
    Scale scale = { 6 };
    put(int2(scale.of(7.0f), Scale::of(3))); // expect: 42 -3
}
