/* The surfaces that a projectile touches, and pushing it off them all at once. */
#ifndef SALVO_SIM_QUERY_SURFACES_H
#define SALVO_SIM_QUERY_SURFACES_H

#include "sim/space/filter.h"

enum {
    MAX_SURFACES = 6
};

struct surface {
    vector normal, velocity;
    double gap;
    uint32_t body; /* A slot, or 0 for a surface of the host's. */
    uint64_t serial;
};

struct surfaces {
    struct surface items[MAX_SURFACES];
    size_t count;
};

/* Those within `max_gap` of the probe's start, nearest first. */
void search_surfaces(struct world *world, const struct probe *probe, const struct filter *filter, double time,
                     double max_gap, struct surfaces *surfaces);

/* False if any body but this one may be within `max_gap`. It measures nothing, so it is far cheaper. */
bool is_only_body_near(struct world *world, const struct body *body, const struct probe *probe,
                       const struct filter *filter, double time, double max_gap);

/* The least push along the normals that takes `start` to at least floors[i] along each normal. The share of
 * each is stored in `pushes`. */
vector surfaces_push(const struct surfaces *surfaces, vector start, const double *floors, double *pushes);

#endif
