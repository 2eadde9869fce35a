// Turns each corner of a triangle into a bar, over every other pixel of five.
struct Corner { float4 position : SV_Position; float value : VALUE; };
struct Varyings {
    float4 position : SV_Position;
    nointerpolation uint index : INDEX;
    float2 value : VALUE;
};

Corner vertex(uint id : SV_VertexID) {
    Corner corner = { float4(0.8 * id - 1, 0, 0, 1), 10 * (id + 1) };
    return corner;
}

void bar(inout TriangleStream<Varyings> stream, Corner corner, uint index) {
    for (uint i = 0; i < 4; i++) {
        float4 offset = float4(0.4 * (i >> 1), 2.0 * (i & 1) - 1, 0, 0);
        Varyings result = { corner.position + offset, index, corner.value, i & 1 };
        stream.Append(result);
    }
    stream.RestartStrip();
}

[maxvertexcount(12)]
void geometry(triangle Corner corners[3], inout TriangleStream<Varyings> stream) {
    for (uint i = 0; i < 3; i++) bar(stream, corners[i], i);
}

float4 pixel(Varyings input) : SV_Target {
    return float4(input.value.x, input.index, input.value.y, 1);
}
