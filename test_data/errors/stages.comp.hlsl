int forever(int x) { return forever(x); } // error: recursion
void cut() { discard; } // error: wrong-stage
[numthreads(1, 1, 1)]
void main(float4 position : SV_Position) { // error: interface
    cut();
    forever(1);
}
