/* Four lanes, which SSE2 and NEON both have. */
#define WIDTH 4
#define CULL_NAME cull_portable
#include "sim/space/cull_lanes.h"
