#include "base/compiler.h"

#if HAS_EXTENSIONS
#include "sim/motion/homing_lanes.h"

void homing_steer_avx2(struct homing_batch *batch) {
    steer_batch(batch);
}
#endif
