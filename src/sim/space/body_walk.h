/* Visiting the bodies of a set. */
#ifndef SALVO_SIM_SPACE_BODY_WALK_H
#define SALVO_SIM_SPACE_BODY_WALK_H

#include "sim/store/world_data.h"

/* Returns how far the walk must still look, as a tree_visit does. */
typedef double body_visit(void *context, const struct body *body);

/* The furthest that any body of the set moves in this long. */
double set_drift(const struct body_set *set, double seconds);

/* How far a body may have got from its box by then. */
double set_slack(const struct body_set *set, double until);

/* Which bodies are wanted, and who gets them. Others may be visited too. */
struct visitor {
    body_visit *visit;
    void *context;
    uint64_t layers;
    name_id except_team;
};

/* Both visit at least the bodies that are in reach at some time from now to `until`. */
void set_walk_along(const struct world *world, enum set_name name, const struct arc *arc, double duration,
                    double radius, double until, const struct visitor *visitor);
void set_walk_near(const struct world *world, enum set_name name, vector point, double distance, double until,
                   const struct visitor *visitor);
/* The same for zones, which no other walk visits. They always count as moving. */
void set_walk_zones_along(const struct world *world, const struct arc *arc, double duration, double radius,
                          double until, const struct visitor *visitor);
/* The two halves of the first, for a static set with nothing pending. */
void set_walk_trees_along(const struct world *world, const struct arc *arc, double duration, double radius,
                          const struct visitor *visitor);
void set_walk_planes_along(const struct world *world, const struct arc *arc, double duration, double radius,
                           const struct visitor *visitor);

struct body_find {
    uint32_t ray;
    const struct body *body;
};

/* `visit` may lower the rays' limits, and change the list. No ray is in that twice. */
struct many_visitor {
    void (*visit)(void *context, struct body_find *finds, size_t count);
    void *context;
    uint64_t layers;
};

/* set_walk_along for up to MOST_RAYS at the present instant. It sets their radius. The walker must have
 * `rays`. */
void set_walk_rays(const struct world *world, enum set_name name, struct tree_ray *rays, size_t count,
                   const struct many_visitor *visitor);

#endif
