/* Argument checks. A failure's message starts with `name`. */
#ifndef SALVO_SIM_CHECK_H
#define SALVO_SIM_CHECK_H

#include "geometry/shape.h"

/* From `low` to `high`, which NaN never is. */
salvo_status check_range(struct error *error, const char *name, double value, double low, double high);
/* A position, velocity or the like: finite, and within MAX_MAGNITUDE. */
salvo_status check_coordinates(struct error *error, const char *name, vector value);
salvo_status check_direction(struct error *error, const char *name, vector value, vector *unit);
salvo_status check_quaternion(struct error *error, const char *name, quaternion value, quaternion *unit);

#endif
