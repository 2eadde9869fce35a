#include "put.hlsli"

int digits(int x) {
    int seen = 0;
    switch (x) {
    case 0: seen = seen * 10 + 1;
    case 1:
    case 2: seen = seen * 10 + 2; if (x == 2) break;
    default: seen = seen * 10 + 3;
    case -4: { seen = seen * 10 + 4; break; }
    case 5: return -1;
    case 6: seen = 6;
    }
    return seen;
}

int shared_variable(uint x) {
    switch (x) {
        int early;
    case 0:
        int late;
        early = 1;
        late = 2;
    case 1:
        if (x == 1) { early = 3; late = 4; }
        return early * 10 + late;
    }
    return 0;
}

int in_a_loop() {
    int seen = 0, i = 0;
    do {
        switch (i) {
        case 0: continue;
        case 1: switch (seen) { case 0: seen = 7; break; default: seen = 9; }
        case 2: if (i == 2) continue; break;
        }
        seen = seen * 10 + i;
    } while (++i < 4);
    return seen;
}

MAIN {
    for (int i = 0; i < 7; i++) put(digits(i)); // expect: 1234 234 2 34 34 -1 6
    put(digits(-4)); // expect: 4
    for (uint j = 0; j < 3; j++) put(shared_variable(j)); // expect: 12 34 0
    put(in_a_loop()); // expect: 713
}
