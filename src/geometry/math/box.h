/* Axis-aligned bounds in floats, always rounded outwards. */
#ifndef SALVO_GEOMETRY_MATH_BOX_H
#define SALVO_GEOMETRY_MATH_BOX_H

#include "geometry/math/vector.h"

struct box {
    float low[3], high[3];
};

static inline struct box box_empty(void) {
    return (struct box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

/* Holds both corners with `margin` to spare. */
static inline struct box box_around(vector low, vector high, double margin) {
    double spare =
        margin + 0x1p-22 * (greater(vec_largest_magnitude(low), vec_largest_magnitude(high)) + margin);
    struct box box;
    vec_to_floats(vec_sub(low, vec(spare, spare, spare)), box.low);
    vec_to_floats(vec_add(high, vec(spare, spare, spare)), box.high);
    return box;
}

static inline struct box box_union(struct box a, struct box b) {
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        a.low[axis] = a.low[axis] < b.low[axis] ? a.low[axis] : b.low[axis];
        a.high[axis] = a.high[axis] > b.high[axis] ? a.high[axis] : b.high[axis];
    }
    return a;
}

static inline struct box box_around_all(const struct box *boxes, size_t count) {
    struct box whole = box_empty();
    for (size_t i = 0; i < count; i++)
        whole = box_union(whole, boxes[i]);
    return whole;
}

#endif
