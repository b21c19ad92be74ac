/* The geometry layer's questions, asked of a body at a time. All geometry on a body goes through here, so
 * that it sees each part where its pose puts it. The body must have a shape. */
#ifndef SALVO_SIM_QUERY_BODY_GEOMETRY_H
#define SALVO_SIM_QUERY_BODY_GEOMETRY_H

#include "geometry/sweep/blade.h"
#include "sim/store/body_store.h"

struct body_span {
    const struct body *body;
    double time, duration;
    bool frozen; /* It stands where it is at `time`. */
};

/* As sweep_first_contact, sweep_exit_time and swing_first_contact. */
bool body_first_contact(const struct probe *probe, const struct body_span *span, double limit,
                        struct contact *contact);
double body_exit_time(const struct probe *probe, const struct body_span *span);
bool body_blade_contact(const struct tree_walker *walker, const struct swing *swing,
                        const struct body_span *span, struct contact *contact);

/* As sweep_nearby, shape_closest_point and shape_thickness. */
size_t body_nearby(const struct probe *probe, const struct body *body, double time, double max_gap,
                   struct contact *contacts, size_t capacity);
vector body_nearest_point(const struct tree_walker *walker, const struct body *body, double time,
                          vector point);
double body_depth(const struct tree_walker *walker, const struct body *body, double time, vector point,
                  vector unit_direction, double limit);

#endif
