// count: 1 Coherent
typedef globallycoherent RWByteAddressBuffer Shared;

void publish(Shared flags, uint value) { flags.Store(0, value); }

[numthreads(1, 1, 1)]
void main() {
    ByteAddressBuffer source = ResourceDescriptorHeap[1];
    publish(ResourceDescriptorHeap[0], source.Load(0));
}
