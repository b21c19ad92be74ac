#include "sim/motion/kernel_batch_lanes.h"

const struct batch_mover batch_mover_avx2 = {gather_batch, scatter_batch};
