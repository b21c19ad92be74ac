#include "sim/motion/builtin_movement.h"

const struct builtin_movement straight_movement = {0};

#define LIST_MOVEMENT(constant, name, movement) [constant] = &movement,
const struct builtin_movement *const builtin_movements[] = {[STEERING_SCRIPT] = &straight_movement,
                                                            BUILTIN_MOVEMENTS(LIST_MOVEMENT)};
