// snapshot: stderr
// file error: unknown-member
#include "trail.hlsli"
