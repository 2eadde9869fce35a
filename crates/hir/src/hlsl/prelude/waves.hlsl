// Wave operations that core Vulkan has no instruction for. Each section starts with its names.

//@ QuadAny QuadAll
bool QuadAny(bool vote) {
    vote = or(vote, QuadReadAcrossX(vote));
    return or(vote, QuadReadAcrossY(vote));
}
bool QuadAll(bool vote) { return !QuadAny(!vote); }

//@ WaveActiveAllEqualBool
// Its name in a preview of Shader Model 6, which glslang keeps.
bool WaveActiveAllEqualBool(bool value) { return WaveActiveAllEqual(value); }

//@ WaveMatch
// Each round serves the lanes that agree with the first one left.
template <typename T> uint4 WaveMatch(T value) {
    uint4 lanes = 0;
    for (bool is_served = false; !is_served;) {
        is_served = or(WaveIsFirstLane(), all(value == WaveReadLaneFirst(value)));
        lanes = WaveActiveBallot(is_served);
    }
    return lanes;
}

//@ WaveMultiPrefixSum WaveMultiPrefixProduct WaveMultiPrefixBitAnd WaveMultiPrefixBitOr
//+ WaveMultiPrefixBitXor WaveMultiPrefixCountBits
// Every lane reads every active lane in turn, and keeps what comes before it in its own group.
#define PREFIX(name, identity, op) \
    template <typename T> T WaveMultiPrefix##name(T value, uint4 group) { \
        uint4 active = WaveActiveBallot(true); \
        T result = identity; \
        for (uint lane = 0; lane < WaveGetLaneCount(); ++lane) { \
            if ((active[lane / 32] >> lane & 1) == 0) continue; \
            T other = WaveReadLaneAt(value, lane); \
            if (lane < WaveGetLaneIndex() && group[lane / 32] >> lane & 1) result = result op other; \
        } \
        return result; \
    }
PREFIX(Sum, 0, +)
PREFIX(Product, 1, *)
PREFIX(BitAnd, -1, &)
PREFIX(BitOr, 0, |)
PREFIX(BitXor, 0, ^)
uint WaveMultiPrefixCountBits(bool value, uint4 group) { return WaveMultiPrefixSum(uint(value), group); }
