/* Draws the projectiles that are alive. */
#ifndef DEMO_PROJECTILES_H
#define DEMO_PROJECTILES_H

#include "looks.h"

/* As salvo_world_draw writes it. */
struct drawn_projectile {
    salvo_id id;
    struct pose pose;
    vec3s velocity;
};

struct drawn_projectiles {
    LIST(struct drawn_projectile) all;
    salvo_draw_groups groups;
};

/* `blend` runs from 0 at the last step's start to 1 at its end. Ids are read only for the debug view. */
void projectiles_read(struct drawn_projectiles *drawn, salvo_world *world, double blend, bool needs_ids);
void projectiles_draw(const struct drawn_projectiles *drawn, struct looks *looks, struct picture *picture,
                      double time);
/* Collision radii, fuse radii, seeker cones, and lines to what is aimed at. */
void projectiles_draw_senses(const struct drawn_projectiles *drawn, struct looks *looks, salvo_world *world,
                             struct picture *picture);

#endif
