struct Light { float power; };
#define POWER(light) light.powr
#define DOUBLED(light) (2 * POWER(light))
float shade(Light sun) { return DOUBLED(sun); }
