/* Argument checks. A failure's message starts with `name`. */
#ifndef SALVO_SIM_STORE_CHECK_H
#define SALVO_SIM_STORE_CHECK_H

#include "geometry/shapes/shape.h"

RARELY_CALLED salvo_status refuse_range(struct error *error, const char *name, double value, double low,
                                        double high);
RARELY_CALLED salvo_status refuse_coordinates(struct error *error, const char *name, vector value);

/* From `low` to `high`, which NaN never is. */
static inline salvo_status check_range(struct error *error, const char *name, double value, double low,
                                       double high) {
    return value >= low && value <= high ? SALVO_OK : refuse_range(error, name, value, low, high);
}

static inline bool is_within_limits(vector value) {
    return fabs(value.x) <= MAX_MAGNITUDE && fabs(value.y) <= MAX_MAGNITUDE && fabs(value.z) <= MAX_MAGNITUDE;
}

/* A position, velocity or the like. */
static inline salvo_status check_coordinates(struct error *error, const char *name, vector value) {
    return is_within_limits(value) ? SALVO_OK : refuse_coordinates(error, name, value);
}

salvo_status check_direction(struct error *error, const char *name, vector value, vector *unit);
salvo_status check_quaternion(struct error *error, const char *name, quaternion value, quaternion *unit);

#endif
