// flags: --stage compute
RWStructuredBuffer<uint64_t> times;

uint64_t any_clock(uint scope) { return vk::ReadClock(scope); } // error: not-constant
uint64_t no_clock() { return vk::ReadClock(vk::WorkgroupScope); } // error: not-constant

[numthreads(1, 1, 1)]
void main() { times[0] = any_clock(times[1]) + no_clock() + vk::ReadClock(vk::DeviceScope); }
