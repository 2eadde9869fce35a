// has: OpString "before"
// lacks: after
[numthreads(1, 1, 1)] void main() { printf("before\0 and after"); }
