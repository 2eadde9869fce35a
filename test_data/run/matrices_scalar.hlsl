// flags: --layout scalar
// validator: --scalar-block-layout
// input: 0..80
// bind: storage 100..140
#include "matrices.hlsli"
// The uniform buffer, the storage buffer and its stride, and whether the parts agree.
// expect: 1 3 5  2 4 6   7 8 9  10 11 12   17 18   19 21 23  20 22 24  25   26 27 28  29
// expect: 1 3 5  2 4 6   7 8 9  10 11 12   17 18   19 21 23  20 22 24  25   26 27 28  29   30
// expect: 1 1 1
