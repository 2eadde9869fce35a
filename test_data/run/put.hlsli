#pragma once
RWStructuredBuffer<int> results : register(u0);
static uint written = 0;

void put(int value) { results[written++] = value; }
void put(int2 value) { put(value.x); put(value.y); }
void put(int3 value) { put(value.xy); put(value.z); }
void put(int4 value) { put(value.xy); put(value.zw); }

#define MAIN [shader("compute")] [numthreads(1, 1, 1)] void main()
