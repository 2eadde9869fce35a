struct Inner {
    float4 a;
    [[vk::offset(8)]] float b; // error: layout
};
cbuffer Block { Inner inner[2]; }
