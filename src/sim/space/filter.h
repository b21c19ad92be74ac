/* Which bodies a sweep can hit. */
#ifndef SALVO_SIM_SPACE_FILTER_H
#define SALVO_SIM_SPACE_FILTER_H

#include "sim/store/marks.h"
#include "sim/store/world_data.h"

/* Which bodies a sweep can hit. */
struct filter {
    uint64_t mask;
    salvo_id ignored[2];
    bool only_aim;
    salvo_id aim;
    uint32_t passing;
    name_id spared_team; /* Or 0. */
    salvo_id unspared;   /* An owner that it hits all the same. */
    bool only_cover;
};

static inline bool filter_spares(const struct filter *filter, const struct body *body) {
    return filter->spared_team && body->team == filter->spared_team && body->id != filter->unspared;
}

static inline bool filter_allows(const struct world *world, const struct filter *filter,
                                 const struct body *body) {
    return filter->mask >> body->layer & 1 && body->id != filter->ignored[0] &&
           body->id != filter->ignored[1] &&
           !(filter->only_aim && body->is_target && body->id != filter->aim) &&
           !filter_spares(filter, body) && !(filter->only_cover && body->gives_no_cover) &&
           !(filter->passing && marks_contain(&world->state.projectiles, filter->passing, body->id));
}

struct filter filter_of(const struct world *world, const struct projectile *p);

#endif
