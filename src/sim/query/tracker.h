/* Finding targets and projectiles by where they are. */
#ifndef SALVO_SIM_QUERY_TRACKER_H
#define SALVO_SIM_QUERY_TRACKER_H

#include "base/names.h"
#include "sim/store/hooks.h"

struct world;
struct body;

/* Who is asking: an enemy is any target but the asker, its owner and its team. */
struct allegiance {
    salvo_id self, owner;
    name_id team;
};

struct search {
    vector center;
    double radius; /* May be infinite. */
    vector direction;
    double max_angle; /* Degrees; 180 needs no direction. */
    uint64_t mask;
    struct allegiance enemies_of; /* All zeros keeps everyone. */
    size_t limit;                 /* Keeps only this many. 0 keeps all. */
    bool only_seekable;
    bool to_surface;  /* Measures the range to each target's shape instead of its centre. */
    const double *at; /* Both may be NULL: see glance_begin. */
    bool *clamped;
};

bool is_enemy(const struct allegiance *allegiance, const struct body *target);

/* Of a projectile or a body. */
salvo_status world_allegiance(const struct world *world, salvo_id object, struct allegiance *allegiance);

/* At least the targets whose centres are within `radius` at some time from now to `until`. */
void tracker_gather(struct world *world, vector center, double radius, double until, uint64_t mask,
                    name_id own_team, id_list *found);

/* Both fill `found`, nearest first, with the catalog's allocator. The first may call the `track` hook. */
salvo_status world_find_targets(struct world *world, const struct search *search, id_list *found);
salvo_status world_find_projectiles(struct world *world, vector center, double radius, id_list *found);
/* At least as far as any target moves in this long. */
double tracker_drift(struct world *world, double seconds);

#endif
