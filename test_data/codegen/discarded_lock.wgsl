// A discarded invocation finds the lock free, or it would spin.
// has: OpPhi %u32 %u32_0
// lacks: OpPhi %u32 %u32_1
@group(0) @binding(0) var<storage, read_write> lock: atomic<u32>;

@fragment
fn main() {
    discard;
    while atomicExchange(&lock, 1) != 0 {}
    atomicStore(&lock, 0);
}
