// flags: --layout relaxed
// validator: --relax-block-layout
// input: 0..80
// bind: storage 100..140
#include "matrices.hlsli"
// The uniform buffer, the storage buffer and its stride, and whether the parts agree.
// expect: 4 8 12  5 9 13   16 17 18  20 21 22   32 33   36 40 44  37 41 45  48   49 50 51  52
// expect: 2 4 6  3 5 7   8 9 10  12 13 14   20 21   22 24 26  23 25 27  28   29 30 31  32   36
// expect: 1 1 1
