/* Four lanes, which SSE2 and NEON both have, or one where the compiler has no vector types. */
#include "base/compiler.h"

#if HAS_EXTENSIONS
#define WIDTH 4
#else
#define WIDTH 1
#endif
#define CULL_NAME cull_portable
#include "sim/space/cull_lanes.h"
