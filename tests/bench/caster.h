/* What a peer library supplies: the first thing that each segment of flight meets. */
#ifndef SALVO_BENCH_CASTER_H
#define SALVO_BENCH_CASTER_H

#ifdef __cplusplus
extern "C" {
#endif

#include "scene.h"

struct cast {
    float origin[3], translation[3];
    bool hit;
    float fraction, normal[3]; /* Of a hit. The normal may have any length, and face either way. */
};

struct caster {
    const char *name;
    void *state;
    void (*move_targets)(void *state, const struct target *targets);
    void (*cast_all)(void *state, struct cast *casts, size_t count);
    void (*destroy)(void *state);
};

struct caster bullet_caster(const struct scene *source);
struct caster embree_caster(const struct scene *scene, bool packets);

#ifdef __cplusplus
}
#endif

#endif
