// The validator refuses a negative constant, even where it is never reached.
// lacks: %int_n1
RWStructuredBuffer<uint> values;

[numthreads(1, 1, 1)] void main(uint lane : SV_GroupIndex) {
    if (lane > 0) values[-1] = 1;
}
