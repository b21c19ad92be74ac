/* A melee blade against the world's bodies. */
#ifndef SALVO_SIM_QUERY_BLADE_SWEEP_H
#define SALVO_SIM_QUERY_BLADE_SWEEP_H

#include "base/memory.h"
#include "geometry/math/vector.h"

struct world;

struct blade_pose {
    vector hilt, tip;
};

/* The blade turns from one pose to the other over `duration`, from the present instant, while bodies move. */
struct blade_sweep {
    struct blade_pose from, to;
    double radius, duration;
    uint64_t mask;
    salvo_id ignore;
    const double *at; /* When it starts instead. May be NULL. */
};

typedef ARRAY(salvo_hit) hit_list;

/* Fills `hits` with each body's first contact, in order of fraction, with the catalog's allocator. */
salvo_status world_sweep_blade(struct world *world, const struct blade_sweep *sweep, hit_list *hits);

#endif
