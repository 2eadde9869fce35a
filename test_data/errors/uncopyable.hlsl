Texture2D<float> light;

RayQuery<0> second() {
    RayQuery<0> first, second;
    RayQuery<0> copy = first; // error: unsupported
    return second; // error: unsupported
}

void pairs() {
    RayQuery<0> first[2];
    RayQuery<0> copy[2] = first; // error: unsupported
    first = first; // error: unsupported
}

RayQuery<0> given(RayQuery<0> query) { return query; } // error: unsupported

void fetch(out Texture2D<float> texture) { texture = light; }
void forward(inout Texture2D<float> texture) { fetch(texture); } // error: unsupported
void global() { fetch(light); } // error: invalid-assignment

[numthreads(1, 1, 1)]
void main() {}
