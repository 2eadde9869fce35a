RWStructuredBuffer<float> cells : register(u0);
static const uint SIDE = 256;
groupshared float left[8][8];
groupshared float right[8][8];

[numthreads(8, 8, 1)]
void main(uint3 group : SV_GroupID, uint3 local : SV_GroupThreadID) {
    uint row = group.x / 32 * 8 + local.y;
    uint column = group.x % 32 * 8 + local.x;
    float sum = 0;
    for (uint tile = 0; tile < SIDE; tile += 8) {
        left[local.y][local.x] = cells[row * SIDE + tile + local.x];
        right[local.y][local.x] = cells[(SIDE + tile + local.y) * SIDE + column];
        GroupMemoryBarrierWithGroupSync();
        for (uint i = 0; i < 8; i++) sum += left[local.y][i] * right[i][local.x];
        GroupMemoryBarrierWithGroupSync();
    }
    cells[(2 * SIDE + row) * SIDE + column] = sum;
}
