#define WIDTH 8
#define CULL_NAME cull_avx2
#include "sim/space/cull_lanes.h"
