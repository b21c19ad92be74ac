/* Draws the projectiles that are alive. `blend` runs from 0 at the last step's start to 1 at its end. */
#ifndef DEMO_PROJECTILES_H
#define DEMO_PROJECTILES_H

#include "looks.h"

void projectiles_draw(const salvo_projectile_arrays *projectiles, struct looks *looks,
                      struct picture *picture, float blend, double time);
/* Collision radii, fuse radii, seeker cones, and lines to what is aimed at. */
void projectiles_draw_senses(const salvo_projectile_arrays *projectiles, struct looks *looks,
                             salvo_world *world, struct picture *picture, float blend);

#endif
