#include "sim/query/all_hits.h"

#include "sim/query/body_geometry.h"
#include "sim/query/first_contact.h"
#include "sim/query/host_physics.h"
#include "sim/space/body_index.h"
#include "sim/space/body_walk.h"
#include "sim/space/look_ahead.h"
#include "sim/store/check.h"
#include "sim/store/past.h"

/* In metres. See sweep_host_all. */
#define FIRST_HOST_STRIDE 1e-3
#define HOST_STRIDE_GROWTH 1.25
/* After every body's serial. */
#define FIRST_HOST_RANK ((uint64_t)1 << 63)

enum {
    MAX_HOST_PASSES = 4096
};

struct all_hits {
    struct world *world;
    struct probe probe;
    struct filter filter;
    double time;
    bool skips_static;
    struct ranked_hits found;
};

/* Both take the probe from the fraction `from`, and give fractions of the whole sweep. */
static bool find_entry(const struct all_hits *search, const struct body *body, double from,
                       struct contact *contact) {
    struct probe probe = search->probe;
    probe.arc = arc_from(&probe.arc, from);
    struct body_span span = {body, search->time, 1 - from, .frozen = true};
    if (!body_first_contact(&probe, &span, span.duration, contact)) return false;
    contact->time = lesser(1, from + contact->time);
    return true;
}

static double find_exit(const struct all_hits *search, const struct body *body, double from) {
    struct probe probe = search->probe;
    probe.arc = arc_from(&probe.arc, from);
    return from + body_exit_time(&probe, &(struct body_span){body, search->time, 1 - from, .frozen = true});
}

static double cross_body(void *context, const struct body *body) {
    struct all_hits *search = context;
    struct world *world = search->world;
    world->env.work += 2 * WORK_PER_VISIT;
    bool seen = search->skips_static && body->membership[SET_STATIC] != NOT_IN_SET;
    if (seen || !filter_allows(world, &search->filter, body)) return 1;
    world->env.work += WORK_PER_TRIANGLE * (uint64_t)triangles_under(body->shape, search->probe.radius);
    struct contact contact;
    for (double from = 0; from < 1 && find_entry(search, body, from, &contact);) {
        world->env.work += WORK_PER_QUERY;
        salvo_hit hit = hit_from_contact(world, body, &contact);
        hit.fraction = contact.time;
        ranked_hits_add(world, &search->found, hit, body->serial);
        if (body->is_target) break;
        from = find_exit(search, body, contact.time);
        /* Where rounding hides the overlap, the same surface would be found for ever. */
        if (from <= contact.time)
            from = contact.time + float_spacing(contact.point) / vec_length(search->probe.arc.velocity) +
                   0x1p-50;
    }
    return 1;
}

/* A collider of the host's counts again only if the sweep has left it. */
static bool is_repeated(const struct all_hits *search, const salvo_hit *hit, bool is_at_once) {
    for (size_t i = 0; i < search->found.list.count; i++) {
        const salvo_hit *known = &search->found.list.items[i].hit;
        if (known->body != hit->body) continue;
        if (hit->is_target || (is_at_once && known->user_id == hit->user_id)) return true;
    }
    return false;
}

/* The host gives only its nearest hit, and can ignore only one body. So the sweep goes on from each hit and
 * ignores that one. Where two of its bodies overlap they would take turns for ever, and it strides out. */
static salvo_status sweep_host_all(struct all_hits *search, const salvo_sweep_def *def) {
    struct world *world = search->world;
    const struct body *ignored = bodies_find(world, def->ignore);
    uint64_t ignored_user_id = ignored ? ignored->user_id : 0;
    salvo_host_sweep sweep = {.radius = def->radius,
                              .mask = def->mask,
                              .ignore = def->ignore,
                              .ignore_user_id = ignored_user_id,
                              .time = search->time};
    double length = vec_length(def->translation), from = 0, stride = FIRST_HOST_STRIDE;
    for (unsigned pass = 0; from < 1; pass++) {
        if (pass == MAX_HOST_PASSES)
            return error_set(error_of(world), SALVO_ERROR_LIMIT,
                             "the host's sweep gave more than %d hits along one line", MAX_HOST_PASSES);
        sweep.origin = vec_add_scaled(def->origin, def->translation, from);
        sweep.translation = vec_scale(def->translation, 1 - from);
        world->env.work += WORK_PER_QUERY;
        salvo_host_hit theirs;
        if (!host_sweep(world, &sweep, &theirs)) break;
        salvo_hit hit;
        TRY(hit_from_host(world, &theirs, &hit));
        double travelled = theirs.fraction * (1 - from);
        hit.fraction = from = lesser(1, from + travelled);
        bool is_ignored = (theirs.target && theirs.target == def->ignore) ||
                          (theirs.user_id && theirs.user_id == ignored_user_id);
        bool is_at_once = theirs.started_inside || travelled * length < FIRST_HOST_STRIDE;
        if (is_ignored || is_repeated(search, &hit, is_at_once)) {
            from = length > 0 ? from + stride / length : 1;
            stride *= HOST_STRIDE_GROWTH;
        } else {
            hit.started_inside &= from == 0;
            ranked_hits_add(world, &search->found, hit, FIRST_HOST_RANK + pass);
            stride = FIRST_HOST_STRIDE;
        }
        if (search->found.is_out_of_memory) break;
        sweep.ignore = theirs.target;
        sweep.ignore_user_id = theirs.user_id;
    }
    return SALVO_OK;
}

salvo_status world_sweep_all(struct world *world, const salvo_sweep_def *def, hit_list *hits) {
    hits->count = 0;
    TRY(check_coordinates(error_of(world), "origin", def->origin));
    TRY(check_coordinates(error_of(world), "translation", def->translation));
    TRY(check_range(error_of(world), "radius", def->radius, 0, MAX_MAGNITUDE));
    struct glance glance;
    TRY(glance_begin(world, def->has_at ? &def->at : NULL, def->clamped, &glance));
    struct all_hits search = {world,
                              {{def->origin, def->translation, vec_zero()},
                               def->radius,
                               NULL,
                               quat_identity(),
                               world->env.catalog->walker},
                              {.mask = def->mask, .ignored = {def->ignore, 0}, .only_cover = def->only_cover},
                              .time = world->state.clock.shown};
    struct visitor visitor = {cross_body, &search, def->mask, 0};
    world->env.work += WORK_PER_QUERY;
    sets_prepare(world, SET_MOVING);
    set_walk_along(world, SET_STATIC, &search.probe.arc, 1, probe_reach(&search.probe), search.time,
                   &visitor);
    search.skips_static = true;
    set_walk_along(world, SET_MOVING, &search.probe.arc, 1, probe_reach(&search.probe), search.time,
                   &visitor);
    salvo_status status = world->env.settings.sweep ? sweep_host_all(&search, def) : SALVO_OK;
    glance_end(world, &glance);
    return ranked_hits_finish(world, &search.found, status, hits);
}
