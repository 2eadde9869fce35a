RWStructuredBuffer<float> keys : register(u0);

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    float run[16];
    for (uint i = 0; i < 16; i++) {
        float key = keys[id.x * 16 + i];
        uint at = i;
        while (at > 0) {
            if (run[at - 1] <= key) break;
            run[at] = run[at - 1];
            at--;
        }
        run[at] = key;
    }
    for (uint j = 0; j < 16; j++) keys[id.x * 16 + j] = run[j];
}
