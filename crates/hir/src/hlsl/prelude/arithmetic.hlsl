// Intrinsics that compute. Each section starts with the names that it declares.

//@ clip
template <typename T> [stages("fragment")] void clip(T x) {
    if (any(x < 0)) discard;
}

//@ lit
float4 lit(float n_dot_l, float n_dot_h, float shininess) {
    float specular = min(n_dot_l, n_dot_h) < 0 ? 0 : pow(n_dot_h, shininess);
    return float4(1, max(n_dot_l, 0), specular, 1);
}

//@ dst
template <typename T> vector<T, 4> dst(vector<T, 4> a, vector<T, 4> b) {
    return vector<T, 4>(1, a.y * b.y, a.z, b.w);
}

//@ D3DCOLORtoUBYTE4
int4 D3DCOLORtoUBYTE4(float4 color) { return int4(color.zyxw * 255.001953); }

//@ msad4
uint4 msad4(uint reference, uint2 source, uint4 sums) {
    uint4 windows = uint4(source.x, source.xxx >> uint3(8, 16, 24) | source.yyy << uint3(24, 16, 8));
    for (uint shift = 0; shift < 32; shift += 8) {
        int wanted = reference >> shift & 0xFF;
        if (wanted != 0) sums += abs(int4(windows >> shift & 0xFF) - wanted);
    }
    return sums;
}

//@ AddUint64
uint2 AddUint64(uint2 a, uint2 b) {
    uint low = a.x + b.x;
    return uint2(low, a.y + b.y + (low < a.x));
}
uint4 AddUint64(uint4 a, uint4 b) { return uint4(AddUint64(a.xy, b.xy), AddUint64(a.zw, b.zw)); }

//@ unpack_u8u32 unpack_s8s32 unpack_u8u16 unpack_s8s16 dot4add_u8packed dot4add_i8packed
uint4 unpack_u8u32(uint bytes) { return bytes >> uint4(0, 8, 16, 24) & 0xFF; }
int4 unpack_s8s32(uint bytes) { return int4(bytes << uint4(24, 16, 8, 0)) >> 24; }
uint16_t4 unpack_u8u16(uint bytes) { return unpack_u8u32(bytes); }
int16_t4 unpack_s8s16(uint bytes) { return unpack_s8s32(bytes); }
uint dot4add_u8packed(uint a, uint b, uint sum) { return sum + dot(unpack_u8u32(a), unpack_u8u32(b)); }
int dot4add_i8packed(uint a, uint b, int sum) { return sum + dot(unpack_s8s32(a), unpack_s8s32(b)); }

//@ pack_u8 pack_s8 pack_clamp_u8 pack_clamp_s8
uint pack_u8(uint4 values) { return dot(values & 0xFF, uint4(1, 0x100, 0x10000, 0x1000000)); }
uint pack_s8(int4 values) { return pack_u8(values); }
uint pack_clamp_u8(int4 values) { return pack_u8(clamp(values, 0, 255)); }
uint pack_clamp_s8(int4 values) { return pack_u8(clamp(values, -128, 127)); }

//@ dot2add
float dot2add(half2 a, half2 b, float sum) { return dot(float2(a), float2(b)) + sum; }

//@ CheckAccessFullyMapped
[[vk::ext_instruction(/* OpImageSparseTexelsResident */ 316), vk::ext_capability(/* SparseResidency */ 41)]]
bool CheckAccessFullyMapped(uint status);

//@ __SamplePosition
// Vulkan's standard positions for 2, 4, 8 and 16 samples, in sixteenths from the centre.
float2 __SamplePosition(uint count, uint index) {
    const int2 positions[] = {
        4, 4, -4, -4,
        -2, -6, 6, -2, -6, 2, 2, 6,
        1, -3, -1, 3, 5, 1, -3, -5, -5, 5, -7, -1, 3, 7, 7, -7,
        1, 1, -1, -3, -3, 2, 4, -1, -5, -2, 2, 5, 5, 3, 3, -5,
        -2, 6, 0, -7, -4, -6, -6, 4, -8, 0, 7, -4, 6, 7, -7, -8,
    };
    if (count < 2 || count > 16 || countbits(count) != 1 || index >= count) return 0;
    return positions[count - 2 + index] / 16.0;
}

//@ tex1D tex1Dbias tex1Dgrad tex1Dlod tex1Dproj tex2D tex2Dbias tex2Dgrad tex2Dlod tex2Dproj tex3D
//+ tex3Dbias tex3Dgrad tex3Dlod tex3Dproj texCUBE texCUBEbias texCUBEgrad texCUBElod texCUBEproj
// Direct3D 9's samplers bring their textures with them.
#define SAMPLING(kind, T, lanes) \
    float4 tex##kind(sampler##kind s, T at) { return s.Sample(at); } \
    float4 tex##kind(sampler##kind s, T at, T dx, T dy) { return s.SampleGrad(at, dx, dy); } \
    float4 tex##kind##grad(sampler##kind s, T at, T dx, T dy) { return s.SampleGrad(at, dx, dy); } \
    float4 tex##kind##bias(sampler##kind s, float4 at) { return s.SampleBias(at.lanes, at.w); } \
    float4 tex##kind##lod(sampler##kind s, float4 at) { return s.SampleLevel(at.lanes, at.w); } \
    float4 tex##kind##proj(sampler##kind s, float4 at) { return s.Sample(at.lanes / at.w); }
SAMPLING(1D, float, x)
SAMPLING(2D, float2, xy)
SAMPLING(3D, float3, xyz)
SAMPLING(CUBE, float3, xyz)
