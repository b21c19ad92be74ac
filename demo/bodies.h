/* Draws colliders and targets from their shapes, so that what is seen is what is hit. */
#ifndef DEMO_BODIES_H
#define DEMO_BODIES_H

#include "picture.h"

struct body {
    salvo_id id;
    uint64_t serial; /* Unlike an id, it differs from one world to the next. */
    struct pose before, after;
    const salvo_shape *shape;
    size_t first_hitbox, hitbox_count;
};

/* A part of a body as posed, in the world. */
struct hitbox {
    const salvo_shape *shape;
    struct pose before, after;
    uint32_t color; /* Of its hit zone, in the debug view. */
};
typedef LIST(struct hitbox) hitbox_list;

struct bodies {
    LIST(struct body) known, spare; /* By id. */
    hitbox_list hitboxes, old_hitboxes;
    uint64_t last_serial;
};

/* Notes where each is. Call it after every step. */
void bodies_follow(struct bodies *bodies, salvo_world *world);
void bodies_free(struct bodies *bodies);
/* `blend` runs from 0 at the last step's start to 1 at its end. False if the body is not known. */
bool bodies_pose(const struct bodies *bodies, salvo_id id, float blend, struct pose *pose);
void bodies_draw(const struct bodies *bodies, salvo_world *world, struct picture *picture, float blend);
/* Outlines the parts of targets, in a colour for each hit zone. */
void bodies_draw_hitboxes(const struct bodies *bodies, salvo_world *world, struct picture *picture,
                          float blend);

#endif
