// A `groupshared` parameter is the caller's variable, so nothing can be converted for it.
groupshared int2 pair;
groupshared uint count;
struct Far { int value; };
vk::BufferPointer<Far> far;
void clear(groupshared int value) { value = 0; }
void clear_both(groupshared int2 value) { value = 0; }

[numthreads(1, 1, 1)]
void main() {
    clear(pair.y);
    clear_both(pair);
    clear(count); // error: type-mismatch
    clear_both(pair.yx); // error: invalid-pointer
    clear(far.Get().value); // error: unsupported
}
