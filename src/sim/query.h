/* Questions about a world at its present instant. */
#ifndef SALVO_SIM_QUERY_H
#define SALVO_SIM_QUERY_H

#include "sim/world.h"

/* On a miss `found` is false. */
salvo_status world_sweep(struct world *world, const salvo_sweep_def *def, salvo_hit *hit, bool *found);

/* Who is asking: an enemy is any target but the asker, its owner and its team. */
struct allegiance {
    salvo_id self, owner;
    name_id team;
};

/* Of a projectile or a body. */
salvo_status world_allegiance(const struct world *world, salvo_id object, struct allegiance *allegiance);

struct search {
    vector center;
    double radius; /* May be infinite. */
    vector direction;
    double max_angle; /* Degrees; 180 needs no direction. */
    uint64_t mask;
    struct allegiance enemies_of; /* All zeros keeps everyone. */
    size_t limit;                 /* Keeps only this many. 0 keeps all. */
    bool to_surface;              /* Measures the range to each target's shape instead of its centre. */
};

/* Both fill `found`, nearest first, with the catalog's allocator. The first may call the `track` hook. */
salvo_status world_find_targets(struct world *world, const struct search *search, id_list *found);
salvo_status world_find_projectiles(struct world *world, vector center, double radius, id_list *found);

/* The body's centre if it has no shape. */
salvo_status body_closest_point(struct world *world, salvo_id body, vector point, vector *closest);
/* See shape_thickness. */
salvo_status body_thickness(struct world *world, salvo_id body, vector point, vector direction, double limit,
                            double *thickness);

struct blade_pose {
    vector hilt, tip;
};

/* The blade turns from one pose to the other over `duration`, from the present instant, while bodies move. */
struct blade_sweep {
    struct blade_pose from, to;
    double radius, duration;
    uint64_t mask;
    salvo_id ignore;
};

typedef ARRAY(salvo_hit) hit_list;

/* Fills `hits` with each body's first contact, in order of fraction, with the catalog's allocator. */
salvo_status world_sweep_blade(struct world *world, const struct blade_sweep *sweep, hit_list *hits);

#endif
