#include "put.hlsli"
// input: 1
// bind: storage 10..14
// bind: storage 2
// bind: storage 20..24
// bind: storage 1
// bind: storage 30 31 | 40 41
// bind: storage 5 | 8

StructuredBuffer<uint> input : register(t2);
[[vk::binding(3), vk::counter_binding(4)]] ConsumeStructuredBuffer<int2> from;
[[vk::binding(5), vk::counter_binding(6)]] AppendStructuredBuffer<int> to;
[[vk::binding(5)]] RWStructuredBuffer<int> appended;
[[vk::binding(7), vk::counter_binding(8)]] RWStructuredBuffer<int> lists[2];

struct Wrapper { RWStructuredBuffer<int> list; };
uint bump(Wrapper wrapper) { return wrapper.list.IncrementCounter(); }
void add(AppendStructuredBuffer<int> list, int value) { list.Append(value); }

MAIN {
    put(from.Consume()); put(from.Consume()); // expect: 12 13 10 11
    to.Append(7);
    add(to, 8);
    DeviceMemoryBarrier();
    put(int4(appended[0], appended[1], appended[2], appended[3])); // expect: 20 7 8 23
    // Incrementing gives the count before, and decrementing the count after.
    put(lists[0].IncrementCounter()); put(lists[0].DecrementCounter()); // expect: 5 5
    Wrapper wrapper = { lists[input[0]] };
    put(bump(wrapper)); put(bump(wrapper)); // expect: 8 9
    // The counter goes with whichever buffer is chosen.
    RWStructuredBuffer<int> chosen = lists[1];
    if (input[0]) chosen = lists[0];
    put(chosen.IncrementCounter()); // expect: 5
    uint count, stride;
    from.GetDimensions(count, stride);
    put(int2(count, stride)); // expect: 2 8
}
