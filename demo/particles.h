/* Sparks, smoke and pieces of trail. Each is a function of the world's time, so it pauses and slows with the
 * world, and owes nothing to the projectile that left it. */
#ifndef DEMO_PARTICLES_H
#define DEMO_PARTICLES_H

#include "picture.h"

struct particle {
    enum sprite_style style;
    /* It is a strip whose ends are born at different times. `span` leads from the tail to the head. */
    vec3s position, span;
    double birth;
    float head_delay, seconds;
    vec3s velocity;
    float drag, gravity;
    float blur; /* Seconds of its motion that it is stretched by. */
    float radius, last_radius;
    vec3s color;
    float opacity, cover;
    float light_radius;
};

struct particles {
    LIST(struct particle) live;
    LIST(struct particle) faded; /* The latest to end, for when time goes back. */
    bool is_recalled;            /* Some of the live ones belong to the future. */
    uint64_t random;
};

void particles_add(struct particles *particles, struct particle particle);
/* Call it before adding those of a step that starts at `time`. */
void particles_expire(struct particles *particles, double time);
/* Brings back those that had not ended by a time to which the world has jumped. */
void particles_recall(struct particles *particles, double time);
void particles_clear(struct particles *particles);
void particles_free(struct particles *particles);
void particles_draw(const struct particles *particles, struct picture *picture, double time);

#endif
