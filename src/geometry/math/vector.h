/* Double-precision vectors. Sweeps run in doubles, which cglm does not have. */
#ifndef SALVO_GEOMETRY_MATH_VECTOR_H
#define SALVO_GEOMETRY_MATH_VECTOR_H

#include "salvo.h"

#include <math.h>

typedef salvo_vec3 vector;

/* Unlike fmin and fmax, these compile to one instruction. */
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

static inline double clamp(double value, double low, double high) {
    return lesser(greater(value, low), high);
}

static inline vector vec(double x, double y, double z) {
    return (vector){x, y, z};
}

static inline vector vec_zero(void) {
    return vec(0, 0, 0);
}

static inline vector vec_all(double value) {
    return vec(value, value, value);
}

static inline vector vec_from_floats(const float *xyz) {
    return vec(xyz[0], xyz[1], xyz[2]);
}

static inline void vec_to_floats(vector v, float *xyz) {
    xyz[0] = (float)v.x;
    xyz[1] = (float)v.y;
    xyz[2] = (float)v.z;
}

static inline vector vec_add(vector a, vector b) {
    return vec(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline vector vec_sub(vector a, vector b) {
    return vec(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline vector vec_scale(vector v, double factor) {
    return vec(v.x * factor, v.y * factor, v.z * factor);
}

static inline vector vec_negate(vector v) {
    return vec(0 - v.x, 0 - v.y, 0 - v.z);
}

/* a + b * factor */
static inline vector vec_add_scaled(vector a, vector b, double factor) {
    return vec_add(a, vec_scale(b, factor));
}

static inline double vec_dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector vec_cross(vector a, vector b) {
    return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double vec_length(vector v) {
    return sqrt(vec_dot(v, v));
}

/* At least the length, and cheaper. */
static inline double vec_taxicab_length(vector v) {
    return fabs(v.x) + fabs(v.y) + fabs(v.z);
}

static inline double vec_distance(vector a, vector b) {
    return vec_length(vec_sub(a, b));
}

static inline vector vec_abs(vector v) {
    return vec(fabs(v.x), fabs(v.y), fabs(v.z));
}

static inline vector vec_min(vector a, vector b) {
    return vec(lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z));
}

static inline vector vec_max(vector a, vector b) {
    return vec(greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z));
}

static inline double vec_largest_magnitude(vector v) {
    return greater(fabs(v.x), greater(fabs(v.y), fabs(v.z)));
}

static inline bool vec_is_zero(vector v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static inline bool vec_equal(vector a, vector b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* The unit vector along v, or `fallback` if v has no direction. */
static inline vector vec_unit_or(vector v, vector fallback) {
    double length = vec_length(v);
    return length > 1e-150 ? vec(v.x / length, v.y / length, v.z / length) : fallback;
}

/* v without its component along a unit normal. */
static inline vector vec_reject(vector v, vector normal) {
    return vec_add_scaled(v, normal, -vec_dot(v, normal));
}

/* Some unit vector at right angles to v: level with the ground, unless v is nearly vertical. */
static inline vector vec_perpendicular(vector v) {
    vector other = fabs(v.y) > 0.999 * vec_length(v) ? vec(0, 0, 1) : vec(0, 1, 0);
    return vec_unit_or(vec_cross(v, other), vec(1, 0, 0));
}

#endif
