// snapshot: stderr
#pragma anything is ignored
#define PAIR(a, b) a + b
static int x = PAIR(1); // error: preprocessor
#if __HLSL_VERSION > 2018
#error too new // error: preprocessor
#endif
#include "absent.hlsli" // error: missing-include
