/* Drawing is done in cglm's floats, and Salvo speaks in doubles. */
#ifndef DEMO_MATHS_H
#define DEMO_MATHS_H

#include "salvo.h"

/* These values are kept in vertex data and in blocks from malloc. */
#define CGLM_ALL_UNALIGNED
#include <cglm/struct.h>

#define FULL_TURN (2 * GLM_PIf)

struct pose {
    vec3s position;
    versors rotation;
};

static inline vec3s xyz(float x, float y, float z) {
    return (vec3s){{x, y, z}};
}

static inline vec3s vector_of(salvo_vec3 v) {
    return xyz((float)v.x, (float)v.y, (float)v.z);
}

static inline vec3s vector_at(const float *numbers, size_t index) {
    return xyz(numbers[3 * index], numbers[3 * index + 1], numbers[3 * index + 2]);
}

static inline versors rotation_of(salvo_quat q) {
    return (versors){{(float)q.x, (float)q.y, (float)q.z, (float)q.w}};
}

static inline struct pose pose_of(salvo_vec3 position, salvo_quat rotation) {
    return (struct pose){vector_of(position), rotation_of(rotation)};
}

static inline versors no_rotation(void) {
    return (versors){{0, 0, 0, 1}};
}

static inline vec3s along(vec3s start, vec3s direction, float distance) {
    return glms_vec3_add(start, glms_vec3_scale(direction, distance));
}

/* A unit vector at right angles to a direction. */
static inline vec3s across(vec3s direction) {
    bool is_steep = fabsf(direction.y) > fabsf(direction.x) + fabsf(direction.z);
    return glms_vec3_normalize(glms_vec3_cross(direction, is_steep ? xyz(1, 0, 0) : xyz(0, 1, 0)));
}

/* Turns -z to a direction. */
static inline versors rotation_towards(vec3s direction) {
    vec3s unit = glms_vec3_normalize(direction);
    if (unit.z > 0.99999f) return (versors){{0, 1, 0, 0}};
    return glms_quat_normalize((versors){{unit.y, -unit.x, 0, 1 - unit.z}});
}

static inline vec3s pose_point(struct pose pose, vec3s local) {
    return glms_vec3_add(pose.position, glms_quat_rotatev(pose.rotation, local));
}

static inline struct pose pose_within(struct pose outer, struct pose inner) {
    return (struct pose){pose_point(outer, inner.position), glms_quat_mul(outer.rotation, inner.rotation)};
}

/* From 0xRRGGBB. */
static inline vec3s rgb(uint32_t code) {
    return glms_vec3_divs(xyz(code >> 16 & 255, code >> 8 & 255, code & 255), 255);
}

/* From 0 up to 1. It is for looks, and apart from the simulation's own streams. */
static inline float random_fraction(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (float)(*state >> 40) / (1 << 24);
}

#endif
