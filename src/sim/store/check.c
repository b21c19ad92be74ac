#include "sim/store/check.h"

#include <stdio.h>
#include <string.h>

struct number_text {
    char text[32];
};

/* The same in any locale. */
static struct number_text spell(double value) {
    struct number_text spelt = {"NaN"};
    if (!isnan(value)) (void)snprintf(spelt.text, sizeof spelt.text, "%.10g", value);
    char *comma = strchr(spelt.text, ',');
    if (comma) *comma = '.';
    return spelt;
}

salvo_status refuse_range(struct error *error, const char *name, double value, double low, double high) {
    if (isnan(value)) return error_set(error, SALVO_ERROR_ARGUMENT, "%s must be a number, not NaN", name);
    return error_set(error, SALVO_ERROR_ARGUMENT, "%s must be at %s %s, not %s", name,
                     value < low ? "least" : "most", spell(value < low ? low : high).text, spell(value).text);
}

salvo_status refuse_coordinates(struct error *error, const char *name, vector value) {
    return error_set(
        error, SALVO_ERROR_ARGUMENT, "%s must be finite and within %s on each axis, not (%s, %s, %s)", name,
        spell(MAX_MAGNITUDE).text, spell(value.x).text, spell(value.y).text, spell(value.z).text);
}

salvo_status check_direction(struct error *error, const char *name, vector value, vector *unit) {
    if (!isfinite(value.x) || !isfinite(value.y) || !isfinite(value.z))
        return error_set(error, SALVO_ERROR_ARGUMENT, "%s must be finite, not (%s, %s, %s)", name,
                         spell(value.x).text, spell(value.y).text, spell(value.z).text);
    double largest = vec_largest_magnitude(value);
    if (largest == 0) return error_set(error, SALVO_ERROR_ARGUMENT, "%s must not be zero", name);
    /* Its square must neither overflow nor vanish. */
    if (largest > 1e100 || largest < 1e-100)
        value = vec(value.x / largest, value.y / largest, value.z / largest);
    *unit = vec_unit_or(value, value);
    return SALVO_OK;
}

salvo_status check_quaternion(struct error *error, const char *name, quaternion value, quaternion *unit) {
    double size = value.x * value.x + value.y * value.y + value.z * value.z + value.w * value.w;
    if (!isfinite(size) || size == 0)
        return error_set(error, SALVO_ERROR_ARGUMENT,
                         "%s must be finite and not all zeros, not (%s, %s, %s, %s)", name,
                         spell(value.x).text, spell(value.y).text, spell(value.z).text, spell(value.w).text);
    /* This is quat_normalize. Calling it would stall on copying its result, for every bone of a pose. */
    double length = sqrt(size);
    *unit = (quaternion){value.x / length, value.y / length, value.z / length, value.w / length};
    return SALVO_OK;
}
