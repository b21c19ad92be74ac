#include "sim/query/overlap.h"

#include "sim/query/body_geometry.h"
#include "sim/query/first_contact.h"
#include "sim/space/body_index.h"
#include "sim/space/body_walk.h"
#include "sim/space/look_ahead.h"
#include "sim/store/check.h"
#include "sim/store/past.h"

struct overlap {
    struct world *world;
    struct probe probe;
    struct filter filter;
    double time, reach;
    bool skips_static;
    struct ranked_hits found;
};

static double test_body(void *context, const struct body *body) {
    struct overlap *search = context;
    struct world *world = search->world;
    world->env.work += WORK_PER_VISIT;
    bool seen = search->skips_static && body->membership[SET_STATIC] != NOT_IN_SET;
    if (seen || !filter_allows(world, &search->filter, body)) return search->reach;
    world->env.work +=
        WORK_PER_QUERY + WORK_PER_TRIANGLE * (uint64_t)triangles_under(body->shape, search->reach);
    struct contact contact;
    if (body_nearby(&search->probe, body, search->time, 0, &contact, 1) > 0) {
        contact.started_inside = true;
        ranked_hits_add(world, &search->found, hit_from_contact(world, body, &contact), body->serial);
    }
    return search->reach;
}

salvo_status world_overlap(struct world *world, const salvo_overlap_def *def, hit_list *hits) {
    struct error *error = error_of(world);
    quaternion rotation;
    hits->count = 0;
    TRY(check_coordinates(error, "position", def->position));
    TRY(check_quaternion(error, "rotation", def->rotation, &rotation));
    TRY(check_range(error, "radius", def->radius, 0, MAX_MAGNITUDE));
    if (def->shape && !shape_can_fly(def->shape))
        return error_set(
            error, SALVO_ERROR_ARGUMENT,
            "the shape to test for overlaps must be made of convex solids, with no plane or mesh");
    struct glance glance;
    TRY(glance_begin(world, def->has_at ? &def->at : NULL, def->clamped, &glance));
    struct overlap search = {
        world,
        {{.position = def->position}, def->radius, def->shape, rotation, world->env.catalog->walker},
        {.mask = def->mask, .ignored = {def->ignore, 0}},
        .time = world->state.clock.shown};
    search.reach = probe_reach(&search.probe);
    struct visitor visitor = {test_body, &search, def->mask, 0};
    world->env.work += WORK_PER_QUERY;
    sets_prepare(world, SET_MOVING);
    set_walk_near(world, SET_STATIC, def->position, search.reach, search.time, &visitor);
    search.skips_static = true;
    set_walk_near(world, SET_MOVING, def->position, search.reach, search.time, &visitor);
    glance_end(world, &glance);
    return ranked_hits_finish(world, &search.found, SALVO_OK, hits);
}
