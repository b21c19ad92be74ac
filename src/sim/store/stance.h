/* Where the parts of one body's compound are. Parts are counted from 1, and 0 is the body itself. */
#ifndef SALVO_SIM_STORE_STANCE_H
#define SALVO_SIM_STORE_STANCE_H

#include "geometry/shapes/compound.h"

struct body;

/* In the body's frame, with a ball that holds it. */
struct stance_part {
    struct pose pose;
    vector center;
    double radius;
};

/* Immutable and counted, as a shape is, so that snapshots and the history share it. */
struct stance {
    size_t references, count;
    salvo_allocator allocator;
    vector low, high;
    double reach;
    struct stance_part parts[];
};

/* Each stance may be NULL. Between steps a body has at most `stance` and `goal`. */
struct posture {
    struct stance *stance;      /* NULL while the parts are where the compound put them. */
    struct stance *destination; /* Where they are at this step's end. */
    struct stance *goal;        /* Where the next step takes them. */
    struct stance *next_stance; /* A teleport that waits for this step's end, as the next does. */
    salvo_shape *next_shape;
    double start, duration; /* Of the swing to `destination`. */
    double speed;           /* No point of a part swings faster. */
    double bulge;           /* Nor further than this from a straight line. */
};

/* With one reference. Set its parts' poses, and then call stance_measure. NULL if memory runs out. */
struct stance *stance_new(const salvo_allocator *allocator, size_t count);
void stance_measure(struct stance *stance, const salvo_shape *compound);
/* Gives up the reference in `place`, and moves the caller's there. Either may be NULL. */
void stance_replace(struct stance **place, struct stance *stance);

/* For a copy of a body, which shares its shape and stances. */
void body_retain_geometry(const struct body *body);
void body_release_geometry(struct body *body);

static inline bool quat_equal(quaternion a, quaternion b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

static inline size_t part_count(const salvo_shape *shape) {
    return shape && shape->kind == SHAPE_COMPOUND ? shape->as.compound->given.count : 0;
}

static inline const struct compound_part *part_as_given(const salvo_shape *compound, uint32_t part) {
    return &compound->as.compound->given.items[part - 1];
}

/* `stance` may be NULL. */
struct stance_part stance_part(const struct stance *stance, const salvo_shape *compound, uint32_t part);
/* Fills in the rest of a posture that has a destination. */
void body_measure_swing(struct body *body, double start, double duration);
/* No part of it is further from its origin, during the whole of a swing. */
double body_measure_reach(const struct body *body);

/* A part's own frame in the world, and its velocity and spin at that instant. */
struct motion body_part_motion(const struct body *body, uint32_t part, double time);
/* The frame of what rides on a part. It is the body's until the part is posed, and then moves with it. */
struct motion body_seat_motion(const struct body *body, uint32_t part, double time);
/* A stand-in for a posed body's shape, with only its bounds and reach, which hold for the whole swing. */
salvo_shape body_posed_bounds(const struct body *body);

#endif
