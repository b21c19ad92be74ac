/* Four lanes, which SSE2 and NEON both have. */
#define WIDTH 4
#define CULL_NAME cull_portable
#include "sim/step/cull_lanes.h"
