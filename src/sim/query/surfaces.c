#include "sim/query/surfaces.h"

#include "sim/query/body_geometry.h"
#include "sim/space/body_index.h"
#include "sim/space/grid_walk.h"
#include "sim/space/look_ahead.h"

struct surface_search {
    const struct world *world;
    const struct probe *probe;
    const struct filter *filter;
    double time, max_gap;
    bool skips_static;
    struct surfaces *surfaces;
};

static bool is_nearer(const struct surface *a, const struct surface *b) {
    return a->gap < b->gap || (a->gap == b->gap && a->serial < b->serial);
}

static void keep_surface(struct surfaces *surfaces, struct surface surface) {
    if (surfaces->count == MAX_SURFACES && !is_nearer(&surface, &surfaces->items[MAX_SURFACES - 1])) return;
    size_t place = surfaces->count < MAX_SURFACES ? surfaces->count++ : MAX_SURFACES - 1;
    for (; place > 0 && is_nearer(&surface, &surfaces->items[place - 1]); place--)
        surfaces->items[place] = surfaces->items[place - 1];
    surfaces->items[place] = surface;
}

static double gather_surfaces(void *context, const struct body *body) {
    const struct surface_search *search = context;
    bool seen = search->skips_static && body->membership[SET_STATIC] != NOT_IN_SET;
    if (!seen && filter_allows(search->world, search->filter, body)) {
        struct contact contacts[MAX_SURFACES];
        size_t count =
            body_nearby(search->probe, body, search->time, search->max_gap, contacts, MAX_SURFACES);
        /* The body may be a copy from the past. */
        const struct body *present = count > 0 ? bodies_find(search->world, body->id) : NULL;
        uint32_t slot =
            present && !present->is_disabled ? bodies_slot(&search->world->state.bodies, present) : 0;
        for (size_t i = 0; i < count; i++) {
            struct motion motion =
                body_part_motion(body, body->is_posed ? contacts[i].given_part : 0, search->time);
            keep_surface(search->surfaces,
                         (struct surface){contacts[i].normal, motion_velocity_at(&motion, contacts[i].point),
                                          contacts[i].gap, slot, body->serial});
        }
    }
    return probe_reach(search->probe) + search->max_gap;
}

void search_surfaces(struct world *world, const struct probe *probe, const struct filter *filter, double time,
                     double max_gap, struct surfaces *surfaces) {
    struct surface_search search = {world, probe, filter, time, max_gap, false, surfaces};
    double distance = probe_reach(probe) + max_gap;
    surfaces->count = 0;
    sets_prepare_for_flights(world);
    set_walk_near(world, SET_STATIC, probe->arc.position, distance, time,
                  &(struct visitor){gather_surfaces, &search, filter->mask, 0});
    search.skips_static = true;
    grid_walk_near(world, probe->arc.position, distance, time,
                   &(struct visitor){gather_surfaces, &search, filter->mask, 0});
}

struct company {
    const struct body *body;
    double distance; /* Negative once another has been found, which ends the walk. */
};

static double note_company(void *context, const struct body *body) {
    struct company *company = context;
    if (body != company->body) company->distance = -1;
    return company->distance;
}

bool is_only_body_near(struct world *world, const struct body *body, const struct probe *probe,
                       const struct filter *filter, double time, double max_gap) {
    struct company company = {body, probe_reach(probe) + max_gap};
    struct visitor visitor = {note_company, &company, filter->mask, 0};
    sets_prepare_for_flights(world);
    set_walk_near(world, SET_STATIC, probe->arc.position, company.distance, time, &visitor);
    if (company.distance > 0) grid_walk_near(world, probe->arc.position, company.distance, time, &visitor);
    return company.distance > 0;
}

vector surfaces_push(const struct surfaces *surfaces, vector start, const double *floors, double *pushes) {
    for (size_t i = 0; i < surfaces->count; i++)
        pushes[i] = 0;
    /* Projected Gauss-Seidel. One surface, or several at right angles, needs one round. */
    for (int round = 0; round < 200; round++) {
        double largest = 0;
        for (size_t i = 0; i < surfaces->count; i++) {
            vector normal = surfaces->items[i].normal;
            double change = greater(floors[i] - vec_dot(start, normal), -pushes[i]);
            pushes[i] += change;
            start = vec_add_scaled(start, normal, change);
            largest = greater(largest, fabs(change));
        }
        if (largest < 1e-12) break;
    }
    return start;
}
